//! One small object of each kind, made so that its keys have answers.

use super::keys::References;
use super::maker::{Attempt, Maker};
use super::not_made::{Feature, NotMade};
use super::session::Session;
use super::{extension_objects, images, new_commands, programs};
use crate::collect::ffi::{self, Buffer, Context, Event, Handle, Pipe, Queue};
use crate::model::Kind;
use cl_info::types::CommandQueueProperties;
use cl_info::{device, sys};

/// The buffer has 1 KiB.
const BUFFER_WORDS: usize = 256;

/// All objects live until the end, since answers refer to them, and are released in reverse.
pub fn make_and_ask(session: &Session, references: &References) {
    let maker = &Maker::new(session, references);

    let context = maker.make(Kind::Context, |owner| Ok(session.context(owner)?));
    maker.ask_own(&context, Context::info);
    let queue = maker.make(Kind::Queue, |owner| {
        Ok(session.queue(owner, context.get()?, CommandQueueProperties::PROFILING_ENABLE)?)
    });
    maker.ask_own(&queue, Queue::info);
    let buffer = maker.make(Kind::Buffer, |owner| {
        let context = context.get()?;
        Ok(session.create(owner, "clCreateBuffer", || Buffer::new(context, BUFFER_WORDS))?)
    });
    maker.ask_own(&buffer, Buffer::info);

    let _image = images::image(maker, &context);
    let _pipe = pipe(maker, &context);
    let sampler = images::sampler(maker, &context);
    let event = event(maker, &queue, &buffer);

    let _usm = extension_objects::shared_memory(maker, &context);
    let semaphore = extension_objects::semaphore(maker, &context);
    let accelerator = extension_objects::accelerator(maker, &context);
    let commands = extension_objects::command_buffer(maker, &queue);

    let (program, kernel) = programs::program_and_kernel(maker, &context);
    let command = extension_objects::mutable_command(maker, &commands, &kernel, &buffer);

    for kind in [Kind::GlContext, Kind::GlTexture] {
        if maker.wants(kind) {
            maker.report_not_made(maker.owner(kind), NotMade::NeedsGlContext);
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
    new_commands::ask(maker, made.into_iter().flatten().collect());
}

fn handle<'m, T: Handle>(made: &'m Attempt<T>) -> Option<&'m dyn Handle> {
    Some(made.get().ok()?)
}

fn pipe<'a>(maker: &Maker<'a>, context: &Attempt<Context>) -> Attempt<'a, Pipe> {
    let pipe = maker.make(Kind::Pipe, |owner| {
        let context = context.get()?;
        maker.needs_version(2, 0)?;
        // Unlike `CL_DEVICE_PIPE_SUPPORT`, this key is there before 3.0.
        if maker.session.device_says(device::PIPE_MAX_PACKET_SIZE).unwrap_or(0) == 0 {
            return Err(NotMade::DeviceLacks(Feature::Pipes));
        }
        if !ffi::has_function(sys::clCreatePipe.name()) {
            return Err(NotMade::NoFunction("clCreatePipe".into()));
        }
        Ok(maker.session.create(owner, "clCreatePipe", || Pipe::new(context))?)
    });
    maker.ask_own(&pipe, Pipe::info);
    pipe
}

/// The event of a finished write. Running the kernel would have some drivers compile it again.
fn event<'a>(
    maker: &Maker<'a>,
    queue: &Attempt<Queue>,
    buffer: &Attempt<Buffer>,
) -> Attempt<'a, Event> {
    let event = maker.make(Kind::Event, |owner| {
        let (queue, buffer) = (queue.get()?, buffer.get()?);
        let write = || buffer.write(queue, &[0; BUFFER_WORDS]);
        let event = maker.session.create(owner, "clEnqueueWriteBuffer", write)?;
        maker.session.call(owner, "clFinish", || queue.finish())?;
        Ok(event)
    });
    maker.ask_own(&event, Event::info);
    maker.ask(Kind::Profiling, event.get(), Event::profiling_info);
    event
}
