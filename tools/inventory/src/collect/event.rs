//! What the walk is told, and what it reports. Both cross a pipe when it is isolated.

use crate::model::{Failure, ImageFormats, Kind};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// Whom a call asks. Keys are asked in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    Loader,
    Platform(usize),
    Device(usize, usize),
    Layer(usize),
    Driver(usize),
    Object(usize, usize, Kind),
}

impl Owner {
    pub fn platform(self) -> Option<usize> {
        match self {
            Owner::Platform(platform)
            | Owner::Device(platform, _)
            | Owner::Object(platform, ..) => Some(platform),
            Owner::Loader | Owner::Layer(_) | Owner::Driver(_) => None,
        }
    }

    pub fn kind(self) -> Option<Kind> {
        match self {
            Owner::Loader => Some(Kind::Loader),
            Owner::Platform(_) => Some(Kind::Platform),
            Owner::Device(..) => Some(Kind::Device),
            Owner::Layer(_) => Some(Kind::Layer),
            Owner::Driver(_) => None,
            Owner::Object(.., kind) => Some(kind),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Call {
    Key(u32),
    Function(Cow<'static, str>),
}

/// The last call of a plan that `unloads`.
pub const UNLOADING: &str = "its clean-up at exit";

/// One call into a driver.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub owner: Owner,
    pub call: Call,
}

impl Step {
    pub fn is_unloading(&self) -> bool {
        self.call == Call::Function(UNLOADING.into())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.call, self.owner.kind().and_then(Kind::command)) {
            (Call::Function(name), _) => f.write_str(name),
            (Call::Key(id), command) => {
                let key =
                    command.and_then(|command| command.key(*id)).map_or("?", |key| key.name());
                write!(f, "{}({key})", command.map_or("?", |command| command.name()))
            }
        }
    }
}

/// Devices, by their platform's number and their own.
pub type Places = std::collections::BTreeSet<(usize, usize)>;

/// What to ask, and what earlier walks of the same collection ran into.
#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub kinds: Vec<Kind>,
    /// The last key that is settled.
    pub done: Option<(Owner, u32)>,
    pub faults: Vec<(Step, Failure)>,
    /// Platforms that get no more calls.
    pub abandoned: Vec<usize>,
    /// Whether the worker is to end as programs do, with the drivers' destructors.
    pub unloads: bool,
}

impl Plan {
    pub fn new(kinds: &[Kind]) -> Self {
        Self { kinds: kinds.into(), ..Self::default() }
    }

    /// Why `step` must not be tried: it faulted here, or on two other devices of the platform.
    pub fn forbids(&self, step: &Step) -> Option<Failure> {
        let place = |step: &Step| (step.owner.platform(), step.owner.kind());
        let mut alike = self
            .faults
            .iter()
            .filter(|(other, _)| other.call == step.call && place(other) == place(step));
        if let Some((_, failure)) = alike.clone().find(|(other, _)| other == step) {
            return Some(failure.clone());
        }
        let (_, failure) = alike.nth(1).filter(|_| step.owner.platform().is_some())?;
        Some(failure.spreads("it failed on two other devices"))
    }
}

impl Failure {
    pub(crate) fn parse(text: String) -> Failure {
        text.try_into().expect("it has a class")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub library: String,
    pub registered_by: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The next thing that happens, and so the one to blame.
    Calling(Step),
    /// The path of the OpenCL library.
    Loaded(String),
    /// What the loader has, with the driver of each platform.
    Listed {
        layers: Vec<Named>,
        drivers: Vec<Named>,
        platforms: Vec<usize>,
    },
    Devices(usize, Result<usize, Failure>),
    /// A value as a dump has it or a failure, and any raw bytes.
    Answer(Owner, u32, Result<serde_json::Value, Failure>, Option<Vec<u8>>),
    /// The walk waits for the `Places` to make objects on.
    Choosing,
    Formats(Owner, Vec<ImageFormats>),
    /// Why a library did not load, or an object was not made.
    Unavailable(Owner, String),
    Finished,
}
