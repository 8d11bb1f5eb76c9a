//! CUDA and Level Zero, whose devices answer the nearest OpenCL keys.
//!
//! `cuda` and `level_zero` are tables of those keys, in the terms of `api`. One `walk` serves both.

mod api;
mod cuda;
mod level_zero;
mod walk;

use crate::home;
use crate::isolate::{Job, in_parallel};
use crate::plan::Request;
use cl_machine::{Answers, Backend, Inventory, OtherBackend};
use std::io;
pub use walk::walk;

/// Asks the backends, and adds them to an inventory that is finished.
pub fn add_backends(machine: &mut Inventory, job: Job, backends: &[Backend]) -> io::Result<()> {
    merge(machine, backends, ask(job, backends)?);
    machine.number_devices();
    Ok(())
}

/// Asks each in a worker of its own. In its inventory, its library stands for the loader.
pub fn ask(job: Job, backends: &[Backend]) -> io::Result<Vec<Inventory>> {
    let ask = |&backend: &Backend| Job { request: &Request::for_backend(backend), ..job }.run();
    in_parallel(backends, ask).into_iter().collect()
}

/// `found` has the result of the walk over each of `backends`.
pub fn merge(machine: &mut Inventory, backends: &[Backend], found: Vec<Inventory>) {
    for (&backend, mut found) in backends.iter().zip(found) {
        home::hide_in(&mut found);
        // It has none of the keys of an OpenCL loader.
        found.loader.answers = Answers::new(None, found.abi);
        let first_platform = machine.all_platforms().count();
        for platform in &mut found.platforms {
            platform.index += first_platform;
        }
        let other = OtherBackend::new(backend, found.loader, first_platform, found.platforms);
        machine.backends.push(other);
    }
}
