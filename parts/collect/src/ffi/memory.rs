//! Buffers, pipes, and one small image.

use super::call::{Id, check, create, exported, list, receive};
use super::context::{Context, Event, Queue};
use super::handle::{Handle, Owned, owns};
use super::platform::Device;
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{
    DeviceImageInfoQcom, ImageInfo, ImageRequirementsInfoExt, LiveInfo, MemObjectInfo, PipeInfo,
    raw, sys,
};
use cl_machine::Failure;
use std::ffi::c_void;
use std::ptr::{from_ref, null, null_mut};

const READ_WRITE: u64 = MemFlags::READ_WRITE.as_raw();
const BLOCKING: u32 = 1;

/// # Safety
/// `make` must return a new memory object.
unsafe fn own_memory(make: impl FnOnce(*mut i32) -> Id) -> Result<Owned, Failure> {
    let release = exported(sys::clReleaseMemObject).ok();
    // SAFETY: the caller vouches for the object, and this is the function that releases one.
    Ok(unsafe { Owned::new(create(make)?, release) })
}

/// A buffer of 32-bit words.
pub struct Buffer {
    object: Owned,
}
owns!(Buffer, "cl_mem");

impl Buffer {
    pub fn new(context: &Context, words: usize) -> Result<Self, Failure> {
        let make = exported(sys::clCreateBuffer)?;
        let size = words * size_of::<u32>();
        // SAFETY: it makes a buffer. The context is alive, and there is no host pointer.
        let object = unsafe {
            own_memory(|status| make(context.id(), READ_WRITE, size, null_mut(), status))
        }?;
        Ok(Self { object })
    }

    /// Waits until the driver has taken the words.
    pub fn write(&self, queue: &Queue, words: &[u32]) -> Result<Event, Failure> {
        let (write, release) =
            (exported(sys::clEnqueueWriteBuffer)?, exported(sys::clReleaseEvent).ok());
        let (size, source) = (size_of_val(words), words.as_ptr().cast());
        // SAFETY: the call blocks, so the words outlive it, and the new event is ours to release.
        let object = unsafe {
            let id = receive(|event| {
                write(queue.id(), self.id(), BLOCKING, 0, size, source, 0, null(), event)
            })?;
            Owned::new(id, release)
        };
        Ok(Event { object })
    }

    pub fn read(&self, queue: &Queue, words: &mut [u32]) -> Result<(), Failure> {
        let read = exported(sys::clEnqueueReadBuffer)?;
        let (size, target) = (size_of_val(words), words.as_mut_ptr().cast());
        // SAFETY: the call blocks, so the words outlive it, and they are as long as it is told.
        check(unsafe {
            read(queue.id(), self.id(), BLOCKING, 0, size, target, 0, null(), null_mut())
        })
    }

    pub fn info(&self) -> LiveInfo<'_, MemObjectInfo> {
        // SAFETY: the borrow keeps the buffer alive.
        unsafe { raw::mem_object(self.id()) }
    }
}

pub struct Pipe {
    object: Owned,
}
owns!(Pipe, "cl_mem");

impl Pipe {
    /// The device must have OpenCL 2.0.
    pub fn new(context: &Context) -> Result<Self, Failure> {
        let make = exported(sys::clCreatePipe)?;
        let (packet_size, packets) = (4, 16);
        // SAFETY: the object is new, the context is alive, and null stands for no properties.
        let object = unsafe {
            own_memory(|status| {
                make(context.id(), READ_WRITE, packet_size, packets, null(), status)
            })
        }?;
        Ok(Self { object })
    }

    pub fn info(&self) -> LiveInfo<'_, PipeInfo> {
        // SAFETY: the borrow keeps the pipe alive.
        unsafe { raw::pipe(self.id()) }
    }
}

const WIDTH: usize = 16;
const HEIGHT: usize = 8;

/// A `cl_image_format`, which is an order and a type. Every device with images has this one.
const FORMAT: &[u32; 2] = &[ChannelOrder::RGBA.as_raw(), ChannelType::UNORM_INT8.as_raw()];

/// A `cl_image_desc`.
#[repr(C)]
struct Description {
    image_type: u32,
    width: usize,
    height: usize,
    depth: usize,
    array_size: usize,
    row_pitch: usize,
    slice_pitch: usize,
    mip_levels: u32,
    samples: u32,
    buffer: Id,
}

const DESCRIPTION: &Description = &Description {
    image_type: MemObjectType::IMAGE2D.as_raw(),
    width: WIDTH,
    height: HEIGHT,
    depth: 0,
    array_size: 0,
    row_pitch: 0,
    slice_pitch: 0,
    mip_levels: 0,
    samples: 0,
    buffer: null_mut(),
};

fn pointer_to<T>(constant: &'static T) -> *const c_void {
    from_ref(constant).cast()
}

/// A 2D image.
pub struct Image {
    object: Owned,
}
owns!(Image, "cl_mem");

impl Image {
    /// By the function of OpenCL 1.2, which the device must have.
    pub fn new(context: &Context) -> Result<Self, Failure> {
        let make = exported(sys::clCreateImage)?;
        let (format, description) = (pointer_to(FORMAT), pointer_to(DESCRIPTION));
        // SAFETY: the object is new, the format and the description are static, and there is no host pointer.
        let object = unsafe {
            own_memory(|status| {
                make(context.id(), READ_WRITE, format, description, null_mut(), status)
            })
        }?;
        Ok(Self { object })
    }

    /// By the function of OpenCL 1.0.
    pub fn new_2d(context: &Context) -> Result<Self, Failure> {
        let (make, format) = (exported(sys::clCreateImage2D)?, pointer_to(FORMAT));
        // SAFETY: the object is new, the format is static, and there is no host pointer.
        let object = unsafe {
            own_memory(|status| {
                make(context.id(), READ_WRITE, format, WIDTH, HEIGHT, 0, null_mut(), status)
            })
        }?;
        Ok(Self { object })
    }

    pub fn info(&self) -> LiveInfo<'_, ImageInfo> {
        // SAFETY: the borrow keeps the image alive.
        unsafe { raw::image(self.id()) }
    }

    /// What such an image would need. The device must have `cl_ext_image_requirements_info`.
    pub fn requirements(context: &Context) -> LiveInfo<'_, ImageRequirementsInfoExt> {
        let platform = context.device.platform.id();
        let (format, description) = (pointer_to(FORMAT), pointer_to(DESCRIPTION));
        // SAFETY: the borrow keeps the context alive, and the other arguments are static.
        unsafe {
            raw::image_requirements_ext(
                platform,
                context.id(),
                null(),
                READ_WRITE,
                format,
                description,
            )
        }
    }

    /// The pitches of such an image. The device must have `cl_qcom_ext_host_ptr`.
    pub fn pitches(device: Device) -> LiveInfo<'static, DeviceImageInfoQcom> {
        let format = pointer_to(FORMAT);
        // SAFETY: the device is the platform's, and the format is static.
        unsafe { raw::device_image_qcom(device.platform.id(), device.id(), WIDTH, HEIGHT, format) }
    }

    /// The channel orders and types of one type of image.
    pub fn formats(
        context: &Context,
        access: MemFlags,
        image_type: MemObjectType,
    ) -> Result<Vec<[u32; 2]>, Failure> {
        let formats = exported(sys::clGetSupportedImageFormats)?;
        let (access, image_type) = (access.as_raw(), image_type.as_raw());
        list([0; 2], |room, items, count| {
            // SAFETY: a `cl_image_format` is two words, and the list is as long as `room` says.
            unsafe { formats(context.id(), access, image_type, room, items.cast(), count) }
        })
    }
}
