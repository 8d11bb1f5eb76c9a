//! GPUs that the kernel has and OpenCL lacks.

use super::{kernel_side, packages};
use crate::doctor::facts::Facts;
use crate::doctor::finding::{Finding, Subject};
use crate::doctor::id::Id;
use crate::model::Vendor;
use crate::model::host::Linux;
use crate::model::known_driver::{Family, KNOWN_DRIVERS, KnownDriver};
use crate::model::system::Gpu;

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(linux) = facts.linux() else { return Vec::new() };
    let mut findings = Vec::new();
    findings.extend(wsl(facts, linux));
    findings.extend(masks(facts));
    let mut vendors = Vec::new();
    for gpu in facts.gpus() {
        if !vendors.contains(&gpu.vendor) {
            vendors.push(gpu.vendor);
        }
    }
    for vendor in vendors {
        for finding in judge_vendor(facts, linux, vendor) {
            findings.push(finding.about(Subject::Gpus(vendor)));
        }
    }
    findings
}

/// Containers and schedulers hand out some of a vendor's GPUs on purpose, so a vendor's GPUs are
/// judged together, and are missing only if none is listed.
fn judge_vendor(facts: &Facts, linux: &Linux, vendor: Vendor) -> Vec<Finding> {
    let gpus: Vec<&Gpu> = facts.gpus().iter().filter(|gpu| gpu.vendor == vendor).collect();
    let is_listed = facts.machine.gpus().any(|device| device.vendor() == vendor);

    // The vendor's own driver is examined even when another one lists the card.
    let mut idle = Vec::new();
    for driver in drivers_for(vendor) {
        let is_expected = driver.family == Family::Vendor || (!is_listed && fits(driver, &gpus));
        if is_expected && is_registered_without_gpu(facts, driver) {
            idle.push(driver);
        }
    }
    if idle.is_empty() && !is_listed {
        return with_no_driver_registered(facts, linux, &gpus);
    }
    let mut findings = Vec::new();
    for driver in &idle {
        findings.extend(kernel_side::judge(facts, linux, driver, &gpus));
    }
    if findings.is_empty() && !is_listed {
        findings.push(packages::not_listed(facts, idle[0], &gpus));
    }
    findings
}

/// Examines the driver that would serve these GPUs best.
fn with_no_driver_registered(facts: &Facts, linux: &Linux, gpus: &[&Gpu]) -> Vec<Finding> {
    let vendor = gpus[0].vendor;
    let mut candidates: Vec<_> = drivers_for(vendor).filter(|driver| fits(driver, gpus)).collect();
    if candidates.is_empty() {
        // The kernel module is wrong for all of them.
        candidates.extend(drivers_for(vendor).next());
    }
    let on_disk = || linux.installed_drivers.iter().chain(&linux.system_drivers);
    if let Some(driver) = candidates.iter().find(|driver| on_disk().any(|path| driver.is(path))) {
        // Another rule says why the loader lacks it.
        return kernel_side::judge(facts, linux, driver, gpus);
    }
    let Some(driver) = candidates.first() else { return Vec::new() };
    let mut findings = kernel_side::judge(facts, linux, driver, gpus);
    findings.push(packages::without_driver(driver, gpus[0]));
    findings
}

fn drivers_for(vendor: Vendor) -> impl Iterator<Item = &'static KnownDriver> {
    KNOWN_DRIVERS.iter().filter(move |driver| driver.vendors.contains(&vendor))
}

fn fits(driver: &KnownDriver, gpus: &[&Gpu]) -> bool {
    gpus.iter().any(|gpu| driver.fits(gpu))
}

/// Mesa's drivers serve several vendors, so one that lists some other vendor's GPU counts too.
fn is_registered_without_gpu(facts: &Facts, known: &KnownDriver) -> bool {
    let mut is_registered = false;
    for (index, driver) in facts.machine.drivers.iter().enumerate() {
        if !known.is(&driver.name) {
            continue;
        }
        if known.family == Family::Vendor && facts.machine.devices_of(index).next().is_some() {
            return false;
        }
        is_registered = true;
    }
    is_registered
}

/// Variables that hide every GPU from a driver that has no device.
fn masks(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(host) = facts.host else { return findings };
    for driver in KNOWN_DRIVERS {
        if !is_registered_without_gpu(facts, driver) || !host.system.may_have_gpu_of(driver.vendors)
        {
            continue;
        }
        for name in driver.masks {
            if let Some(value) = host.variable(name) {
                findings.extend(mask(facts, driver.vendors[0], name, value));
            }
        }
    }
    findings
}

pub(super) fn mask(facts: &Facts, vendor: Vendor, name: &str, value: &str) -> Option<Finding> {
    let first = value.split(',').next().unwrap_or_default().trim();
    let number = first.parse::<i64>().ok();
    // The first GPU is shown, and Intel's driver takes an empty mask for none.
    if number == Some(0) || (value.is_empty() && vendor == Vendor::Intel) {
        return None;
    }
    let seen = format!("{name} is {value:?}, and {vendor}'s driver lists no GPU");
    let finding =
        Finding::new(Id::GpuMasked, seen).about(Subject::Gpus(vendor)).fix(facts.os.unset(name));
    let count = facts.gpus().iter().filter(|gpu| gpu.vendor == vendor).count() as i64;
    let names_no_gpu = number.is_some_and(|number| number < 0 || (count > 0 && number >= count));
    if names_no_gpu || (value.is_empty() && vendor == Vendor::Nvidia) {
        return Some(finding.means("the variable names none of the GPUs, so it hides them all"));
    }
    Some(finding.may_mean("the variable hides them").only_a_clue())
}

fn wsl(facts: &Facts, linux: &Linux) -> Option<Finding> {
    let kernel = facts.host?.system.kernel.as_deref().unwrap_or_default();
    let is_wsl =
        kernel.to_ascii_lowercase().contains("microsoft") || linux.node("/dev/dxg").is_some();
    if !is_wsl || facts.machine.gpus().next().is_some() {
        return None;
    }
    let finding = Finding::new(Id::Wsl, "this is WSL, and no GPU is listed")
        .about(Subject::Gpus(Vendor::Nvidia))
        .may_mean("the GPU's Windows driver brings no OpenCL into WSL, as NVIDIA's does not")
        .fix("for Intel, install intel-opencl-icd; for NVIDIA, use PoCL's CUDA back end, or run on Windows");
    Some(finding)
}
