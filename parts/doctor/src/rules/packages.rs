//! Which driver to install for a GPU that OpenCL lacks.

use crate::facts::{Facts, gpu_title};
use crate::finding::Finding;
use crate::id::Id;
use crate::knowledge::{Family, KNOWN_DRIVERS, KnownDriver};
use cl_machine::{Gpu, Vendor};

/// The high bytes of the PCI ids of Intel's Gen8 to Gen11, from Broadwell to Jasper Lake.
const INTEL_LEGACY: [u32; 14] =
    [0x16, 0x19, 0x1a, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x98, 0x9b];
/// The same for Haswell and all before it.
const INTEL_TOO_OLD: [u32; 13] =
    [0x00, 0x01, 0x04, 0x0a, 0x0c, 0x0d, 0x0f, 0x25, 0x27, 0x29, 0x2a, 0x2e, 0xa0];
/// It is of Gen9, with an id among Haswell's.
const BROXTON: u32 = 0x0a84;

fn is_intel_among(gpu: &Gpu, high_bytes: &[u32]) -> bool {
    let id = gpu.pci_device_id.map(|id| if id == BROXTON { 0x1a84 } else { id });
    gpu.vendor == Vendor::Intel && id.is_some_and(|id| high_bytes.contains(&(id >> 8)))
}

fn software(facts: &Facts, driver: &KnownDriver, gpu: &Gpu) -> String {
    let is_legacy = driver.family == Family::Vendor && is_intel_among(gpu, &INTEL_LEGACY);
    facts.distribution().software(if is_legacy { "intel-legacy" } else { driver.software })
}

/// For a GPU that no driver serves, whatever is installed.
pub fn unserved(facts: &Facts, gpu: &Gpu) -> Option<Finding> {
    let seen = format!("no OpenCL driver serves {}", gpu_title(gpu));
    let finding = Finding::new(Id::GpuWithoutDriver, seen);
    // A GPU of NVIDIA's that the device tree names is a Jetson's.
    if gpu.model.starts_with("nvidia,") {
        let finding = finding
            .means(
                "NVIDIA makes none for Jetson boards, and its driver for cards does not fit them",
            )
            .fix("use CUDA, or build PoCL with its CUDA back end");
        return Some(finding);
    }
    if !is_intel_among(gpu, &INTEL_TOO_OLD) {
        return None;
    }
    let finding = finding.means("Intel's and Mesa's drivers start with Broadwell, and it is older");
    Some(if facts.wants_gpu {
        finding.fix("use a newer GPU")
    } else {
        finding.fix("use another device, and select it with --filter; PoCL makes one of the CPU")
    })
}

pub fn without_driver(facts: &Facts, driver: &KnownDriver, gpu: &Gpu) -> Finding {
    let mut fix = format!("install {}", software(facts, driver, gpu));
    // ROCm leaves out many of AMD's cards.
    if driver.family == Family::Vendor && gpu.vendor == Vendor::Amd {
        fix += &format!(" or {}", facts.distribution().software("mesa"));
    }
    Finding::new(Id::GpuWithoutDriver, format!("no OpenCL driver was found for {}", gpu_title(gpu)))
        .means("OpenCL programs cannot use it")
        .fix(fix)
}

pub fn not_listed(facts: &Facts, driver: &KnownDriver, gpus: &[&Gpu]) -> Finding {
    let gpu = gpus.iter().find(|gpu| driver.fits(gpu)).unwrap_or(&gpus[0]);
    let registered = facts.machine.drivers.iter().find(|library| driver.is(&library.name));
    let library = registered.map_or("its driver", |library| &library.name);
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
            finding.fix(format!("try a newer Mesa, or {}", software(facts, own, gpu)))
        }
        _ if is_intel_among(gpu, &INTEL_LEGACY) => finding
            .may_mean("Intel's driver dropped this generation of GPUs after version 24.35")
            .fix(format!("install {}", software(facts, driver, gpu))),
        _ => finding.fix(format!(
            "look for {} among the GPUs that this driver supports; a recent GPU needs a newer driver",
            gpu.model
        )),
    }
}
