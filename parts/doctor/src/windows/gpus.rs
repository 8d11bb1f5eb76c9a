//! GPUs that Device Manager has and OpenCL lacks.

use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use cl_collect::windows::{DisplayDevice, Registrations};
use cl_machine::Vendor;

/// Device Manager's codes.
const DISABLED: u32 = 22;
const NO_DRIVER: u32 = 28;

pub fn judge(facts: &Facts, registrations: &Registrations) -> Vec<Finding> {
    let mut findings = Vec::new();
    for device in &registrations.display_devices {
        // The adapters of remote desktops and of virtual machines have no OpenCL to offer.
        let Some(vendor) = device.pci_ids.and_then(|(id, _)| Vendor::from_pci_id(id)) else {
            continue;
        };
        if let Some(finding) = judge_gpu(facts, device, vendor) {
            findings.push(finding.about(Subject::Gpus(vendor)));
        }
    }
    findings
}

fn judge_gpu(facts: &Facts, device: &DisplayDevice, vendor: Vendor) -> Option<Finding> {
    let name = &device.name;
    let install = format!("install {vendor}'s own driver for it, from {vendor}'s site");
    if device.nodes().any(|node| node.awaits_restart) {
        let finding = Finding::new(Id::RestartPending, format!("{name} awaits a restart"))
            .about(Subject::Search)
            .means("its driver was changed, and until then the loader may skip it")
            .fix("restart Windows; shutting down is not enough where Fast Startup is on");
        return Some(finding);
    }
    if let Some(code) = device.problem {
        let fix = match code {
            DISABLED => "enable it in Device Manager".into(),
            NO_DRIVER => install,
            _ => format!("see its status in Device Manager; if a restart does not help, {install}"),
        };
        let finding = Finding::new(Id::GpuStopped, format!("{name} has problem code {code}"))
            .about(Subject::Search)
            .means("Windows is not running this GPU")
            .fix(fix);
        return Some(finding);
    }
    // Microsoft's compatibility pack lists every GPU, and gives it its maker's id.
    let mut listed =
        facts.machine.pairs().filter(|(platform, it)| it.layered_on(platform).is_none());
    if listed
        .any(|(_, it)| it.vendor() == vendor && facts.machine.gpus().any(|gpu| gpu.id == it.id))
    {
        return None;
    }
    let Some(driver) = device.driver() else {
        let seen = format!("{name} names no OpenCL driver, and no platform of {vendor}'s lists it");
        let finding = Finding::new(Id::GpuWithoutDriver, seen)
            .about(Subject::Search)
            .may_mean("it runs on Microsoft's basic driver, or on one that came without OpenCL")
            .fix(install);
        return Some(finding);
    };
    let mut drivers = facts.machine.drivers.iter();
    let index = drivers.position(|known| known.name.eq_ignore_ascii_case(&driver.library));
    let seen = format!("{name} names {}, but no platform of {vendor}'s lists it", driver.library);
    let finding = Finding::new(Id::GpuNotListed, seen)
        .about(index.map_or(Subject::Search, Subject::Driver))
        .may_mean("its driver is damaged, or is left over from another version")
        .fix(install);
    Some(finding)
}
