//! Drivers that are on this machine, and that the loader is not told of.

use super::macos::is_apples_framework;
use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::host::{Host, Linux, SYSTEM_FOLDER};
use crate::id::Id;
use crate::knowledge::{Family, KnownDriver, stem};
use cl_machine::{Os, Status};

/// The variables that change where drivers are looked for.
const STEERING: [&str; 3] = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OPENCL_DYLIB_PATH"];

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(found_nothing(facts));
    if let Some(linux) = facts.linux()
        && facts.has_loader()
    {
        if let Some(refusal) = &linux.folder_refusal {
            return vec![closed_folder(facts, &linux.looks_in, refusal)];
        }
        findings.extend(hidden(facts, linux));
        findings.extend(unregistered(facts, linux));
    }
    findings
}

fn closed_folder(facts: &Facts, folder: &str, refusal: &str) -> Finding {
    Finding::new(Id::IcdUnreadable, format!("{folder} cannot be read: {refusal}"))
        .about(Subject::Search)
        .about_all(facts.gpus().iter().map(|gpu| Subject::Gpus(gpu.vendor)))
        .means("the loader finds none of the drivers that are registered there")
        .fix(format!(
            "see that all may read it and its parents: namei -l {}",
            facts.os.quoted(folder)
        ))
}

fn hidden(facts: &Facts, linux: &Linux) -> Option<Finding> {
    let mut hidden = Vec::new();
    for library in &linux.system_drivers {
        if !facts.is_registered(library) {
            hidden.push(library.as_str());
        }
    }
    if hidden.is_empty() {
        return None;
    }
    let variable = STEERING.into_iter().find_map(|name| Some((name, facts.variable(name)?)));
    let finding = if let Some((name, value)) = variable {
        Finding::new(Id::VariableHidesDrivers, format!("{name} is {value:?}"))
            .fix(facts.os.unset(name))
    } else if let Some(prefix) = &linux.prefix {
        Finding::new(
            Id::PrefixHidesDrivers,
            format!("the loader of {prefix} looks in {}", linux.looks_in),
        )
        .fix(format!("conda install ocl-icd-system, or export OCL_ICD_VENDORS={SYSTEM_FOLDER}/"))
    } else {
        Finding::new(Id::PrefixHidesDrivers, format!("this loader looks in {}", linux.looks_in))
            .fix(format!("export OCL_ICD_VENDORS={SYSTEM_FOLDER}/"))
    };
    let means =
        format!("the loader does not see {}, which {SYSTEM_FOLDER} registers", hidden.join(", "));
    let finding = finding.means(means).about(Subject::Search);
    let costs_a_gpu = hidden.iter().any(|library| facts.serves_a_gpu_here(library));
    if facts.has_available_device() && !costs_a_gpu {
        let remark = format!("if you miss a device of theirs, {}", finding.fix);
        return Some(finding.needs_no_fix(remark));
    }
    let serving = hidden.iter().filter(|library| facts.serves_a_gpu_here(library));
    Some(finding.about_all(serving.flat_map(|library| facts.served_by(library))))
}

fn unregistered(facts: &Facts, linux: &Linux) -> Vec<Finding> {
    let mut findings = Vec::new();
    for library in &linux.installed_drivers {
        let Some(known) = KnownDriver::find(library) else { continue };
        let named = facts.machine.drivers.iter().map(|driver| &driver.name);
        if named.chain(&linux.system_drivers).any(|other| known.is(other)) {
            continue;
        }
        let finding = Finding::new(
            Id::DriverNotRegistered,
            format!("{library} is installed, but no .icd file names it"),
        )
        .about(Subject::Search)
        .about_all(facts.served_by(library))
        .means("the loader does not know of this driver");
        // The folder that a faulty variable was meant to name may have the file.
        let is_steered = STEERING.iter().any(|name| facts.variable(name).is_some());
        let finding = if is_steered { finding.only_a_clue() } else { finding };
        findings.push(if would_add_a_device(facts, known, library) {
            finding.fix_by_running(register(facts, linux, library))
        } else {
            finding.needs_no_fix("it would add no device that is missing here")
        });
    }
    findings
}

fn register(facts: &Facts, linux: &Linux, library: &str) -> String {
    // A variable may name a single library, in which nothing can be registered.
    let variable = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"]
        .into_iter()
        .find(|name| facts.variable(name).is_some());
    let folder = if variable.is_some() { SYSTEM_FOLDER } else { &linux.looks_in };
    let file = format!("{folder}/{}.icd", stem(library).trim_start_matches("lib"));
    let [folder, library, file] = [folder, library, &file].map(|path| facts.os.quoted(path));
    let command = format!("sudo mkdir -p {folder} && echo {library} | sudo tee {file}");
    match variable {
        Some(name) => format!("{command}; {}", facts.os.unset(name)),
        None => command,
    }
}

fn would_add_a_device(facts: &Facts, known: &KnownDriver, library: &str) -> bool {
    let served = facts.served_by(library);
    if served.contains(&Subject::Cpu) {
        return facts.needs_cpu_device();
    }
    let is_listed = facts.machine.gpus().any(|gpu| served.contains(&Subject::Gpus(gpu.vendor())));
    let has_gpu = facts.host.is_some_and(|host| !host.has_nothing_for(library));
    has_gpu && (known.family == Family::Vendor || !is_listed)
}

/// For a loader that works, and has neither a driver nor a platform.
fn found_nothing(facts: &Facts) -> Option<Finding> {
    let machine = facts.machine;
    let is_empty = machine.drivers.is_empty() && machine.platforms.is_empty();
    if !is_empty || machine.loader.status != Status::Ok {
        return None;
    }
    if machine.import.is_some() {
        return (!facts.is_partial()).then(report_without_platform);
    }
    let uses_files = facts.os != Os::Windows && !is_apples_framework(facts);
    uses_files.then(|| no_icd_files(facts))
}

/// clinfo does not say which drivers are registered, so its report cannot tell the causes apart.
fn report_without_platform() -> Finding {
    Finding::new(Id::NoPlatform, "the report lists no platform, and does not name any driver")
        .may_mean(
            "an OpenCL library is installed, since the report could be made. Either no driver is \
             registered with it, or each one failed to load or found no hardware",
        )
        .fix("run `clinfo-gen doctor` on that machine, which tells these apart")
}

fn no_icd_files(facts: &Facts) -> Finding {
    let place = match facts.host.and_then(Host::looks_in) {
        Some(folder) if !folder.is_empty() => folder,
        _ => "the place where the loader looks",
    };
    let finding = Finding::new(Id::NoIcdFiles, format!("{place} has no .icd file"))
        .about(Subject::Search)
        .about_all(facts.gpus().iter().map(|gpu| Subject::Gpus(gpu.vendor)))
        .fix(facts.install_a_driver());
    if facts.has_no_gpu() {
        return finding.means("no driver is registered there, and this machine has no GPU");
    }
    finding.means("no driver is registered there")
}
