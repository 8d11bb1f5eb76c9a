//! Adding what the other backends said to OpenCL's inventory.

use crate::collect::home;
use crate::model::{Answers, Backend, Inventory, OtherBackend};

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
