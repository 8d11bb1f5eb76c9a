//! The objects of extensions.

use super::maker::{Attempt, Maker};
use super::not_made::NotMade;
use super::session::Held;
use crate::collect::event::Owner;
use crate::collect::ffi::{
    Accelerator, Buffer, CommandBuffer, Context, Kernel, MutableCommand, Queue, Semaphore, Usm,
};
use crate::model::{Failure, Kind};
use cl_info::{mutable_command_khr, svm_pointer_khr, sys};
use std::ffi::CStr;

/// Calls the extension's `function` on `parent`, if the device has the extension.
fn create<'a, 'p, P, T>(
    maker: &Maker<'a>,
    owner: Owner,
    function: &CStr,
    parent: &'p Attempt<P>,
    make: impl FnOnce(&'p P) -> Result<T, Failure>,
) -> Result<Held<'a, T>, NotMade> {
    maker.needs_extension_function(owner, function)?;
    let parent = parent.get()?;
    Ok(maker.session.create(owner, &function.to_string_lossy(), || make(parent))?)
}

/// Asks Intel's unified shared memory, and Khronos's.
pub fn shared_memory<'a, 'c>(
    maker: &Maker<'a>,
    context: &'c Attempt<Context>,
) -> Attempt<'a, Usm<'c>> {
    let function = sys::clDeviceMemAllocINTEL.name();
    let usm = maker.make(Kind::Usm, |owner| create(maker, owner, function, context, Usm::new));
    maker.ask_own(&usm, Usm::info);

    let offered = maker.needs_extension(&svm_pointer_khr::COMMAND);
    maker.ask(Kind::SvmPointer, offered.and(context.get()), Context::svm_pointer_info);
    usm
}

pub fn semaphore<'a>(maker: &Maker<'a>, context: &Attempt<Context>) -> Attempt<'a, Semaphore> {
    let function = sys::clCreateSemaphoreWithPropertiesKHR.name();
    let semaphore = maker
        .make(Kind::Semaphore, |owner| create(maker, owner, function, context, Semaphore::new));
    maker.ask_own(&semaphore, Semaphore::info);
    semaphore
}

pub fn accelerator<'a>(maker: &Maker<'a>, context: &Attempt<Context>) -> Attempt<'a, Accelerator> {
    let function = sys::clCreateAcceleratorINTEL.name();
    let accelerator = maker
        .make(Kind::Accelerator, |owner| create(maker, owner, function, context, Accelerator::new));
    maker.ask_own(&accelerator, Accelerator::info);
    accelerator
}

pub fn command_buffer<'a>(maker: &Maker<'a>, queue: &Attempt<Queue>) -> Attempt<'a, CommandBuffer> {
    let function = sys::clCreateCommandBufferKHR.name();
    let is_mutable = maker.needs_extension(&mutable_command_khr::COMMAND).is_ok();
    let commands = maker.make(Kind::CommandBuffer, |owner| {
        create(maker, owner, function, queue, |queue| CommandBuffer::new(queue, is_mutable))
    });
    maker.ask_own(&commands, CommandBuffer::info);
    commands
}

pub fn mutable_command<'a, 'b>(
    maker: &Maker<'a>,
    commands: &'b Attempt<CommandBuffer>,
    kernel: &Attempt<Kernel>,
    buffer: &Attempt<Buffer>,
) -> Attempt<'a, MutableCommand<'b>> {
    let session = maker.session;
    let command = maker.make(Kind::MutableCommand, |owner| {
        maker.needs_extension_function(owner, sys::clCommandNDRangeKernelKHR.name())?;
        let (commands, kernel, buffer) = (commands.get()?, kernel.get()?, buffer.get()?);
        session.call(owner, "clSetKernelArg", || kernel.set_argument(buffer))?;
        Ok(session.create(owner, "clCommandNDRangeKernelKHR", || commands.record(kernel))?)
    });
    maker.ask_own(&command, MutableCommand::info);
    command
}
