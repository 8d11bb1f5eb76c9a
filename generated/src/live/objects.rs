//! Queries on opencl3's objects.

use super::{Call, Function, LiveInfo};
use crate::*;
use opencl3::command_buffer::CommandBuffer;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{Device, SubDevice};
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem, Image, Pipe, Sampler};
use opencl3::platform::Platform;
use opencl3::program::Program;
use opencl3::types::{cl_image_desc, cl_image_format};
use std::borrow::Borrow;
use std::ffi::c_void;
use std::ptr::{from_ref, null};

/// Adds `info()` and its kin to opencl3's objects. For handles, see [`raw`].
///
/// As in C, a core command must not be newer than the driver, whose entry point may be null.
/// An extension's command is looked up in the object's platform, if its device lists the extension.
pub trait InfoExt: info::Sealed {
    /// The keys of the object's own command.
    type Query: Call;

    /// Its answers: `clGetDeviceInfo` for a device, `clGetImageInfo` for an image, and so on.
    fn info(&self) -> LiveInfo<'_, Self::Query>;

    /// `clGetMemObjectInfo`, for a buffer, an image or a pipe.
    fn mem_info(&self) -> LiveInfo<'_, MemObjectInfo>
    where
        Self: ClMem,
    {
        // SAFETY: the borrow keeps the object alive.
        unsafe { raw::mem_object(self.get()) }
    }

    /// `clGetGLTextureInfo`, for an image made from an OpenGL texture.
    fn gl_texture_info(&self) -> LiveInfo<'_, GlTextureInfo>
    where
        Self: ClMem,
    {
        let context = self.mem_info().context().ok();
        // SAFETY: the borrow keeps the object alive, and the object its context.
        unsafe {
            let device = context.and_then(|context| first_device(context.as_ptr()));
            extension(device, |platform| raw::gl_texture(platform, self.get()))
        }
    }

    /// `clGetProgramBuildInfo`.
    fn build_info<'a>(&'a self, device: &'a Device) -> LiveInfo<'a, ProgramBuildInfo>
    where
        Self: Borrow<Program>,
    {
        // SAFETY: the borrows keep the objects alive.
        unsafe { raw::program_build(self.borrow().get(), device.id()) }
    }

    /// `clGetKernelArgInfo`, from OpenCL 1.2.
    fn arg_info(&self, index: u32) -> LiveInfo<'_, KernelArgInfo>
    where
        Self: Borrow<Kernel>,
    {
        // SAFETY: the borrow keeps the object alive.
        unsafe { raw::kernel_arg(self.borrow().get(), index) }
    }

    /// `clGetKernelWorkGroupInfo`.
    fn work_group_info<'a>(&'a self, device: &'a Device) -> LiveInfo<'a, KernelWorkGroupInfo>
    where
        Self: Borrow<Kernel>,
    {
        // SAFETY: the borrows keep the objects alive.
        unsafe { raw::kernel_work_group(self.borrow().get(), device.id()) }
    }

    /// `clGetKernelSubGroupInfo`, from OpenCL 2.1. `input` is the local size, or the one count of
    /// sub-groups, for the keys that take one.
    fn sub_group_info<'a>(
        &'a self,
        device: &'a Device,
        input: &'a [usize],
    ) -> LiveInfo<'a, KernelSubGroupInfo>
    where
        Self: Borrow<Kernel>,
    {
        // SAFETY: the borrows keep the objects and the input alive.
        unsafe {
            raw::kernel_sub_group(self.borrow().get(), device.id(), size_of_val(input), list(input))
        }
    }

    /// `clGetKernelSubGroupInfoKHR`: [`InfoExt::sub_group_info`] for drivers before 2.1.
    fn sub_group_info_khr<'a>(
        &'a self,
        device: &'a Device,
        input: &'a [usize],
    ) -> LiveInfo<'a, KernelSubGroupInfoKhr>
    where
        Self: Borrow<Kernel>,
    {
        let (kernel, size) = (self.borrow().get(), size_of_val(input));
        // SAFETY: the borrows keep the objects and the input alive.
        extension(Some(*device), |platform| unsafe {
            raw::kernel_sub_group_khr(platform, kernel, device.id(), size, list(input))
        })
    }

    /// `clGetEventProfilingInfo`.
    fn profiling_info(&self) -> LiveInfo<'_, EventProfilingInfo>
    where
        Self: Borrow<Event>,
    {
        // SAFETY: the borrow keeps the object alive.
        unsafe { raw::event_profiling(self.borrow().get()) }
    }

    /// `clGetDeviceImageInfoQCOM`.
    fn image_info_qcom<'a>(
        &'a self,
        width: usize,
        height: usize,
        format: &'a cl_image_format,
    ) -> LiveInfo<'a, DeviceImageInfoQcom>
    where
        Self: Borrow<Device>,
    {
        let (device, format) = (self.borrow(), from_ref(format).cast());
        // SAFETY: the borrows keep the device and the format alive.
        extension(Some(*device), |platform| unsafe {
            raw::device_image_qcom(platform, device.id(), width, height, format)
        })
    }

    /// `clGetMemAllocInfoINTEL`. The driver only looks `pointer` up, so it may be any.
    fn mem_alloc_info_intel<T>(&self, pointer: *const T) -> LiveInfo<'_, MemAllocInfoIntel>
    where
        Self: Borrow<Context>,
    {
        let (context, pointer) = (self.borrow().get(), pointer.cast());
        // SAFETY: the borrow keeps the context alive.
        unsafe {
            extension(first_device(context), |platform| {
                raw::mem_alloc_intel(platform, context, pointer)
            })
        }
    }

    /// `clGetSVMPointerInfoKHR`. The driver only looks `pointer` up, so it may be any.
    fn svm_pointer_info_khr<'a, T>(
        &'a self,
        device: Option<&'a Device>,
        pointer: *const T,
    ) -> LiveInfo<'a, SvmPointerInfoKhr>
    where
        Self: Borrow<Context>,
    {
        let (context, pointer) = (self.borrow().get(), pointer.cast());
        let id = device.map_or(null(), |device| device.id());
        // SAFETY: the borrows keep the objects alive.
        unsafe {
            extension(first_device(context), |platform| {
                raw::svm_pointer_khr(platform, context, id, pointer)
            })
        }
    }

    /// `clGetImageRequirementsInfoEXT`, for an image with no properties.
    ///
    /// # Safety
    /// The buffer in `description` must be null or a memory object.
    unsafe fn image_requirements_info_ext<'a>(
        &'a self,
        flags: types::MemFlags,
        format: Option<&'a cl_image_format>,
        description: Option<&'a cl_image_desc>,
    ) -> LiveInfo<'a, ImageRequirementsInfoExt>
    where
        Self: Borrow<Context>,
    {
        let (context, flags) = (self.borrow().get(), flags.as_raw());
        let format = format.map_or(null(), from_ref).cast();
        let description = description.map_or(null(), from_ref).cast();
        // SAFETY: the borrows keep all alive but the buffer, for which the caller vouches.
        unsafe {
            extension(first_device(context), |platform| {
                raw::image_requirements_ext(platform, context, null(), flags, format, description)
            })
        }
    }
}

macro_rules! info_ext {
    ($($object:ident$(<$element:ident>)?: $query:ident = $raw:ident($($platform:expr,)? => $handle:ident);)*) => {$(
        impl$(<$element>)? info::Sealed for $object$(<$element>)? {}

        impl$(<$element>)? InfoExt for $object$(<$element>)? {
            type Query = $query;

            #[inline]
            fn info(&self) -> LiveInfo<'_, $query> {
                // SAFETY: the borrow keeps the object alive.
                unsafe { raw::$raw($($platform,)? self.$handle()) }
            }
        }
    )*};
}

info_ext! {
    Platform: PlatformInfo = platform(=> id);
    Device: DeviceInfo = device(=> id);
    SubDevice: DeviceInfo = device(=> id);
    Context: ContextInfo = context(=> get);
    CommandQueue: CommandQueueInfo = command_queue(=> get);
    Buffer<T>: MemObjectInfo = mem_object(=> get);
    Image: ImageInfo = image(=> get);
    Pipe: PipeInfo = pipe(=> get);
    Sampler: SamplerInfo = sampler(=> get);
    Program: ProgramInfo = program(=> get);
    Kernel: KernelInfo = kernel(=> get);
    Event: EventInfo = event(=> get);
    // opencl3 can only make one where the library exports the extension's functions.
    CommandBuffer: CommandBufferInfoKhr = command_buffer_khr(null(), => get);
}

fn list(items: &[usize]) -> *const c_void {
    if items.is_empty() { null() } else { items.as_ptr().cast() }
}

/// # Safety
/// `context` must be a context.
unsafe fn first_device(context: *const c_void) -> Option<Device> {
    // SAFETY: the caller vouches for it.
    let devices = unsafe { raw::context(context) }.devices().ok()?;
    Some(Device::new(devices.first()?.as_ptr()))
}

/// Asks in the platform of `device`. Loaders have stubs for some commands whether or not the
/// driver does, so finding the function is not enough: the device must list its extension.
fn extension<'a, Q: Call>(
    device: Option<Device>,
    ask: impl FnOnce(*const c_void) -> LiveInfo<'a, Q>,
) -> LiveInfo<'a, Q> {
    let platform = device.and_then(|device| {
        let listed = device.info().extensions().ok()?;
        let mut listed = listed.split_whitespace();
        listed.find(|name| Q::COMMAND.extensions().contains(name))?;
        device.info().platform().ok()
    });
    let mut info = ask(platform.map_or(null(), |platform| platform.as_ptr()));
    if platform.is_none() {
        info.source.function = Function::at(null());
    }
    info
}
