//! The one program that `--all` compiles for each device, and its kernel.

use super::factory::{Attempt, ObjectFactory};
use super::obstacle::{Feature, Obstacle};
use crate::ffi::{Context, Kernel, Program};
use cl_info::{device, kernel_sub_group_khr};
use cl_machine::Kind;

/// It never changes, so that two dumps of one machine are the same.
const SOURCE: &str =
    "__kernel void probe(__global int *restrict out) { out[get_global_id(0)] = 1; }";

/// Makes both, and asks all kinds that are about them.
pub fn program_and_kernel<'a>(
    factory: &ObjectFactory<'a>,
    context: &Attempt<Context>,
) -> (Attempt<'a, Program>, Attempt<'a, Kernel>) {
    let session = factory.session;
    let program = factory.make(Kind::Program, |owner| {
        let context = context.get()?;
        if !session.has_compiler() {
            return Err(Obstacle::DeviceLacks(Feature::Compiler));
        }
        Ok(session.program(owner, context, SOURCE)?)
    });
    let options = if session.version >= (1, 2) { c"-cl-kernel-arg-info" } else { c"" };
    let built = program.get().and_then(|program| {
        session.build(factory.owner(Kind::Build), program, options)?;
        Ok(program)
    });
    factory.ask_own(&program, Program::info);

    // A build that failed still has a status and a log, but one that crashed has nothing.
    let attempted = match &built {
        Err(Obstacle::Failed(call)) if call.failure.is_fault() => built.clone(),
        _ => program.get(),
    };
    factory.ask(Kind::Build, attempted, Program::build_info);

    let kernel = factory.make(Kind::Kernel, |owner| Ok(session.kernel(owner, built?, c"probe")?));
    factory.ask_own(&kernel, Kernel::info);
    factory.ask(Kind::KernelArg, factory.needs_version(1, 2).and(kernel.get()), |kernel| {
        kernel.argument_info(0)
    });
    factory.ask(Kind::WorkGroup, kernel.get(), Kernel::work_group_info);
    // One number serves as a local size and as a count of sub-groups.
    let subject = needs_sub_groups(factory).and(kernel.get());
    if session.version < (2, 1) {
        factory.ask(Kind::SubGroup, subject, |kernel| kernel.sub_group_info_khr(&[1]));
    } else {
        factory.ask(Kind::SubGroup, subject, |kernel| kernel.sub_group_info(&[1]));
    }
    (program, kernel)
}

/// Whether the device's kernels can be asked about sub-groups.
pub fn needs_sub_groups(factory: &ObjectFactory) -> Result<(), Obstacle> {
    // Intel's extension has Khronos's command too, though the registry does not say so.
    let by_extension = if factory.has_extension("cl_intel_subgroups") {
        Ok(())
    } else {
        factory.needs_extension(&kernel_sub_group_khr::COMMAND)
    };
    if factory.session.version < (2, 1) {
        return by_extension;
    }
    // They are optional since 3.0, and a driver without them may have no function to ask.
    let most = factory.session.device_says(device::MAX_NUM_SUB_GROUPS).unwrap_or(0);
    let has_them = most > 0 || by_extension.is_ok();
    if has_them { Ok(()) } else { Err(Obstacle::DeviceLacks(Feature::SubGroups)) }
}
