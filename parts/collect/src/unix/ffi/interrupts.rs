//! Living through Ctrl-C, in order to report on a program that it ends.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static HAS_COME: AtomicBool = AtomicBool::new(false);
static USER_INSISTS: AtomicBool = AtomicBool::new(false);

/// While it lives, a signal that asks this process to end is only noted. Programs that are started
/// meanwhile get the default handling.
pub struct Interrupts([libc::sigaction; SIGNALS.len()]);

impl Interrupts {
    pub fn catch() -> Self {
        HAS_COME.store(false, Ordering::Relaxed);
        USER_INSISTS.store(false, Ordering::Relaxed);
        // SAFETY: zeros are a valid `sigaction`. The handler has the signature that `SA_SIGINFO`
        // needs, and only uses atomics.
        Self(SIGNALS.map(|signal| unsafe {
            let [mut action, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
            action.sa_sigaction = note as extern "C" fn(_, _, _) as libc::sighandler_t;
            action.sa_flags = (libc::SA_SIGINFO | libc::SA_RESTART) as _;
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        }))
    }

    pub fn has_come(&self) -> bool {
        HAS_COME.load(Ordering::Relaxed)
    }

    /// Whether any signal has come other than a first Ctrl-C from the terminal.
    pub fn user_insists(&self) -> bool {
        USER_INSISTS.load(Ordering::Relaxed)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        for (signal, earlier) in SIGNALS.into_iter().zip(&self.0) {
            // SAFETY: it puts back the handling that the signal had.
            unsafe { libc::sigaction(signal, earlier, std::ptr::null_mut()) };
        }
    }
}

extern "C" fn note(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes a valid `info`. On Linux, only the kernel's codes are above 0.
    let is_ctrl_c = signal == libc::SIGINT && unsafe { (*info).si_code } > 0;
    if HAS_COME.swap(true, Ordering::Relaxed) || !is_ctrl_c {
        USER_INSISTS.store(true, Ordering::Relaxed);
    }
}
