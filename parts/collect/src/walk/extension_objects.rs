//! The objects of extensions.

use super::factory::{Attempt, ObjectFactory};
use super::obstacle::Obstacle;
use super::session::Tracked;
use crate::event::Owner;
use crate::ffi::{
    Accelerator, Buffer, CommandBuffer, Context, Kernel, MutableCommand, Queue, Semaphore, Usm,
};
use cl_info::{mutable_command_khr, svm_pointer_khr, sys};
use cl_machine::{Failure, Kind};
use std::ffi::CStr;

/// Calls the extension's `function` on `parent`, if the device has the extension.
fn create<'a, 'p, P, T>(
    factory: &ObjectFactory<'a>,
    owner: Owner,
    function: &CStr,
    parent: &'p Attempt<P>,
    make: impl FnOnce(&'p P) -> Result<T, Failure>,
) -> Result<Tracked<'a, T>, Obstacle> {
    factory.needs_extension_function(owner, function)?;
    let parent = parent.get()?;
    Ok(factory.session.create(owner, &function.to_string_lossy(), || make(parent))?)
}

/// Asks Intel's unified shared memory, and Khronos's.
pub fn shared_memory<'a, 'c>(
    factory: &ObjectFactory<'a>,
    context: &'c Attempt<Context>,
) -> Attempt<'a, Usm<'c>> {
    let function = sys::clDeviceMemAllocINTEL.name();
    let usm = factory.make(Kind::Usm, |owner| create(factory, owner, function, context, Usm::new));
    factory.ask_own(&usm, Usm::info);

    let offered = factory.needs_extension(&svm_pointer_khr::COMMAND);
    factory.ask(Kind::SvmPointer, offered.and(context.get()), Context::svm_pointer_info);
    usm
}

pub fn semaphore<'a>(
    factory: &ObjectFactory<'a>,
    context: &Attempt<Context>,
) -> Attempt<'a, Semaphore> {
    let function = sys::clCreateSemaphoreWithPropertiesKHR.name();
    let semaphore = factory
        .make(Kind::Semaphore, |owner| create(factory, owner, function, context, Semaphore::new));
    factory.ask_own(&semaphore, Semaphore::info);
    semaphore
}

pub fn accelerator<'a>(
    factory: &ObjectFactory<'a>,
    context: &Attempt<Context>,
) -> Attempt<'a, Accelerator> {
    let function = sys::clCreateAcceleratorINTEL.name();
    let accelerator = factory.make(Kind::Accelerator, |owner| {
        create(factory, owner, function, context, Accelerator::new)
    });
    factory.ask_own(&accelerator, Accelerator::info);
    accelerator
}

pub fn command_buffer<'a>(
    factory: &ObjectFactory<'a>,
    queue: &Attempt<Queue>,
) -> Attempt<'a, CommandBuffer> {
    let function = sys::clCreateCommandBufferKHR.name();
    let is_mutable = factory.needs_extension(&mutable_command_khr::COMMAND).is_ok();
    let commands = factory.make(Kind::CommandBuffer, |owner| {
        create(factory, owner, function, queue, |queue| CommandBuffer::new(queue, is_mutable))
    });
    factory.ask_own(&commands, CommandBuffer::info);
    commands
}

pub fn mutable_command<'a, 'b>(
    factory: &ObjectFactory<'a>,
    commands: &'b Attempt<CommandBuffer>,
    kernel: &Attempt<Kernel>,
    buffer: &Attempt<Buffer>,
) -> Attempt<'a, MutableCommand<'b>> {
    let session = factory.session;
    let command = factory.make(Kind::MutableCommand, |owner| {
        factory.needs_extension_function(owner, sys::clCommandNDRangeKernelKHR.name())?;
        let (commands, kernel, buffer) = (commands.get()?, kernel.get()?, buffer.get()?);
        session.call(owner, "clSetKernelArg", || kernel.set_argument(buffer))?;
        Ok(session.create(owner, "clCommandNDRangeKernelKHR", || commands.record(kernel))?)
    });
    factory.ask_own(&command, MutableCommand::info);
    command
}
