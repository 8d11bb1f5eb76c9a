//! Starting, ending and reaping a worker, and the worker's own set-up.

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process_group, setpgid, waitpgid, waitpid,
};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

/// A worker and the processes that its drivers start, such as compilers.
pub struct ProcessGroup(Pid);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = command.process_group(0).spawn()?;
        let group = Self(Pid::from_child(&child));
        Ok((child, group))
    }

    /// Starts a copy of this process that calls `serve`, which saves loading the program again.
    /// `streams` become the copy's stdin, stdout and stderr, and it closes the parent's `other_ends`.
    /// `None` unless this process is seen to have only one thread, which only Linux shows.
    pub fn fork(
        streams: (&PipeReader, &PipeWriter, &PipeWriter),
        other_ends: [RawFd; 3],
        serve: fn() -> !,
    ) -> Option<Self> {
        // The folder has a link for each thread, and two of its own.
        if fs::metadata("/proc/self/task").ok()?.nlink() != 3 {
            return None;
        }
        // SAFETY: no other thread can hold a lock, so the copy may run any code.
        let pid = unsafe { libc::fork() };
        if pid != 0 {
            let pid = Pid::from_raw(pid.max(0))?;
            // Both sides make the group, so that it exists before either relies on it.
            let _ = setpgid(Some(pid), Some(pid));
            return Some(Self(pid));
        }
        let _ = setpgid(None, None);
        let (stdin, stdout, stderr) = streams;
        let _ = (dup2_stdin(stdin), dup2_stdout(stdout), dup2_stderr(stderr));
        let originals = [stdin.as_raw_fd(), stdout.as_raw_fd(), stderr.as_raw_fd()];
        for pipe in other_ends.into_iter().chain(originals) {
            // SAFETY: `serve` never returns, so the owners of these never use them again.
            unsafe { libc::close(pipe) };
        }
        serve()
    }

    /// Waits for the process that [`fork`](Self::fork) started.
    pub fn wait_for_leader(&self) -> Option<ExitStatus> {
        let waited = rustix::io::retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
        Some(ExitStatus::from_raw(waited.ok()??.1.as_raw()))
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }

    /// Waits for the members that have become our children. See [`adopt_orphans`].
    pub fn reap(&self) {
        // The loop ends when no child of ours is in the group.
        while waitpgid(self.0, WaitOptions::empty()).is_ok() {}
    }
}

/// Has this process learn how its children end and, on Linux, inherit their orphans.
pub fn adopt_orphans() {
    keep_statuses_of_children();
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
}

/// A process inherits an ignored `SIGCHLD`, and the system then throws its children's statuses away.
fn keep_statuses_of_children() {
    // SAFETY: it restores the default, which runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Takes the worker's stdin, stdout and stderr for our own use. Drivers are left an empty stdin,
/// and a stdout that leads to stderr, and may do with those as they like.
pub fn take_standard_streams() -> io::Result<[File; 3]> {
    // PoCL waits for its linker.
    keep_statuses_of_children();
    let ours = [
        io::stdin().as_fd().try_clone_to_owned()?,
        io::stdout().as_fd().try_clone_to_owned()?,
        io::stderr().as_fd().try_clone_to_owned()?,
    ];
    // A pipe with no writer is at its end. `/dev/null` may be absent from a sandbox.
    let (empty, _) = io::pipe()?;
    dup2_stdin(empty)?;
    dup2_stdout(io::stderr())?;
    unbuffer_c_stdout();
    Ok(ours.map(File::from))
}

/// Else what a driver prints would be lost when it crashes, or put down to the next driver.
/// Flushing later would not do, as it waits for any `FILE` that a driver's thread has locked.
fn unbuffer_c_stdout() {
    unsafe extern "C" {
        #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
        static stdout: *mut libc::FILE;
    }
    // SAFETY: it is C's stream, and no driver has used it yet.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
}

/// Runs no destructor: drivers crash and hang in theirs.
pub fn exit_without_unloading(status: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(status) }
}

pub fn kill_own_group() -> ! {
    // Nothing happens unless this process leads a group.
    let _ = kill_process_group(getpid(), Signal::KILL);
    exit_without_unloading(2)
}
