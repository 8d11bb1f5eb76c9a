//! Asking a vendor's other API about a GPU that OpenCL lacks.

use super::{Collector, backends, isolate};
use crate::model::system::System;
use crate::model::{Backend, Inventory};
use std::io;

impl Collector {
    /// Adds to `machine` the backends whose vendor's GPU may be missing. Only an isolated collector
    /// does so, since a machine with a missing GPU is one on which drivers crash.
    pub(crate) fn call_witnesses(
        &self,
        machine: &mut Inventory,
        system: &mut System,
    ) -> io::Result<()> {
        let Some(job) = self.job() else { return Ok(()) };
        let mut wanted = Backend::OTHERS.to_vec();
        wanted.retain(|&backend| is_wanted(backend, machine, system));

        // They are numbered apart, so that OpenCL's devices are left as they are.
        let mut witnesses = Inventory::new(String::new(), machine.abi);
        backends::merge(&mut witnesses, &wanted, isolate::ask_backends(job, &wanted)?);
        witnesses.number_devices();
        machine.backends.append(&mut witnesses.backends);

        // A sandbox can hide the bus and still pass a GPU through.
        let sees_gpu = machine.gpus().any(|gpu| gpu.backend() != Backend::OpenCl);
        if sees_gpu && system.gpus.as_ref().is_some_and(Vec::is_empty) {
            system.gpus = None;
        }
        Ok(())
    }
}

fn is_wanted(backend: Backend, machine: &Inventory, system: &System) -> bool {
    let Some(vendor) = backend.vendor() else { return false };
    let is_asked = machine.backends.iter().any(|other| other.backend == backend);
    let is_listed = machine.gpus().any(|gpu| gpu.vendor() == vendor);
    let may_be_there = system.may_have_gpu_of(&[vendor]) || machine.gpus().next().is_none();
    !is_asked && !is_listed && may_be_there
}
