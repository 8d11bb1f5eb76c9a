//! Building a user's program on one device, and asking each of its kernels. Nothing is run.

use super::factory::ObjectFactory;
use super::keys::ask_keys;
use super::programs::needs_sub_groups;
use super::session::{Session, Tracked};
use crate::build::{Order, Outcome, Subject, is_costly};
use crate::event::{Event, Owner};
use crate::ffi::{Context, Kernel, Program};
use cl_info::types::ErrorCode;
use cl_info::{
    Info, Input, Query, Source, device, kernel, kernel_sub_group, kernel_sub_group_khr,
    kernel_work_group, program,
};
use cl_machine::{FailedCall, Failure, Kind, Reason, Reference};
use std::ffi::CString;
use std::slice;

/// Has NVIDIA's compiler write each kernel's registers and spills to the log.
const NVIDIA_VERBOSE: &str = "-cl-nv-verbose";
/// Far more than the parameters of any device's kernel have room for.
const MAX_ARGUMENTS: u32 = 1 << 15;

struct Builder<'a> {
    session: &'a Session<'a>,
    factory: ObjectFactory<'a>,
    order: &'a Order,
}

pub fn run(session: &Session, order: &Order) {
    let builder = Builder { session, factory: ObjectFactory::new(session), order };
    let report = |outcome| session.reporter.report(Event::Built(outcome));
    if let Some(refusal) = builder.refusal() {
        return report(refusal);
    }
    let context = match session.context(builder.owner(Kind::Context, 0)) {
        Ok(context) => context,
        Err(call) => return report(Outcome::Failed(call)),
    };
    let program = match builder.program(&context) {
        Ok(program) => program,
        Err(call) => return report(Outcome::Failed(call)),
    };
    // The outcome is reported before the two are released, so a crash there does not undo it.
    report(builder.build_and_ask(&program).map_or_else(Outcome::Failed, |()| Outcome::Built));
}

impl<'a> Builder<'a> {
    fn owner(&self, kind: Kind, kernel: usize) -> Owner {
        Owner::Build(self.session.place, Subject::new(kind, kernel))
    }

    /// Why the device cannot take this kind of program at all.
    fn refusal(&self) -> Option<Outcome> {
        if !self.order.is_spirv {
            return (!self.session.has_compiler()).then_some(Outcome::NoCompiler);
        }
        let has_function =
            self.session.version >= (2, 1) || self.factory.has_extension("cl_khr_il_program");
        let languages = self.session.device_says(device::IL_VERSION).unwrap_or_default();
        (!has_function || !languages.contains("SPIR-V")).then_some(Outcome::NoSpirv)
    }

    fn program(&self, context: &Context) -> Result<Tracked<'a, Program>, FailedCall> {
        let (session, order, owner) = (self.session, self.order, self.owner(Kind::Program, 0));
        // This comes after the drivers have loaded, as their settings may have relative paths.
        std::env::set_current_dir(&order.folder)
            .map_err(|error| FailedCall::new("chdir", Failure::malformed(error.to_string())))?;
        let program = if order.is_spirv {
            let create = || Program::from_il(context, &order.code, session.version >= (2, 1));
            session.create(owner, "clCreateProgramWithIL", create)?
        } else {
            let create = || Program::new(context, &order.code);
            session.create(owner, "clCreateProgramWithSource", create)?
        };
        session.reporter.name(Some(session.place), context, Reference::Object(Kind::Context));
        session.reporter.name(Some(session.place), &*program, Reference::Object(Kind::Program));
        Ok(program)
    }

    fn build_and_ask(&self, program: &Program) -> Result<(), FailedCall> {
        let built = self.build(program);
        self.ask(self.owner(Kind::Build, 0), || program.build_info());
        self.ask_program(program, built.is_ok());
        built?;

        let mut names = self.kernel_names(program)?;
        names.retain(|name| self.order.kernels.is_empty() || self.order.kernels.contains(name));
        // rusticl's order differs from run to run, and a restarted walk must find the same.
        names.sort();
        self.session.reporter.report(Event::Kernels(names.clone()));
        let has_sub_groups = needs_sub_groups(&self.factory).is_ok();
        for (index, name) in names.iter().enumerate() {
            let kernel = self.kernel(program, index, name)?;
            self.ask(self.owner(Kind::Kernel, index), || kernel.info());
            self.ask(self.owner(Kind::WorkGroup, index), || kernel.work_group_info());
            if has_sub_groups {
                self.ask_sub_groups(&kernel, index);
            }
            if self.session.version >= (1, 2) {
                self.ask_arguments(&kernel, index);
            }
        }
        Ok(())
    }

    fn build(&self, program: &Program) -> Result<(), FailedCall> {
        let owner = self.owner(Kind::Build, 0);
        let build_with = |ours: &[&str]| {
            let options = [ours, &[self.order.options.as_str()]].concat().join(" ");
            let options = CString::new(options.trim()).unwrap_or_default();
            self.session.build(owner, program, &options)
        };
        let usual: &[&str] =
            if self.session.version >= (1, 2) { &["-cl-kernel-arg-info"] } else { &[] };
        if !self.factory.has_extension("cl_nv_compiler_options") {
            return build_with(usual);
        }
        match build_with(&[usual, &[NVIDIA_VERBOSE]].concat()) {
            // A layer can list the extension in front of another vendor's compiler.
            Err(call)
                if call.failure.code() == Some(ErrorCode::INVALID_BUILD_OPTIONS)
                    || call.log.contains(NVIDIA_VERBOSE) =>
            {
                build_with(usual)
            }
            built => built,
        }
    }

    fn kernel_names(&self, program: &Program) -> Result<Vec<String>, FailedCall> {
        let (owner, key) = (self.owner(Kind::Program, 0), program::KERNEL_NAMES.info());
        let listed = self.session.reporter.peek(owner, key, || program.info().kernel_names());
        if let Some(names) = listed.as_deref().and_then(|text| key.split(text)) {
            return Ok(names.map(str::to_owned).collect());
        }
        // That key came with OpenCL 1.2.
        self.session.call(owner, "clCreateKernelsInProgram", || {
            let name = |kernel: &Kernel| {
                kernel.info().function_name().map_err(|it| Failure::malformed(it.to_string()))
            };
            program.kernels()?.iter().map(name).collect()
        })
    }

    fn kernel(
        &self,
        program: &Program,
        index: usize,
        name: &str,
    ) -> Result<Tracked<'a, Kernel>, FailedCall> {
        let c_name = CString::new(name).unwrap_or_default();
        let kernel = self.session.kernel(self.owner(Kind::Kernel, index), program, &c_name);
        kernel.map_err(|call| FailedCall::new(&format!("{}({name})", call.function), call.failure))
    }

    /// A library that lacks the command leaves its keys unknown.
    fn ask<Q: Query, S: Source>(&self, owner: Owner, open: impl FnOnce() -> Info<Q, S>) {
        let _ = ask_keys(self.session.reporter, owner, Q::COMMAND.keys(), open);
    }

    fn ask_program(&self, program: &Program, is_built: bool) {
        let (reporter, owner) = (self.session.reporter, self.owner(Kind::Program, 0));
        for key in program::COMMAND.keys() {
            if !is_costly(key) || (is_built && self.order.asks_costly_keys) {
                let _ = ask_keys(reporter, owner, slice::from_ref(key), || program.info());
            } else {
                let need = if is_built { "needs --all" } else { "needs a program that builds" };
                reporter.report(Event::Answer(owner, key.id(), Err(Reason::NotAsked(need.into()))));
            }
        }
    }

    /// The keys that take a local size get the kernel's required one, or else its largest in one
    /// dimension. Those that take a count of sub-groups get 1.
    fn ask_sub_groups(&self, kernel: &Kernel, index: usize) {
        let (reporter, sized) = (self.session.reporter, self.owner(Kind::WorkGroup, index));
        let info = kernel.work_group_info();
        let key = kernel_work_group::COMPILE_WORK_GROUP_SIZE.info();
        let required = reporter.peek(sized, key, || info.compile_work_group_size());
        let key = kernel_work_group::WORK_GROUP_SIZE.info();
        let largest = reporter.peek(sized, key, || info.work_group_size());
        let local_size = match required {
            Some(sizes) if !sizes.contains(&0) => sizes.to_vec(),
            _ => vec![largest.unwrap_or(1).max(1)],
        };

        let (owner, is_core) = (self.owner(Kind::SubGroup, index), self.session.version >= (2, 1));
        let command =
            if is_core { &kernel_sub_group::COMMAND } else { &kernel_sub_group_khr::COMMAND };
        for key in command.keys() {
            let input = if key.input() == Some(Input::LocalSize) { &local_size[..] } else { &[1] };
            let key = slice::from_ref(key);
            let _ = if is_core {
                ask_keys(reporter, owner, key, || kernel.sub_group_info(input))
            } else {
                ask_keys(reporter, owner, key, || kernel.sub_group_info_khr(input))
            };
        }
    }

    fn ask_arguments(&self, kernel: &Kernel, index: usize) {
        let (owner, key) = (self.owner(Kind::Kernel, index), kernel::NUM_ARGS.info());
        let count = self.session.reporter.peek(owner, key, || kernel.info().num_args());
        for argument in 0..count.unwrap_or(0).min(MAX_ARGUMENTS) {
            let subject = Subject { argument, ..Subject::new(Kind::KernelArg, index) };
            self.ask(Owner::Build(self.session.place, subject), || kernel.argument_info(argument));
        }
    }
}
