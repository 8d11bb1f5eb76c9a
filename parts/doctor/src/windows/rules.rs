//! Windows: `OpenCL.dll`, the variables that it ignores, its registry and its GPUs.

use super::{Windows, gpus, registry};
use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use cl_collect::windows::DllDefect;
use cl_machine::{Os, Status};

/// The loaders of other systems read these.
const NEVER_READ: [&str; 4] =
    ["OCL_ICD_VENDORS", "OCL_ICD_PLATFORM_SORT", "OPENCL_LAYER_PATH", "OPENCL_VENDOR_PATH"];
const NOT_READ_IF_ELEVATED: [&str; 2] = ["OCL_ICD_FILENAMES", "OPENCL_LAYERS"];

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    if facts.os == Os::Windows {
        findings.extend(no_drivers(facts));
    }
    let Some(windows) = facts.host.and_then(|host| host.windows.as_ref()) else { return findings };
    findings.extend(broken_loader(facts, windows));
    findings.extend(shadowed_loader(facts, windows));
    findings.extend(ignored_variables(facts, windows));
    // A driver that stands in the loader's place reads no registry.
    let machine = facts.machine;
    if !machine.drivers.iter().any(|driver| driver.name == machine.loader.name) {
        findings.extend(registry::judge(facts, windows));
        findings.extend(gpus::judge(facts, &windows.registrations));
    }
    findings
}

fn no_drivers(facts: &Facts) -> Option<Finding> {
    let machine = facts.machine;
    let is_empty = machine.drivers.is_empty() && machine.platforms.is_empty();
    if !is_empty || machine.loader.status != Status::Ok || machine.import.is_some() {
        return None;
    }
    let seen = "no GPU names an OpenCL driver, and none is turned on in the registry";
    let finding = Finding::new(Id::NoDrivers, seen)
        .about(Subject::Search)
        .means("the loader has no driver to load")
        .fix(facts.install_a_driver());
    Some(finding)
}

/// For when no library loads, although the `OpenCL.dll` that Windows finds first is there.
fn broken_loader(facts: &Facts, windows: &Windows) -> Option<Finding> {
    let first = windows.loaders.first().filter(|_| !facts.has_loader())?;
    let defect = first.defect.as_ref()?;
    let id = match defect {
        DllDefect::WrongMachine { .. } => Id::WrongMachineType,
        DllDefect::Lacks { .. } => Id::DependencyMissing,
        DllDefect::Missing | DllDefect::Damaged { .. } => Id::LoadFailed,
    };
    let fix = if first.is_the_systems {
        facts.os.install_loader().into()
    } else {
        format!("use the system's instead: {}", set_aside(&first.path))
    };
    let finding = Finding::new(id, format!("Windows finds {} first: {defect}", first.path))
        .about(Subject::Search)
        .means("this program cannot load it, and so reaches no driver")
        .fix(fix);
    Some(finding)
}

fn shadowed_loader(facts: &Facts, windows: &Windows) -> Option<Finding> {
    let loaded = &facts.machine.loader.name;
    let own = windows.loaders.iter().find(|file| file.path.eq_ignore_ascii_case(loaded))?;
    let system = windows.loaders.iter().find(|file| file.is_the_systems)?;
    if own.is_the_systems || system.defect.is_some() {
        return None;
    }
    let seen = format!("{loaded} is loaded in place of the system's {}", system.path);
    let finding = Finding::new(Id::LibraryShadowed, seen)
        .about(Subject::Loader)
        .means("programs in other folders get another loader, and an old one misses newer drivers");
    let fix = format!("if a device is missing, {}", set_aside(loaded));
    Some(if facts.has_available_device() { finding.needs_no_fix(fix) } else { finding.fix(fix) })
}

fn set_aside(loader: &str) -> String {
    format!("ren {} OpenCL.dll.off", Os::Windows.quoted(loader))
}

fn ignored_variables(facts: &Facts, windows: &Windows) -> Vec<Finding> {
    let ignored = |name| {
        let value = facts.variable(name)?;
        Some(Finding::new(Id::VariableIgnored, format!("{name} is {value}")).about(Subject::Search))
    };
    let mut findings = Vec::new();
    for finding in NEVER_READ.into_iter().filter_map(ignored) {
        findings.push(
            finding
                .means("on Windows, the loader does not read it")
                .fix("name drivers in OCL_ICD_FILENAMES, and layers in OPENCL_LAYERS"),
        );
    }
    if windows.registrations.is_elevated {
        for finding in NOT_READ_IF_ELEVATED.into_iter().filter_map(ignored) {
            findings.push(
                finding
                    .means("the loader ignores it, as this program runs as an administrator")
                    .fix("run from a prompt that was not opened with \"Run as administrator\""),
            );
        }
    }
    findings
}
