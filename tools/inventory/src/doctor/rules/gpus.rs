//! GPUs that the kernel has and OpenCL lacks.

use super::kernel_side;
use crate::doctor::facts::{Facts, gpu_title};
use crate::doctor::finding::{Finding, Subject};
use crate::doctor::id::Id;
use crate::model::host::Linux;
use crate::model::known_driver::{Family, KNOWN_DRIVERS, KnownDriver};
use crate::model::system::Gpu;
use crate::model::{DeviceClass, Vendor};

/// The high bytes of the PCI ids of Intel's Gen8 to Gen11, from Broadwell to Jasper Lake.
const INTEL_LEGACY: [u32; 14] =
    [0x16, 0x19, 0x1a, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x98, 0x9b];
const INTEL_LEGACY_PACKAGE: &str =
    "intel-opencl-icd-legacy1 (or intel-opencl-icd up to version 24.35)";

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
    let drivers: Vec<_> =
        KNOWN_DRIVERS.iter().filter(|known| known.vendors.contains(&vendor)).collect();
    let fits = |driver: &KnownDriver| gpus.iter().any(|gpu| driver.fits(gpu));
    let is_listed = facts.machine.gpus().any(|device| device.vendor() == vendor);

    // The vendor's own driver is examined even when another one lists the card.
    let mut examined = Vec::new();
    for &driver in &drivers {
        let is_expected = driver.family == Family::Vendor || (!is_listed && fits(driver));
        if is_expected && is_registered_without_device(facts, driver) {
            examined.push(driver);
        }
    }
    let mut findings = Vec::new();
    for driver in &examined {
        findings.extend(kernel_side::judge(facts, linux, driver, &gpus));
    }
    if is_listed {
        return findings;
    }
    if let Some(driver) = examined.first() {
        if findings.is_empty() {
            findings.push(not_listed(facts, driver, &gpus));
        }
        return findings;
    }

    // No driver is registered for these GPUs. Examine the one that would serve them best.
    let fitting: Vec<_> = drivers.iter().copied().filter(|driver| fits(driver)).collect();
    let is_registered =
        |driver: &KnownDriver| facts.machine.drivers.iter().any(|library| driver.is(&library.name));
    let is_on_disk = |driver: &KnownDriver| {
        linux.installed_drivers.iter().chain(&linux.system_drivers).any(|path| driver.is(path))
    };
    let candidates = if fitting.is_empty() { &drivers[..drivers.len().min(1)] } else { &fitting };
    // If one is on disk, another rule says why the loader lacks it.
    let on_disk = candidates.iter().find(|driver| is_on_disk(driver) && !is_registered(driver));
    let Some(driver) = on_disk.or(candidates.iter().find(|driver| !is_registered(driver))) else {
        findings.extend(candidates.first().map(|driver| not_listed(facts, driver, &gpus)));
        return findings;
    };
    if on_disk.is_none() {
        findings.push(without_driver(driver, gpus[0]));
    }
    findings.extend(kernel_side::judge(facts, linux, driver, &gpus));
    findings
}

fn is_registered_without_device(facts: &Facts, known: &KnownDriver) -> bool {
    let mut is_registered = false;
    for (index, driver) in facts.machine.drivers.iter().enumerate() {
        if known.is(&driver.name) {
            if facts
                .machine
                .devices_of(index)
                .any(|device| device.id.class != Some(DeviceClass::Cpu))
            {
                return false;
            }
            is_registered = true;
        }
    }
    is_registered
}

fn is_intel_legacy(gpu: &Gpu) -> bool {
    gpu.vendor == Vendor::Intel
        && gpu.pci_device_id.is_some_and(|id| INTEL_LEGACY.contains(&(id >> 8)))
}

fn package(driver: &KnownDriver, gpu: &Gpu) -> &'static str {
    match driver.family {
        Family::Vendor if is_intel_legacy(gpu) => INTEL_LEGACY_PACKAGE,
        Family::Vendor if gpu.vendor == Vendor::Amd => "rocm-opencl-icd or mesa-opencl-icd",
        _ => driver.package,
    }
}

fn without_driver(driver: &KnownDriver, gpu: &Gpu) -> Finding {
    Finding::new(Id::GpuWithoutDriver, format!("no OpenCL driver was found for {}", gpu_title(gpu)))
        .means("OpenCL programs cannot use it")
        .fix(format!("install {}", package(driver, gpu)))
}

fn not_listed(facts: &Facts, driver: &KnownDriver, gpus: &[&Gpu]) -> Finding {
    let gpu = gpus.iter().find(|gpu| driver.fits(gpu)).unwrap_or(&gpus[0]);
    let registered = facts.machine.drivers.iter().find(|library| driver.is(&library.name));
    let library = registered.map_or(driver.package, |library| &library.name);
    let seen = format!(
        "{} has its kernel module and its device nodes, but {library} does not list it",
        gpu_title(gpu)
    );
    let finding = Finding::new(Id::GpuNotListed, seen)
        .may_mean("that driver does not support this GPU, or does not match the kernel");
    let vendors_own =
        KNOWN_DRIVERS.iter().find(|known| known.family == Family::Vendor && known.fits(gpu));
    match vendors_own {
        Some(own) if driver.family != Family::Vendor => {
            let package = if is_intel_legacy(gpu) { INTEL_LEGACY_PACKAGE } else { own.package };
            finding.fix(format!("try a newer Mesa, or the vendor's own driver, {package}"))
        }
        _ if is_intel_legacy(gpu) => finding
            .may_mean("Intel's driver dropped this generation of GPUs after version 24.35")
            .fix(format!("install {INTEL_LEGACY_PACKAGE}")),
        _ => finding.fix(format!(
            "look for {} among the GPUs that this driver supports; reboot if it was just updated",
            gpu.model
        )),
    }
}

/// Variables that hide every GPU from a driver that has no device.
fn masks(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(host) = facts.host else { return findings };
    for driver in KNOWN_DRIVERS {
        if !is_registered_without_device(facts, driver)
            || !host.system.may_have_gpu_of(driver.vendors)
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
