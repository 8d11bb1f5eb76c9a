//! Whether the driver behind one of opencl3's objects has a command. Loaders export every command,
//! and jump to a null pointer for one that the driver lacks.

use super::function::is_at_least;
use super::{Function, LiveInfo};
use crate::{Handle, Query, Version, raw};
use opencl3::device::Device;
use opencl3::kernel::Kernel;
use std::ffi::c_void;
use std::ptr::null;

/// `info`, or one that calls nothing and says that its command is unsupported.
pub fn only_if<Q: Query>(is_there: bool, mut info: LiveInfo<Q>) -> LiveInfo<Q> {
    // Where there is no library, that is the better reason.
    if !is_there && info.source.function.is_found() {
        info.source.function = Function::MISSING;
    }
    info
}

/// Asks in the platform of `device`, if the device lists an extension that has the command.
pub fn extension<'a, Q: Query>(
    device: Option<Device>,
    ask: impl FnOnce(*const c_void) -> LiveInfo<'a, Q>,
) -> LiveInfo<'a, Q> {
    if let Some(device) = device
        && let Ok(listed) = device_info(&device).extensions()
        && listed.split_whitespace().any(|name| Q::COMMAND.extensions().contains(&name))
        && let Ok(platform) = device_info(&device).platform()
    {
        return ask(platform.as_ptr());
    }
    only_if(false, ask(null()))
}

/// Whether the kernel's platform has this version of OpenCL.
pub fn has_version(kernel: &Kernel, wanted: Version) -> bool {
    let Some(platform) = platform_of(kernel) else { return false };
    // SAFETY: the driver named it as a platform, and platforms are never released.
    is_at_least(unsafe { raw::platform(platform.as_ptr()) }, wanted)
}

pub fn share_platform(kernel: &Kernel, device: &Device) -> bool {
    device_info(device).platform().is_ok_and(|platform| platform_of(kernel) == Some(platform))
}

/// # Safety
/// `context` must be a context.
pub unsafe fn first_device(context: *const c_void) -> Option<Device> {
    // SAFETY: the caller vouches for it.
    let devices = unsafe { raw::context(context) }.devices().ok()?;
    Some(Device::new(devices.first()?.as_ptr()))
}

fn platform_of(kernel: &Kernel) -> Option<Handle> {
    // SAFETY: the borrow keeps the kernel alive, and the kernel its context.
    let device = unsafe { first_device(raw::kernel(kernel.get()).context().ok()?.as_ptr()) }?;
    device_info(&device).platform().ok()
}

fn device_info(device: &Device) -> LiveInfo<'_, crate::DeviceInfo> {
    // SAFETY: the borrow keeps the device alive.
    unsafe { raw::device(device.id()) }
}
