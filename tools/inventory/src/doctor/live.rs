//! Diagnosing the machine that the program runs on.

use super::Diagnosis;
use crate::collect::Collector;
use crate::model::{Inventory, Selector};
use std::io;

impl Collector {
    /// Diagnoses this machine, of which `inventory` must have just been taken. Only the devices
    /// that `selector` takes count as usable. If isolated, it also tries each driver alone.
    pub fn diagnose(&self, inventory: Inventory, selector: &Selector) -> io::Result<Diagnosis> {
        let host = self.gather_host(&inventory)?;
        Ok(Diagnosis::new(inventory, selector, Some(host)))
    }
}
