//! GPUs that the kernel has and OpenCL lacks.

use super::{kernel_side, packages};
use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::host::{Linux, Node};
use crate::id::Id;
use crate::knowledge::{Family, KNOWN_DRIVERS, KnownDriver};
use cl_machine::{Gpu, OtherBackend, Vendor};
use std::collections::BTreeSet;

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(linux) = facts.linux() else { return Vec::new() };
    let mut findings = Vec::new();
    findings.extend(wsl(facts, linux));
    findings.extend(masks(facts));
    findings.extend(overlong_masks(facts));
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

/// The vendors of the GPUs that the user asked about, the machine has, and OpenCL does not list.
pub fn missing_gpus(facts: &Facts, witnesses: &[OtherBackend]) -> BTreeSet<Vendor> {
    let mut vendors = BTreeSet::from_iter(facts.gpus().iter().map(|gpu| gpu.vendor));
    for witness in witnesses {
        let mut gpus = witness.platforms.iter().flat_map(|platform| &platform.devices);
        // A dump of a selection may have left out OpenCL's view of the same card.
        if gpus.any(|gpu| gpu.position.is_none()) {
            vendors.extend(Vendor::of_backend(witness.backend));
        }
    }
    // A display adapter of an unknown make may be unable to compute.
    vendors.remove(&Vendor::Other);
    vendors.retain(|&vendor| facts.selector.takes_any_gpu_of(vendor));
    vendors.retain(|&vendor| count_listed(facts, vendor) < count_given(facts, vendor).max(1));
    vendors
}

/// For a missing GPU, when no rule has said why.
pub fn gpu_is_missing(facts: &Facts, vendor: Vendor) -> Finding {
    let is_unbound = |gpu: &&Gpu| gpu.vendor == vendor && gpu.module.is_none();
    if let (Some(linux), Some(gpu)) = (facts.linux(), facts.gpus().iter().find(is_unbound))
        && count_listed(facts, vendor) > 0
    {
        return kernel_side::not_taken(linux, gpu).about(Subject::Gpus(vendor)).always_a_problem();
    }
    let seen = match count_listed(facts, vendor) {
        0 => format!("this machine has a GPU of {vendor}'s, and OpenCL does not list it"),
        listed => format!(
            "this machine has {} {vendor} GPUs, and OpenCL lists {listed}",
            count_given(facts, vendor)
        ),
    };
    Finding::new(Id::GpuNotListed, seen)
        .about(Subject::Gpus(vendor))
        .always_a_problem()
        .may_mean("a GPU has failed, or no registered driver supports its model")
        .fix(format!("look for errors of the GPU's driver in {}, and check which models the OpenCL driver supports", facts.os.system_log()))
}

/// A card that two drivers list counts twice, so a shortage is never imagined.
fn count_listed(facts: &Facts, vendor: Vendor) -> usize {
    facts.machine.gpus().filter(|gpu| gpu.vendor() == vendor).count()
}

/// How many of a vendor's GPUs are seen to be meant for this process. It is 0 where that cannot be
/// seen, because containers and schedulers hand out some GPUs and not others on purpose.
fn count_given(facts: &Facts, vendor: Vendor) -> usize {
    let Some(linux) = facts.linux() else { return 0 };
    if linux.sandbox.is_some() {
        return 0;
    }
    let gpus = Vec::from_iter(facts.gpus().iter().filter(|gpu| gpu.vendor == vendor));
    let is_served = |gpu: &&&Gpu| packages::unserved(facts, gpu).is_none();
    // A scheduler keeps a card back by a cgroup, which refuses what the mode allows.
    let is_open = |node: &&Node| node.refusal.is_none() || !node.is_open_by_mode;
    let with_node = match vendor {
        Vendor::Nvidia => {
            let bound = gpus.iter().filter(|gpu| gpu.module.as_deref() == Some("nvidia"));
            bound.count().min(linux.nvidia_cards().filter(is_open).count())
        }
        _ => {
            let nodes = gpus.iter().filter(is_served).filter_map(|gpu| gpu.render_node.as_deref());
            nodes.filter_map(|path| linux.node(path)).filter(is_open).count()
        }
    };
    // A card that is kept for virtual machines has a module, and one that has failed has none.
    let unbound = gpus.iter().filter(is_served).filter(|gpu| gpu.module.is_none()).count();
    let masks = drivers_for(vendor).flat_map(|it| &it.masks).filter_map(|it| facts.variable(it));
    let shown =
        masks.map(|mask| numbers_in(mask).take_while(|&it| it < with_node + unbound).count());
    shown.min().unwrap_or(with_node + unbound)
}

/// The GPUs that a mask names by number. Drivers stop at the first item that they cannot use.
fn numbers_in(mask: &str) -> impl Iterator<Item = usize> {
    let mut named = BTreeSet::new();
    mask.split(',')
        .map_while(|item| item.trim().parse().ok())
        .take_while(move |&it| named.insert(it))
}

/// Variables that show some GPUs, and name more than there are.
fn overlong_masks(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for driver in KNOWN_DRIVERS.iter().filter(|driver| !driver.masks.is_empty()) {
        let vendor = driver.vendors[0];
        let listed = count_listed(facts, vendor);
        for name in &driver.masks {
            let named = numbers_in(facts.variable(name).unwrap_or_default()).count();
            if 0 < listed && listed < named && listed >= count_given(facts, vendor) {
                let seen = format!("{name} names {named} GPUs, and OpenCL lists {listed}");
                let finding = Finding::new(Id::GpuMasked, seen)
                    .may_mean(
                        "it was written for a larger machine, or a card has dropped off the bus",
                    )
                    .needs_no_fix("if this machine should have more cards, look in dmesg");
                findings.push(finding);
            }
        }
    }
    findings
}

/// A vendor's GPUs share their driver, so they are judged together.
fn judge_vendor(facts: &Facts, linux: &Linux, vendor: Vendor) -> Vec<Finding> {
    let gpus: Vec<&Gpu> = facts.gpus().iter().filter(|gpu| gpu.vendor == vendor).collect();
    let is_listed = facts.machine.gpus().any(|device| device.vendor() == vendor);
    let unserved = Vec::from_iter(gpus.iter().filter_map(|gpu| packages::unserved(facts, gpu)));
    if unserved.len() == gpus.len() && !is_listed {
        return unserved;
    }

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
    findings.push(packages::without_driver(facts, driver, gpus[0]));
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
    for driver in KNOWN_DRIVERS.iter() {
        if !is_registered_without_gpu(facts, driver)
            || !host.system.may_have_gpu_of(&driver.vendors)
        {
            continue;
        }
        for name in &driver.masks {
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
        .fix(format!(
            "for Intel, install {}; for NVIDIA, use PoCL's CUDA back end, or run on Windows",
            facts.distribution().software("intel")
        ));
    Some(finding)
}
