//! Building a user's own programs: what a worker is told, and what comes of it.
//!
//! [`build_all`] gives each [`Order`] on each selected device a worker of its own, so a compiler
//! that crashes or hangs costs one [`Attempt`]. `walk/build.rs` makes the calls.

pub use crate::event::Place;
pub use crate::isolate::{Batch, build_all};
use cl_info::{Abi, Fetch, KeyInfo, program};
use cl_machine::{Answers, FailedCall, Fault, Kind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// One program to build.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Order {
    #[serde(with = "hex")]
    pub code: Vec<u8>,
    /// Whether `code` is SPIR-V, and not source text.
    pub is_spirv: bool,
    /// The worker adds the options that make a device tell more.
    pub options: String,
    /// The compiler's working directory, where it looks for a header before any folder of `-I`.
    pub folder: String,
    /// The kernels to ask. With none, all are asked.
    pub kernels: Vec<String>,
    /// Whether to ask the keys that [`is_costly`] names.
    pub asks_costly_keys: bool,
    /// How long one call for this program may stall.
    pub timeout: Duration,
}

/// Whether `key` holds a copy of a program's code, or sizes one. PoCL compiles each kernel a second
/// time to answer those.
pub fn is_costly(key: &KeyInfo) -> bool {
    program::COMMAND.keys().iter().any(|other| {
        (other.id() == key.id() && other.is_large()) || other.fetch() == Fetch::SizesFrom(key.id())
    })
}

/// How a build ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Built,
    /// This call failed, crashed or stalled.
    Failed(FailedCall),
    NoCompiler,
    NoSpirv,
    /// The worker did not find the device that an earlier one had listed.
    DeviceGone,
}

/// One order on one device.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// The order's position in its batch.
    pub order: usize,
    pub place: Place,
    pub outcome: Outcome,
    pub program: Answers,
    pub build: Answers,
    /// By name. There are none unless the program was built.
    pub kernels: Vec<Kernel>,
    /// What the driver printed meanwhile, which is all that a crashed compiler leaves.
    pub printed: Vec<String>,
    /// Every crash and stall, also those that cost only a key.
    pub faults: Vec<Fault>,
}

/// One kernel's answers.
#[derive(Debug, Clone)]
pub struct Kernel {
    pub name: String,
    pub answers: Answers,
    pub work_group: Answers,
    /// These are empty on a device without sub-groups.
    pub sub_group: Answers,
    pub arguments: Vec<Answers>,
}

/// The part of a program that a call is about. The numbers are 0 where `kind` has no use for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject {
    pub(crate) kind: Kind,
    pub(crate) kernel: usize,
    pub(crate) argument: u32,
}

impl Subject {
    pub(crate) fn new(kind: Kind, kernel: usize) -> Self {
        Self { kind, kernel, argument: 0 }
    }
}

/// What the workers of one attempt have reported so far.
#[derive(Default)]
pub struct Record {
    pub(crate) outcome: Option<Outcome>,
    pub(crate) kernels: Vec<String>,
    pub(crate) printed: Vec<String>,
    answers: BTreeMap<Subject, Answers>,
}

impl Record {
    pub(crate) fn answers(&mut self, subject: Subject) -> &mut Answers {
        self.answers.entry(subject).or_insert_with(|| Answers::new(Some(subject.kind), Abi::NATIVE))
    }

    pub(crate) fn finish(mut self, order: usize, place: Place, faults: Vec<Fault>) -> Attempt {
        let outcome = match (self.outcome.take(), faults.last()) {
            (Some(outcome), _) => outcome,
            (None, Some(fault)) => {
                Outcome::Failed(FailedCall::new(&fault.call.to_string(), fault.failure()))
            }
            (None, None) => Outcome::DeviceGone,
        };
        let names = if outcome == Outcome::Built { self.kernels.clone() } else { Vec::new() };
        let kernels = names.into_iter().enumerate().map(|(index, name)| self.kernel(index, name));
        let kernels = kernels.collect();
        let (program, build) = (self.take(Kind::Program, 0), self.take(Kind::Build, 0));
        Attempt { order, place, outcome, program, build, kernels, printed: self.printed, faults }
    }

    fn kernel(&mut self, index: usize, name: String) -> Kernel {
        let first = Subject::new(Kind::KernelArg, index);
        let arguments =
            (0..).map_while(|argument| self.answers.remove(&Subject { argument, ..first }));
        Kernel {
            name,
            arguments: arguments.collect(),
            answers: self.take(Kind::Kernel, index),
            work_group: self.take(Kind::WorkGroup, index),
            sub_group: self.take(Kind::SubGroup, index),
        }
    }

    fn take(&mut self, kind: Kind, kernel: usize) -> Answers {
        std::mem::take(self.answers(Subject::new(kind, kernel)))
    }
}
