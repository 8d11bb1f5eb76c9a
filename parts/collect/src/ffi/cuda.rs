//! The few functions of CUDA's driver API that describe a device.

use super::backend::{Opened, c_text};
use cl_machine::{Backend, BackendError};
use std::ffi::{c_int, c_uint};

pub const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

type CuResult = u32;
type Result<T> = std::result::Result<T, BackendError>;

/// The loaded library. A device is a `CUdevice`, a plain number that the driver checks.
#[derive(Clone, Copy)]
pub struct Cuda {
    init: unsafe extern "system" fn(c_uint) -> CuResult,
    driver_get_version: unsafe extern "system" fn(*mut c_int) -> CuResult,
    device_get_count: unsafe extern "system" fn(*mut c_int) -> CuResult,
    device_get: unsafe extern "system" fn(*mut c_int, c_int) -> CuResult,
    device_get_name: unsafe extern "system" fn(*mut u8, c_int, c_int) -> CuResult,
    device_get_attribute: unsafe extern "system" fn(*mut c_int, c_int, c_int) -> CuResult,
    device_total_mem: unsafe extern "system" fn(*mut usize, c_int) -> CuResult,
    device_get_uuid: unsafe extern "system" fn(*mut [u8; 16], c_int) -> CuResult,
}

/// A device of the loaded library.
pub struct Device {
    pub cuda: Cuda,
    handle: c_int,
}

impl Cuda {
    pub fn load(library: Opened) -> std::result::Result<Self, libloading::Error> {
        // SAFETY: each field has the type that cuda.h gives the function of that name.
        unsafe {
            Ok(Self {
                init: library.function("cuInit")?,
                driver_get_version: library.function("cuDriverGetVersion")?,
                device_get_count: library.function("cuDeviceGetCount")?,
                device_get: library.function("cuDeviceGet")?,
                device_get_name: library.function("cuDeviceGetName")?,
                device_get_attribute: library.function("cuDeviceGetAttribute")?,
                device_total_mem: library.function("cuDeviceTotalMem_v2")?,
                // The second version, new in CUDA 11.4, tells the MIG instances of a card apart.
                device_get_uuid: library
                    .function("cuDeviceGetUuid_v2")
                    .or_else(|_| library.function("cuDeviceGetUuid"))?,
            })
        }
    }

    pub fn init(&self) -> Result<()> {
        // SAFETY: it takes only flags, which must be 0.
        check(unsafe { (self.init)(0) })
    }

    /// The newest CUDA that the driver supports, as 1000 * major + 10 * minor.
    pub fn driver_version(&self) -> Result<c_int> {
        let mut version = 0;
        // SAFETY: it writes one int.
        check(unsafe { (self.driver_get_version)(&mut version) })?;
        Ok(version)
    }

    pub fn device_count(&self) -> Result<c_int> {
        let mut count = 0;
        // SAFETY: it writes one int.
        check(unsafe { (self.device_get_count)(&mut count) })?;
        Ok(count)
    }

    pub fn device(&self, ordinal: c_int) -> Result<Device> {
        let mut handle = 0;
        // SAFETY: it writes one CUdevice, which is an int.
        check(unsafe { (self.device_get)(&mut handle, ordinal) })?;
        Ok(Device { cuda: *self, handle })
    }
}

impl Device {
    pub fn name(&self) -> Result<String> {
        const SIZE: usize = 256;
        let mut name = [0; SIZE];
        // SAFETY: it writes at most the number of bytes that it is told.
        check(unsafe {
            (self.cuda.device_get_name)(name.as_mut_ptr(), SIZE as c_int, self.handle)
        })?;
        Ok(c_text(&name))
    }

    /// `attribute` is a `CUdevice_attribute`.
    pub fn attribute(&self, attribute: c_int) -> Result<c_int> {
        let mut value = 0;
        // SAFETY: it writes one int, and refuses an attribute that it does not know.
        check(unsafe { (self.cuda.device_get_attribute)(&mut value, attribute, self.handle) })?;
        Ok(value)
    }

    pub fn total_memory(&self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: it writes one size_t.
        check(unsafe { (self.cuda.device_total_mem)(&mut bytes, self.handle) })?;
        Ok(bytes)
    }

    pub fn uuid(&self) -> Result<[u8; 16]> {
        let mut uuid = [0; 16];
        // SAFETY: it writes one CUuuid, which is 16 bytes.
        check(unsafe { (self.cuda.device_get_uuid)(&mut uuid, self.handle) })?;
        Ok(uuid)
    }
}

fn check(code: CuResult) -> Result<()> {
    BackendError::check(Backend::Cuda, code)
}
