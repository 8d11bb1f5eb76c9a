//! What the walk reports. Events cross a pipe when the walk is isolated.

use crate::build::{Outcome, Subject};
use crate::registration::Registration;
use cl_info::{COMMANDS, Command};
use cl_machine::{
    Call, Cause, ImageFormats, Kind, NotMade, Reason, Reference, TestOutcome, TestStep,
};
use serde::{Deserialize, Serialize};

/// A device, by its platform's number and its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub platform: usize,
    pub device: usize,
}

/// On whose behalf a call is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    Loader,
    Layer(usize),
    Driver(usize),
    Platform(usize),
    Device(Place),
    Object(Place, Kind),
    /// The subject of a command that has no `Kind`, by the command's position in `COMMANDS`.
    NewObject(Place, usize),
    KernelTest(Place, TestStep),
    /// A user's program, or a part of it.
    Build(Place, Subject),
}

impl Owner {
    pub fn place(self) -> Option<Place> {
        match self {
            Owner::Device(place) => Some(place),
            _ => self.works_on(),
        }
    }

    /// The device, if this is work that needs a context on it.
    pub fn works_on(self) -> Option<Place> {
        match self {
            Owner::Object(place, _)
            | Owner::NewObject(place, _)
            | Owner::Build(place, _)
            | Owner::KernelTest(place, _) => Some(place),
            _ => None,
        }
    }

    pub fn platform(self) -> Option<usize> {
        match self {
            Owner::Platform(platform) => Some(platform),
            _ => self.place().map(|place| place.platform),
        }
    }

    pub fn kind(self) -> Option<Kind> {
        match self {
            Owner::Loader => Some(Kind::Loader),
            Owner::Layer(_) => Some(Kind::Layer),
            Owner::Platform(_) => Some(Kind::Platform),
            Owner::Device(_) => Some(Kind::Device),
            Owner::Object(_, kind) => Some(kind),
            Owner::Build(_, subject) => Some(subject.kind),
            Owner::Driver(_) | Owner::NewObject(..) | Owner::KernelTest(..) => None,
        }
    }

    /// The command whose keys it answers.
    pub fn command(self) -> Option<&'static Command> {
        match self {
            Owner::NewObject(_, position) => COMMANDS.get(position).copied(),
            _ => self.kind()?.command(),
        }
    }
}

/// One call into a driver.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DriverCall {
    pub owner: Owner,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Asking the owner's command for this key.
    Key(u32),
    Call(Call),
}

impl DriverCall {
    pub fn call(&self) -> Call {
        match &self.action {
            Action::Call(call) => call.clone(),
            Action::Key(id) => {
                let command = self.owner.command();
                let key = command.and_then(|command| command.key(*id));
                Call::Query {
                    command: command.map_or("?", Command::name).into(),
                    key: key.map_or("?", |key| key.name()).into(),
                }
            }
        }
    }
}

/// The work that is done on each chosen device, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    KernelTest,
    Objects,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The next thing that this thread does, and so the one to blame.
    Calling(DriverCall),
    /// The path of the library that was loaded.
    Loaded(String),
    /// Why the loader, a layer or a driver cannot be used.
    Unusable(Owner, Cause),
    Listed(Listing),
    /// How many devices a platform has.
    Devices(usize, Result<usize, Reason>),
    /// What the handle of this C type and address is. An object's is known only on its device.
    Named(Option<Place>, String, u64, Reference),
    /// The driver's bytes for a key, or why there are none.
    Answer(Owner, u32, Result<Bytes, Reason>),
    /// The walk waits to be told which devices to work on.
    Choosing,
    /// This device's thread is in no call: it waits for another device.
    Waiting(Place),
    Tested(Place, TestOutcome),
    Formats(Owner, Vec<ImageFormats>),
    NotMade(Owner, NotMade),
    /// The names of the kernels of a user's program that are asked.
    Kernels(Vec<String>),
    Built(Outcome),
    Done(Place, Phase),
    Finished,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

/// What the loader has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub layers: Vec<Registration>,
    pub drivers: Vec<Registration>,
    /// For each platform, the position of its driver.
    pub platforms: Vec<Option<usize>>,
}
