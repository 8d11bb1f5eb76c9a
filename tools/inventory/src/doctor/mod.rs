//! Whether the devices work, and if not, why.
//!
//! `collect::host` gathers facts about the host. The `rules` turn those and an inventory into
//! findings, `rank` puts the likeliest cause first, and `report` prints them.

mod advice;
pub mod chain;
mod complaints;
pub mod device;
mod facts;
mod finding;
mod id;
mod json;
#[cfg(feature = "live")]
mod live;
mod rank;
mod rules;
#[cfg(test)]
mod tests;

use crate::model::host::Host;
use crate::model::system::Os;
use crate::model::{Inventory, Selector};
use facts::Facts;

pub use finding::Finding;

/// How OpenCL is set up on a machine, what is wrong with that, and how to fix it.
///
/// ```
/// use cl_inventory::{Diagnosis, Inventory, Selector};
///
/// let diagnosis = Diagnosis::of_dump(Inventory::sample(), &Selector::new());
/// assert!(diagnosis.is_healthy());
/// println!("{diagnosis}");
/// ```
#[derive(Debug)]
pub struct Diagnosis {
    pub(crate) inventory: Inventory,
    /// The part of the inventory that the user asked about.
    pub(crate) selected: Inventory,
    pub(crate) host: Option<Host>,
    findings: Vec<Finding>,
}

impl Diagnosis {
    /// From the inventory alone. Only the devices that `selector` takes count as usable.
    /// `Collector::diagnose` looks at the host too.
    pub fn of_dump(inventory: Inventory, selector: &Selector) -> Self {
        Self::new(inventory, selector, None)
    }

    pub(crate) fn new(mut inventory: Inventory, selector: &Selector, host: Option<Host>) -> Self {
        // A device that only CUDA or Level Zero lists is of no use to an OpenCL program.
        let witnesses = std::mem::take(&mut inventory.backends);
        let selected = inventory.clone().select(selector);
        let facts = Facts::new(&inventory, &selected, selector, host.as_ref());
        let mut findings = rules::judge(&facts);
        let missing_gpus = rules::missing_gpus(&facts, &witnesses);
        rules::witness::weigh(&mut findings, &witnesses, &facts);
        if facts.wants_gpu && facts.has_no_gpu() {
            findings.push(rules::no_gpu());
        } else if !facts.has_available_device() {
            rank::raise_suspects(&mut findings, &facts);
            if !findings.iter().any(Finding::is_problem) {
                findings.push(rules::no_device(&facts));
            }
        }
        for vendor in missing_gpus {
            if !rank::raise_suspects_for(&mut findings, vendor) {
                findings.push(rules::gpu_is_missing(&facts, vendor));
            }
        }
        let findings = rank::sort_and_fold(findings, &facts);
        Self { inventory, selected, host, findings }
    }

    /// The likeliest cause is first. Each finding is followed by those that it explains, and the
    /// problems come before the notes that no problem explains.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether no problem was found. That proves no device to compute unless the test kernel ran.
    pub fn is_healthy(&self) -> bool {
        !self.findings.iter().any(Finding::is_problem)
    }

    pub(crate) fn usable_devices(&self) -> usize {
        self.selected.devices().filter(|device| device::is_usable(device)).count()
    }

    /// How many devices ran the test kernel and got the right result.
    pub(crate) fn tested_devices(&self) -> usize {
        self.selected.devices().filter(|device| device.passes_test()).count()
    }

    /// The checks that were not made, each with the reason.
    pub(crate) fn skipped(&self) -> Vec<&'static str> {
        let Some(host) = &self.host else {
            return vec![
                "variables, files, hardware, each driver alone and the test kernel: a dump does not record them",
            ];
        };
        let mut skipped = Vec::new();
        if host.system.os == Os::Other {
            skipped.push(
                "library paths, .icd files, kernel modules and device nodes: they are checked only on Linux",
            );
        }
        let is_tested = self.selected.devices().any(|device| device.kernel_test().is_some());
        if !is_tested && self.usable_devices() > 0 {
            skipped.push("whether the devices compute: no test kernel was run");
        }
        skipped
    }
}
