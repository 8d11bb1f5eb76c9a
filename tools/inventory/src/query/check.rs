//! A gate: whether enough devices meet some conditions.

use super::Condition;
use crate::json;
use crate::model::{Inventory, Origin};
use cl_info::printable;
use serde::Serialize;
use std::fmt;

/// The outcome of [`check`]. `Display` says what each device had instead.
#[derive(Debug, Serialize)]
pub struct Verdict {
    source: Origin,
    passed: bool,
    needed: usize,
    met: usize,
    devices: Vec<Tested>,
}

#[derive(Debug, Serialize)]
struct Tested {
    filter: String,
    name: String,
    unmet: Vec<Unmet>,
}

#[derive(Debug, Serialize)]
struct Unmet {
    condition: String,
    found: String,
}

/// Whether at least `needed` devices meet every condition.
///
/// ```
/// use cl_inventory::{Inventory, query::check};
///
/// let conditions = ["global_mem_size >= 8GiB".parse()?, "cl_khr_fp64".parse()?];
/// assert!(check(&Inventory::sample(), &conditions, 1).passed());
/// # Ok::<(), cl_inventory::Error>(())
/// ```
pub fn check(inventory: &Inventory, conditions: &[Condition], needed: usize) -> Verdict {
    let devices = Vec::from_iter(inventory.pairs().map(|(platform, device)| {
        let unmet = conditions.iter().filter_map(|condition| {
            Some(Unmet {
                found: condition.shortfall(platform, device)?,
                condition: condition.to_string(),
            })
        });
        Tested { filter: device.filter.clone(), name: device.name().into(), unmet: unmet.collect() }
    }));
    let met = devices.iter().filter(|device| device.unmet.is_empty()).count();
    Verdict { source: inventory.origin, passed: met >= needed, needed, met, devices }
}

impl Verdict {
    /// Whether enough devices met all conditions.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// As `clinfo-gen check --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(self)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for device in &self.devices {
            let mark = if device.unmet.is_empty() { "yes" } else { "no " };
            writeln!(f, "{mark}  {} {}", device.filter, printable(&device.name))?;
            device
                .unmet
                .iter()
                .try_for_each(|unmet| writeln!(f, "       {}: {}", unmet.condition, unmet.found))?;
        }
        let word = if self.passed { "passed" } else { "failed" };
        writeln!(
            f,
            "{word}: {} of {} devices qualify, {} needed",
            self.met,
            self.devices.len(),
            self.needed
        )
    }
}
