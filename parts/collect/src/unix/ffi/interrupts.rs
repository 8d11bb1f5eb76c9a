//! Living through Ctrl-C, in order to report on a program that it ends.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// While it lives, a signal that asks this process to end is only noted. Programs that are started
/// meanwhile get the default handling.
pub struct Interrupts([libc::sighandler_t; SIGNALS.len()]);

impl Interrupts {
    pub fn catch() -> Self {
        HAS_COME.store(false, Ordering::Relaxed);
        let handler = note as extern "C" fn(c_int) as libc::sighandler_t;
        // SAFETY: the handler only stores to an atomic.
        Self(SIGNALS.map(|signal| unsafe { libc::signal(signal, handler) }))
    }

    pub fn has_come(&self) -> bool {
        HAS_COME.load(Ordering::Relaxed)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        for (signal, earlier) in SIGNALS.into_iter().zip(self.0) {
            // SAFETY: it puts back the handling that the signal had.
            unsafe { libc::signal(signal, earlier) };
        }
    }
}

extern "C" fn note(_: c_int) {
    HAS_COME.store(true, Ordering::Relaxed);
}
