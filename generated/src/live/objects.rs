//! Queries on opencl3's objects.

use super::LiveInfo;
use super::support::{self, Devices};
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
/// does not list. A device that is not in the object's context, or a size of 0, does not reach the
/// driver either, and neither does a key that [needs](KeyInfo::needs) a special object.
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

    /// `clGetGLTextureInfo`, for an image made from an OpenGL texture. Its keys are asked only
    /// after [`assume`](Info::assume).
    fn gl_texture_info(&self) -> LiveInfo<'_, GlTextureInfo>
    where
        Self: ClMem,
    {
        // SAFETY: the borrow keeps the object alive, and only a driver that has the command is asked.
        unsafe {
            let devices = Devices::of_owner(self.mem_info().context());
            let (platform, is_there) = devices.find_extension(GlTextureInfo::COMMAND);
            raw::gl_texture(platform, self.get()).only_if(is_there)
        }
    }

    /// `clGetProgramBuildInfo`.
    fn build_info<'a>(&'a self, device: &'a Device) -> LiveInfo<'a, ProgramBuildInfo>
    where
        Self: Borrow<Program>,
    {
        let program = self.borrow();
        // SAFETY: the borrows keep the objects alive, and the driver gets only a device of its own.
        unsafe {
            let is_own = Devices::of_owner(program.info().context()).include(device.id());
            raw::program_build(program.get(), device.id()).only_if(is_own)
        }
    }

    /// `clGetKernelArgInfo`, from OpenCL 1.2.
    fn arg_info(&self, index: u32) -> LiveInfo<'_, KernelArgInfo>
    where
        Self: Borrow<Kernel>,
    {
        let kernel = self.borrow();
        // SAFETY: the borrow keeps the object alive, and only a driver that has the command is asked.
        unsafe {
            let devices = Devices::of_owner(kernel.info().context());
            raw::kernel_arg(kernel.get(), index)
                .only_if(devices.have_version(Version::new(1, 2, 0)))
        }
    }

    /// `clGetKernelWorkGroupInfo`.
    fn work_group_info<'a>(&'a self, device: &'a Device) -> LiveInfo<'a, KernelWorkGroupInfo>
    where
        Self: Borrow<Kernel>,
    {
        let kernel = self.borrow();
        // SAFETY: the borrows keep the objects alive, and the driver gets only a device of its own.
        unsafe {
            let is_own = Devices::of_owner(kernel.info().context()).include(device.id());
            raw::kernel_work_group(kernel.get(), device.id()).only_if(is_own)
        }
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
        // SAFETY: the borrows keep all alive, and the checks keep the rest from the driver.
        unsafe {
            let devices = Devices::of_owner(kernel.info().context());
            let check = devices
                .have_version(Version::new(2, 1, 0))
                .and(devices.have_sub_groups())
                .and(devices.include(device.id()));
            let info = raw::kernel_sub_group(kernel.get(), device.id(), size, list(input));
            info.only_if(check).with_inputs(support::sub_group_inputs(input))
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
        let (kernel, size) = (self.borrow(), size_of_val(input));
        // SAFETY: the borrows keep all alive, and the checks keep the rest from the driver.
        unsafe {
            let devices = Devices::of_owner(kernel.info().context());
            let (platform, is_there) = devices.find_extension(KernelSubGroupInfoKhr::COMMAND);
            raw::kernel_sub_group_khr(platform, kernel.get(), device.id(), size, list(input))
                .only_if(is_there.and(devices.include(device.id())))
                .with_inputs(support::sub_group_inputs(input))
        }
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
        unsafe {
            let devices = Devices::of_device(device.id());
            let (platform, is_there) = devices.find_extension(DeviceImageInfoQcom::COMMAND);
            let check = is_there.and(support::image_size(width)).and(support::image_size(height));
            raw::device_image_qcom(platform, device.id(), width, height, format).only_if(check)
        }
    }

    /// `clGetMemAllocInfoINTEL`. The driver only looks `pointer` up, so it may be any.
    fn mem_alloc_info_intel<T>(&self, pointer: *const T) -> LiveInfo<'_, MemAllocInfoIntel>
    where
        Self: Borrow<Context>,
    {
        let (context, pointer) = (self.borrow().get(), pointer.cast());
        // SAFETY: the borrow keeps the context alive.
        unsafe {
            let devices = Devices::of_context(context);
            let (platform, is_there) = devices.find_extension(MemAllocInfoIntel::COMMAND);
            raw::mem_alloc_intel(platform, context, pointer).only_if(is_there)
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
            let devices = Devices::of_context(context);
            let (platform, is_there) = devices.find_extension(SvmPointerInfoKhr::COMMAND);
            raw::svm_pointer_khr(platform, context, id, pointer)
                .only_if(is_there.and(devices.include(id)))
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
            let devices = Devices::of_context(context);
            let (platform, is_there) = devices.find_extension(ImageRequirementsInfoExt::COMMAND);
            raw::image_requirements_ext(platform, context, null(), flags, format, description)
                .only_if(is_there)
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
