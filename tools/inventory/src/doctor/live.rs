//! Diagnosing the machine that the program runs on.

use super::Diagnosis;
use crate::collect::Collector;
use crate::model::{Inventory, Selector};
use std::io;

impl Collector {
    /// Diagnoses this machine, of which `inventory` must have just been taken. Only the devices
    /// that `selector` takes count as usable. If isolated, it also tries each driver alone,
    /// and asks CUDA or Level Zero about a GPU that is missing.
    pub fn diagnose(&self, mut inventory: Inventory, selector: &Selector) -> io::Result<Diagnosis> {
        let mut host = self.gather_host(&inventory)?;
        self.call_witnesses(&mut inventory, &mut host.system)?;
        Ok(Diagnosis::new(inventory, selector, Some(host)))
    }
}
