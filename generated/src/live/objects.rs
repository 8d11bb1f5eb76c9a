//! Queries on opencl3's objects.

use super::LiveInfo;
use super::support::{self, extension, first_device};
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
/// A command that the driver may lack is not called, and gives [`ErrorKind::UnsupportedCommand`].
/// That is one that is newer than the object's platform, or one of an extension that its device
/// does not list.
pub trait InfoExt: Sealed {
    /// The keys of the object's own command.
    type Query: Query;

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
        let kernel = self.borrow();
        // SAFETY: the borrow keeps the object alive, and only a driver that has the command is asked.
        let info = unsafe { raw::kernel_arg(kernel.get(), index) };
        support::only_if(support::has_version(kernel, Version::new(1, 2, 0)), info)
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
        let (kernel, size) = (self.borrow(), size_of_val(input));
        // Sub-groups are optional from OpenCL 3.0, and a driver without them may lack the function.
        let is_there = support::has_version(kernel, Version::new(2, 1, 0))
            && support::share_platform(kernel, device)
            && device.info().max_num_sub_groups().is_ok_and(|count| count > 0);
        // SAFETY: the borrows keep all alive, and only a driver that has the command is asked.
        let info = unsafe { raw::kernel_sub_group(kernel.get(), device.id(), size, list(input)) };
        support::only_if(is_there, info)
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
        let (kernel, size) = (self.borrow(), size_of_val(input));
        // SAFETY: the borrows keep the objects and the input alive.
        let info = extension(Some(*device), |platform| unsafe {
            raw::kernel_sub_group_khr(platform, kernel.get(), device.id(), size, list(input))
        });
        // The loader goes by the kernel, so it must be the kernel's driver that has the extension.
        support::only_if(support::share_platform(kernel, device), info)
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

/// Keeps other crates from implementing [`InfoExt`].
pub trait Sealed {}

/// `$object` answers `$query` through `raw::$function`, which takes its `$handle()`.
macro_rules! info_ext {
    ($object:ident $(<$element:ident>)?, $query:ident, $function:ident, $handle:ident) => {
        impl$(<$element>)? Sealed for $object$(<$element>)? {}

        impl$(<$element>)? InfoExt for $object$(<$element>)? {
            type Query = $query;

            #[inline]
            fn info(&self) -> LiveInfo<'_, $query> {
                // SAFETY: the borrow keeps the object alive, and the command came with the object.
                unsafe { raw::$function(self.$handle()) }
            }
        }
    };
}

info_ext!(Platform, PlatformInfo, platform, id);
info_ext!(Device, DeviceInfo, device, id);
info_ext!(SubDevice, DeviceInfo, device, id);
info_ext!(Context, ContextInfo, context, get);
info_ext!(CommandQueue, CommandQueueInfo, command_queue, get);
info_ext!(Buffer<T>, MemObjectInfo, mem_object, get);
info_ext!(Image, ImageInfo, image, get);
info_ext!(Pipe, PipeInfo, pipe, get);
info_ext!(Sampler, SamplerInfo, sampler, get);
info_ext!(Program, ProgramInfo, program, get);
info_ext!(Kernel, KernelInfo, kernel, get);
info_ext!(Event, EventInfo, event, get);

impl Sealed for CommandBuffer {}

impl InfoExt for CommandBuffer {
    type Query = CommandBufferInfoKhr;

    fn info(&self) -> LiveInfo<'_, CommandBufferInfoKhr> {
        // SAFETY: the borrow keeps the object alive. opencl3 can only make one where the library
        // exports the extension's functions, so no platform is needed to find them.
        unsafe { raw::command_buffer_khr(null(), self.get()) }
    }
}

fn list(items: &[usize]) -> *const c_void {
    if items.is_empty() { null() } else { items.as_ptr().cast() }
}
