//! The OpenCL library and its layers.

use super::faults;
use crate::advice::Advice;
use crate::facts::{Facts, describe, registered_by};
use crate::finding::{Finding, Subject};
use crate::host::{BetterLibrary, Host, Target};
use crate::id::Id;
use cl_machine::{Library, Os, Status};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(library(facts));
    findings.extend(better_library(facts));
    findings.extend(shadowed(facts));
    for layer in &facts.machine.layers {
        if layer.status != Status::Ok {
            findings.push(failed_layer(layer));
        }
    }
    findings
}

fn library(facts: &Facts) -> Option<Finding> {
    let loader = &facts.machine.loader;
    let seen = format!("{}: {}", loader.name, describe(loader));
    if loader.status == Status::LoadFailed {
        return Some(no_library(facts, seen));
    }
    if loader.status == Status::Ok {
        return None;
    }
    if let Some(finding) = faults::conflict_finding(facts, loader, &seen) {
        return Some(finding);
    }
    // Then the loader only passed a driver's fault on.
    if facts.machine.drivers.iter().any(Library::can_stop_the_loader) {
        return None;
    }
    let finding = Finding::new(Id::LoaderFailed, seen)
        .about(Subject::Loader)
        .may_mean("OpenCL programs here fail in the same way")
        .fix("reinstall the OpenCL library");
    Some(finding.with_output(facts, &loader.messages))
}

fn no_library(facts: &Facts, seen: String) -> Finding {
    let finding = Finding::new(Id::NoLibrary, seen).about(Subject::Search);
    let chosen = facts.host.and_then(|host| host.variables.get("OPENCL_DYLIB_PATH"));
    if chosen.is_some_and(|chosen| chosen.target == Target::File) {
        return finding
            .means("what OPENCL_DYLIB_PATH names is no usable OpenCL library")
            .fix(facts.os.unset("OPENCL_DYLIB_PATH"));
    }
    let finding = finding
        .means("there is no usable OpenCL library, so no program can reach any driver")
        .fix(match facts.os {
            Os::Linux => format!("install {}", facts.distribution().software("loader")),
            other => other.install_loader().into(),
        });
    // If the library is there after all, that system's own rule says why it did not load.
    if facts.host.is_some_and(Host::has_unloaded_library) { finding.only_a_clue() } else { finding }
}

fn better_library(facts: &Facts) -> Option<Finding> {
    let loaded = &facts.machine.loader.name;
    let finding = match facts.host?.better_library.as_ref()? {
        BetterLibrary::Loader(other) => {
            let seen = format!("the drivers crash under {loaded}, and work under {other}");
            let other = facts.os.quoted(other);
            Finding::new(Id::LoaderFailed, seen)
                .about(Subject::Loader)
                .may_mean("the fault is in this loader, and not in the drivers")
                .fix(format!(
                    "update the loader {loaded}; until then, run programs with LD_PRELOAD={other}"
                ))
        }
        BetterLibrary::Unversioned(other) => {
            let seen = format!("{other} lists devices, but {loaded} is loaded and lists none");
            let choose_it = facts.os.set("OPENCL_DYLIB_PATH", other);
            Finding::new(Id::UnversionedLibrary, seen)
                .about(Subject::Search)
                .means("a program that asks for the name libOpenCL.so.1 does not get that library")
                .fix(format!(
                    "link libOpenCL.so.1 to it in its own folder; for this program, {choose_it}"
                ))
        }
    };
    Some(finding)
}

fn shadowed(facts: &Facts) -> Option<Finding> {
    let is_the_systems = |path: &str| path.starts_with("/usr/lib") || path.starts_with("/lib");
    let loaded = &facts.machine.loader.name;
    // With a program, the rows of what differs say this.
    if !facts.has_loader() || is_the_systems(loaded) || facts.program().is_some() {
        return None;
    }
    let system = facts.linux()?.other_loaders.iter().find(|path| is_the_systems(path))?;
    let finding = Finding::new(
        Id::LibraryShadowed,
        format!("{loaded} is loaded in place of the system's {system}"),
    )
    .about(Subject::Loader)
    .means("it may look in other places and read other variables than the system's");
    let fix = format!("if a device is missing, try LD_PRELOAD={}", facts.os.quoted(system));
    Some(if facts.has_available_device() { finding.needs_no_fix(fix) } else { finding.fix(fix) })
}

fn failed_layer(layer: &Library) -> Finding {
    let source = &registered_by(layer, "OPENCL_LAYERS");
    Finding::new(Id::LayerFailed, format!("the layer {}: {}", layer.name, describe(layer)))
        .means("it does not do its work between programs and drivers")
        .fix(format!("repair it, or take it out of {source}"))
}
