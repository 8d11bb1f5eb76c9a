//! Why a device is missing. `collect::host` gathers the facts of a [`Host`], the `rules` judge
//! them beside an inventory, and `report` prints the findings.

mod finding;
#[cfg(feature = "collect")]
mod live;
mod rules;
mod step;
#[cfg(test)]
mod tests;

use crate::model::host::Host;
use crate::model::{Inventory, Selector};

pub use finding::Finding;
pub use rules::is_ocl_icd;
pub use step::Step;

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
    pub(crate) host: Option<Host>,
    pub(crate) usable: usize,
    pub(crate) findings: Vec<Finding>,
}

impl Diagnosis {
    /// From the inventory alone. Only the devices that `selector` takes count as usable.
    /// `Collector::diagnose` looks at the host too.
    pub fn of_dump(inventory: Inventory, selector: &Selector) -> Self {
        Self::new(inventory, selector, None)
    }

    pub(crate) fn new(inventory: Inventory, selector: &Selector, host: Option<Host>) -> Self {
        let selected = inventory.clone().select(selector);
        let usable =
            selected.devices().filter(|device| rules::why_unusable(device).is_none()).count();
        let mut findings = rules::judge(&inventory, &selected, host.as_ref());
        if usable == 0 {
            findings.iter_mut().for_each(Finding::weigh_with_no_device);
            findings.extend(rules::no_device(&findings, selector));
        }
        findings.sort_by_key(|finding| !finding.is_problem());
        Self { inventory, host, usable, findings }
    }

    /// The problems, then the notes.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether a device is usable and no registered driver fails.
    pub fn is_healthy(&self) -> bool {
        !self.findings.iter().any(Finding::is_problem)
    }
}
