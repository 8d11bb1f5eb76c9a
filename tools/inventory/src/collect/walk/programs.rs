//! The one program that `--all` compiles for each device, and its kernel.

use super::maker::{Attempt, Maker};
use super::not_made::{Feature, NotMade};
use crate::collect::ffi::{Context, Kernel, Program};
use crate::model::Kind;
use cl_info::{device, kernel_sub_group_khr};

/// It never changes, so that two dumps of one machine are the same.
const SOURCE: &str =
    "__kernel void probe(__global int *restrict out) { out[get_global_id(0)] = 1; }";

/// Makes both, and asks all kinds that are about them.
pub fn program_and_kernel<'a>(
    maker: &Maker<'a>,
    context: &Attempt<Context>,
) -> (Attempt<'a, Program>, Attempt<'a, Kernel>) {
    let session = maker.session;
    let program = maker.make(Kind::Program, |owner| {
        let context = context.get()?;
        if !session.has_compiler() {
            return Err(NotMade::DeviceLacks(Feature::Compiler));
        }
        Ok(session.program(owner, context, SOURCE)?)
    });
    let options = if session.version >= (1, 2) { c"-cl-kernel-arg-info" } else { c"" };
    let built = program.get().and_then(|program| {
        session.build(maker.owner(Kind::Build), program, options)?;
        Ok(program)
    });
    maker.ask_own(&program, Program::info);

    // A build that failed still has a status and a log, but one that crashed has nothing.
    let attempted = match &built {
        Err(NotMade::Failed(call)) if call.failure.is_fault() => built.clone(),
        _ => program.get(),
    };
    maker.ask(Kind::Build, attempted, Program::build_info);

    let kernel = maker.make(Kind::Kernel, |owner| Ok(session.kernel(owner, built?, c"probe")?));
    maker.ask_own(&kernel, Kernel::info);
    maker.ask(Kind::KernelArg, maker.needs_version(1, 2).and(kernel.get()), Kernel::argument_info);
    maker.ask(Kind::WorkGroup, kernel.get(), Kernel::work_group_info);
    sub_groups(maker, &kernel);
    (program, kernel)
}

fn sub_groups(maker: &Maker, kernel: &Attempt<Kernel>) {
    // Intel's extension has Khronos's command too, though the registry does not say so.
    let by_extension = if maker.has_extension("cl_intel_subgroups") {
        Ok(())
    } else {
        maker.needs_extension(&kernel_sub_group_khr::COMMAND)
    };
    if maker.session.version < (2, 1) {
        return maker.ask(
            Kind::SubGroup,
            by_extension.and(kernel.get()),
            Kernel::sub_group_info_khr,
        );
    }
    // They are optional since 3.0, and a driver without them may have no function to ask.
    let most = maker.session.device_says(device::MAX_NUM_SUB_GROUPS).unwrap_or(0);
    let has_them = most > 0 || by_extension.is_ok();
    let offered = if has_them { Ok(()) } else { Err(NotMade::DeviceLacks(Feature::SubGroups)) };
    maker.ask(Kind::SubGroup, offered.and(kernel.get()), Kernel::sub_group_info);
}
