//! Programs and kernels.

use super::call::{Id, check, create, exported, list};
use super::context::{Context, Queue};
use super::handle::{Handle, Owned, owns};
use super::memory::Buffer;
use super::platform::Device;
use cl_info::{
    KernelArgInfo, KernelInfo, KernelSubGroupInfo, KernelSubGroupInfoKhr, KernelWorkGroupInfo,
    LiveInfo, ProgramBuildInfo, ProgramInfo, raw, sys,
};
use cl_machine::Failure;
use std::ffi::CStr;
use std::ptr::{from_ref, null, null_mut};

pub struct Program {
    object: Owned,
    device: Device,
}
owns!(Program, "cl_program");

impl Program {
    pub fn new(context: &Context, source: impl AsRef<[u8]>) -> Result<Self, Failure> {
        let source = source.as_ref();
        let make = exported(sys::clCreateProgramWithSource)?;
        let release = exported(sys::clReleaseProgram).ok();
        let (text, length) = (source.as_ptr().cast(), source.len());
        // SAFETY: there is one string, with its length, and the new program is ours to release.
        let object = unsafe {
            Owned::new(create(|status| make(context.id(), 1, &text, &length, status))?, release)
        };
        Ok(Self { object, device: context.device })
    }

    /// `binary` is what an equal device of the same driver has built.
    pub fn from_binary(context: &Context, binary: &[u8]) -> Result<Self, Failure> {
        let make = exported(sys::clCreateProgramWithBinary)?;
        let release = exported(sys::clReleaseProgram).ok();
        let (device, bytes, length) = (context.device.id(), binary.as_ptr(), binary.len());
        // SAFETY: there is one device, the context's, and one binary with its length. The new
        // program is ours to release.
        let object = unsafe {
            let id = create(|status| {
                make(context.id(), 1, &device, &length, &bytes, null_mut(), status)
            })?;
            Owned::new(id, release)
        };
        Ok(Self { object, device: context.device })
    }

    /// From SPIR-V, by the function of OpenCL 2.1 or else by that of `cl_khr_il_program`.
    pub fn from_il(context: &Context, il: &[u8], is_core: bool) -> Result<Self, Failure> {
        let make = if is_core {
            exported(sys::clCreateProgramWithIL)?
        } else {
            context.device.platform.extension(sys::clCreateProgramWithILKHR)?
        };
        let release = exported(sys::clReleaseProgram).ok();
        // SAFETY: the module has that length, and the new program is ours to release.
        let object = unsafe {
            let id = create(|status| make(context.id(), il.as_ptr().cast(), il.len(), status))?;
            Owned::new(id, release)
        };
        Ok(Self { object, device: context.device })
    }

    /// Makes every kernel of a built program, in the driver's order.
    pub fn kernels(&self) -> Result<Vec<Kernel>, Failure> {
        let make = exported(sys::clCreateKernelsInProgram)?;
        let release = exported(sys::clReleaseKernel).ok();
        // SAFETY: `list` passes a list as long as it says.
        let ids =
            list(null_mut(), |room, ids, count| unsafe { make(self.id(), room, ids, count) })?;
        let kernels = ids.into_iter().filter(|id| !id.is_null()).map(|id| {
            // SAFETY: each new kernel is ours to release.
            Kernel { object: unsafe { Owned::new(id, release) }, device: self.device }
        });
        Ok(kernels.collect())
    }

    pub fn build(&self, options: &CStr) -> Result<(), Failure> {
        let build = exported(sys::clBuildProgram)?;
        // SAFETY: there is one device, the program's own, and with no callback the call blocks.
        check(unsafe {
            build(self.id(), 1, &self.device.id(), options.as_ptr(), null(), null_mut())
        })
    }

    pub fn info(&self) -> LiveInfo<'_, ProgramInfo> {
        // SAFETY: the borrow keeps the program alive.
        unsafe { raw::program(self.id()) }
    }

    pub fn build_info(&self) -> LiveInfo<'_, ProgramBuildInfo> {
        // SAFETY: the borrow keeps the program alive, and the device is its own.
        unsafe { raw::program_build(self.id(), self.device.id()) }
    }
}

pub struct Kernel {
    object: Owned,
    device: Device,
}
owns!(Kernel, "cl_kernel");

impl Kernel {
    pub fn new(program: &Program, name: &CStr) -> Result<Self, Failure> {
        let (make, release) = (exported(sys::clCreateKernel)?, exported(sys::clReleaseKernel).ok());
        // SAFETY: the name is a C string, and the new kernel is ours to release.
        let object = unsafe {
            Owned::new(create(|status| make(program.id(), name.as_ptr(), status))?, release)
        };
        Ok(Self { object, device: program.device })
    }

    /// Its first argument must be a buffer.
    pub fn set_argument(&self, buffer: &Buffer) -> Result<(), Failure> {
        let set = exported(sys::clSetKernelArg)?;
        // SAFETY: the value is one handle, which the driver copies.
        check(unsafe { set(self.id(), 0, size_of::<Id>(), from_ref(&buffer.id()).cast()) })
    }

    /// Starts the kernel, whose argument must have a word for each of the `items`. With no
    /// `group_size`, the driver chooses one.
    pub fn launch(
        &self,
        queue: &Queue,
        items: usize,
        group_size: Option<usize>,
    ) -> Result<(), Failure> {
        let launch = exported(sys::clEnqueueNDRangeKernel)?;
        let group_size = group_size.as_ref().map_or(null(), from_ref);
        // SAFETY: there is one dimension, with one number for each size, and no event.
        check(unsafe {
            launch(queue.id(), self.id(), 1, null(), &items, group_size, 0, null(), null_mut())
        })
    }

    pub fn info(&self) -> LiveInfo<'_, KernelInfo> {
        // SAFETY: the borrow keeps the kernel alive.
        unsafe { raw::kernel(self.id()) }
    }

    /// The device must have OpenCL 1.2.
    pub fn argument_info(&self, index: u32) -> LiveInfo<'_, KernelArgInfo> {
        // SAFETY: the borrow keeps the kernel alive.
        unsafe { raw::kernel_arg(self.id(), index) }
    }

    pub fn work_group_info(&self) -> LiveInfo<'_, KernelWorkGroupInfo> {
        // SAFETY: the borrow keeps the kernel alive, and the device is its own.
        unsafe { raw::kernel_work_group(self.id(), self.device.id()) }
    }

    /// The device must have OpenCL 2.1 and sub-groups. `input` is a local size, or a count of
    /// sub-groups.
    pub fn sub_group_info<'a>(&'a self, input: &'a [usize]) -> LiveInfo<'a, KernelSubGroupInfo> {
        let device = self.device.id();
        // SAFETY: the borrows keep the kernel and the input alive.
        unsafe {
            raw::kernel_sub_group(self.id(), device, size_of_val(input), input.as_ptr().cast())
        }
    }

    /// The device must have an extension for sub-groups.
    pub fn sub_group_info_khr<'a>(
        &'a self,
        input: &'a [usize],
    ) -> LiveInfo<'a, KernelSubGroupInfoKhr> {
        let (platform, device) = (self.device.platform.id(), self.device.id());
        let size = size_of_val(input);
        // SAFETY: the borrows keep the kernel and the input alive.
        unsafe {
            raw::kernel_sub_group_khr(platform, self.id(), device, size, input.as_ptr().cast())
        }
    }
}
