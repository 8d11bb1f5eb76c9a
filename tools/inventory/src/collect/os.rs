//! What isolation and the doctor need of the operating system.

use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus};

/// Returns the real stdout for our own use, and sends whatever else is printed to stderr.
pub fn take_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let ours = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let ours = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    unbuffer_c_stdout();
    Ok(ours.into())
}

/// Else what a driver prints would be lost when it crashes, or put down to the next driver.
#[cfg(target_os = "linux")]
fn unbuffer_c_stdout() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: it is C's stream, and no driver has used it yet.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
}

#[cfg(not(target_os = "linux"))]
fn unbuffer_c_stdout() {}

/// Lets the parent see the end of the prints without waiting for this process to be torn down.
pub fn close_stdout_and_stderr() {
    // SAFETY: the process is about to exit, and a write to either only fails.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::close(1);
        libc::close(2);
    }
}

/// Runs no destructor: drivers crash and hang in theirs.
pub fn exit_without_unloading(status: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(status) }
}

/// A group of its own lets us kill the compilers that a driver starts, too.
pub fn own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

pub fn kill_group(child: &mut Child) {
    // SAFETY: it only sends a signal, to the group that `own_group` made.
    #[cfg(unix)]
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL);
    }
    let _ = child.kill();
}

pub fn kill_own_group() -> ! {
    // SAFETY: it only sends a signal, and only if this process leads a group.
    #[cfg(unix)]
    unsafe {
        libc::killpg(libc::getpid(), libc::SIGKILL);
    }
    exit_without_unloading(2)
}

/// Such as `SIGSEGV` or `exit(0)`.
pub fn describe(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        // The standard library prints "signal: 11 (SIGSEGV)".
        let text = status.to_string();
        let name = text.split(['(', ')']).find(|part| part.starts_with("SIG"));
        return name.map_or_else(|| format!("signal {signal}"), str::to_owned);
    }
    match status.code() {
        Some(code @ 0..=255) => format!("exit({code})"),
        _ => status.to_string(),
    }
}

/// Asks without opening, as opening a GPU's node can wake the GPU.
#[cfg(target_os = "linux")]
pub fn may_read_and_write(path: &std::path::Path) -> io::Result<()> {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the path is a C string.
    match unsafe { libc::access(path.as_ptr(), libc::R_OK | libc::W_OK) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
