//! A loader with drivers that tell whether a call reached them.
#![allow(unsafe_code)]

use cl_info::opencl3::context::Context;
use cl_info::opencl3::device::Device;
use cl_info::opencl3::kernel::Kernel;
use cl_info::{
    ContextInfo, DeviceInfo, ErrorKind, KernelInfo, MemObjectInfo, PlatformInfo, ProgramInfo,
};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::from_ref;
use std::sync::Once;

/// A driver with one object of each kind. Its address is the handle of each.
pub struct Driver {
    pub version: &'static CStr,
    pub sub_groups: u32,
    pub extensions: &'static CStr,
    /// The driver whose device this one's is a part of.
    pub parent: Option<&'static Driver>,
}

/// What a driver returns for a key that it has no answer to, to show that it was called.
const CALLED: i32 = -7777;

/// Why a query gave no value, or `None` if it reached the driver.
pub fn refusal<T>(result: cl_info::Result<T>) -> Option<ErrorKind> {
    match result.err()?.kind() {
        ErrorKind::Driver(code) if code.as_raw() == CALLED => None,
        kind => Some(kind),
    }
}

impl Driver {
    pub const fn new(version: &'static CStr, sub_groups: u32, extensions: &'static CStr) -> Self {
        Self { version, sub_groups, extensions, parent: None }
    }

    pub fn handle(&'static self) -> *mut c_void {
        static INSTALL: Once = Once::new();
        // SAFETY: each function has the signature of the command that it stands for.
        INSTALL.call_once(|| assert!(unsafe { cl_info::library::use_lookup(loader) }));
        from_ref(self).cast_mut().cast()
    }

    pub fn device(&'static self) -> Device {
        Device::new(self.handle())
    }

    pub fn kernel(&'static self) -> ManuallyDrop<Kernel> {
        ManuallyDrop::new(Kernel::new(self.handle()))
    }

    pub fn context(&'static self) -> ManuallyDrop<Context> {
        ManuallyDrop::new(Context::new(self.handle(), &[self.handle()]))
    }

    fn answer(&self, key: u32) -> Option<Vec<u8>> {
        let address = |driver: &Driver| from_ref(driver).addr();
        let handle_keys = [
            KernelInfo::Context.id(),
            ProgramInfo::Context.id(),
            MemObjectInfo::Context.id(),
            ContextInfo::Devices.id(),
            DeviceInfo::Platform.id(),
        ];
        Some(if handle_keys.contains(&key) {
            address(self).to_ne_bytes().into()
        } else if key == DeviceInfo::ParentDevice.id() {
            self.parent.map_or(0, address).to_ne_bytes().into()
        } else if key == DeviceInfo::MaxNumSubGroups.id() {
            self.sub_groups.to_ne_bytes().into()
        } else if key == KernelInfo::NumArgs.id() {
            2_u32.to_ne_bytes().into()
        } else if key == DeviceInfo::Extensions.id() {
            self.extensions.to_bytes_with_nul().into()
        } else if key == PlatformInfo::Version.id() {
            self.version.to_bytes_with_nul().into()
        } else {
            return None;
        })
    }
}

unsafe extern "system" fn get_info(
    driver: &Driver,
    key: u32,
    offered: usize,
    value: *mut u8,
    size: &mut usize,
) -> i32 {
    let Some(bytes) = driver.answer(key) else { return CALLED };
    *size = bytes.len();
    if offered >= bytes.len() {
        // SAFETY: the buffer has as many bytes as were offered.
        unsafe { value.copy_from(bytes.as_ptr(), bytes.len()) };
    }
    0
}

type Word = usize;

extern "system" fn of_six(_: Word, _: Word, _: Word, _: Word, _: Word, _: Word) -> i32 {
    CALLED
}

extern "system" fn of_seven(_: Word, _: Word, _: Word, _: Word, _: Word, _: Word, _: Word) -> i32 {
    CALLED
}

#[rustfmt::skip]
extern "system" fn of_eight(_: Word, _: Word, _: Word, _: Word, _: Word, _: Word, _: Word, _: Word) -> i32 {
    CALLED
}

unsafe extern "system" fn extension_function(
    _: Word,
    name: *const std::ffi::c_char,
) -> *const c_void {
    // SAFETY: the bindings pass a C string.
    loader(unsafe { CStr::from_ptr(name) })
}

/// Like a loader, it has every function whatever the driver has.
fn loader(name: &CStr) -> *const c_void {
    match name.to_bytes() {
        b"clGetKernelArgInfo" | b"clGetKernelWorkGroupInfo" | b"clGetProgramBuildInfo" => {
            of_six as _
        }
        b"clGetSVMPointerInfoKHR" => of_seven as _,
        b"clGetKernelSubGroupInfo" | b"clGetKernelSubGroupInfoKHR" => of_eight as _,
        b"clGetDeviceImageInfoQCOM" => of_eight as _,
        b"clGetExtensionFunctionAddressForPlatform" => extension_function as _,
        b"clGetPlatformInfo" | b"clGetDeviceInfo" | b"clGetContextInfo" => get_info as _,
        b"clGetKernelInfo" | b"clGetProgramInfo" | b"clGetMemObjectInfo" => get_info as _,
        b"clGetImageInfo" | b"clGetGLTextureInfo" => get_info as _,
        _ => std::ptr::null(),
    }
}
