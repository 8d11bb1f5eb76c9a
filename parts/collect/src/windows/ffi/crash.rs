//! A worker's last words: it opens no dialog and, if it crashes in a thread that a driver started,
//! says whose code that thread was running. Its exit status names the exception.

use super::libraries::file_at;
use crate::isolate::marks;
use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_EXECUTE_HANDLER, EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX,
    SEM_NOOPENFILEERRORBOX, SetErrorMode, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

static REPORT_TO: OnceLock<File> = OnceLock::new();

thread_local! {
    static IS_OURS: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as one that announces its calls.
pub fn claim_thread() {
    IS_OURS.set(true);
}

pub fn report_crashes_to(pipe: File) {
    REPORT_TO.get_or_init(|| pipe);
    claim_thread();
    // SAFETY: the modes are flags, and the filter has the signature that it needs.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetUnhandledExceptionFilter(Some(on_crash));
    }
}

unsafe extern "system" fn on_crash(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: Windows passes a record of the exception.
    let record = unsafe { &*(*exception).ExceptionRecord };
    if let Some(mut pipe) = REPORT_TO.get()
        && !IS_OURS.get()
    {
        let library = file_at(record.ExceptionAddress).unwrap_or_default();
        // One write, so that no other thread's print lands inside the line.
        let _ = pipe.write_all(format!("\n{}{library}\n", marks::FRAME).as_bytes());
    }
    // SAFETY: it only ends the process, before Windows's error reporting can hold it up.
    unsafe { TerminateProcess(GetCurrentProcess(), record.ExceptionCode as u32) };
    EXCEPTION_EXECUTE_HANDLER
}
