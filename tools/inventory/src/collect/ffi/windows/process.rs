//! Starting and ending a worker, and the worker's own set-up.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle, RawHandle};
use std::process::{Child, Command};

unsafe extern "system" {
    fn TerminateProcess(process: RawHandle, status: u32) -> i32;
}

pub struct ProcessGroup(OwnedHandle);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = command.spawn()?;
        let group = Self(child.as_handle().try_clone_to_owned()?);
        Ok((child, group))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(self.0.as_raw_handle(), 1) };
    }

    /// Windows has no zombies.
    pub fn reap(&self) {}
}

pub fn take_standard_streams() -> io::Result<[File; 3]> {
    let ours = [
        io::stdin().as_handle().try_clone_to_owned()?,
        io::stdout().as_handle().try_clone_to_owned()?,
        io::stderr().as_handle().try_clone_to_owned()?,
    ];
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(ours.map(File::from))
}

pub fn exit_without_unloading(status: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(status) }
}
