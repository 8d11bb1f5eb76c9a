//! Devices that are listed, and that are unavailable or fail the test kernel.

use super::faults::works_alone;
use super::idle::{list_missing, provide_missing};
use crate::advice::Advice;
use crate::facts::{Facts, device_title, why_unavailable};
use crate::finding::{Finding, Remedy, Subject};
use crate::id::Id;
use crate::knowledge::{Family, KnownDriver, Message};
use cl_info::types::ErrorCode;
use cl_machine::{
    Device, FailedCall, KernelTest, Kind, Platform, Reason, TestOutcome, TestStep, Vendor,
};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for platform in &facts.selected.platforms {
        for device in &platform.devices {
            let subject = Subject::Device(platform.index, device.index);
            let own = [unavailable(facts, device), busy(device), failed(facts, platform, device)];
            findings.extend(own.into_iter().flatten().map(|finding| finding.about(subject)));
        }
    }
    findings.extend(closed_cache(facts));
    findings
}

/// The test kernel lands in one folder of the cache, and a program's kernels in any.
fn closed_cache(facts: &Facts) -> Option<Finding> {
    let folder = facts.host?.closed_cache_folder.as_ref()?;
    let is_pocl = |&index: &usize| {
        KnownDriver::family_of(&facts.machine.drivers[index].name) == Some(Family::Pocl)
    };
    let driver =
        facts.selected.platforms.iter().filter_map(|platform| platform.driver).find(is_pocl)?;
    let finding = Finding::new(Id::CacheClosed, format!("this user cannot write to {folder}"))
        .about(Subject::Driver(driver))
        .means("PoCL cannot build a kernel that it would cache there")
        .fix("make the folders of that cache writable, or set POCL_CACHE_DIR to a new folder");
    Some(finding)
}

fn unavailable(facts: &Facts, device: &Device) -> Option<Finding> {
    let seen = format!("{}: {}", device_title(device), why_unavailable(device)?);
    let finding = Finding::new(Id::DeviceUnavailable, seen)
        .may_mean("another process holds it, or its driver has lost it")
        .fix(format!("see what else uses the device, and look in {}", facts.os.system_log()));
    Some(finding)
}

fn busy(device: &Device) -> Option<Finding> {
    let outcome = &device.kernel_test()?.outcome;
    let finding = Finding::new(Id::DeviceBusy, format!("{} {outcome}", device_title(device)))
        .may_mean("another process holds the device in exclusive mode, so it could not be tested")
        .fix("run this again when the device is free");
    outcome.is_busy().then_some(finding)
}

fn failed(facts: &Facts, platform: &Platform, device: &Device) -> Option<Finding> {
    let test = match device.kernel_test() {
        Some(test) if device.fails_test() => test.clone(),
        Some(_) => return None,
        None => recorded_build(device)?,
    };
    let seen = format!("{} {}", device_title(device), test.outcome);
    let guess = first_guess(facts, device, &test.outcome, seen);
    let remedy = Remedy::FailedTest(guess.id);
    let mut finding = guess.remedy(remedy);
    // Whether the kernel lands in the closed folder is a matter of chance.
    if closed_cache(facts)
        .is_some_and(|it| platform.driver.is_some_and(|own| it.subjects == [Subject::Driver(own)]))
        && finding.id != Id::WrongResult
    {
        finding = finding.only_a_clue();
    }
    let mut output = Vec::new();
    if let TestOutcome::Failed { call, .. } = &test.outcome {
        let lines = call.log.lines().map(str::trim).filter(|line| !line.is_empty());
        output.extend(lines.map(String::from));
    }
    output.extend(test.printed);

    let Some(index) = platform.driver else { return Some(finding.with_output(facts, &output)) };
    let driver = facts.machine.drivers.get(index)?;
    finding = finding.about(Subject::Driver(index));
    // The crash is the same one that the finding about the driver has.
    let has_crashed =
        matches!(&test.outcome, TestOutcome::Failed { call, .. } if call.failure.is_fault());
    if has_crashed && matches!(works_alone(driver), Some((_, true))) {
        return Some(finding.only_a_clue().quoting(&output));
    }
    // No later run makes a wrong result harmless.
    if let Some(alone) = facts.alone(index).filter(|_| finding.id != Id::WrongResult) {
        if alone.passes_test && facts.machine.drivers.len() > 1 {
            finding = finding
                .may_mean(
                    "the test passed with this driver alone, so another one may clash with it",
                )
                .fix(format!("use it alone: {}", facts.os.use_alone(&driver.name)));
            return Some(finding.quoting(&output));
        }
        if let Some(missing) = list_missing(&alone.missing_libraries) {
            finding = finding
                .may_mean(format!("the driver needs a library that it failed to open: {missing}"))
                .fix(provide_missing(facts, &alone.missing_libraries))
                .remedy(Remedy::InstallMissingLibrary);
        }
    }
    Some(finding.with_output(facts, &output))
}

/// A dump has no test, but one that `--all` took shows whether a program was built.
fn recorded_build(device: &Device) -> Option<KernelTest> {
    let call = device.object(Kind::Kernel)?.failed_call()?.clone();
    let has_failed = call.failure.code() == Some(ErrorCode::BUILD_PROGRAM_FAILURE);
    let outcome = TestOutcome::Failed { step: TestStep::Build, call };
    has_failed.then_some(KernelTest { outcome, printed: Vec::new() })
}

/// What the step alone suggests. The driver's own words, if it has any, may replace this.
fn first_guess(facts: &Facts, device: &Device, outcome: &TestOutcome, seen: String) -> Finding {
    let log = facts.os.system_log();
    let look_and_update =
        format!("look for the driver's complaints in {log}, and update the driver");
    let TestOutcome::Failed { step, call } = outcome else {
        return Finding::new(Id::WrongResult, seen)
            .may_mean("the kernel never ran, or the compiler or the hardware is faulty")
            .fix(format!("do not trust this device's results; {look_and_update}"));
    };
    let id = match step {
        TestStep::Context | TestStep::Queue => Id::ContextFailed,
        TestStep::Build => Id::BuildFailed,
        TestStep::Buffers | TestStep::Launch | TestStep::ReadBack => Id::LaunchFailed,
    };
    let finding = Finding::new(id, seen);
    let is_nvidia = device.vendor() == Vendor::Nvidia;
    let closed_folder = facts.host.and_then(|host| host.closed_temporary_folder.as_ref());
    match id {
        _ if matches!(call.failure.0, Reason::Timeout(_)) => finding
            .may_mean("the driver hangs in this call, or the machine is very busy")
            .fix(format!("try a longer --timeout; if that does not help, {look_and_update}")),
        // NVIDIA's driver makes no temporary file for a context.
        _ if is_out_of_memory(*step, call) && (is_nvidia || closed_folder.is_none()) => {
            let tool = if is_nvidia { " with `nvidia-smi`" } else { "" };
            finding
                .may_mean("the device is busy: other processes hold its memory, or this one is at a limit")
                .fix(format!("see what else uses the device{tool}, and run this again when it is free"))
        }
        _ if closed_folder.is_some() => finding
            .may_mean(format!("the driver needs temporary files, and {}", closed_folder.cloned().unwrap_or_default()))
            .fix(
                "set TMPDIR to a folder that can be written; in a systemd unit, set PrivateTmp=yes, \
                 and in a container, mount a tmpfs there",
            ),
        Id::ContextFailed => finding
            .may_mean("the driver cannot open the device")
            .fix(format!("see what else uses the device; {look_and_update}")),
        Id::BuildFailed if is_silent_nvidia(device, call) => {
            let message = Message::named("nvvm");
            finding.may_mean(message.means()).fix(message.fix(facts.distribution()))
        }
        Id::BuildFailed => finding
            .may_mean("the driver's compiler is incomplete, or does not support this device")
            .fix("reinstall or update the driver, together with its compiler's packages"),
        _ => finding
            .may_mean("the driver builds kernels, but cannot run them on this device")
            .fix(look_and_update),
    }
}

/// Only these steps take memory on the device. Drivers give the same errors elsewhere for any fault.
fn is_out_of_memory(step: TestStep, call: &FailedCall) -> bool {
    match call.failure.code() {
        Some(ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE) => true,
        Some(ErrorCode::OUT_OF_HOST_MEMORY | ErrorCode::OUT_OF_RESOURCES) => {
            matches!(step, TestStep::Context | TestStep::Queue | TestStep::Buffers)
        }
        _ => false,
    }
}

/// Without its compiler's libraries, NVIDIA's driver fails each build and writes no log.
fn is_silent_nvidia(device: &Device, call: &FailedCall) -> bool {
    device.vendor() == Vendor::Nvidia && call.log.trim().is_empty() && !call.failure.is_fault()
}
