//! Mesa's rusticl, which offers only the Gallium drivers that `RUSTICL_ENABLE` names.

use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use crate::knowledge::{Family, KnownDriver};

const VARIABLE: &str = "RUSTICL_ENABLE";

/// Each kernel driver, and the names of the Gallium driver that works with it.
const GALLIUM: [(&str, &[&str]); 9] = [
    ("amdgpu", &["radeonsi"]),
    ("i915", &["iris"]),
    ("xe", &["iris"]),
    ("nouveau", &["nouveau"]),
    ("panfrost", &["panfrost"]),
    ("panthor", &["panfrost", "panthor"]),
    ("adreno", &["freedreno", "msm"]),
    ("v3d", &["v3d"]),
    ("asahi", &["asahi"]),
];
const FOR_THE_CPU: [&str; 4] = ["llvmpipe", "lp", "swrast", "softpipe"];

/// For when rusticl has no device. `None` if the variable is not the reason.
pub fn not_enabled(facts: &Facts) -> Option<Finding> {
    let value = facts.host?.variable(VARIABLE);
    let is_enabled = |names: &[&str]| {
        value.unwrap_or_default().split([',', ':']).any(|name| names.contains(&name))
    };
    let state = match value {
        Some(value) => format!("is {value:?}"),
        None => "is not set".into(),
    };
    let finding = Finding::new(
        Id::RusticlNotEnabled,
        format!("rusticl has no device, and {VARIABLE} {state}"),
    )
    .means("rusticl offers only the Gallium drivers that this variable names");

    let mut for_gpus = Vec::new();
    for gpu in facts.gpus() {
        let gallium = GALLIUM.iter().find(|(module, _)| gpu.module.as_deref() == Some(module));
        for_gpus.extend(gallium.map(|&(_, names)| (gpu.vendor, names)));
    }
    if for_gpus.iter().any(|(_, names)| is_enabled(names)) {
        return None;
    }
    let is_listed = |vendor| facts.machine.gpus().any(|device| device.vendor() == vendor);
    if let Some(&(vendor, names)) = for_gpus.iter().find(|(vendor, _)| !is_listed(*vendor)) {
        return Some(finding.about(Subject::Gpus(vendor)).fix(facts.os.set(VARIABLE, names[0])));
    }
    if is_enabled(&FOR_THE_CPU) {
        return None;
    }
    // Where PoCL should serve the CPU, its failure is what matters.
    let is_pocl =
        |library: &str| KnownDriver::find(library).is_some_and(|it| it.family == Family::Pocl);
    if facts.needs_cpu_device() && !facts.machine.drivers.iter().any(|it| is_pocl(&it.name)) {
        return Some(finding.about(Subject::Cpu).fix(facts.os.set(VARIABLE, FOR_THE_CPU[0])));
    }
    Some(finding.needs_no_fix("rusticl has no GPU to add on this machine"))
}
