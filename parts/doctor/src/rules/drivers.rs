//! Each registered driver that fails. Those that only have no device are in `idle`.

use super::faults;
use super::variables::lacks_slash;
use crate::advice::Advice;
use crate::chain::{LoadStage, earlier_twin};
use crate::facts::{Facts, describe, registered_by};
use crate::finding::{Finding, Subject};
use crate::id::Id;
use crate::knowledge::stem;
use cl_machine::{Cause, Library, Os, RegisteredBy, Status};

pub const FROM_ONE_RELEASE: &str = "install the driver and its libraries from one release, and keep other copies off the library path";
const DROPPED: &str = "the loader drops the driver without a word";

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, driver) in facts.machine.drivers.iter().enumerate() {
        let about_it = |finding: Finding| finding.about_all(facts.subjects_of_driver(index));
        let is_the_programs =
            facts.program().is_some_and(|it| it.disagrees_on(&driver.name).is_some());
        if !lacks_slash(facts, driver) && !is_the_programs {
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
        return duplicate(facts, index);
    }
    let failed =
        |id, means| Finding::new(id, &seen).means(means).fix(facts.update_or_disable(driver));
    let copy = facts.linux().and_then(|linux| linux.better_copies.get(&index)).map(String::as_str);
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
        Some(Cause::LibraryMissing { .. }) => match copy {
            Some(copy) => elsewhere(facts, driver, &seen, copy),
            None => failed(
                Id::LibraryMissing,
                "the driver was removed, or its folder is not on the library path",
            ),
        },
        Some(Cause::DependencyMissing { error }) => {
            lacks_dependency(facts, driver, &seen, error, copy)
        }
        // On Linux, programs of both widths read one folder.
        Some(Cause::WrongMachine { .. }) if facts.os == Os::Linux => {
            Finding::new(Id::WrongMachineType, &seen)
                .means(
                    "it is, or it needs, a library for programs of the other width, 32 or 64 bits",
                )
                .fix("if a device is missing, install the driver's build for this width too")
                .only_a_suspect()
        }
        Some(Cause::WrongMachine { .. }) => failed(Id::WrongMachineType, DROPPED),
        _ => failed(Id::LoadFailed, DROPPED),
    };
    Some(finding.with_output(facts, &driver.messages))
}

fn elsewhere(facts: &Facts, driver: &Library, seen: &str, copy: &str) -> Finding {
    let finding = Finding::new(Id::LibraryMissing, seen)
        .means(format!("the driver is at {copy}, where the loader does not find it"));
    let (quoted, source) = (facts.os.quoted(copy), registered_by(driver, "the loader's settings"));
    let mut others = facts.machine.drivers.iter().filter(|other| other.status == Status::Ok);
    if driver.registered_by.is_some() && others.any(|other| stem(&other.name) == stem(copy)) {
        return finding
            .means("this registration is left over, and another one has the driver")
            .fix(facts.os.disable(driver));
    }
    match &driver.registered_by {
        Some(RegisteredBy::File(file)) => {
            finding.fix_by_running(format!("echo {quoted} | sudo tee {}", facts.os.quoted(file)))
        }
        _ => finding.fix(format!("name {quoted} in {source}")),
    }
}

/// `copy` is a newer one of a library that is too old.
fn lacks_dependency(
    facts: &Facts,
    driver: &Library,
    seen: &str,
    error: &str,
    copy: Option<&str>,
) -> Finding {
    let finding = Finding::new(Id::DependencyMissing, seen);
    if let Some((file, version)) = lacking_version(error) {
        return finding
            .means(format!("{file} is there, but is too old for the driver: it lacks {version}"))
            .fix(needs_newer_copy(facts, file, copy));
    }
    if error.contains("undefined symbol") {
        return finding
            .may_mean("a library that the driver needs is there, but in another version than it was built for")
            .fix(FROM_ONE_RELEASE);
    }
    finding
        .means("the driver is there, but a library that it needs is absent")
        .fix(facts.os.find_dependencies(&driver.name))
}

/// Reads glibc's ``FILE: version `V' not found`` as that file and that version.
pub fn lacking_version(error: &str) -> Option<(&str, &str)> {
    let (file, rest) = error.split_once(": version `")?;
    Some((file, rest.split_once("' not found")?.0))
}

/// The fix for a `file` that a driver cannot work with. `copy` is one that it can.
pub fn needs_newer_copy(facts: &Facts, file: &str, copy: Option<&str>) -> String {
    // The parts of glibc work only with the dynamic linker of their own release.
    if ["libc", "libm", "libdl", "libpthread"].contains(&stem(file)) {
        return "use a build of the driver for this release of the C library, which cannot be swapped".into();
    }
    match copy {
        Some(copy) => format!("run the program with LD_PRELOAD={}", facts.os.quoted(copy)),
        None => format!("update {file}, or use a build of the driver for this system"),
    }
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

fn duplicate(facts: &Facts, index: usize) -> Option<Finding> {
    if LoadStage::reached_by(facts.machine, index) != LoadStage::Duplicate {
        return None;
    }
    let driver = &facts.machine.drivers[index];
    // Without both registrations there is none to take away, but only the driver itself.
    let source = driver.registered_by.as_ref()?;
    let first = earlier_twin(facts.machine, index)?.registered_by.as_ref()?;
    let name = &driver.name;
    let finding =
        |seen| Finding::new(Id::IcdDuplicate, seen).means("some loaders list its devices twice");
    if source == first {
        let twice = finding(format!("{source} names {name} twice"));
        return Some(twice.needs_no_fix("if a device comes twice, take one of them out"));
    }
    let finding = finding(format!("{source} names {name}, as {first} does"));
    Some(match (first, source) {
        // Programs that run without the variable still need the other registration.
        (RegisteredBy::Variable(_), _) => {
            finding.needs_no_fix(format!("if a device comes twice, take it out of {first}"))
        }
        // Either file may work only through the other, or through this user's library path.
        (RegisteredBy::File(_), RegisteredBy::File(_)) => finding.fix(
            "if a device comes twice, add .off to the name of one of these files: the one that is \
             a link to the other, or else one that does not give the library's whole path",
        ),
        _ => finding.fix(facts.os.disable(driver)),
    })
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
