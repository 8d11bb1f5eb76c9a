//! The replaced functions through which a program finds its device and asks about it.
//!
//! Only the stand-in can get into a context, so the real driver's own lists of a context's, a
//! queue's or a program's devices are right as they are.
//!
//! Callers promise what the specification asks: each pointer is null or valid for its size.

use super::prelude;
use super::profile::Profile;
use super::real::{self, made, next};
use super::stand_in::StandIn;
use crate::notice;
use crate::protocol::{
    Id, Result, give_bytes, give_items, give_list, give_object, outcome, status,
};
use cl_info::types::{DeviceType, ErrorCode, MemFlags, MemObjectType};
use cl_info::{DeviceInfo, KernelWorkGroupInfo, ProgramInfo, sys};
use std::ffi::c_void;

/// More than any driver nests sub-devices.
const MAX_ANCESTORS: usize = 64;
/// More than any compiler takes.
const MAX_SOURCE: usize = 1 << 30;

/// Null stands for the only platform.
fn on_platform(id: Id) -> Result<&'static StandIn> {
    let stand_in = StandIn::get().filter(|it| id.is_null() || id == it.platform.object.id());
    stand_in.ok_or(ErrorCode::INVALID_PLATFORM)
}

/// For the stand-in and its sub-devices. Interop with graphics APIs can leak other real devices.
///
/// # Safety
/// `id` must be null or a device.
unsafe fn on_device(id: Id) -> Result<&'static StandIn> {
    let stand_in = StandIn::get().filter(|_| !id.is_null()).ok_or(ErrorCode::INVALID_DEVICE)?;
    // SAFETY: the caller vouches for it.
    let mut device = unsafe { real::Object::device(id) };
    for _ in 0..MAX_ANCESTORS {
        if device.id() == stand_in.device.object.id() {
            return Ok(stand_in);
        }
        device = device.parent().ok_or(ErrorCode::INVALID_DEVICE)?;
    }
    Err(ErrorCode::INVALID_DEVICE)
}

pub unsafe extern "system" fn platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32 {
    let id = StandIn::get().map(|stand_in| stand_in.platform.object.id());
    let none = ErrorCode::PLATFORM_NOT_FOUND_KHR;
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe { give_list(id.as_slice(), none, room, out, count) })
}

pub unsafe extern "system" fn platform_info(
    id: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe { give_bytes(&on_platform(id)?.platform.bytes(key)?, room, out, size) })
}

pub unsafe extern "system" fn device_ids(
    platform: Id,
    types: u64,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> i32 {
    status(|| {
        let stand_in = on_platform(platform)?;
        let is_wanted = stand_in.is_of_type(DeviceType::from_raw(types))?;
        let id = is_wanted.then(|| stand_in.device.object.id());
        // SAFETY: the caller keeps to the specification.
        unsafe { give_list(id.as_slice(), ErrorCode::DEVICE_NOT_FOUND, room, out, count) }
    })
}

pub unsafe extern "system" fn device_info(
    id: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        let root = &on_device(id)?.device;
        let bytes = if id == root.object.id() {
            root.bytes(key)?
        } else {
            Profile::new(real::Object::device(id), &root.recorded, None).bytes(key)?
        };
        give_bytes(&bytes, room, out, size)
    })
}

pub unsafe extern "system" fn create_sub_devices(
    id: Id,
    properties: *const isize,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        let scheme = properties.as_ref().map_or(0, |&word| word as i128);
        on_device(id)?.check_partition(DeviceInfo::PartitionProperties, scheme)?;
        outcome(next(sys::clCreateSubDevices)(id, properties, room, out, count))
    })
}

pub unsafe extern "system" fn create_sub_devices_ext(
    id: Id,
    properties: *const u64,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        let scheme = properties.as_ref().map_or(0, |&word| word.into());
        on_device(id)?.check_partition(DeviceInfo::PartitionTypesExt, scheme)?;
        outcome(next(sys::clCreateSubDevicesEXT)(id, properties, room, out, count))
    })
}

pub unsafe extern "system" fn create_context(
    properties: *const isize,
    count: u32,
    devices: *const Id,
    notify: *const c_void,
    data: Id,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            if devices.is_null() || count == 0 {
                return Err(ErrorCode::INVALID_VALUE);
            }
            for &device in std::slice::from_raw_parts(devices, count as usize) {
                on_device(device)?.check_available()?;
            }
            made(|error| {
                next(sys::clCreateContext)(properties, count, devices, notify, data, error)
            })
        })
    }
}

/// The real driver would choose by the real type, and might take several devices.
pub unsafe extern "system" fn create_context_from_type(
    properties: *const isize,
    types: u64,
    notify: *const c_void,
    data: Id,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification, and the list has the one device.
    unsafe {
        give_object(error, || {
            let stand_in = StandIn::get().ok_or(ErrorCode::INVALID_PLATFORM)?;
            if !stand_in.is_of_type(DeviceType::from_raw(types))? {
                return Err(ErrorCode::DEVICE_NOT_FOUND);
            }
            let device = stand_in.device.object.id();
            made(|error| create_context(properties, 1, &device, notify, data, error))
        })
    }
}

pub unsafe extern "system" fn supported_image_formats(
    context: Id,
    flags: u64,
    image_type: u32,
    room: u32,
    out: Id,
    count: *mut u32,
) -> i32 {
    let (flags, image_type) = (MemFlags::from_raw(flags), MemObjectType::from_raw(image_type));
    // SAFETY: the caller keeps to the specification, and a `cl_image_format` is two `cl_uint`.
    status(|| unsafe {
        let stand_in = StandIn::get().ok_or(ErrorCode::INVALID_CONTEXT)?;
        let real = real::image_formats(context, flags, image_type)?;
        give_items(&stand_in.common_formats(flags, image_type, real), room, out.cast(), count)
    })
}

pub unsafe extern "system" fn program_info(
    program: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps to the specification, and `fetch` passes as much room as it says.
    let ask =
        |room, out, size| unsafe { next(sys::clGetProgramInfo)(program, key, room, out, size) };
    if key != ProgramInfo::Source.id() {
        return ask(room, out, size);
    }
    status(|| {
        let stand_in = StandIn::get().ok_or(ErrorCode::INVALID_PROGRAM)?;
        let source = prelude::remove(&stand_in.prelude, &real::fetch(MAX_SOURCE, ask)?);
        // SAFETY: the caller keeps to the specification.
        unsafe { give_bytes(&source, room, out, size) }
    })
}

pub unsafe extern "system" fn work_group_info(
    kernel: Id,
    device: Id,
    key: u32,
    room: usize,
    out: Id,
    size: *mut usize,
) -> i32 {
    use KernelWorkGroupInfo::{PreferredWorkGroupSizeMultiple, WorkGroupSize};
    let Some(key @ (WorkGroupSize | PreferredWorkGroupSizeMultiple)) =
        KernelWorkGroupInfo::from_id(key)
    else {
        // SAFETY: the caller keeps to the specification.
        return unsafe {
            next(sys::clGetKernelWorkGroupInfo)(kernel, device, key, room, out, size)
        };
    };
    status(|| {
        let stand_in = StandIn::get().ok_or(ErrorCode::INVALID_KERNEL)?;
        // SAFETY: the caller keeps to the specification, and both keys are a `size_t`.
        let mut value = unsafe { real::work_group_value(kernel, device, key) }?;
        if key == PreferredWorkGroupSizeMultiple {
            match stand_in.work_group_multiple() {
                Some(recorded) => value = recorded,
                None => notice::say_unstated(key.name(), "the real device answers"),
            }
        }
        // SAFETY: the caller keeps to the specification.
        unsafe { give_bytes(&stand_in.work_group_size(value).to_ne_bytes(), room, out, size) }
    })
}
