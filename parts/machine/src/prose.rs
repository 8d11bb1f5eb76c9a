//! The one place that reads our own sentences, because dumps and pasted listings hold them.
//!
//! Listings, and dumps of the first release, have only sentences where later dumps have `causes`
//! and `failed_call`. Each release's wording stays readable here, whatever today's is.

use crate::cause::{Cause, LoadedWith};
use crate::fault::{Call, Ending, Fault, Thread};
use cl_dump::{FailedCall, Failure};
#[cfg(test)]
use cl_info::types::ErrorCode;

fn failure(text: &str) -> Option<Failure> {
    text.to_owned().try_into().ok()
}

/// The call behind an object's `not_made`, if one of its own failed.
pub fn failed_call(not_made: &str) -> Option<FailedCall> {
    let (first_line, log) = not_made.split_once('\n').unwrap_or((not_made, ""));
    if let Some(error) = first_line.strip_prefix("the build failed: ") {
        let call = FailedCall::new("clBuildProgram", failure(error)?);
        return Some(call.with_log(log));
    }
    if let Some(fault) = failure(first_line).filter(Failure::is_fault) {
        let function = first_line.split(' ').find(|word| word.starts_with("cl"))?;
        return Some(FailedCall::new(function, fault));
    }
    let (function, outcome) = first_line.split_once(' ')?;
    if outcome == "returned null" {
        return Some(FailedCall::new(function, Failure::malformed("it returned null")));
    }
    let call = FailedCall::new(function, failure(outcome.strip_prefix("failed: ")?)?);
    Some(call.with_log(log))
}

/// The cause behind one line of the `detail` of the library called `name`.
pub fn cause(name: &str, line: &str) -> Cause {
    let known = cause_in_file(line).or_else(|| cause_in_listing(line));
    if let Some(cause) = known.or_else(|| fault(line).map(Cause::Fault)) {
        return cause;
    }
    // What is left is the text of `dlerror`.
    let error = line.to_owned();
    if line.strip_prefix(name).is_some_and(|rest| rest.starts_with(": cannot open")) {
        Cause::LibraryMissing { error }
    } else if ["cannot open", "not found", "undefined symbol"].iter().any(|s| line.contains(s)) {
        Cause::DependencyMissing { error }
    } else {
        Cause::LoadFailed { error }
    }
}

fn cause_in_file(line: &str) -> Option<Cause> {
    let defect = line.strip_prefix("the file ")?;
    Some(match defect.strip_prefix("cannot be read: ") {
        Some("it is no regular file") => Cause::FileNotRegular,
        Some(error) => Cause::FileUnreadable { error: error.into() },
        None if defect == "is empty" => Cause::FileEmpty,
        None if defect.starts_with("has a stray CR") => Cause::FileHasCarriageReturn,
        None => {
            let (_, taken) = defect.split_once("the loader looks for ")?;
            Cause::FileHasStrayText { taken: taken.trim_matches('"').into() }
        }
    })
}

fn cause_in_listing(line: &str) -> Option<Cause> {
    if let Some(start) = line.strip_suffix(", so it is no OpenCL driver") {
        let function = start.strip_prefix("it has no ")?.into();
        return Some(Cause::EntryPointMissing { function });
    }
    if line.contains(" alone, so ") || line.starts_with("a retry alone worked") {
        return Some(works_alone(line));
    }
    Some(match line {
        "it has no clGetLayerInfo, so it is no layer" => Cause::NotALayer,
        "the loader did not take it" => Cause::LayerNotTaken,
        "it loads, but has no platform on this machine" => Cause::NoPlatform,
        "the machine had changed when the worker was restarted" => Cause::MachineChanged,
        _ if line.starts_with("it has a platform, but") => Cause::PlatformNotTaken,
        _ => Cause::ListingFailed(failed_call(line)?),
    })
}

fn works_alone(line: &str) -> Cause {
    let inference = line.rsplit(", so ").next().unwrap_or(line);
    let company = match (inference.contains("driver"), inference.contains("layer")) {
        (true, false) => LoadedWith::Drivers,
        (false, true) => LoadedWith::Layers,
        _ => LoadedWith::DriversAndLayers,
    };
    // The first release tried only once, though it spoke as if it knew.
    Cause::WorksAlone { company, confirmed: line.starts_with("the same call fails each time") }
}

fn fault(line: &str) -> Option<Fault> {
    let (line, device) = match line.rsplit_once(", on device ") {
        Some((start, number)) => (start, number.parse().ok()),
        None => (line, None),
    };
    let (ending, call_text) = match line.strip_prefix("no return from ") {
        Some(rest) => {
            let (call_text, seconds) = rest.strip_suffix(" s")?.rsplit_once(" in ")?;
            let seconds = seconds.parse().ok().filter(|seconds: &f64| seconds.is_finite())?;
            (Ending::Stalled(seconds), call_text)
        }
        None => {
            let (how, call_text) = line.split_once(" in ")?;
            (crash(how)?, call_text)
        }
    };
    let (thread, call_text) = match call_text.split_once(", during ") {
        Some(("a thread of its own", call_text)) => (Thread::Driver, call_text),
        Some((_, call_text)) => (Thread::Unknown, call_text),
        None => (Thread::Caller, call_text),
    };
    Some(Fault { ending, call: call(call_text), device, thread })
}

fn crash(how: &str) -> Option<Ending> {
    if let Some(status) = how.strip_prefix("exit(") {
        return status.strip_suffix(')')?.parse().ok().map(Ending::Exit);
    }
    if ["SIG", "signal ", "exit code"].iter().any(|start| how.starts_with(start)) {
        return Some(Ending::Signal(how.into()));
    }
    match how {
        "a garbled answer" => Some(Ending::Garbled),
        "the end of the process" => Some(Ending::Unknown),
        _ => None,
    }
}

fn call(text: &str) -> Call {
    if let Some((command, key)) = text.trim_end_matches(')').split_once('(') {
        return Call::Query { command: command.into(), key: key.into() };
    }
    match text {
        "dlopen" => Call::Load,
        "clGetPlatformIDs" => Call::ListPlatforms,
        "dlopen or clIcdGetPlatformIDsKHR" => Call::ProbeDriver,
        "clGetDeviceIDs" => Call::ListDevices,
        "releasing an object" => Call::Release,
        "its clean-up at exit" => Call::Unload,
        function => Call::Function(function.into()),
    }
}

#[test]
fn the_first_releases_sentences_give_their_causes() {
    let missing = "/opt/nvidia platform/libx.so: cannot open shared object file";
    let name = "/opt/nvidia platform/libx.so";
    assert_eq!(cause(name, missing), Cause::LibraryMissing { error: missing.into() });
    assert_eq!(cause("liby.so", missing), Cause::DependencyMissing { error: missing.into() });
    assert_eq!(cause(name, "the file is empty"), Cause::FileEmpty);
    assert_eq!(
        cause(name, "clIcdGetPlatformIDsKHR failed: CL_INVALID_VALUE"),
        Cause::ListingFailed(FailedCall::new("clIcdGetPlatformIDsKHR", ErrorCode::INVALID_VALUE))
    );
    let stall = Fault {
        ending: Ending::Stalled(2.5),
        call: Call::ListDevices,
        device: Some(1),
        thread: Thread::Caller,
    };
    let line = "no return from clGetDeviceIDs in 2.5 s, on device 1";
    assert_eq!(cause(name, line), Cause::Fault(stall));

    let build = failed_call("the build failed: CL_BUILD_PROGRAM_FAILURE\nerror: x").unwrap();
    assert_eq!((&*build.function, &*build.log), ("clBuildProgram", "error: x"));
    assert_eq!(failed_call("no context: clCreateContext failed: CL_INVALID_VALUE"), None);
}

#[test]
fn todays_sentences_for_faults_give_their_causes() {
    let mut causes = Vec::new();
    for company in [LoadedWith::Drivers, LoadedWith::Layers, LoadedWith::DriversAndLayers] {
        causes.extend([true, false].map(|confirmed| Cause::WorksAlone { company, confirmed }));
    }
    for thread in [Thread::Caller, Thread::Driver, Thread::Unknown] {
        for ending in [Ending::Signal("SIGSEGV".into()), Ending::Exit(3), Ending::Unknown] {
            causes.push(Cause::Fault(Fault { ending, call: Call::Load, device: Some(2), thread }));
        }
    }
    for expected in causes {
        assert_eq!(cause("libx.so", &expected.to_string()), expected);
    }
    let build = failed_call("clBuildProgram failed: CL_BUILD_PROGRAM_FAILURE\nerror: x").unwrap();
    assert_eq!(build.log, "error: x");
}
