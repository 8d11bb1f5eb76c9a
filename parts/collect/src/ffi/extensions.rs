//! The objects of extensions, whose functions are looked up in the platform. The device must list
//! the extension.

use super::call::{Id, create, receive};
use super::context::{Context, Queue};
use super::handle::{Handle, Owned, owns};
use super::platform::Platform;
use super::program::Kernel;
use cl_info::types::{
    AcceleratorTypeIntel, CommandBufferFlagsKhr, CommandBufferPropertiesKhr, SemaphoreTypeKhr,
};
use cl_info::{
    AcceleratorInfoIntel, CommandBufferInfoKhr, LiveInfo, MemAllocInfoIntel, MutableCommandInfoKhr,
    SemaphoreInfoKhr, SvmPointerInfoKhr, raw, sys,
};
use cl_machine::Failure;
use std::ptr::{from_ref, null, null_mut};

/// An allocation of Intel's unified shared memory. It does not keep its context alive itself.
pub struct Usm<'c> {
    context: &'c Context,
    pointer: Id,
    free: unsafe extern "system" fn(Id, Id) -> i32,
}

impl<'c> Usm<'c> {
    pub fn new(context: &'c Context) -> Result<Self, Failure> {
        const SIZE: usize = 256;
        let device = context.device;
        let allocate = device.platform.extension(sys::clDeviceMemAllocINTEL)?;
        let free = device.platform.extension(sys::clMemFreeINTEL)?;
        // SAFETY: the device is the context's, and null stands for no properties.
        let pointer = create(|status| unsafe {
            allocate(context.id(), device.id(), null(), SIZE, 0, status)
        })?;
        Ok(Self { context, pointer, free })
    }

    pub fn info(&self) -> LiveInfo<'_, MemAllocInfoIntel> {
        let platform = self.context.device.platform.id();
        // SAFETY: the borrow keeps the allocation and its context alive.
        unsafe { raw::mem_alloc_intel(platform, self.context.id(), self.pointer) }
    }
}

impl Drop for Usm<'_> {
    fn drop(&mut self) {
        // SAFETY: it is freed once, while its context is alive.
        unsafe { (self.free)(self.context.id(), self.pointer) };
    }
}

// SAFETY: the allocation lives until it is dropped.
unsafe impl Handle for Usm<'_> {
    fn c_type(&self) -> &'static str {
        "void*"
    }

    fn id(&self) -> Id {
        self.pointer
    }
}

impl Context {
    /// The command has answers for any pointer, so nothing is allocated.
    pub fn svm_pointer_info(&self) -> LiveInfo<'_, SvmPointerInfoKhr> {
        let (platform, device) = (self.device.platform.id(), self.device.id());
        // SAFETY: the borrow keeps the context alive, and the driver only looks the pointer up.
        unsafe { raw::svm_pointer_khr(platform, self.id(), device, from_ref(&0_u8).cast()) }
    }
}

/// A binary semaphore.
pub struct Semaphore {
    object: Owned,
    platform: Platform,
}
owns!(Semaphore, "cl_semaphore_khr");

impl Semaphore {
    pub fn new(context: &Context) -> Result<Self, Failure> {
        let platform = context.device.platform;
        let make = platform.extension(sys::clCreateSemaphoreWithPropertiesKHR)?;
        let release = platform.extension(sys::clReleaseSemaphoreKHR).ok();
        let binary = SemaphoreTypeKhr::BINARY_KHR.as_raw();
        let properties = [SemaphoreInfoKhr::TypeKhr.id(), binary, 0].map(u64::from);
        // SAFETY: the properties end in a zero, and the new semaphore is ours to release.
        let object = unsafe {
            Owned::new(create(|status| make(context.id(), properties.as_ptr(), status))?, release)
        };
        Ok(Self { object, platform })
    }

    pub fn info(&self) -> LiveInfo<'_, SemaphoreInfoKhr> {
        // SAFETY: the borrow keeps the semaphore alive.
        unsafe { raw::semaphore_khr(self.platform.id(), self.id()) }
    }
}

/// Intel's motion estimator.
pub struct Accelerator {
    object: Owned,
    platform: Platform,
}
owns!(Accelerator, "cl_accelerator_intel");

impl Accelerator {
    pub fn new(context: &Context) -> Result<Self, Failure> {
        /// A `cl_motion_estimation_desc_intel`, in which zero is the first choice of each field.
        /// It is static because Intel's driver keeps the pointer.
        static DESCRIPTOR: [u32; 4] = [0; 4];
        let platform = context.device.platform;
        let make = platform.extension(sys::clCreateAcceleratorINTEL)?;
        let release = platform.extension(sys::clReleaseAcceleratorINTEL).ok();
        let kind = AcceleratorTypeIntel::MOTION_ESTIMATION_INTEL.as_raw();
        let (size, descriptor) = (size_of_val(&DESCRIPTOR), DESCRIPTOR.as_ptr().cast());
        // SAFETY: the descriptor has the size that is passed, and the new object is ours.
        let object = unsafe {
            Owned::new(
                create(|status| make(context.id(), kind, size, descriptor, status))?,
                release,
            )
        };
        Ok(Self { object, platform })
    }

    pub fn info(&self) -> LiveInfo<'_, AcceleratorInfoIntel> {
        // SAFETY: the borrow keeps the accelerator alive.
        unsafe { raw::accelerator_intel(self.platform.id(), self.id()) }
    }
}

pub struct CommandBuffer {
    object: Owned,
    platform: Platform,
}
owns!(CommandBuffer, "cl_command_buffer_khr");

impl CommandBuffer {
    pub fn new(queue: &Queue, is_mutable: bool) -> Result<Self, Failure> {
        let platform = queue.device.platform;
        let make = platform.extension(sys::clCreateCommandBufferKHR)?;
        let release = platform.extension(sys::clReleaseCommandBufferKHR).ok();
        let flags = if is_mutable { CommandBufferFlagsKhr::MUTABLE_KHR.as_raw() } else { 0 };
        let properties = [CommandBufferPropertiesKhr::FLAGS_KHR.as_raw(), flags, 0];
        // SAFETY: there is one queue, the properties end in a zero, and the new object is ours.
        let object = unsafe {
            Owned::new(create(|status| make(1, &queue.id(), properties.as_ptr(), status))?, release)
        };
        Ok(Self { object, platform })
    }

    /// Records one work-item of the kernel, which is never run.
    pub fn record(&self, kernel: &Kernel) -> Result<MutableCommand<'_>, Failure> {
        let record = self.platform.extension(sys::clCommandNDRangeKernelKHR)?;
        let (own_queue, properties, offset, size) = (null_mut(), null(), null(), &1);
        let (buffer, kernel, waits) = (self.id(), kernel.id(), null());
        let id = receive(|command| {
            // SAFETY: there is one dimension, with one number for each size, and no sync point.
            unsafe {
                record(
                    buffer,
                    own_queue,
                    properties,
                    kernel,
                    1,
                    offset,
                    size,
                    size,
                    0,
                    waits,
                    null_mut(),
                    command,
                )
            }
        })?;
        Ok(MutableCommand { id, buffer: self })
    }

    pub fn info(&self) -> LiveInfo<'_, CommandBufferInfoKhr> {
        // SAFETY: the borrow keeps the command buffer alive.
        unsafe { raw::command_buffer_khr(self.platform.id(), self.id()) }
    }
}

/// A recorded command, which belongs to its command buffer.
pub struct MutableCommand<'b> {
    id: Id,
    buffer: &'b CommandBuffer,
}

impl MutableCommand<'_> {
    pub fn info(&self) -> LiveInfo<'_, MutableCommandInfoKhr> {
        // SAFETY: the borrow keeps the command's buffer alive.
        unsafe { raw::mutable_command_khr(self.buffer.platform.id(), self.id) }
    }
}

// SAFETY: the command lives as long as the buffer that it borrows.
unsafe impl Handle for MutableCommand<'_> {
    fn c_type(&self) -> &'static str {
        "cl_mutable_command_khr"
    }

    fn id(&self) -> Id {
        self.id
    }
}
