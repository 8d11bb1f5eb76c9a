//! Which driver to install for a GPU that OpenCL lacks.

use crate::facts::{Facts, gpu_title};
use crate::finding::Finding;
use crate::id::Id;
use crate::known_driver::{Family, KNOWN_DRIVERS, KnownDriver};
use cl_machine::{Gpu, Vendor};

/// The high bytes of the PCI ids of Intel's Gen8 to Gen11, from Broadwell to Jasper Lake.
const INTEL_LEGACY: [u32; 14] =
    [0x16, 0x19, 0x1a, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x98, 0x9b];
const INTEL_LEGACY_PACKAGE: &str =
    "intel-opencl-icd-legacy1 (or intel-opencl-icd up to version 24.35)";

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

pub fn without_driver(driver: &KnownDriver, gpu: &Gpu) -> Finding {
    Finding::new(Id::GpuWithoutDriver, format!("no OpenCL driver was found for {}", gpu_title(gpu)))
        .means("OpenCL programs cannot use it")
        .fix(format!("install {}", package(driver, gpu)))
}

pub fn not_listed(facts: &Facts, driver: &KnownDriver, gpus: &[&Gpu]) -> Finding {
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
