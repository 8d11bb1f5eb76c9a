//! The one program that is compiled for each device, and its kernel.

use super::Id;
use super::maker::{Made, Maker, needs};
use super::objects::when;
use crate::model::Kind::*;
use cl_info::{DeviceInfo, raw, types};
use cl3::{kernel, program};
use std::ptr::null_mut;

const SOURCE: &str =
    "__kernel void probe(__global int *restrict out) { out[get_global_id(0)] = 1; }";

/// Asks the program, its build, its kernel and the argument, and returns the kernel.
pub fn make_and_ask(m: &mut Maker, context: &Made) -> Made {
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
