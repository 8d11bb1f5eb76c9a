//! Proving that a device computes: it runs a small kernel, and the host checks every element.

use super::session::{Session, Tracked};
use super::test_programs::TestPrograms;
use crate::event::{Event, Owner};
use crate::ffi::{Buffer, Context, Kernel, Program};
use cl_info::device;
use cl_info::types::CommandQueueProperties;
use cl_machine::{FailedCall, Kind, TestOutcome, TestStep};

/// The buffer has 16 KiB.
const ELEMENTS: usize = 4096;
const MAX_GROUP_SIZE: usize = 64;
/// It is odd, so different inputs give different products.
const FACTOR: u32 = 2_654_435_761;

/// OpenCL C 1.0 has all that this uses.
fn source(salt: u32) -> String {
    format!(
        "__kernel void self_test(__global uint *data) {{
    uint i = (uint)(get_group_id(0) * get_local_size(0) + get_local_id(0));
    data[i] = (data[i] ^ {salt}u) * {FACTOR}u + i;
}}
"
    )
}

/// It is only built. A compiler can lack the functions for images, and still build all else.
fn image_source(salt: u32) -> String {
    format!(
        "__kernel void read_image(__global float *out, __read_only image2d_t image, sampler_t sampler) {{
    out[0] = read_imagef(image, sampler, (int2)(0, 0)).x + (float){salt}u;
}}
"
    )
}

/// What the kernel computes.
fn on_the_host(input: u32, salt: u32, position: usize) -> u32 {
    (input ^ salt).wrapping_mul(FACTOR).wrapping_add(position as u32)
}

pub fn run(session: &Session, programs: &TestPrograms) {
    let input: Vec<u32> = (1..=ELEMENTS as u32).map(|number| number * 1000).collect();
    if session.has_compiler() {
        on_the_device(session, programs, &input);
    } else {
        session.reporter.report(Event::Tested(session.place, TestOutcome::NoCompiler));
    }
}

/// Reports the outcome before it releases anything, so that a crash there cannot lose it.
fn on_the_device(session: &Session, programs: &TestPrograms, input: &[u32]) -> Option<()> {
    let salt = programs.salt;
    // A driver copies a buffer's bytes as they are, also to a device of the other byte order.
    let is_swapped =
        session.device_says(device::ENDIAN_LITTLE) == Some(cfg!(target_endian = "big"));
    let reordered = |words: &[u32]| {
        Vec::from_iter(words.iter().map(|&word| if is_swapped { word.swap_bytes() } else { word }))
    };
    let report = |outcome| session.reporter.report(Event::Tested(session.place, outcome));
    let failed_at = |step| move |call: FailedCall| report(TestOutcome::Failed { step, call });
    let begin = |step| (Owner::KernelTest(session.place, step), failed_at(step));

    let (owner, failed) = begin(TestStep::Context);
    let context = session.context(owner).map_err(failed).ok()?;

    let (owner, failed) = begin(TestStep::Queue);
    let no_flags = CommandQueueProperties::from_raw(0);
    let queue = session.queue(owner, &context, no_flags).map_err(failed).ok()?;

    let (owner, failed) = begin(TestStep::Build);
    let program = programs.build(session, owner, &context, &source(salt)).map_err(failed).ok()?;
    let kernel = session.kernel(owner, &program, c"self_test").map_err(failed).ok()?;

    let (owner, failed) = begin(TestStep::Buffers);
    let make_buffer = || Buffer::new(&context, ELEMENTS);
    let buffer = session.create(owner, "clCreateBuffer", make_buffer).map_err(failed).ok()?;
    let write = || buffer.write(&queue, &reordered(input));
    let _event = session.create(owner, "clEnqueueWriteBuffer", write).map_err(failed).ok()?;

    let (owner, failed) = begin(TestStep::Launch);
    let group_size = group_size(session, &kernel);
    session.call(owner, "clSetKernelArg", || kernel.set_argument(&buffer)).map_err(failed).ok()?;
    let launch = || kernel.launch(&queue, ELEMENTS, group_size);
    session.call(owner, "clEnqueueNDRangeKernel", launch).map_err(failed).ok()?;
    session.call(owner, "clFinish", || queue.finish()).map_err(failed).ok()?;

    let (owner, failed) = begin(TestStep::ReadBack);
    let mut output = vec![0; ELEMENTS];
    let read = || buffer.read(&queue, &mut output);
    session.call(owner, "clEnqueueReadBuffer", read).map_err(failed).ok()?;
    let outcome = compare(input, salt, &reordered(&output));

    let (owner, failed) = begin(TestStep::Build);
    let mut _image_program = None;
    if outcome == TestOutcome::Passed && tests_images(session) {
        _image_program =
            Some(image_program(session, programs, owner, &context).map_err(failed).ok()?);
    }
    report(outcome);
    Some(())
}

/// A second compilation is worth its time only to one who has asked for everything.
fn tests_images(session: &Session) -> bool {
    let kinds = &session.reporter.plan.request.kinds;
    Kind::ALL.iter().all(|kind| kinds.contains(kind))
        && session.device_says(device::IMAGE_SUPPORT) == Some(true)
}

fn image_program<'a>(
    session: &Session<'a>,
    programs: &TestPrograms,
    owner: Owner,
    context: &Context,
) -> Result<Tracked<'a, Program>, FailedCall> {
    programs.build(session, owner, context, &image_source(programs.salt)).map_err(|mut call| {
        call.function += " for a kernel that reads an image";
        call
    })
}

/// A power of two that the kernel and the device allow, so that there are many groups and all are whole.
fn group_size(session: &Session, kernel: &Kernel) -> Option<usize> {
    // A kernel can run without this answer, so a crash here is not the test's.
    let owner = Owner::Object(session.place, Kind::WorkGroup);
    let ask = || Ok(kernel.work_group_info().work_group_size().ok());
    let limit = session.call(owner, "clGetKernelWorkGroupInfo", ask).ok().flatten()?;
    let sizes = session.device_says(device::MAX_WORK_ITEM_SIZES).unwrap_or_default();
    let first_dimension = sizes.first().copied().unwrap_or(limit);
    Some(1 << limit.min(first_dimension).min(MAX_GROUP_SIZE).checked_ilog2()?)
}

fn compare(input: &[u32], salt: u32, output: &[u32]) -> TestOutcome {
    let expected = |position: usize| on_the_host(input[position], salt, position);
    let wrong: Vec<usize> = (0..input.len()).filter(|&at| output[at] != expected(at)).collect();
    match wrong.first() {
        None => TestOutcome::Passed,
        Some(&first) => TestOutcome::WrongResult {
            wrong: wrong.len(),
            total: input.len(),
            first,
            expected: expected(first),
            found: output[first],
        },
    }
}

#[test]
fn one_wrong_element_fails_the_test() {
    let input = [5, 6, 7];
    let mut output =
        [4 * FACTOR as u64, 7 * FACTOR as u64 + 1, 6 * FACTOR as u64 + 2].map(|n| n as u32);
    assert_eq!(compare(&input, 1, &output), TestOutcome::Passed);
    let expected = std::mem::replace(&mut output[2], 9);
    let wrong = TestOutcome::WrongResult { wrong: 1, total: 3, first: 2, expected, found: 9 };
    assert_eq!(compare(&input, 1, &output), wrong);
}
