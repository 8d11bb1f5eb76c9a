//! The sentences for the model's types. They are here, and not in `report`, because dumps and the
//! public fields `detail` and `not_made` hold them. Nothing reads them back to decide anything.

use super::cause::{Cause, Company};
use super::failure::{FailedCall, Failure, Reason};
use super::fault::{Call, Ending, Fault, Thread};
use super::kernel_test::{TestOutcome, TestStep};
use cl_info::printable;
use std::fmt::{self, Display, Formatter};

impl Failure {
    /// As a dump has it. The dump format fixes the first word.
    pub(crate) fn text(&self) -> String {
        let (class, detail) = match &self.0 {
            Reason::Error(code) => {
                return code.name().map_or_else(|| code.as_raw().to_string(), str::to_owned);
            }
            Reason::UnknownError(name) => return name.clone(),
            Reason::Backend(error) => return error.to_string(),
            Reason::Malformed(detail) => ("malformed", detail),
            Reason::Crashed(detail) => ("crashed", detail),
            Reason::Timeout(detail) => ("timeout", detail),
            Reason::NotAsked(detail) => ("not asked", detail),
        };
        if detail.is_empty() { class.into() } else { format!("{class}: {detail}") }
    }

    /// For a call that is left out because of this fault. It is still a gap.
    pub(crate) fn spreads(&self, why: &str) -> Failure {
        let detail = format!("not asked, as {why}");
        match self.0 {
            Reason::Timeout(_) => Failure(Reason::Timeout(detail)),
            _ => Failure(Reason::Crashed(detail)),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&printable(&self.text()))
    }
}

impl Display for FailedCall {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        // A fault's text names the call already.
        if self.failure.is_fault() {
            return self.failure.fmt(f);
        }
        write!(f, "{} failed: {}", printable(&self.function), self.failure)
    }
}

impl Fault {
    /// What stands in place of the call's answer.
    pub(crate) fn failure(&self) -> Failure {
        let detail = Fault { device: None, ..self.clone() }.to_string();
        Failure(if self.is_stall() { Reason::Timeout(detail) } else { Reason::Crashed(detail) })
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Fault { ending, call, .. } = self;
        match (ending, self.thread) {
            (Ending::Stalled(seconds), _) => write!(f, "no return from {call} in {seconds} s")?,
            (_, Thread::Caller) => write!(f, "{ending} in {call}")?,
            (_, Thread::Driver) => write!(f, "{ending} in a thread of its own, during {call}")?,
            (_, Thread::Unknown) => {
                write!(f, "{ending} in a thread that may be another driver's, during {call}")?
            }
        }
        match self.device {
            Some(device) => write!(f, ", on device {device}"),
            None => Ok(()),
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Ending::Signal(name) => f.write_str(name),
            Ending::Exit(status) => write!(f, "exit({status})"),
            Ending::Unknown => f.write_str("the end of the process"),
            Ending::Garbled => f.write_str("a garbled answer"),
            Ending::Stalled(seconds) => write!(f, "silence for {seconds} s"),
        }
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Call::Load => f.write_str("dlopen"),
            Call::ListPlatforms => f.write_str("clGetPlatformIDs"),
            Call::ProbeDriver => f.write_str("dlopen or clIcdGetPlatformIDsKHR"),
            Call::ListDevices => f.write_str("clGetDeviceIDs"),
            Call::Query { command, key } => write!(f, "{command}({key})"),
            Call::Function(name) => f.write_str(name),
            Call::Release => f.write_str("releasing an object"),
            Call::Unload => f.write_str("its clean-up at exit"),
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Cause::FileUnreadable { error } => write!(f, "the file cannot be read: {error}"),
            Cause::FileNotRegular => f.write_str("the file cannot be read: it is no regular file"),
            Cause::FileEmpty => f.write_str("the file is empty"),
            Cause::FileHasCarriageReturn => {
                f.write_str("the file has a stray CR (a Windows line ending); save it with LF")
            }
            Cause::FileHasStrayText { taken } => {
                write!(
                    f,
                    "the file has stray characters or lines, so the loader looks for {taken:?}"
                )
            }
            Cause::LibraryMissing { error }
            | Cause::DependencyMissing { error }
            | Cause::WrongMachine { error }
            | Cause::LoadFailed { error } => f.write_str(error),
            Cause::EntryPointMissing { function } => {
                write!(f, "it has no {function}, so it is no OpenCL driver")
            }
            Cause::NotALayer => f.write_str("it has no clGetLayerInfo, so it is no layer"),
            Cause::LayerNotTaken => f.write_str("the loader did not take it"),
            Cause::ListingFailed(call) => call.fmt(f),
            Cause::NoPlatform => f.write_str("it loads, but has no platform on this machine"),
            Cause::PlatformNotTaken => f.write_str(
                "it has a platform, but the loader did not take it; does it list cl_khr_icd?",
            ),
            Cause::Fault(fault) => fault.fmt(f),
            Cause::FaultSideBySide(fault) => {
                write!(
                    f,
                    "{fault}, with devices side by side; a retry, one device at a time, worked"
                )
            }
            Cause::WorksAlone { company, confirmed } => works_alone(*company, *confirmed, f),
            Cause::MachineChanged => {
                f.write_str("the machine had changed when the worker was restarted")
            }
            Cause::Other => f.write_str("it failed"),
        }
    }
}

fn works_alone(company: Company, confirmed: bool, f: &mut Formatter) -> fmt::Result {
    let (proven, possible) = match company {
        Company::Drivers => ("the drivers conflict with one another", "another driver"),
        Company::Layers => ("a layer is at fault", "a layer"),
        Company::DriversAndLayers => {
            ("a layer is at fault, or the drivers conflict", "a layer or another driver")
        }
    };
    if confirmed {
        write!(f, "the same call fails each time with the rest loaded and never alone, so {proven}")
    } else {
        write!(f, "a retry alone worked, so the fault may come and go, or be caused by {possible}")
    }
}

impl Display for TestStep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(match self {
            TestStep::Context => "making a context",
            TestStep::Queue => "making a queue",
            TestStep::Build => "building the kernel",
            TestStep::Buffers => "filling the buffers",
            TestStep::Launch => "running the kernel",
            TestStep::ReadBack => "reading the result",
        })
    }
}

impl Display for TestOutcome {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            TestOutcome::Passed => f.write_str("ran the test kernel and got the right result"),
            TestOutcome::NoCompiler => f.write_str("not tested, as it has no compiler"),
            TestOutcome::Failed { step, call } => write!(f, "stopped at {step}: {call}"),
            TestOutcome::WrongResult { wrong, total, first, expected, found } => write!(
                f,
                "ran the test kernel and got {wrong} of {total} elements wrong: \
                 element {first} is {found:#x} and should be {expected:#x}"
            ),
        }
    }
}
