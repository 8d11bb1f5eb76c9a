//! Each registered driver that fails. Those that only have no device are in `idle`.

use super::faults;
use super::variables::lacks_slash;
use crate::advice::Advice;
use crate::chain::{LoadStage, earlier_twin};
use crate::facts::{Facts, describe, registered_by};
use crate::finding::{Finding, Subject};
use crate::id::Id;
use cl_machine::{Cause, Library, Status};

const DROPPED: &str = "the loader drops the driver without a word";

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, driver) in facts.machine.drivers.iter().enumerate() {
        let about_it = |finding: Finding| finding.about_all(facts.subjects_of_driver(index));
        if !lacks_slash(facts, driver) {
            findings.extend(hidden(facts, index).or_else(|| stopped(facts, index)).map(about_it));
        }
        findings.extend(fails_at_unload(facts, index));
    }
    findings.extend(unattributed_unload(facts));
    findings.extend(
        facts.machine.libraries().filter_map(|library| faults::side_by_side(facts, library)),
    );
    findings
}

/// For a driver that offers less beside the others than it does alone.
pub fn hidden(facts: &Facts, index: usize) -> Option<Finding> {
    let (machine, alone) = (facts.machine, facts.alone(index)?);
    let driver = &machine.drivers[index];
    let has_rival = machine.platforms.iter().any(|platform| platform.driver != Some(index));
    let beside_others = match (driver.status, LoadStage::reached_by(machine, index)) {
        _ if !has_rival => return None,
        (Status::LoadFailed, _) if alone.platforms > 0 => describe(driver),
        (Status::Ok, LoadStage::ListingDevices) if alone.devices > 0 => "it has no device".into(),
        _ => return None,
    };
    let seen =
        format!("{} works alone, but beside the other drivers: {beside_others}", driver.name);
    let finding = Finding::new(Id::DriverHidden, seen)
        .may_mean("a driver that is loaded earlier brings in a library that clashes with one of this driver's")
        .fix(format!("use it alone: {}", facts.os.use_alone(&driver.name)));
    Some(finding)
}

fn stopped(facts: &Facts, index: usize) -> Option<Finding> {
    let driver = &facts.machine.drivers[index];
    let source = &registered_by(driver, "the loader");
    let seen = match &driver.registered_by {
        Some(source) => format!("{source} names {}: {}", driver.name, describe(driver)),
        None => format!("{}: {}", driver.name, describe(driver)),
    };
    if driver.status.is_fault() {
        return Some(faults::of_driver(facts, index, seen));
    }
    if driver.status == Status::Ok {
        return duplicate(facts, index, source);
    }
    let failed =
        |id, means| Finding::new(id, &seen).means(means).fix(facts.update_or_disable(driver));
    let finding = match driver.causes.first() {
        Some(Cause::NoPlatform) => return None,
        Some(cause) if cause.is_in_file() => bad_file(facts, driver, source, cause),
        Some(Cause::EntryPointMissing { .. }) => {
            failed(Id::NotAnIcd, "the library is not one that a loader can use")
        }
        Some(Cause::LibraryMissing { .. }) if source == "OCL_ICD_VENDORS" => {
            Finding::new(Id::LibraryMissing, &seen)
                .about(Subject::Search)
                .only_a_clue()
                .means("the variable names no folder, no .icd file and no library")
                .fix(format!("correct it, or {}", facts.os.unset(source)))
        }
        Some(Cause::LibraryMissing { .. }) => failed(
            Id::LibraryMissing,
            "the driver was removed, or its folder is not on the library path",
        ),
        Some(Cause::DependencyMissing { .. }) => Finding::new(Id::DependencyMissing, &seen)
            .means("the driver is there, but a library that it needs is absent or too old")
            .fix(facts.os.find_dependencies(&driver.name)),
        Some(Cause::WrongMachine { .. }) => failed(Id::WrongMachineType, DROPPED),
        _ => failed(Id::LoadFailed, DROPPED),
    };
    Some(finding.with_output(&driver.messages))
}

fn bad_file(facts: &Facts, driver: &Library, file: &str, cause: &Cause) -> Finding {
    let finding = |id| Finding::new(id, format!("{file}: {cause}")).means(DROPPED);
    let (library, file) = (facts.os.quoted(&driver.name), facts.os.quoted(file));
    match cause {
        Cause::FileEmpty => finding(Id::IcdEmpty).fix(facts.update_or_disable(driver)),
        Cause::FileHasCarriageReturn | Cause::FileHasStrayText { .. } => {
            finding(Id::IcdStrayCharacters)
                .fix_by_running(format!("echo {library} | sudo tee {file}"))
        }
        _ => finding(Id::IcdUnreadable)
            .fix(format!("see that it exists and all may read it: ls -lL {file}")),
    }
}

fn duplicate(facts: &Facts, index: usize, source: &str) -> Option<Finding> {
    if LoadStage::reached_by(facts.machine, index) != LoadStage::Duplicate {
        return None;
    }
    let driver = &facts.machine.drivers[index];
    let first = &registered_by(earlier_twin(facts.machine, index)?, "the loader");
    let finding =
        Finding::new(Id::IcdDuplicate, format!("{source} names {}, as {first} does", driver.name))
            .means("some loaders list its devices twice");
    // Programs that run without the variable still need the other registration.
    if first == "OCL_ICD_FILENAMES" {
        return Some(
            finding.needs_no_fix(format!("if a device comes twice, take it out of {first}")),
        );
    }
    Some(finding.fix(facts.os.disable(driver)))
}

fn fails_at_unload(facts: &Facts, index: usize) -> Option<Finding> {
    let driver = &facts.machine.drivers[index];
    let how = facts.alone(index)?.at_unload.as_ref()?;
    let finding = Finding::new(Id::DriverFailsAtUnload, format!("{}: {how}", driver.name))
        .means("programs that load it crash or hang as they exit")
        .fix(facts.update_or_disable(driver));
    Some(finding)
}

/// For a process that failed as it exited, when no driver does so alone.
fn unattributed_unload(facts: &Facts) -> Option<Finding> {
    let Some(Err(fault)) = &facts.machine.unload else { return None };
    if facts.host?.alone.values().any(|trial| trial.at_unload.is_some()) {
        return None;
    }
    let finding = Finding::new(
        Id::DriverFailsAtUnload,
        format!("the process that used the drivers: {fault}"),
    )
    .may_mean("a driver does so only beside the others, or after a kernel has run")
    .fix(format!(
        "find it by running this with each driver alone: {}",
        facts.os.use_alone("LIBRARY")
    ));
    Some(finding)
}
