//! What the walk is told: what to ask, and how far earlier walks of the same collection got.

use crate::build::Order;
use crate::event::{Action, DriverCall, Owner, Phase, Place};
use cl_machine::{Backend, Failure, Kind};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub type Places = BTreeSet<Place>;

/// What a collection is to do.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Request {
    /// The backend to ask in place of OpenCL.
    pub other_backend: Option<Backend>,
    pub kinds: Vec<Kind>,
    pub tests_kernel: bool,
    /// A user's program to build on the one chosen device.
    pub build: Option<Order>,
    /// Whether the worker ends as programs do, with the drivers' destructors.
    pub unloads: bool,
}

impl Request {
    pub fn for_backend(backend: Backend) -> Self {
        Self { other_backend: Some(backend), ..Self::default() }
    }

    pub fn makes_objects(&self) -> bool {
        self.kinds.iter().any(|kind| !Kind::BASIC.contains(kind))
    }

    /// Whether it needs a context on the chosen devices.
    pub fn works_on_devices(&self) -> bool {
        self.tests_kernel || self.build.is_some() || self.makes_objects()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub request: Request,
    /// Whether devices are worked on in threads of their own.
    pub side_by_side: bool,
    /// The last key of each owner that is settled. Keys are asked in the order of their numbers.
    #[serde(with = "as_pairs")]
    pub settled: BTreeMap<Owner, u32>,
    pub done: BTreeSet<(Place, Phase)>,
    pub faults: Vec<(DriverCall, Failure)>,
    /// Platforms that get no more calls.
    pub abandoned: Vec<usize>,
    /// Folders that the worker removes if its parent dies.
    pub scratch: Vec<String>,
}

impl Plan {
    pub fn is_settled(&self, owner: Owner, key: u32) -> bool {
        self.settled.get(&owner).is_some_and(|&last| key <= last)
    }

    pub fn settle(&mut self, owner: Owner, key: u32) {
        let last = self.settled.entry(owner).or_insert(key);
        *last = key.max(*last);
    }

    /// Why `step` must not be tried: it faulted here or, for a key, on two other devices of the
    /// platform. Any other call is made on every device, because verdicts rest on those calls.
    pub fn forbids(&self, step: &DriverCall) -> Option<Failure> {
        if let Some((_, failure)) = self.faults.iter().find(|(other, _)| other == step) {
            return Some(failure.clone());
        }
        let platform = step.owner.platform().filter(|_| matches!(step.action, Action::Key(_)))?;
        let mut on_other_devices = self.faults.iter().filter(|(other, _)| {
            other.action == step.action
                && other.owner.platform() == Some(platform)
                && other.owner.kind() == step.owner.kind()
        });
        let (_, second) = on_other_devices.nth(1)?;
        Some(second.spreads("it failed on two other devices"))
    }
}

/// JSON's objects take only strings as keys.
mod as_pairs {
    use super::{BTreeMap, Owner};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(map: &BTreeMap<Owner, u32>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<Owner, u32>, D::Error> {
        Vec::deserialize(from).map(BTreeMap::from_iter)
    }
}
