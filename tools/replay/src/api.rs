//! The functions of OpenCL that take no object but a platform or a device.
//!
//! Their callers promise what the specification asks: each pointer is null or valid for its size.

use crate::faults;
use crate::machine::{Id, MACHINE, Result};
use cl_info::types::{DeviceType, ErrorCode};
use cl_info::{device, platform};
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

fn status(call: impl FnOnce() -> Result<()>) -> i32 {
    call().err().unwrap_or(ErrorCode::SUCCESS).as_raw()
}

/// # Safety
/// `target` must be null or writable.
unsafe fn store<T>(target: *mut T, value: T) {
    if !target.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { target.write_unaligned(value) };
    }
}

/// # Safety
/// `out` must be null or have room for `room` handles, and `count` be null or writable.
unsafe fn give_list(
    ids: &[Id],
    none: ErrorCode,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> Result<()> {
    if out.is_null() && count.is_null() || !out.is_null() && room == 0 {
        return Err(ErrorCode::INVALID_VALUE);
    }
    // SAFETY: the caller vouches for both.
    unsafe {
        store(count, ids.len() as u32);
        if !out.is_null() {
            out.copy_from_nonoverlapping(ids.as_ptr(), ids.len().min(room as usize));
        }
    }
    if ids.is_empty() { Err(none) } else { Ok(()) }
}

/// # Safety
/// `out` must be null or have room for `room` bytes, and `size` be null or writable.
unsafe fn give_bytes(bytes: &[u8], room: usize, out: *mut u8, size: *mut usize) -> Result<()> {
    if !out.is_null() && room < bytes.len() {
        return Err(ErrorCode::INVALID_VALUE);
    }
    // SAFETY: the caller vouches for both.
    unsafe {
        store(size, bytes.len());
        if !out.is_null() {
            out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
    Ok(())
}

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
    out: *mut u8,
    size: *mut usize,
) -> i32 {
    status(|| {
        let bytes = MACHINE.answer(MACHINE.platform(id)?, platform::COMMAND.key(key))?;
        // SAFETY: the caller keeps to the specification.
        unsafe { give_bytes(&bytes, room, out, size) }
    })
}

pub unsafe extern "system" fn device_info(
    id: Id,
    key: u32,
    room: usize,
    out: *mut u8,
    size: *mut usize,
) -> i32 {
    faults::at("device-keys");
    status(|| {
        let bytes = MACHINE.answer(MACHINE.device(id)?, device::COMMAND.key(key))?;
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
        Some(b"clGetPlatformInfo") => platform_info as Id,
        _ => null_mut(),
    }
}

pub unsafe extern "system" fn platform_function(_platform: Id, name: *const c_char) -> Id {
    // SAFETY: the same promise holds.
    unsafe { function(name) }
}
