//! Each registered driver, and each platform that has no usable device.

use super::loader::in_company;
use super::variables::lacks_slash;
use crate::doctor::Finding;
use crate::doctor::finding::quoted;
use crate::doctor::step::{Step, twin};
use crate::model::host::{Alone, Host};
use crate::model::{Device, Inventory, Kind, Library, Platform, Status};

/// Kernel modules, and the Gallium driver that rusticl needs for each.
const GALLIUM: [(&str, &str); 4] =
    [("amdgpu", "radeonsi"), ("i915", "iris"), ("xe", "iris"), ("nouveau", "nouveau")];
const GALLIUM_OTHERS: [&str; 12] = [
    "llvmpipe",
    "lp",
    "swrast",
    "zink",
    "panfrost",
    "asahi",
    "freedreno",
    "msm",
    "r600",
    "v3d",
    "etnaviv",
    "softpipe",
];

pub fn judge(machine: &Inventory, host: Option<&Host>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut hidden = Vec::new();
    for (index, driver) in machine.drivers.iter().enumerate() {
        let alone = host.and_then(|host| host.alone.get(&index));
        let step = Step::of(machine, index);
        let has_rival = machine.platforms.iter().any(|platform| platform.driver != Some(index));
        match alone.filter(|_| has_rival).and_then(|alone| hidden_by_another(driver, step, alone)) {
            _ if host.is_some_and(|host| lacks_slash(machine, host, driver)) => {}
            Some(finding) => {
                hidden.push(Some(index));
                findings.push(finding);
            }
            None => findings.extend(stopped(machine, index, step)),
        }
        findings.extend(alone.and_then(|alone| alone.at_unload.as_ref()).map(|how| {
            Finding::problem("driver-fails-at-unload", format!("{}: {how}", driver.name))
                .means("programs that load it crash or hang as they exit")
                .fix(update_or_remove(driver))
        }));
    }
    for platform in machine.platforms.iter().filter(|platform| !hidden.contains(&platform.driver)) {
        findings.extend(empty(platform, host));
        findings.extend(unusable(platform));
    }
    findings
}

/// A command or an edit that takes the driver out of use.
fn removal(driver: &Library) -> String {
    match driver.registered_by.as_deref() {
        Some(file) if file.ends_with(".icd") => format!("sudo mv {0} {0}.off", quoted(file)),
        Some(variable) => format!("take it out of {variable}"),
        None => "uninstall it".into(),
    }
}

fn update_or_remove(driver: &Library) -> String {
    format!("update or reinstall the driver; to do without it, {}", removal(driver))
}

fn hidden_by_another(driver: &Library, step: Step, alone: &Alone) -> Option<Finding> {
    let beside_others = match (driver.status, step) {
        (Status::LoadFailed, _) if alone.platforms > 0 => driver.detail.as_deref()?,
        (Status::Ok, Step::ListingDevices) if alone.devices > 0 => "it has no device",
        _ => return None,
    };
    let finding = Finding::problem("driver-hidden", format!("{} works alone, but beside the other drivers: {beside_others}", driver.name))
        .may_mean("a driver that is loaded earlier brings in a library that clashes with one of this driver's")
        .fix(format!("use it alone: OCL_ICD_VENDORS={0} OCL_ICD_FILENAMES={0}", quoted(&driver.name)));
    Some(finding)
}

fn stopped(machine: &Inventory, index: usize, step: Step) -> Option<Finding> {
    let driver = &machine.drivers[index];
    let (source, detail) = (
        driver.registered_by.as_deref().unwrap_or("the loader"),
        driver.detail.as_deref().unwrap_or_default(),
    );
    let printed =
        driver.messages.last().map(|line| format!("; it last printed: {line}")).unwrap_or_default();
    let seen = format!("{source} names {}: {}{printed}", driver.name, detail.replace('\n', "; "));
    if let Some(finding) = in_company(machine, &seen) {
        return Some(finding);
    }
    let problem =
        |id, means| Finding::problem(id, &seen).means(means).fix(update_or_remove(driver));
    let ignored = "the loader drops the driver without a word";
    let in_file = |id| Finding::problem(id, format!("{source}: {detail}")).means(ignored);
    let lacks_itself = detail.starts_with(&format!("{}: cannot open", driver.name));
    Some(match (driver.status, step) {
        (Status::Crashed, _) => {
            problem("driver-crashed", "any program that makes this call crashes too")
        }
        (Status::Timeout, _) => problem(
            "driver-hung",
            "any program that makes this call hangs too, unless the driver is only slow: see --timeout",
        ),
        (_, Step::Duplicate) => {
            let first = twin(machine, index)?.registered_by.as_deref().unwrap_or("the loader");
            Finding::note(
                "icd-duplicate",
                format!("{source} names {}, as {first} does", driver.name),
            )
            .means("some loaders list its devices twice")
            .fix(removal(driver))
        }
        (Status::Ok, _) => return None,
        (_, Step::ReadingTheFile) if detail.contains("stray") => in_file("icd-stray-characters")
            .fix(format!("echo {} | sudo tee {}", quoted(&driver.name), quoted(source))),
        (_, Step::ReadingTheFile) if detail.contains("empty") => {
            in_file("icd-empty").fix(update_or_remove(driver))
        }
        (_, Step::ReadingTheFile) => in_file("icd-unreadable")
            .fix(format!("see that it exists and all may read it: ls -lL {}", quoted(source))),
        (_, Step::FindingEntryPoints) => {
            problem("not-an-icd", "the library is not one that a loader can use")
        }
        (_, Step::ListingPlatforms) if detail.contains("no platform") => {
            Finding::suspect("no-platform", seen)
                .may_mean("its hardware or kernel module is not there, or is closed to this user")
                .fix(format!("if you have no such hardware, nothing; or {}", removal(driver)))
        }
        (_, Step::LoadingTheLibrary) if lacks_itself => problem(
            "library-missing",
            "the driver was removed, or its folder is not on the library path",
        ),
        (_, Step::LoadingTheLibrary)
            if ["cannot open", "not found", "undefined symbol"]
                .iter()
                .any(|sign| detail.contains(sign)) =>
        {
            problem(
                "dependency-missing",
                "the driver is there, but a library that it needs is absent or too old",
            )
            .fix(format!(
                "install what `ldd -r` reports for {}, or add its folder to LD_LIBRARY_PATH",
                quoted(&driver.name)
            ))
        }
        _ => problem("load-failed", ignored),
    })
}

fn empty(platform: &Platform, host: Option<&Host>) -> Option<Finding> {
    let title = format!("platform {} ({})", platform.index, platform.name());
    let finding = match &platform.devices_error {
        _ if !platform.devices.is_empty() => return None,
        Some(failure) if failure.is_fault() => return None,
        Some(failure) => {
            Finding::suspect("devices-error", format!("{title} cannot list its devices: {failure}"))
                .may_mean("its driver cannot reach the hardware")
                .fix("look for the driver's complaints in `clinfo-gen --all` and in dmesg")
        }
        None => Finding::note("platform-empty", format!("{title} has no device"))
            .may_mean("its driver found no hardware that it supports")
            .fix("nothing, unless you expected a device there"),
    };
    Some(host.filter(|_| platform.name() == "rusticl").and_then(rusticl).unwrap_or(finding))
}

fn rusticl(host: &Host) -> Option<Finding> {
    let modules =
        host.linux.iter().flat_map(|linux| &linux.gpus).filter_map(|gpu| gpu.module.as_deref());
    let mut wanted =
        modules.filter_map(|module| GALLIUM.iter().find(|(known, _)| *known == module));
    let wanted = wanted.next().map(|&(_, gallium)| gallium);
    let is_right = |name: &str| match wanted {
        Some(wanted) => name == wanted,
        None => {
            GALLIUM_OTHERS.contains(&name) || GALLIUM.iter().any(|&(_, gallium)| gallium == name)
        }
    };
    let state = match host.variable("RUSTICL_ENABLE") {
        Some(value) if value.split([',', ':']).any(is_right) => return None,
        Some(value) => format!("is {value:?}"),
        None => "is not set".into(),
    };
    let finding = Finding::suspect(
        "rusticl-not-enabled",
        format!("rusticl has no device, and RUSTICL_ENABLE {state}"),
    )
    .means("rusticl offers only the Gallium drivers that this variable names")
    .fix(format!("export RUSTICL_ENABLE={}", wanted.unwrap_or("llvmpipe")));
    Some(finding)
}

fn unusable(platform: &Platform) -> impl Iterator<Item = Finding> {
    platform.devices.iter().filter_map(|device| {
        let seen = why_unusable(device)?;
        let finding = Finding::suspect(
            "device-unavailable",
            format!("{} ({}): {seen}", device.filter, device.name()),
        )
        .may_mean("another process holds it, or its driver has lost it")
        .fix("stop other users of the device, and look in dmesg");
        Some(finding)
    })
}

pub fn why_unusable(device: &Device) -> Option<&str> {
    if device.info().available().is_ok_and(|available| !available) {
        return Some("CL_DEVICE_AVAILABLE is false");
    }
    if !device.answers.is_empty()
        && device.answers.iter().all(|(_, answer)| answer.value().is_err())
    {
        return Some("it answers no key");
    }
    device.object(Kind::Context)?.not_made.as_deref()
}
