//! Crashes and stalls, and whose they are.

use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::host::BetterLibrary;
use crate::id::Id;
use cl_machine::{Call, Cause, Library, LoadedWith, Status, Thread};

/// For a driver that crashed or stalled.
pub fn of_driver(facts: &Facts, index: usize, seen: String) -> Finding {
    let driver = &facts.machine.drivers[index];
    let is_conflict = matches!(works_alone(driver), Some((_, true)));
    if is_conflict && let Some(finding) = conflict_finding(facts, driver, &seen) {
        return finding;
    }
    let try_alone = format!("try it alone a few times, with {}", facts.os.use_alone(&driver.name));
    let update = facts.update_or_disable(driver);
    let finding = if driver.status == Status::Timeout {
        Finding::new(Id::DriverHung, seen)
            .may_mean("programs that make this call hang too, unless the driver is only slow")
            .fix(format!("if a longer --timeout does not help, {update}"))
    } else if works_alone(driver).is_some() {
        Finding::new(Id::DriverCrashed, seen)
            .may_mean("the crash comes and goes, or something else in the process causes it")
            .fix(try_alone)
    } else if driver.faults().all(|fault| fault.thread == Thread::Unknown) {
        Finding::new(Id::DriverCrashed, seen)
            .may_mean("this driver crashes, or another one did while this one was being asked")
            .fix(try_alone)
    } else {
        Finding::new(Id::DriverCrashed, seen)
            .means("a program that uses this driver can crash in the same way")
            .fix(update)
    };
    let finding = unless_the_loader_is_at_fault(facts, driver, finding);
    // The finding about the test kernel has the step and the driver's words.
    let is_in_test = driver.faults().all(|fault| matches!(fault.call, Call::Function(_)))
        && facts.machine.devices_of(index).any(|device| device.fails_test());
    if is_in_test { finding.only_a_clue() } else { finding.with_output(facts, &driver.messages) }
}

/// For a fault that came with devices side by side, and not with one at a time.
pub fn side_by_side(facts: &Facts, library: &Library) -> Option<Finding> {
    let cause = library.causes.iter().find(|cause| matches!(cause, Cause::FaultSideBySide(_)))?;
    let is_stall = matches!(cause, Cause::FaultSideBySide(fault) if fault.is_stall());
    let id = if is_stall { Id::DriverHung } else { Id::DriverCrashed };
    let finding = Finding::new(id, format!("{}: {cause}", library.name))
        .may_mean("a device fails now and then, or the driver is not safe in threads")
        .fix(format!(
            "test each device a few times with --filter, and look in {}",
            facts.os.system_log()
        ));
    Some(finding)
}

/// For a fault that went away in a process with one driver and no layer.
pub fn conflict_finding(facts: &Facts, library: &Library, seen: &str) -> Option<Finding> {
    let (company, is_confirmed) = works_alone(library)?;
    let finding = if company == LoadedWith::Drivers {
        let fix = format!("choose one driver for each run, with {}", facts.os.use_alone("LIBRARY"));
        let finding = Finding::new(Id::DriversConflict, seen).fix(fix);
        if is_confirmed {
            finding.means("programs that load these drivers together fail in the same way")
        } else {
            finding.may_mean("the drivers clash, or one of them fails now and then")
        }
    } else {
        let layers: Vec<_> = facts.machine.layers.iter().map(|layer| layer.name.as_str()).collect();
        let unset = facts.os.unset("OPENCL_LAYERS");
        Finding::new(Id::LayerFailed, seen)
            .always_a_problem()
            .may_mean(format!("the cause is in {}", layers.join(", ")))
            .fix(format!("run without layers: {unset}, and unregister any others"))
    };
    Some(unless_the_loader_is_at_fault(
        facts,
        library,
        finding.with_output(facts, &library.messages),
    ))
}

/// What else was in the process, and whether the fault is confirmed to need it.
pub fn works_alone(library: &Library) -> Option<(LoadedWith, bool)> {
    library.causes.iter().find_map(|cause| match *cause {
        Cause::WorksAlone { company, confirmed } => Some((company, confirmed)),
        _ => None,
    })
}

fn unless_the_loader_is_at_fault(
    facts: &Facts,
    library: &Library,
    mut finding: Finding,
) -> Finding {
    let better = facts.host.and_then(|host| host.better_library.as_ref());
    if !matches!(better, Some(BetterLibrary::Loader(_))) {
        return finding;
    }
    // Only the crash was seen. What was concluded from it under this loader no longer holds.
    let faults: Vec<_> = library.faults().map(|fault| fault.to_string()).collect();
    finding.seen = format!("{}: {}", library.name, faults.join("; "));
    finding.may_mean("the loader causes it").about(Subject::Loader).only_a_clue()
}
