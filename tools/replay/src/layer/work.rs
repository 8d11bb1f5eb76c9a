//! The replaced functions that allocate and launch. Each checks the stand-in's limits, and
//! hands the call on.
//!
//! Callers promise what the specification asks: each pointer is null or valid for its size.

use super::limits::{ImageShape, Kernel, image_access};
use super::real::{self, made, next};
use super::stand_in::StandIn;
use crate::protocol::{Id, Result, give_object, outcome, status};
use cl_info::types::{CommandQueueProperties, ErrorCode, MemFlags, MemObjectType};
use cl_info::{CommandQueueInfo, KernelWorkGroupInfo, MemObjectInfo, sys};
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::slice;

/// `CL_BUFFER_CREATE_TYPE_REGION`, whose `cl_buffer_region` starts with the origin.
const REGION: u32 = 0x1220;

/// `cl_image_desc`.
#[repr(C)]
#[derive(Clone, Copy)]
struct ImageDescriptor {
    image_type: u32,
    width: usize,
    height: usize,
    depth: usize,
    array_size: usize,
    _pitches: [usize; 2],
    _levels_and_samples: [u32; 2],
    parent: Id,
}

/// With no stand-in there is no context, so no object that a program passes is valid.
pub fn stand_in() -> Result<&'static StandIn> {
    StandIn::get().ok_or(ErrorCode::INVALID_CONTEXT)
}

pub unsafe extern "system" fn create_queue(
    context: Id,
    device: Id,
    flags: u64,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            stand_in()?.check_queue(CommandQueueProperties::from_raw(flags))?;
            made(|error| next(sys::clCreateCommandQueue)(context, device, flags, error))
        })
    }
}

pub unsafe extern "system" fn create_queue_with_properties(
    context: Id,
    device: Id,
    properties: *const u64,
    error: *mut i32,
) -> Id {
    let create = next(sys::clCreateCommandQueueWithProperties);
    // SAFETY: the caller keeps to the specification, so the list is of pairs, and ends with a 0.
    unsafe {
        give_object(error, || {
            let mut pair = properties;
            while !pair.is_null() && *pair != 0 {
                if *pair == u64::from(CommandQueueInfo::Properties.id()) {
                    stand_in()?.check_queue(CommandQueueProperties::from_raw(*pair.add(1)))?;
                }
                pair = pair.add(2);
            }
            made(|error| create(context, device, properties, error))
        })
    }
}

pub unsafe extern "system" fn create_buffer(
    context: Id,
    flags: u64,
    size: usize,
    host: Id,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            stand_in()?.check_allocation(size, ErrorCode::INVALID_BUFFER_SIZE)?;
            made(|error| next(sys::clCreateBuffer)(context, flags, size, host, error))
        })
    }
}

pub unsafe extern "system" fn create_buffer_with_properties(
    context: Id,
    properties: *const u64,
    flags: u64,
    size: usize,
    host: Id,
    error: *mut i32,
) -> Id {
    let create = next(sys::clCreateBufferWithProperties);
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            stand_in()?.check_allocation(size, ErrorCode::INVALID_BUFFER_SIZE)?;
            made(|error| create(context, properties, flags, size, host, error))
        })
    }
}

pub unsafe extern "system" fn create_sub_buffer(
    buffer: Id,
    flags: u64,
    kind: u32,
    region: *const c_void,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            if kind == REGION && !region.is_null() {
                stand_in()?.check_sub_buffer(region.cast::<usize>().read_unaligned())?;
            }
            made(|error| next(sys::clCreateSubBuffer)(buffer, flags, kind, region, error))
        })
    }
}

pub unsafe extern "system" fn svm_alloc(
    context: Id,
    flags: u64,
    size: usize,
    alignment: u32,
) -> Id {
    if stand_in().and_then(|stand_in| stand_in.check_shared_allocation(size)).is_err() {
        return null_mut();
    }
    // SAFETY: the caller keeps to the specification.
    unsafe { next(sys::clSVMAlloc)(context, flags, size, alignment) }
}

/// Makes an image through `create`, if the stand-in could have it.
///
/// # Safety
/// The arguments must be those of the program's call, and `parent` null or a memory object.
unsafe fn checked_image(
    context: Id,
    flags: u64,
    format: *const c_void,
    (shape, parent): (ImageShape, Id),
    create: impl FnOnce(*mut i32) -> Id,
) -> Result<Id> {
    let stand_in = stand_in()?;
    stand_in.check_image_shape(&shape)?;
    // SAFETY: the caller vouches for the handles. The real driver has read the format by the time
    // that it gives an image, and the keys have the types that are asked for.
    unsafe {
        let inherited =
            (!parent.is_null()).then(|| real::memory_value(parent, MemObjectInfo::Flags));
        let inherited = MemFlags::from_raw(inherited.and_then(Result::ok).unwrap_or(0));
        let access = image_access(MemFlags::from_raw(flags), inherited);
        let real = real::image_formats(context, access, shape.image_type).unwrap_or_default();
        let supported = stand_in.common_formats(access, shape.image_type, real);

        // The real driver goes first, since it knows an invalid format and the size of a pixel.
        let check_format =
            || stand_in.check_format(format.cast::<[u32; 2]>().read_unaligned(), &supported);
        let image = match made(create) {
            // PoCL gives this code for a format that it lacks.
            Err(ErrorCode::INVALID_OPERATION) if !format.is_null() => {
                return check_format().and(Err(ErrorCode::INVALID_OPERATION));
            }
            other => other?,
        };
        let size = real::memory_value(image, MemObjectInfo::Size).unwrap_or(0);
        let verdict = check_format().and_then(|()| {
            stand_in.check_allocation(size, ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE)
        });
        if verdict.is_err() {
            next(sys::clReleaseMemObject)(image);
        }
        verdict.map(|()| image)
    }
}

/// The shape of an image, and the memory object that it is made from, if any.
///
/// # Safety
/// `descriptor` must be null or a `cl_image_desc`.
unsafe fn read_descriptor(descriptor: *const c_void) -> Result<(ImageShape, Id)> {
    // SAFETY: the caller vouches for it.
    let descriptor = unsafe { descriptor.cast::<ImageDescriptor>().as_ref() };
    let ImageDescriptor { image_type, width, height, depth, array_size, parent, .. } =
        *descriptor.ok_or(ErrorCode::INVALID_IMAGE_DESCRIPTOR)?;
    let image_type = MemObjectType::from_raw(image_type);
    Ok((ImageShape { image_type, width, height, depth, array_size }, parent))
}

pub unsafe extern "system" fn create_image(
    context: Id,
    flags: u64,
    format: *const c_void,
    descriptor: *const c_void,
    host: Id,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            checked_image(context, flags, format, read_descriptor(descriptor)?, |error| {
                next(sys::clCreateImage)(context, flags, format, descriptor, host, error)
            })
        })
    }
}

pub unsafe extern "system" fn create_image_with_properties(
    context: Id,
    properties: *const u64,
    flags: u64,
    format: *const c_void,
    descriptor: *const c_void,
    host: Id,
    error: *mut i32,
) -> Id {
    let create = next(sys::clCreateImageWithProperties);
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            checked_image(context, flags, format, read_descriptor(descriptor)?, |error| {
                create(context, properties, flags, format, descriptor, host, error)
            })
        })
    }
}

pub unsafe extern "system" fn create_image_2d(
    context: Id,
    flags: u64,
    format: *const c_void,
    width: usize,
    height: usize,
    pitch: usize,
    host: Id,
    error: *mut i32,
) -> Id {
    let image_type = MemObjectType::IMAGE2D;
    let shape = ImageShape { image_type, width, height, depth: 1, array_size: 1 };
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            checked_image(context, flags, format, (shape, null_mut()), |error| {
                next(sys::clCreateImage2D)(
                    context, flags, format, width, height, pitch, host, error,
                )
            })
        })
    }
}

pub unsafe extern "system" fn create_image_3d(
    context: Id,
    flags: u64,
    format: *const c_void,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: Id,
    error: *mut i32,
) -> Id {
    let create = next(sys::clCreateImage3D);
    let image_type = MemObjectType::IMAGE3D;
    let shape = ImageShape { image_type, width, height, depth, array_size: 1 };
    // SAFETY: the caller keeps to the specification.
    unsafe {
        give_object(error, || {
            checked_image(context, flags, format, (shape, null_mut()), |error| {
                create(
                    context,
                    flags,
                    format,
                    width,
                    height,
                    depth,
                    row_pitch,
                    slice_pitch,
                    host,
                    error,
                )
            })
        })
    }
}

/// `None` if the real driver does not tell, as for handles that the launch itself will refuse.
///
/// # Safety
/// The handles must be those of the program's launch.
unsafe fn describe_kernel(queue: Id, kernel: Id) -> Option<Kernel> {
    use KernelWorkGroupInfo::{CompileWorkGroupSize, LocalMemSize, WorkGroupSize};
    let (ask, key) = (next(sys::clGetCommandQueueInfo), CommandQueueInfo::Device.id());
    let mut device: Id = null_mut();
    // SAFETY: the caller vouches for the handles, and each key has the type that is asked for.
    unsafe {
        outcome(ask(queue, key, size_of::<Id>(), (&raw mut device).cast(), null_mut())).ok()?;
        let required = real::work_group_value(kernel, device, CompileWorkGroupSize).ok();
        Some(Kernel {
            local_memory: real::work_group_value(kernel, device, LocalMemSize).ok()?,
            work_group_size: real::work_group_value(kernel, device, WorkGroupSize).ok()?,
            required_size: required.filter(|&size: &[usize; 3]| size != [0; 3]),
        })
    }
}

pub unsafe extern "system" fn enqueue_kernel(
    queue: Id,
    kernel: Id,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    wait_count: u32,
    wait_list: *const Id,
    event: *mut Id,
) -> i32 {
    let enqueue = next(sys::clEnqueueNDRangeKernel);
    // SAFETY: the caller keeps to the specification, so each list has an item for each dimension.
    // A chosen size has as many.
    status(|| unsafe {
        let launch = |local| {
            outcome(enqueue(
                queue, kernel, dimensions, offset, global, local, wait_count, wait_list, event,
            ))
        };
        let stand_in = stand_in()?;
        stand_in.check_dimensions(dimensions)?;
        let sizes = |list: *const usize| {
            (!list.is_null()).then(|| slice::from_raw_parts(list, dimensions as usize))
        };
        let (Some(all), Some(facts)) = (sizes(global), describe_kernel(queue, kernel)) else {
            return launch(local);
        };
        let group = sizes(local).or(facts.required_size.as_ref().map(|size| &size[..]));
        if let Some(group) = group {
            stand_in.check_work_group(all, group)?;
        }
        stand_in.check_local_memory(&facts)?;
        match group {
            Some(_) => launch(local),
            None if all.is_empty() || all.contains(&0) => launch(null()),
            None => launch(stand_in.choose_work_group(&facts, all).as_ptr()),
        }
    })
}

pub unsafe extern "system" fn enqueue_task(
    queue: Id,
    kernel: Id,
    wait_count: u32,
    wait_list: *const Id,
    event: *mut Id,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        if let Some(facts) = describe_kernel(queue, kernel) {
            stand_in()?.check_local_memory(&facts)?;
        }
        outcome(next(sys::clEnqueueTask)(queue, kernel, wait_count, wait_list, event))
    })
}
