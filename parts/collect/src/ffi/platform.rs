//! Platforms and devices. They live as long as the process, so nothing owns them.

use super::call::{Id, exported, handles, typed};
use super::handle::Handle;
use cl_info::sys::{self, Function};
use cl_info::types::{DeviceType, ErrorCode};
use cl_info::{DeviceInfo, IcdLoaderInfoOclicd, LiveInfo, PlatformInfo, raw};
use cl_machine::Failure;
use std::ffi::CStr;
use std::ptr::null_mut;

#[derive(Clone, Copy, PartialEq)]
pub struct Platform(Id);

#[derive(Clone, Copy)]
pub struct Device {
    id: Id,
    pub platform: Platform,
}

// SAFETY: OpenCL lets any thread use a platform or a device.
unsafe impl Sync for Device {}

pub fn loader_info() -> LiveInfo<'static, IcdLoaderInfoOclicd> {
    // SAFETY: the command takes no object.
    unsafe { raw::icd_loader_oclicd() }
}

impl Platform {
    pub fn list() -> Result<Vec<Self>, Failure> {
        let list = exported(sys::clGetPlatformIDs)?;
        let ids = handles(ErrorCode::PLATFORM_NOT_FOUND_KHR, |room, items, count| {
            // SAFETY: `handles` passes a list as long as it says.
            unsafe { list(room, items, count) }
        })?;
        Ok(ids.into_iter().map(Self).collect())
    }

    pub fn devices(self) -> Result<Vec<Device>, Failure> {
        let list = exported(sys::clGetDeviceIDs)?;
        let ids = handles(ErrorCode::DEVICE_NOT_FOUND, |room, items, count| {
            // SAFETY: the library listed this platform, and the list is as long as `room` says.
            unsafe { list(self.0, DeviceType::ALL.as_raw(), room, items, count) }
        })?;
        Ok(ids.into_iter().map(|id| Device { id, platform: self }).collect())
    }

    pub fn info(self) -> LiveInfo<'static, PlatformInfo> {
        // SAFETY: the library listed this platform.
        unsafe { raw::platform(self.0) }
    }

    /// Only for a platform of OpenCL 1.2 or later, as are all its extensions' objects.
    pub fn has_extension_function(self, name: &CStr) -> bool {
        !self.extension_address(name).is_null()
    }

    pub(super) fn extension<F: Copy>(self, function: Function<F>) -> Result<F, Failure> {
        // SAFETY: the platform returned the address for this function's name.
        unsafe { typed(function, self.extension_address(function.name())) }
    }

    fn extension_address(self, name: &CStr) -> Id {
        match exported(sys::clGetExtensionFunctionAddressForPlatform) {
            // SAFETY: the library listed this platform, and the name is a C string.
            Ok(lookup) => unsafe { lookup(self.0, name.as_ptr()) },
            Err(_) => null_mut(),
        }
    }
}

impl Device {
    pub fn info(self) -> LiveInfo<'static, DeviceInfo> {
        // SAFETY: its platform listed this device.
        unsafe { raw::device(self.id) }
    }
}

// SAFETY: the library listed it as a platform.
unsafe impl Handle for Platform {
    fn c_type(&self) -> &'static str {
        "cl_platform_id"
    }

    fn id(&self) -> Id {
        self.0
    }
}

// SAFETY: a platform listed it as a device.
unsafe impl Handle for Device {
    fn c_type(&self) -> &'static str {
        "cl_device_id"
    }

    fn id(&self) -> Id {
        self.id
    }
}
