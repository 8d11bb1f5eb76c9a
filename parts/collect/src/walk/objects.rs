//! One small object of each kind, made so that its keys have answers.

use super::factory::{Attempt, ObjectFactory};
use super::obstacle::{Feature, Obstacle};
use super::session::Session;
use super::{extension_objects, images, new_commands, programs};
use crate::ffi;
use crate::ffi::{Buffer, Context, Event, Handle, Pipe, Queue};
use cl_info::types::CommandQueueProperties;
use cl_info::{device, sys};
use cl_machine::Kind;

/// The buffer has 1 KiB.
const BUFFER_WORDS: usize = 256;

/// All objects live until the end, since answers refer to them, and are released in reverse.
pub fn make_and_ask(session: &Session) {
    let factory = &ObjectFactory::new(session);

    let context = factory.make(Kind::Context, |owner| Ok(session.context(owner)?));
    factory.ask_own(&context, Context::info);
    let queue = factory.make(Kind::Queue, |owner| {
        Ok(session.queue(owner, context.get()?, CommandQueueProperties::PROFILING_ENABLE)?)
    });
    factory.ask_own(&queue, Queue::info);
    let buffer = factory.make(Kind::Buffer, |owner| {
        let context = context.get()?;
        Ok(session.create(owner, "clCreateBuffer", || Buffer::new(context, BUFFER_WORDS))?)
    });
    factory.ask_own(&buffer, Buffer::info);

    let _image = images::image(factory, &context);
    let _pipe = pipe(factory, &context);
    let sampler = images::sampler(factory, &context);
    let event = event(factory, &queue, &buffer);

    let _usm = extension_objects::shared_memory(factory, &context);
    let semaphore = extension_objects::semaphore(factory, &context);
    let accelerator = extension_objects::accelerator(factory, &context);
    let commands = extension_objects::command_buffer(factory, &queue);

    let (program, kernel) = programs::program_and_kernel(factory, &context);
    let command = extension_objects::mutable_command(factory, &commands, &kernel, &buffer);

    for kind in [Kind::GlContext, Kind::GlTexture] {
        if factory.wants(kind) {
            factory.report_not_made(factory.owner(kind), Obstacle::NeedsGlContext);
        }
    }

    let made = [
        handle(&context),
        handle(&queue),
        handle(&buffer),
        handle(&sampler),
        handle(&event),
        handle(&semaphore),
        handle(&accelerator),
        handle(&commands),
        handle(&program),
        handle(&kernel),
        handle(&command),
    ];
    new_commands::ask(factory, made.into_iter().flatten().collect());
}

fn handle<'m, T: Handle>(made: &'m Attempt<T>) -> Option<&'m dyn Handle> {
    Some(made.get().ok()?)
}

fn pipe<'a>(factory: &ObjectFactory<'a>, context: &Attempt<Context>) -> Attempt<'a, Pipe> {
    let pipe = factory.make(Kind::Pipe, |owner| {
        let context = context.get()?;
        factory.needs_version(2, 0)?;
        // Unlike `CL_DEVICE_PIPE_SUPPORT`, this key is there before 3.0.
        if factory.session.device_says(device::PIPE_MAX_PACKET_SIZE).unwrap_or(0) == 0 {
            return Err(Obstacle::DeviceLacks(Feature::Pipes));
        }
        if !ffi::has_function(sys::clCreatePipe.name()) {
            return Err(Obstacle::NoFunction("clCreatePipe".into()));
        }
        Ok(factory.session.create(owner, "clCreatePipe", || Pipe::new(context))?)
    });
    factory.ask_own(&pipe, Pipe::info);
    pipe
}

/// The event of a finished write. Running the kernel would have some drivers compile it again.
fn event<'a>(
    factory: &ObjectFactory<'a>,
    queue: &Attempt<Queue>,
    buffer: &Attempt<Buffer>,
) -> Attempt<'a, Event> {
    let event = factory.make(Kind::Event, |owner| {
        let (queue, buffer) = (queue.get()?, buffer.get()?);
        let write = || buffer.write(queue, &[0; BUFFER_WORDS]);
        let event = factory.session.create(owner, "clEnqueueWriteBuffer", write)?;
        factory.session.call(owner, "clFinish", || queue.finish())?;
        Ok(event)
    });
    factory.ask_own(&event, Event::info);
    factory.ask(Kind::Profiling, event.get(), Event::profiling_info);
    event
}
