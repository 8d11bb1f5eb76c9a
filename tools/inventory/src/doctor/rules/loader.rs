//! The OpenCL library, its layers, and the drivers that it is not told of.

use crate::doctor::Finding;
use crate::doctor::finding::quoted;
use crate::model::host::{Host, Linux, SYSTEM_FOLDER, Target, stem};
use crate::model::{Inventory, Library, Status};

pub fn judge(machine: &Inventory, host: Option<&Host>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(library(machine, host));
    findings.extend(machine.layers.iter().filter(|layer| layer.status != Status::Ok).map(
        |layer| {
            Finding::suspect(
                "layer-failed",
                format!(
                    "the layer {}: {}",
                    layer.name,
                    layer.detail.as_deref().unwrap_or_default()
                ),
            )
            .means("it does not do its work between programs and drivers")
            .fix(format!(
                "repair it, or take it out of {}",
                layer.registered_by.as_deref().unwrap_or("OPENCL_LAYERS")
            ))
        },
    ));
    let linux = host.and_then(|host| host.linux.as_ref());
    if let Some((host, linux)) =
        host.zip(linux).filter(|_| machine.loader.status != Status::LoadFailed)
    {
        findings.extend(shadowing(machine, linux));
        match hiding(machine, host, linux) {
            Some(finding) => findings.push(finding),
            // Registering a driver where the loader does not look would not help.
            None => findings.extend(unregistered(machine, linux)),
        }
    }
    findings.extend(no_files(machine, linux));
    findings
}

fn library(machine: &Inventory, host: Option<&Host>) -> Option<Finding> {
    let detail = machine.loader.detail.as_deref()?.replace('\n', "; ");
    let seen = format!("{}: {detail}", machine.loader.name);
    let chosen = host.and_then(|host| host.variables.get("OPENCL_DYLIB_PATH"));
    match machine.loader.status {
        Status::LoadFailed if chosen.is_some_and(|chosen| chosen.names == Target::File) => Some(
            Finding::problem("no-library", seen)
                .means("what OPENCL_DYLIB_PATH names is no usable OpenCL library")
                .fix("unset OPENCL_DYLIB_PATH"),
        ),
        Status::LoadFailed => Some(
            Finding::problem("no-library", seen)
                .means("there is no usable OpenCL library, so no program can reach any driver")
                .fix("apt install ocl-icd-libopencl1 (elsewhere the package is ocl-icd)"),
        ),
        _ if detail.contains("works alone") => in_company(machine, &seen),
        _ if machine.drivers.iter().any(Library::can_stop_the_loader) => None,
        _ => Some(
            Finding::problem("loader-failed", seen)
                .means("OpenCL programs here fail in the same way")
                .fix("reinstall the OpenCL library"),
        ),
    }
}

/// For a fault that went away with one driver and no layer.
pub fn in_company(machine: &Inventory, seen: &str) -> Option<Finding> {
    let layers = Vec::from_iter(machine.layers.iter().map(|layer| layer.name.as_str())).join(", ");
    let finding = match layers.is_empty() {
  true => Finding::problem("drivers-conflict", seen).means("OpenCL programs here fail in the same way").fix("register only one of the drivers that clash, or pick one for a run with OCL_ICD_VENDORS=LIBRARY"),
  false => Finding::problem("layer-failed", seen).may_mean(format!("the cause is in {layers}")).fix("run without layers: unset OPENCL_LAYERS, and move the .lay files away"),
 };
    seen.contains("works alone, so").then_some(finding)
}

fn shadowing(machine: &Inventory, linux: &Linux) -> Option<Finding> {
    let is_the_systems = |path: &str| path.starts_with("/usr/lib") || path.starts_with("/lib");
    let loaded = &machine.loader.name;
    let system = linux
        .other_loaders
        .iter()
        .find(|path| is_the_systems(path))
        .filter(|_| !is_the_systems(loaded))?;
    let folder = system.rsplit_once('/').map_or("", |(folder, _)| folder);
    let finding = Finding::note(
        "library-shadowed",
        format!("{loaded} is loaded in place of the system's {system}"),
    )
    .means("it may look in other places and read other variables than the system's")
    .fix(format!("if a device is missing, try LD_LIBRARY_PATH={}", quoted(folder)));
    Some(finding)
}

pub fn is_known_to_loader(machine: &Inventory, library: &str) -> bool {
    machine.drivers.iter().any(|driver| stem(&driver.name) == stem(library))
}

fn hiding(machine: &Inventory, host: &Host, linux: &Linux) -> Option<Finding> {
    let hidden =
        linux.system_drivers.iter().filter(|library| !is_known_to_loader(machine, library));
    let hidden =
        Some(Vec::from_iter(hidden.cloned()).join(", ")).filter(|names| !names.is_empty())?;
    let means = format!("the loader does not see {hidden}, which {SYSTEM_FOLDER} registers");
    let variables = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OPENCL_DYLIB_PATH"];
    let variable = variables.iter().find_map(|name| Some((name, host.variable(name)?)));
    Some(match (variable, &linux.prefix) {
        (Some((name, value)), _) => {
            Finding::suspect("variable-hides-drivers", format!("{name} is {value:?}"))
                .means(means)
                .fix(format!("unset {name}"))
        }
        (None, prefix) => Finding::suspect(
            "prefix-hides-drivers",
            format!("the loader of {} looks in {}", prefix.as_ref()?, linux.looks_in),
        )
        .means(means)
        .fix(format!("conda install ocl-icd-system, or export OCL_ICD_VENDORS={SYSTEM_FOLDER}/")),
    })
}

fn unregistered(machine: &Inventory, linux: &Linux) -> impl Iterator<Item = Finding> {
    let is_registered = |library: &str| {
        is_known_to_loader(machine, library)
            || linux.system_drivers.iter().any(|named| stem(named) == stem(library))
    };
    linux.installed_drivers.iter().filter(move |library| !is_registered(library)).map(|library| {
        let file = format!("{SYSTEM_FOLDER}/{}.icd", stem(library).trim_start_matches("lib"));
        Finding::suspect(
            "driver-not-registered",
            format!("{library} is installed, but no .icd file names it"),
        )
        .means("the loader does not know of this driver")
        .fix(format!("sudo mkdir -p {SYSTEM_FOLDER} && echo {} | sudo tee {file}", quoted(library)))
    })
}

fn no_files(machine: &Inventory, linux: Option<&Linux>) -> Option<Finding> {
    let place = linux.map(|linux| linux.looks_in.as_str()).filter(|place| !place.is_empty());
    let fix = match linux.is_some_and(|linux| !linux.system_drivers.is_empty()) {
        true => format!("have it look in {SYSTEM_FOLDER}, which has some"),
        false => super::INSTALL_A_DRIVER.into(),
    };
    let finding = Finding::problem(
        "no-icd-files",
        format!("{} has no .icd file", place.unwrap_or("the place where the loader looks")),
    )
    .means("no driver is registered there")
    .fix(fix);
    (machine.loader.status == Status::Ok
        && machine.drivers.is_empty()
        && machine.platforms.is_empty())
    .then_some(finding)
}
