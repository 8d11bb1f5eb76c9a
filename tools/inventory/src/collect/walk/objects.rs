//! One small object of each kind, made so that its keys have answers.
//!
//! They are made through cl3, opencl3's lower layer: opencl3's own wrappers panic when a release
//! fails. Every handle used here comes from the `Maker`, which keeps it alive.

use super::maker::{Made, Maker, needs};
use super::{Id, extension_objects as extension, images, programs};
use crate::model::{Kind, Kind::*};
use cl_info::types::{self, CommandQueueProperties, MemFlags};
use cl_info::{DeviceInfo, raw};
use cl3::{command_queue, context, event, memory, sampler};
use std::ptr::{from_ref, null, null_mut};

const BUFFER_SIZE: usize = 1024;
pub const READ_WRITE: u64 = MemFlags::READ_WRITE.as_raw();

/// In the order of `Kind`, which is the order of the keys.
pub fn make_and_ask(mut maker: Maker) {
    let m = &mut maker;
    let (platform, device) = (m.platform, m.device);
    let needs_context = Kind::ALL
        .iter()
        .filter(|kind| !Kind::BASIC.contains(kind) && !matches!(kind, GlContext | GlTexture));
    let context = when(m, &needs_context.copied().collect::<Vec<_>>(), make_context);
    // SAFETY: here and below, the handle was just made and is of the command's type.
    m.ask(Context, &context, |it| unsafe { raw::context(it) });
    let context = needs(Context, &context);

    let queue = when(m, &[Queue, Event, Profiling, CommandBuffer, MutableCommand], |m| {
        make_queue(m, context.clone()?)
    });
    // SAFETY: as above.
    m.ask(Queue, &queue, |it| unsafe { raw::command_queue(it) });
    let queue = context.clone().and(needs(Queue, &queue));
    let buffer =
        when(m, &[Buffer, Event, Profiling, MutableCommand], |m| make_buffer(m, context.clone()?));
    // SAFETY: as above.
    m.ask(Buffer, &buffer, |it| unsafe { raw::mem_object(it) });
    let buffer = needs(Buffer, &buffer);

    let has_images = m.device_says(DeviceInfo::ImageSupport, |info| info.image_support());
    let imaging = context.clone().and_then(|it| {
        (has_images == Some(true)).then_some(it).ok_or("the device has no images".into())
    });
    images::make_and_ask(m, &imaging);
    let pipe = when(m, &[Pipe], |m| make_pipe(m, context.clone()?));
    // SAFETY: as above.
    m.ask(Pipe, &pipe, |it| unsafe { raw::pipe(it) });
    let sampler = when(m, &[Sampler], |m| make_sampler(m, imaging?));
    // SAFETY: as above.
    m.ask(Sampler, &sampler, |it| unsafe { raw::sampler(it) });
    let event = when(m, &[Event, Profiling], |m| make_event(m, queue.clone()?, buffer.clone()?));
    // SAFETY: as above.
    m.ask(Event, &event, |it| unsafe { raw::event(it) });
    // SAFETY: as above.
    m.ask(Profiling, &event, |it| unsafe { raw::event_profiling(it) });

    extension::memory_and_sync(m, &context);
    let commands = extension::command_buffer(m, &queue);
    let kernel = programs::make_and_ask(m, &context);
    // SAFETY: as above.
    m.ask(WorkGroup, &kernel, |it| unsafe { raw::kernel_work_group(it, device) });
    // One number serves as a local size and as a count of sub-groups.
    let input = from_ref(&1_usize).cast();
    if m.version >= (2, 1) {
        // SAFETY: as above, and the input is static.
        m.ask(SubGroup, &kernel, |it| unsafe {
            raw::kernel_sub_group(it, device, size_of::<usize>(), input)
        });
    } else {
        let offered = m
            .needs_extension::<cl_info::KernelSubGroupInfoKhr>()
            .map_err(|reason| reason + " or OpenCL 2.1");
        // SAFETY: as above, and the input is static.
        m.ask(SubGroup, &offered.and(kernel.clone()), |it| unsafe {
            raw::kernel_sub_group_khr(platform, it, device, size_of::<usize>(), input)
        });
    }
    extension::mutable_command(m, &commands, &kernel, &buffer);
    for kind in [GlContext, GlTexture] {
        m.not_made(kind, "needs an OpenGL context");
    }
}

/// Makes something only if one of `kinds` is wanted.
pub fn when<T>(m: &mut Maker, kinds: &[Kind], make: impl FnOnce(&mut Maker) -> Made<T>) -> Made<T> {
    if m.wants(kinds) { make(m) } else { Err("not asked for".into()) }
}

fn make_context(m: &mut Maker) -> Made {
    let properties = [types::ContextProperties::PLATFORM.as_raw() as isize, m.platform as isize, 0];
    let devices = [m.device];
    let create = || context::create_context(&devices, properties.as_ptr(), None, null_mut());
    // SAFETY: here and below, an object is released once, after its last use.
    m.create(Context, ("clCreateContext", "cl_context"), create, |it| unsafe {
        context::release_context(it)
    })
}

fn make_queue(m: &mut Maker, context: Id) -> Made {
    let (device, is_modern) = (m.device, m.version >= (2, 0));
    let profiling = CommandQueueProperties::PROFILING_ENABLE.as_raw();
    let properties = [types::QueueProperties::PROPERTIES.as_raw(), profiling, 0];
    let function =
        if is_modern { "clCreateCommandQueueWithProperties" } else { "clCreateCommandQueue" };
    // SAFETY: the device is the context's, and its version has the function.
    let create = || unsafe {
        match is_modern {
            true => command_queue::create_command_queue_with_properties(
                context,
                device,
                properties.as_ptr(),
            ),
            false => command_queue::create_command_queue(context, device, profiling),
        }
    };
    // SAFETY: as above.
    m.create(Queue, (function, "cl_command_queue"), create, |it| unsafe {
        command_queue::release_command_queue(it)
    })
}

pub fn make_memory(
    m: &mut Maker,
    kind: Kind,
    function: &'static str,
    create: impl FnOnce() -> Result<Id, i32>,
) -> Made {
    // SAFETY: as above.
    m.create(kind, (function, "cl_mem"), create, |it| unsafe { memory::release_mem_object(it) })
}

fn make_buffer(m: &mut Maker, context: Id) -> Made {
    // SAFETY: there is no host pointer.
    make_memory(m, Buffer, "clCreateBuffer", || unsafe {
        memory::create_buffer(context, READ_WRITE, BUFFER_SIZE, null_mut())
    })
}

fn make_pipe(m: &mut Maker, context: Id) -> Made {
    m.needs_version(2, 0)?;
    // Unlike `CL_DEVICE_PIPE_SUPPORT`, this key is there before 3.0.
    let packet_size =
        m.device_says(DeviceInfo::PipeMaxPacketSize, |info| info.pipe_max_packet_size());
    packet_size.filter(|&size| size != 0).ok_or("the device has no pipes")?;
    // SAFETY: the device's version has the function.
    make_memory(m, Pipe, "clCreatePipe", || unsafe {
        memory::create_pipe(context, READ_WRITE, 4, 16)
    })
}

fn make_sampler(m: &mut Maker, context: Id) -> Made {
    let (addressing, filter) =
        (types::AddressingMode::CLAMP.as_raw(), types::FilterMode::NEAREST.as_raw());
    let create = || sampler::create_sampler(context, 0, addressing, filter);
    // SAFETY: as above.
    m.create(Sampler, ("clCreateSampler", "cl_sampler"), create, |it| unsafe {
        sampler::release_sampler(it)
    })
}

/// A finished write, as running the kernel would have some drivers compile it again.
fn make_event(m: &mut Maker, queue: Id, buffer: Id) -> Made {
    static ZEROS: [u8; BUFFER_SIZE] = [0; _];
    // SAFETY: the source is static and as long as the buffer.
    let write = || unsafe {
        command_queue::enqueue_write_buffer(
            queue,
            buffer,
            1,
            0,
            BUFFER_SIZE,
            ZEROS.as_ptr().cast(),
            0,
            null(),
        )
    };
    // SAFETY: as above.
    let event = m.create(Event, ("clEnqueueWriteBuffer", "cl_event"), write, |it| unsafe {
        event::release_event(it)
    })?;
    m.call(Event, "clFinish", || command_queue::finish(queue))?;
    Ok(event)
}
