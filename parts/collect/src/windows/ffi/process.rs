//! Starting and ending a worker, and the worker's own set-up.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null;
use windows_sys::Win32::System::Console::{
    GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetCurrentProcess, TerminateProcess,
};

/// A job object that holds a worker and all that it starts. Windows kills them when the job's
/// handle closes, so they go with the parent however it ends.
pub struct ProcessGroup(OwnedHandle);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Self::new()?;
        // The worker of a program that has no console would open one.
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // It loads no driver until it is sent its plan, so it has started nothing yet.
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            let _ = child.kill();
            return Err(error);
        }
        Ok((child, job))
    }

    fn new() -> io::Result<Self> {
        // SAFETY: a job needs neither attributes nor a name.
        let job = unsafe { CreateJobObjectW(null(), null()) };
        if job.is_null() {
            return Err(io::Error::last_os_error());
        }
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the limits are of the class and size that are given. The handle is ours to close.
        unsafe {
            SetInformationJobObject(job, class, (&raw const limits).cast(), size);
            Ok(Self(OwnedHandle::from_raw_handle(job)))
        }
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// Windows has no zombies.
    pub fn reap(&self) {}
}

/// Returns stdin, stdout and stderr for our own use, and sends what drivers print to stderr.
pub fn take_standard_streams() -> io::Result<[File; 3]> {
    let ours = [
        io::stdin().as_handle().try_clone_to_owned()?,
        io::stdout().as_handle().try_clone_to_owned()?,
        io::stderr().as_handle().try_clone_to_owned()?,
    ];
    let nothing = File::open("NUL")?;
    // A driver may share our C runtime, or bring its own, which starts from the system's handles.
    // SAFETY: the descriptors and the handles are open. The runtime takes over that of `nothing`.
    unsafe {
        let nothing = libc::open_osfhandle(nothing.into_raw_handle() as _, libc::O_RDONLY);
        if libc::dup2(nothing, 0) < 0 || libc::dup2(2, 1) < 0 {
            return Err(io::Error::other("cannot redirect the standard streams"));
        }
        SetStdHandle(STD_INPUT_HANDLE, libc::get_osfhandle(0) as _);
        SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    }
    Ok(ours.map(File::from))
}

/// `_exit` would still call each driver's `DllMain`, and drivers crash and hang there.
pub fn exit_without_unloading(status: i32) -> ! {
    // SAFETY: flushing null flushes every stream, and the other call only ends the process.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        TerminateProcess(GetCurrentProcess(), status as u32);
    }
    std::process::abort()
}
