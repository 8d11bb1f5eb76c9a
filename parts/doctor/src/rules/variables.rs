//! Variables that point nowhere, or that this loader does not read as their user meant.

use super::macos::is_apples_framework;
use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::host::{Target, Variable};
use crate::id::Id;
use crate::knowledge::{Family, KnownDriver};
use cl_machine::{Cause, Library, Os, RegisteredBy, Status};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(host) = facts.host.filter(|_| facts.has_loader()) else { return Vec::new() };
    let mut findings = Vec::new();
    for (name, variable) in &host.variables {
        let finding = if *name == "OPENCL_DYLIB_PATH" {
            passed_over_library(facts, variable)
        } else if facts.os == Os::Windows || is_apples_framework(facts) {
            None
        } else if facts.is_ocl_icd() {
            under_ocl_icd(facts, name, variable)
        } else {
            under_khronos_loader(facts, name, variable)
        };
        findings.extend(finding.map(|finding| finding.about(Subject::Search)));
    }
    findings.extend(leaves_pocl_empty(facts));
    findings
}

fn about_variable(facts: &Facts, id: Id, name: &str, variable: &Variable) -> Finding {
    Finding::new(id, format!("{name} is {:?}", variable.value))
        .fix(format!("correct it, or {}", facts.os.unset(name)))
}

fn points_nowhere(facts: &Facts, name: &str, variable: &Variable) -> Option<Finding> {
    let is_a_list = variable.value.contains([':', ';', ',']) && name != "OPENCL_DYLIB_PATH";
    if is_a_list && variable.target == Target::Nothing {
        let finding = about_variable(facts, Id::VariableMisread, name, variable)
            .means("the variable takes one folder and no list, so the loader finds nothing there")
            .fix("name one folder, and link the other folders' files into it");
        return Some(finding);
    }
    let finding = about_variable(facts, Id::VariablePointsNowhere, name, variable)
        .means("there is no such file or folder");
    (variable.target == Target::Nothing && !variable.value.is_empty()).then_some(finding)
}

/// The variable is a list. Items that do not load are skipped, and then the usual library is used.
fn passed_over_library(facts: &Facts, variable: &Variable) -> Option<Finding> {
    let loaded = &facts.machine.loader.name;
    let mut items = variable.value.split(';').filter(|item| !item.is_empty()).peekable();
    items.peek()?;
    if items.any(|item| loaded.ends_with(item.trim_start_matches("./"))) || variable.names_loader {
        return None;
    }
    let name = "OPENCL_DYLIB_PATH";
    let finding = about_variable(facts, Id::VariableIgnored, name, variable)
        .means(format!("no library that it names could be loaded, so {loaded} is used"));
    points_nowhere(facts, name, variable).or(Some(finding))
}

fn leaves_pocl_empty(facts: &Facts) -> Option<Finding> {
    let (name, variable) = facts.host?.variables.get_key_value("POCL_DEVICES")?;
    let is_pocl = |driver: &Library| KnownDriver::family_of(&driver.name) == Some(Family::Pocl);
    let index =
        facts.machine.drivers.iter().position(|it| is_pocl(it) && it.status == Status::Ok)?;
    let finding = about_variable(facts, Id::VariableMisread, name, variable)
        .about_all(facts.subjects_of_driver(index))
        .may_mean("it names no kind of device that this PoCL has here");
    facts.machine.devices_of(index).next().is_none().then_some(finding)
}

fn under_ocl_icd(facts: &Facts, name: &str, variable: &Variable) -> Option<Finding> {
    let drivers = &facts.machine.drivers;
    let has_loaded = |driver: &Library| {
        !matches!(driver.causes[..], [Cause::LibraryMissing { .. } | Cause::FileUnreadable { .. }])
    };
    match name {
        "OCL_ICD_FILENAMES" => {
            let is_loaded = |library: &str| {
                drivers
                    .iter()
                    .any(|driver| driver.name == library && driver.status != Status::LoadFailed)
            };
            let finding = about_variable(facts, Id::VariableIgnored, name, variable)
                .means("this loader, ocl-icd, ignores it")
                .fix("name the library, an .icd file or a folder in OCL_ICD_VENDORS");
            let mut libraries = variable.value.split(':');
            libraries.any(|library| !library.is_empty() && !is_loaded(library)).then_some(finding)
        }
        // It may also be the bare name of a library or of an .icd file.
        "OCL_ICD_VENDORS" if drivers.iter().any(has_loaded) => None,
        "OCL_ICD_VENDORS" | "OPENCL_VENDOR_PATH" | "OPENCL_LAYER_PATH" => {
            points_nowhere(facts, name, variable)
        }
        _ => None,
    }
}

fn under_khronos_loader(facts: &Facts, name: &str, variable: &Variable) -> Option<Finding> {
    let Variable { value, target, .. } = variable;
    let is_bare_name =
        *target == Target::Nothing && !value.starts_with('/') && !value.contains(':');
    match name {
        "OCL_ICD_VENDORS" if *target == Target::File || is_bare_name => {
            let finding = about_variable(facts, Id::VariableMisread, name, variable)
                .means("this loader takes it only as a folder, and so finds no driver there")
                .fix("name a folder of .icd files, or name libraries in OCL_ICD_FILENAMES");
            Some(finding)
        }
        "OCL_ICD_VENDORS"
            if facts.machine.drivers.iter().any(|driver| lacks_slash(facts, driver)) =>
        {
            let seen = format!("{name} is {value:?}, and the loader took no driver from there");
            let finding = Finding::new(Id::VariableMisread, seen)
                .always_a_problem()
                .may_mean("as older builds of Khronos's loader do, it needs a / at the end")
                .fix(facts.os.set(name, &format!("{value}/")));
            Some(finding)
        }
        "OCL_ICD_VENDORS" | "OPENCL_LAYER_PATH" => points_nowhere(facts, name, variable),
        "OPENCL_VENDOR_PATH" | "OCL_ICD_PLATFORM_SORT" if !value.is_empty() => {
            let finding = about_variable(facts, Id::VariableIgnored, name, variable)
                .means("only ocl-icd reads it, and this loader is another");
            Some(finding)
        }
        _ => None,
    }
}

/// Whether the loader passed over a sound driver in a folder that was named with no final slash.
pub fn lacks_slash(facts: &Facts, driver: &Library) -> bool {
    let (Some(folder), Some(RegisteredBy::File(file))) =
        (facts.variable("OCL_ICD_VENDORS"), &driver.registered_by)
    else {
        return false;
    };
    let is_passed_over = driver.causes.contains(&Cause::PlatformNotTaken);
    is_passed_over && !facts.is_ocl_icd() && !folder.ends_with('/') && file.starts_with(folder)
}
