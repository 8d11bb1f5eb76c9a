//! The driver's functions: those that take no object but a platform or a device.
//!
//! Their callers promise what the specification asks: each pointer is null or valid for its size.

use crate::faults;
use crate::machine::MACHINE;
use crate::protocol::{Id, give_bytes, give_list, status, store};
use cl_info::types::{DeviceType, ErrorCode};
use cl_info::{PlatformInfo, device, platform};
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

pub unsafe extern "system" fn platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32 {
    faults::at("platforms");
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        give_list(&MACHINE.platform_ids(), ErrorCode::PLATFORM_NOT_FOUND_KHR, room, out, count)
    })
}

pub unsafe extern "system" fn device_ids(
    platform: Id,
    bits: u64,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> i32 {
    faults::at("devices");
    status(|| {
        let ids = MACHINE.device_ids(MACHINE.platform(platform)?, DeviceType::from_raw(bits))?;
        // SAFETY: the caller keeps to the specification.
        unsafe { give_list(&ids, ErrorCode::DEVICE_NOT_FOUND, room, out, count) }
    })
}

pub unsafe extern "system" fn platform_info(
    id: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    status(|| {
        let bytes = MACHINE.answer(MACHINE.platform(id)?, &platform::COMMAND, key)?;
        // SAFETY: the caller keeps to the specification.
        unsafe { give_bytes(&bytes, room, out, size) }
    })
}

/// What ocl-icd asks through. It drops a platform that does not list `cl_khr_icd`, as Apple's does
/// not. Programs ask through the dispatch table, and see the recorded list.
unsafe extern "system" fn platform_info_for_loader(
    id: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    if key == PlatformInfo::Extensions.id() {
        faults::at(PlatformInfo::Extensions.name());
        // SAFETY: the caller keeps to the specification.
        return status(|| unsafe { give_bytes(b"cl_khr_icd\0", room, out, size) });
    }
    // SAFETY: the same promise holds.
    unsafe { platform_info(id, key, room, out, size) }
}

pub unsafe extern "system" fn device_info(
    id: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    faults::at("device-keys");
    status(|| {
        let bytes = MACHINE.answer(MACHINE.device(id)?, &device::COMMAND, key)?;
        // SAFETY: the caller keeps to the specification.
        unsafe { give_bytes(&bytes, room, out, size) }
    })
}

pub unsafe extern "system" fn create_context(
    _properties: Id,
    count: u32,
    devices: *const Id,
    _notify: Id,
    _data: Id,
    error: *mut i32,
) -> Id {
    faults::at("context");
    let code = if count == 0 || devices.is_null() {
        ErrorCode::INVALID_VALUE
    } else {
        ErrorCode::DEVICE_NOT_AVAILABLE
    };
    // SAFETY: the caller keeps to the specification.
    unsafe { store(error, code.as_raw()) };
    null_mut()
}

pub unsafe extern "system" fn create_context_from_type(
    _properties: Id,
    _bits: u64,
    _notify: Id,
    _data: Id,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe { store(error, ErrorCode::DEVICE_NOT_AVAILABLE.as_raw()) };
    null_mut()
}

/// Retains or releases a root device, which changes nothing.
pub extern "system" fn keep_device(id: Id) -> i32 {
    status(|| MACHINE.device(id).map(drop))
}

pub extern "system" fn unload_compiler(id: Id) -> i32 {
    status(|| MACHINE.platform(id).map(drop))
}

pub extern "system" fn create_sub_devices(
    id: Id,
    _properties: Id,
    _room: u32,
    _out: Id,
    _count: Id,
) -> i32 {
    status(|| MACHINE.device(id).and(Err(ErrorCode::DEVICE_PARTITION_FAILED)))
}

pub extern "system" fn gl_context_info(
    _properties: Id,
    _key: u32,
    _room: usize,
    _out: Id,
    _size: Id,
) -> i32 {
    ErrorCode::INVALID_OPERATION.as_raw()
}

pub extern "system" fn device_and_host_timer(id: Id, _device_time: Id, host_time: Id) -> i32 {
    host_timer(id, host_time)
}

pub extern "system" fn host_timer(id: Id, _host_time: Id) -> i32 {
    status(|| MACHINE.device(id).and(Err(ErrorCode::INVALID_OPERATION)))
}

pub unsafe extern "system" fn function(name: *const c_char) -> Id {
    // SAFETY: the caller passes null or a C string.
    match (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes()) {
        Some(b"clIcdGetPlatformIDsKHR") => platform_ids as Id,
        Some(b"clGetPlatformInfo") => platform_info_for_loader as Id,
        _ => null_mut(),
    }
}

pub unsafe extern "system" fn platform_function(_platform: Id, name: *const c_char) -> Id {
    // SAFETY: the same promise holds.
    unsafe { function(name) }
}
