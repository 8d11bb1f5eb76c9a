//! An object that was made for a device, so that its keys have answers.

use cl_dump::{Answers, FailedCall, ImageFormats, Kind};
use std::fmt;

/// An object that was made to be asked.
#[derive(Debug, Clone)]
pub struct Object {
    /// What the object is.
    pub kind: ObjectKind,
    /// Why it could not be made.
    pub not_made: Option<NotMade>,
    /// The object's keys.
    pub answers: Answers,
    /// The table, for [`Kind::ImageFormats`].
    pub formats: Vec<ImageFormats>,
}

/// The kind of an object. Those that we know sort first, in their usual order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectKind {
    /// A kind that this release makes.
    Known(Kind),
    /// A kind of a later release or of a newer registry, by its name.
    Other(String),
}

/// Why an object was not made.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum NotMade {
    /// The call that makes it failed.
    Failed(FailedCall),
    /// No call was made for it, for this reason, such as a feature that the device lacks.
    NotTried(String),
}

impl Object {
    /// An object that was made.
    pub fn new(kind: ObjectKind, answers: Answers) -> Self {
        Self { kind, not_made: None, answers, formats: Vec::new() }
    }

    /// The call that should have made the object, if one failed.
    pub fn failed_call(&self) -> Option<&FailedCall> {
        match &self.not_made {
            Some(NotMade::Failed(call)) => Some(call),
            _ => None,
        }
    }
}

impl ObjectKind {
    /// From its name in a dump.
    pub fn from_name(name: &str) -> Self {
        Kind::from_name(name).map_or_else(|| Self::Other(name.into()), Self::Known)
    }

    /// `None` for a kind that this release does not know.
    pub fn known(&self) -> Option<Kind> {
        if let Self::Known(kind) = self { Some(*kind) } else { None }
    }
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(kind) => kind.fmt(f),
            Self::Other(name) => f.pad(name),
        }
    }
}

/// A build's log follows on lines of its own.
impl fmt::Display for NotMade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Failed(call) if call.log.is_empty() => call.fmt(f),
            Self::Failed(call) => write!(f, "{call}\n{}", call.log),
            Self::NotTried(reason) => f.write_str(reason),
        }
    }
}
