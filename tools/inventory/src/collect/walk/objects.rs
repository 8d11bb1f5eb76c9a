//! One small object of each kind, made so that its keys have answers.
//!
//! They are made through cl3, opencl3's lower layer: opencl3's own wrappers panic when a release
//! fails. Every handle used here comes from the `Maker`, which keeps it alive.

use super::maker::{Made, Maker, needs};
use super::{Id, extension_objects as extension, lists};
use crate::collect::event::Event;
use crate::{ImageFormats, Kind, Kind::*};
use cl_info::types::{self, CommandQueueProperties, MemFlags, MemObjectType};
use cl_info::{DeviceInfo, raw};
use cl3::types::{cl_image_desc, cl_image_format};
use cl3::{command_queue, context, event, kernel, memory, program, sampler};
use std::collections::BTreeSet;
use std::ptr::{from_ref, null, null_mut};

const BUFFER_SIZE: usize = 1024;
pub const IMAGE_SIZE: (usize, usize) = (16, 8);
/// Every device with images has this format.
pub const FORMAT: cl_image_format = cl_image_format {
    image_channel_order: types::ChannelOrder::RGBA.as_raw(),
    image_channel_data_type: types::ChannelType::UNORM_INT8.as_raw(),
};
const SOURCE: &str =
    "__kernel void probe(__global int *restrict out) { out[get_global_id(0)] = 1; }";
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
    images(m, &imaging);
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
    let kernel = programs(m, &context);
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

fn make_memory(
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

pub fn image_description() -> cl_image_desc {
    // SAFETY: it holds numbers and a pointer, for which zeros are valid.
    let blank = unsafe { std::mem::zeroed() };
    cl_image_desc {
        image_type: MemObjectType::IMAGE2D.as_raw(),
        image_width: IMAGE_SIZE.0,
        image_height: IMAGE_SIZE.1,
        ..blank
    }
}

fn images(m: &mut Maker, context: &Made) {
    let image = when(m, &[Image], |m| make_image(m, context.clone()?));
    // SAFETY: it was just made.
    m.ask(Image, &image, |it| unsafe { raw::image(it) });
    match when(m, &[Kind::ImageFormats], |m| image_formats(m, context.clone()?)) {
        Ok(table) => m.report(Kind::ImageFormats, |owner| Event::Formats(owner, table)),
        Err(reason) => m.not_made(Kind::ImageFormats, &reason),
    }
    extension::image_layout(m, context);
}

fn make_image(m: &mut Maker, context: Id) -> Made {
    if m.version >= (1, 2) {
        // SAFETY: the format and description are valid, and there is no host pointer.
        return make_memory(m, Image, "clCreateImage", || unsafe {
            memory::create_image(context, READ_WRITE, &FORMAT, &image_description(), null_mut())
        });
    }
    let (width, height) = IMAGE_SIZE;
    make_memory(m, Image, "clCreateImage2D", || {
        let (mut format, mut status) = (FORMAT, 0);
        let image = lists::opencl().and_then(|cl| {
            cl.clCreateImage2D(
                context,
                READ_WRITE,
                &mut format,
                width,
                height,
                0,
                null_mut(),
                &mut status,
            )
        });
        if status == 0 { Ok(image.unwrap_or(null_mut())) } else { Err(status) }
    })
}

fn image_formats(m: &mut Maker, context: Id) -> Made<Vec<ImageFormats>> {
    use MemObjectType as Type;
    let images = [
        Type::IMAGE2D,
        Type::IMAGE3D,
        Type::IMAGE2D_ARRAY,
        Type::IMAGE1D,
        Type::IMAGE1D_ARRAY,
        Type::IMAGE1D_BUFFER,
    ];
    let accesses = [
        MemFlags::READ_ONLY,
        MemFlags::WRITE_ONLY,
        MemFlags::READ_WRITE,
        MemFlags::KERNEL_READ_AND_WRITE,
    ];
    let images = &images[..if m.version >= (1, 2) { 6 } else { 2 }];
    let accesses = &accesses[..if m.version >= (2, 0) { 4 } else { 3 }];
    let (mut supported, mut refusal) = (Vec::new(), None);
    for (&image, &access) in
        images.iter().flat_map(|image| accesses.iter().map(move |access| (image, access)))
    {
        // SAFETY: the context is alive.
        let list = || Ok(unsafe { lists::image_formats(context, access, image) });
        // Drivers refuse the combinations that they lack.
        let formats = m.call(Kind::ImageFormats, "clGetSupportedImageFormats", list)?;
        let formats = formats.map_err(|failure| refusal = Some(failure)).unwrap_or_default();
        for [order, data] in BTreeSet::from_iter(formats) {
            let (order, data) =
                (types::ChannelOrder::from_raw(order), types::ChannelType::from_raw(data));
            supported.push([
                image.to_string(),
                access.to_string(),
                order.to_string(),
                data.to_string(),
            ]);
        }
    }
    match refusal {
        Some(failure) if supported.is_empty() => {
            Err(format!("clGetSupportedImageFormats failed: {failure}"))
        }
        _ => Ok(ImageFormats::table(supported)),
    }
}

/// Asks the program, its build, its kernel and the argument, and returns the kernel.
fn programs(m: &mut Maker, context: &Made) -> Made {
    let device = m.device;
    let users = [Program, Build, Kernel, KernelArg, WorkGroup, SubGroup, MutableCommand];
    let program = when(m, &users, |m| make_program(m, context.clone()?));
    let options = if m.version >= (1, 2) { c"-cl-kernel-arg-info" } else { c"" };
    let built = program.clone().and_then(|it| {
        let build = || program::build_program(it, &[device], options, None, null_mut());
        m.call(Build, "clBuildProgram", || Ok((it, build())))
    });
    // A build that failed still has a status and a log; one that crashed has nothing.
    let attempted = built.clone().and(program.clone());
    // SAFETY: here and below, the handle was just made.
    m.ask(Program, &program, |it| unsafe { raw::program(it) });
    // SAFETY: as above.
    m.ask(Build, &attempted, |it| unsafe { raw::program_build(it, device) });

    let kernel = when(m, &users[2..], |m| {
        let (program, outcome) = built?;
        outcome.map_err(|code| build_failure(m, program, code))?;
        // SAFETY: it is released once, after its last use.
        m.create(
            Kernel,
            ("clCreateKernel", "cl_kernel"),
            || kernel::create_kernel(program, c"probe"),
            |it| unsafe { kernel::release_kernel(it) },
        )
    });
    // SAFETY: as above.
    m.ask(Kernel, &kernel, |it| unsafe { raw::kernel(it) });
    let kernel = program.and(needs(Kernel, &kernel));
    // SAFETY: as above, and the device's version has the function.
    m.ask(KernelArg, &m.needs_version(1, 2).and(kernel.clone()), |it| unsafe {
        raw::kernel_arg(it, 0)
    });
    kernel
}

/// The error, then the start of the log.
fn build_failure(m: &mut Maker, program: Id, code: i32) -> String {
    const MAX_LOG: usize = 4000;
    let device = m.device;
    // SAFETY: the program is alive.
    let build = unsafe { raw::program_build(program, device) };
    let ask = || Ok(build.log().unwrap_or_default());
    let log = m.call(Build, "clGetProgramBuildInfo", ask).unwrap_or_default();
    let reason = format!("the build failed: {}\n{log:.MAX_LOG$}", types::ErrorCode::from_raw(code));
    reason.trim_end().into()
}

fn make_program(m: &mut Maker, context: Id) -> Made {
    if m.device_says(DeviceInfo::CompilerAvailable, |info| info.compiler_available()) == Some(false)
    {
        return Err("the device has no compiler".into());
    }
    let create = || program::create_program_with_source(context, &[SOURCE]);
    // SAFETY: it is released once, after its last use.
    m.create(Program, ("clCreateProgramWithSource", "cl_program"), create, |it| unsafe {
        program::release_program(it)
    })
}
