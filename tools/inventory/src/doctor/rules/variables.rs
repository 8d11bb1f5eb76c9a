//! Variables that point nowhere, or that this loader does not read as their user meant.

use super::is_ocl_icd;
use crate::doctor::Finding;
use crate::doctor::finding::quoted;
use crate::model::host::{Host, Target, Variable};
use crate::model::{Inventory, Library, Status};

pub fn judge(machine: &Inventory, host: &Host) -> Vec<Finding> {
    let has_loaded = machine.loader.status != Status::LoadFailed;
    let judged = host.variables.iter().filter(|_| has_loaded);
    let mut findings =
        Vec::from_iter(judged.filter_map(|(name, variable)| judge_one(machine, name, variable)));
    let folder = host
        .variable("OCL_ICD_VENDORS")
        .filter(|_| machine.drivers.iter().any(|driver| lacks_slash(machine, host, driver)));
    findings.extend(folder.map(|folder| {
        Finding::problem(
            "variable-misread",
            format!("OCL_ICD_VENDORS is {folder:?}, and the loader took no driver from there"),
        )
        .may_mean("as older builds of Khronos's loader do, it needs a / at the end")
        .fix(format!("export OCL_ICD_VENDORS={}/", quoted(folder)))
    }));
    findings
}

/// Whether the loader passed over a sound driver in a folder that was named with no final slash.
pub fn lacks_slash(machine: &Inventory, host: &Host, driver: &Library) -> bool {
    let is_in = |folder| driver.registered_by.as_ref().is_some_and(|file| file.starts_with(folder));
    !is_ocl_icd(machine)
        && host
            .variable("OCL_ICD_VENDORS")
            .is_some_and(|folder| !folder.ends_with('/') && is_in(folder))
        && driver.detail.as_ref().is_some_and(|detail| detail.contains("did not take it"))
}

fn judge_one(machine: &Inventory, name: &str, variable: &Variable) -> Option<Finding> {
    let Variable { value, names } = variable;
    let finding = |id| {
        Finding::suspect(id, format!("{name} is {value:?}"))
            .fix(format!("correct it, or unset {name}"))
    };
    let nowhere = || finding("variable-points-nowhere").means("there is no such file or folder");
    let is_loaded = |library: &str| {
        machine
            .drivers
            .iter()
            .any(|driver| driver.name == library && driver.status != Status::LoadFailed)
    };
    match (name, is_ocl_icd(machine)) {
        ("OCL_ICD_VENDORS", false) if *names != Target::Folder && (*names == Target::File || !value.starts_with('/')) => Some(
            finding("variable-misread")
                .means("this loader takes it only as a folder, and so finds no driver there; ocl-icd would read it otherwise")
                .fix("name a folder of .icd files, or name libraries in OCL_ICD_FILENAMES"),
        ),
        _ if value.is_empty() => None,
        ("OCL_ICD_FILENAMES", true) if !std::env::split_paths(value).all(|path| is_loaded(&path.to_string_lossy())) => Some(
            finding("variable-ignored")
                .means("this loader, ocl-icd, ignores it")
                .fix("name the library, an .icd file or a folder in OCL_ICD_VENDORS"),
        ),
        ("OPENCL_VENDOR_PATH" | "OCL_ICD_PLATFORM_SORT", false) => Some(finding("variable-ignored").means("only ocl-icd reads it, and this loader is another")),
        // ocl-icd also takes the bare name of a library or of an .icd file.
        ("OCL_ICD_VENDORS", true) if machine.drivers.iter().any(|driver| driver.status != Status::LoadFailed) => None,
        ("OCL_ICD_VENDORS" | "OPENCL_VENDOR_PATH" | "OPENCL_LAYER_PATH", _) if *names == Target::Nothing => Some(nowhere()),
        ("OPENCL_DYLIB_PATH", _) if *names == Target::Nothing && value.contains('/') => Some(nowhere()),
        _ => None,
    }
}
