//! The objects of extensions. cl3 seeks their functions in the loader, which lacks them, so they
//! are looked up in the platform here. Signatures are those of the registry.

use super::Id;
use super::images::{FORMAT, IMAGE_SIZE, image_description};
use super::maker::{Made, Maker, needs};
use super::objects::{READ_WRITE, when};
use crate::model::Kind::*;
use cl_info::{raw, types};
use std::ffi::c_void;
use std::ptr::{from_ref, null, null_mut};

type Release = unsafe extern "system" fn(Id) -> i32;

const USM_SIZE: usize = 256;

/// Calls a function that returns its status through a pointer.
pub fn with_status(create: impl FnOnce(*mut i32) -> Id) -> Result<Id, i32> {
    let mut status = 0;
    let handle = create(&mut status);
    if status == 0 { Ok(handle) } else { Err(status) }
}

pub fn image_layout(m: &mut Maker, context: &Made) {
    let (platform, device, format) = (m.platform, m.device, from_ref(&FORMAT).cast());
    let description = image_description();
    let offered = m.needs_extension::<cl_info::ImageRequirementsInfoExt>().and(context.clone());
    // SAFETY: the context is alive, and the format and description outlive the queries.
    m.ask(ImageRequirements, &offered, |it| unsafe {
        raw::image_requirements_ext(
            platform,
            it,
            null(),
            READ_WRITE,
            format,
            from_ref(&description).cast(),
        )
    });
    let offered = m.needs_extension::<cl_info::DeviceImageInfoQcom>();
    // SAFETY: the format is static.
    m.ask(ImagePitch, &offered, |()| unsafe {
        raw::device_image_qcom(platform, device, IMAGE_SIZE.0, IMAGE_SIZE.1, format)
    });
}

pub fn memory_and_sync(m: &mut Maker, context: &Made) {
    let (platform, device) = (m.platform, m.device);
    let usm = when(m, &[Usm], |m| {
        m.needs_extension::<cl_info::MemAllocInfoIntel>()?;
        Ok((context.clone()?, make_usm(m, context.clone()?)?))
    });
    // SAFETY: here and below, the handles were just made.
    m.ask(Usm, &usm, |(context, pointer)| unsafe {
        raw::mem_alloc_intel(platform, context, pointer)
    });
    // The command has answers for any pointer, so nothing is allocated.
    let offered = m.needs_extension::<cl_info::SvmPointerInfoKhr>().and(context.clone());
    // SAFETY: as above.
    m.ask(SvmPointer, &offered, |it| unsafe {
        raw::svm_pointer_khr(platform, it, device, from_ref(&0_u8).cast())
    });
    let semaphore = when(m, &[Semaphore], |m| {
        make_semaphore(m, m.needs_extension::<cl_info::SemaphoreInfoKhr>().and(context.clone())?)
    });
    // SAFETY: as above.
    m.ask(Semaphore, &semaphore, |it| unsafe { raw::semaphore_khr(platform, it) });
    let accelerator = when(m, &[Accelerator], |m| {
        make_accelerator(
            m,
            m.needs_extension::<cl_info::AcceleratorInfoIntel>().and(context.clone())?,
        )
    });
    // SAFETY: as above.
    m.ask(Accelerator, &accelerator, |it| unsafe { raw::accelerator_intel(platform, it) });
}

fn make_usm(m: &mut Maker, context: Id) -> Made {
    type Allocate = unsafe extern "system" fn(Id, Id, *const u64, usize, u32, *mut i32) -> Id;
    type Free = unsafe extern "system" fn(Id, Id) -> i32;
    let device = m.device;
    // SAFETY: the signatures are right, and the memory is freed once, before its context.
    unsafe {
        let allocate: Allocate = m.function(Usm, c"clDeviceMemAllocINTEL")?;
        let free: Free = m.function(Usm, c"clMemFreeINTEL")?;
        let create =
            || with_status(|status| allocate(context, device, null(), USM_SIZE, 0, status));
        m.create(Usm, ("clDeviceMemAllocINTEL", "void*"), create, move |it| free(context, it))
    }
}

fn make_semaphore(m: &mut Maker, context: Id) -> Made {
    type Create = unsafe extern "system" fn(Id, *const u64, *mut i32) -> Id;
    let binary = types::SemaphoreTypeKhr::BINARY_KHR.as_raw();
    let properties = [cl_info::SemaphoreInfoKhr::TypeKhr.id(), binary, 0].map(u64::from);
    // SAFETY: the signatures are right, and the list is closed.
    unsafe {
        let create: Create = m.function(Semaphore, c"clCreateSemaphoreWithPropertiesKHR")?;
        let release: Release = m.function(Semaphore, c"clReleaseSemaphoreKHR")?;
        let create = || with_status(|status| create(context, properties.as_ptr(), status));
        m.create(
            Semaphore,
            ("clCreateSemaphoreWithPropertiesKHR", "cl_semaphore_khr"),
            create,
            move |it| release(it),
        )
    }
}

fn make_accelerator(m: &mut Maker, context: Id) -> Made {
    type Create = unsafe extern "system" fn(Id, u32, usize, *const u32, *mut i32) -> Id;
    // A `cl_motion_estimation_desc_intel`: zero is the first choice of each field.
    let descriptor = [0_u32; 4];
    let kind = types::AcceleratorTypeIntel::MOTION_ESTIMATION_INTEL.as_raw();
    // SAFETY: the signatures are right, and the descriptor has the size that is passed.
    unsafe {
        let create: Create = m.function(Accelerator, c"clCreateAcceleratorINTEL")?;
        let release: Release = m.function(Accelerator, c"clReleaseAcceleratorINTEL")?;
        let create = || {
            with_status(|status| {
                create(context, kind, size_of_val(&descriptor), descriptor.as_ptr(), status)
            })
        };
        m.create(
            Accelerator,
            ("clCreateAcceleratorINTEL", "cl_accelerator_intel"),
            create,
            move |it| release(it),
        )
    }
}

pub fn command_buffer(m: &mut Maker, queue: &Made) -> Made {
    type Create = unsafe extern "system" fn(u32, *const Id, *const u64, *mut i32) -> Id;
    let made = when(m, &[CommandBuffer, MutableCommand], |m| {
        m.needs_extension::<cl_info::CommandBufferInfoKhr>()?;
        let queue = queue.clone()?;
        let is_mutable = m.needs_extension::<cl_info::MutableCommandInfoKhr>().is_ok();
        let flags = if is_mutable { types::CommandBufferFlagsKhr::MUTABLE_KHR.as_raw() } else { 0 };
        let properties = [types::CommandBufferPropertiesKhr::FLAGS_KHR.as_raw(), flags, 0];
        // SAFETY: the signatures are right, and there is one queue.
        unsafe {
            let create: Create = m.function(CommandBuffer, c"clCreateCommandBufferKHR")?;
            let release: Release = m.function(CommandBuffer, c"clReleaseCommandBufferKHR")?;
            let create = || with_status(|status| create(1, &queue, properties.as_ptr(), status));
            m.create(
                CommandBuffer,
                ("clCreateCommandBufferKHR", "cl_command_buffer_khr"),
                create,
                move |it| release(it),
            )
        }
    });
    let platform = m.platform;
    // SAFETY: it was just made.
    m.ask(CommandBuffer, &made, |it| unsafe { raw::command_buffer_khr(platform, it) });
    needs(CommandBuffer, &made)
}

pub fn mutable_command(m: &mut Maker, commands: &Made, kernel: &Made, buffer: &Made) {
    type Size = *const usize;
    type Record = unsafe extern "system" fn(
        Id,
        Id,
        *const u64,
        Id,
        u32,
        Size,
        Size,
        Size,
        u32,
        *const u32,
        *mut u32,
        *mut Id,
    ) -> i32;
    let made = when(m, &[MutableCommand], |m| {
        m.needs_extension::<cl_info::MutableCommandInfoKhr>()?;
        let (commands, kernel, buffer) = (commands.clone()?, kernel.clone()?, buffer.clone()?);
        // SAFETY: the signature is right, and the kernel's one argument is a buffer. The command
        // belongs to the command buffer, which is never run.
        unsafe {
            let record: Record = m.function(MutableCommand, c"clCommandNDRangeKernelKHR")?;
            m.call(MutableCommand, "clSetKernelArg", || {
                cl3::kernel::set_kernel_arg(
                    kernel,
                    0,
                    size_of::<Id>(),
                    from_ref(&buffer).cast::<c_void>(),
                )
            })?;
            let create = || {
                let mut command = null_mut();
                let status = record(
                    commands,
                    null_mut(),
                    null(),
                    kernel,
                    1,
                    null(),
                    &1,
                    &1,
                    0,
                    null(),
                    null_mut(),
                    &mut command,
                );
                if status == 0 { Ok(command) } else { Err(status) }
            };
            m.create(
                MutableCommand,
                ("clCommandNDRangeKernelKHR", "cl_mutable_command_khr"),
                create,
                |_| {},
            )
        }
    });
    let platform = m.platform;
    // SAFETY: it was just made.
    m.ask(MutableCommand, &made, |it| unsafe { raw::mutable_command_khr(platform, it) });
}
