//! A worker's last words: which signal is killing it and, if that came in a thread that a driver
//! started, whose code the thread was running.

use crate::isolate::marks;
use std::cell::Cell;
use std::ffi::c_int;
use std::fs::File;
use std::os::fd::IntoRawFd;
use std::sync::OnceLock;

const SIGNALS: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGTRAP, "SIGTRAP"),
];

/// Where to write, and the worker's process id, which a driver's forked children do not share.
static REPORT_TO: OnceLock<(c_int, u32)> = OnceLock::new();

thread_local! {
    static IS_OURS: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as one that announces its calls.
pub fn claim_thread() {
    IS_OURS.set(true);
}

pub fn report_crashes_to(pipe: File) {
    REPORT_TO.get_or_init(|| (pipe.into_raw_fd(), std::process::id()));
    claim_thread();
    // The first walk of a stack allocates, which a handler must not do. Naming frames is slow, and
    // is left out for our own threads.
    each_library_on_the_stack(|_| {});
    for (signal, _) in SIGNALS {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that it needs.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_crash as extern "C" fn(c_int) as libc::sighandler_t;
            action.sa_flags = (libc::SA_RESETHAND | libc::SA_ONSTACK) as _;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn on_crash(signal: c_int) {
    if let Some(&(pipe, worker)) = REPORT_TO.get()
        && worker == std::process::id()
        && let Some((_, name)) = SIGNALS.iter().find(|(known, _)| *known == signal)
    {
        write_mark(pipe, marks::SIGNAL, name.as_bytes());
        if !IS_OURS.get() {
            // An empty frame says whose thread it is not, even if the stack cannot be walked.
            write_mark(pipe, marks::FRAME, b"");
            each_library_on_the_stack(|path| write_mark(pipe, marks::FRAME, path));
        }
    }
    // SAFETY: a driver's handler may have called this one, so the default is set here too. The
    // signal then ends the process.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// One call, so that no other thread's print lands inside the line.
fn write_mark(pipe: c_int, mark: &str, text: &[u8]) {
    let parts = [b"\n", mark.as_bytes(), text, b"\n"]
        .map(|part| libc::iovec { iov_base: part.as_ptr().cast_mut().cast(), iov_len: part.len() });
    // SAFETY: each part is a live slice, which the call only reads.
    unsafe { libc::writev(pipe, parts.as_ptr(), parts.len() as _) };
}

/// The innermost first.
#[cfg(any(target_env = "gnu", target_vendor = "apple"))]
fn each_library_on_the_stack(mut visit: impl FnMut(&[u8])) {
    let mut frames = [std::ptr::null_mut(); 48];
    // SAFETY: the list is as long as the call is told.
    let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as _) };
    if IS_OURS.get() {
        return;
    }
    for &frame in frames.iter().take(depth as usize) {
        if let Some(path) = super::libraries::c_file_at(frame) {
            visit(path.to_bytes());
        }
    }
}

/// Other C libraries cannot walk a stack, so the blame for such a crash stays a guess.
#[cfg(not(any(target_env = "gnu", target_vendor = "apple")))]
fn each_library_on_the_stack(_visit: impl FnMut(&[u8])) {}
