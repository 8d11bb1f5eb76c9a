//! The dump's fields, for reading and for writing. `docs/dump-format.md` describes each.
//!
//! A field that only a later release knows is kept: in [`Dump::unknown`], or with the [`Answers`]
//! of the library, platform, device or object that has it.

use crate::answers::Answers;
use crate::error::Error;
use crate::failure::{FailedCall, Failure};
use crate::image_formats::ImageFormats;
use crate::import::Import;
use crate::json::Pairs;
use crate::limits;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::ops::Not;

/// The newest format, which is the one written.
pub const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Dump {
    pub format: u64,
    pub registry: String,
    pub source: Origin,
    pub pointer_bits: Option<u32>,
    pub byte_order: Option<ByteOrder>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Import>,
    pub loader: Option<Library>,
    #[serde(default)]
    pub layers: Vec<Library>,
    pub drivers: Vec<Library>,
    pub platforms: Vec<Platform>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backends: Vec<OtherBackend>,
    #[serde(flatten)]
    pub unknown: Pairs<Json>,
}

/// Where an inventory was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// On a user's machine.
    Live,
    /// It is the bundled recording.
    Sample,
}

impl Origin {
    /// The line with which text says that it shows the sample.
    pub const SAMPLE_NOTICE: &str = "This is the bundled sample, a recording of another machine.";
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    Little,
    Big,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Library {
    #[serde(default)]
    pub library: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registered_by: Option<String>,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The first release and pasted listings have only the sentences in `detail`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    #[serde(flatten, skip_serializing_if = "Answers::is_void")]
    pub answers: Answers,
}

/// How a library behaved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It answered or refused each call.
    Ok,
    /// It could not be loaded, or gave no platform.
    LoadFailed,
    /// It ended the process.
    Crashed,
    /// It stalled in a call.
    Timeout,
}

impl Status {
    /// Whether it crashed or stalled.
    pub fn is_fault(self) -> bool {
        matches!(self, Status::Crashed | Status::Timeout)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OtherBackend {
    pub name: String,
    #[serde(flatten)]
    pub library: Library,
    #[serde(default)]
    pub first_platform: usize,
    pub platforms: Vec<Platform>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Platform {
    pub index: usize,
    pub driver: Option<usize>,
    #[serde(flatten)]
    pub answers: Answers,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub devices_error: Option<Failure>,
    #[serde(default)]
    pub devices: Vec<Device>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Device {
    pub index: usize,
    #[serde(default)]
    pub filter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_position: Option<usize>,
    /// Reading ignores it, as the rules behind it improve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived: Option<Json>,
    #[serde(flatten)]
    pub answers: Answers,
    /// By the name of their kind.
    #[serde(default)]
    pub objects: Pairs<Object>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Object {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_made: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_call: Option<FailedCall>,
    #[serde(flatten)]
    pub answers: Answers,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formats: Vec<ImageFormats>,
}

impl Dump {
    /// A dump of this registry with nothing in it, for the reader of a report to fill.
    pub fn empty() -> Self {
        Self {
            format: FORMAT,
            registry: cl_info::REGISTRY.into(),
            source: Origin::Live,
            pointer_bits: None,
            byte_order: None,
            provisional: false,
            import: None,
            loader: None,
            layers: Vec::new(),
            drivers: Vec::new(),
            platforms: Vec::new(),
            backends: Vec::new(),
            unknown: Pairs::default(),
        }
    }

    /// Parses a text that is one dump and nothing else.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        limits::check_json(text).map_err(Error::invalid_data)?;
        serde_json::from_str(text).map_err(Error::invalid_data)
    }
}

impl Library {
    /// A library that works.
    pub fn new(name: &str, answers: Answers) -> Self {
        Self {
            library: name.into(),
            registered_by: None,
            status: Status::Ok,
            detail: None,
            causes: Vec::new(),
            messages: Vec::new(),
            answers,
        }
    }
}

impl Platform {
    pub fn new(index: usize, answers: Answers, devices: Vec<Device>) -> Self {
        Self { index, answers, devices, ..Self::default() }
    }
}

impl Device {
    pub fn new(index: usize, answers: Answers) -> Self {
        Self { index, answers, ..Self::default() }
    }
}

impl Object {
    pub fn new(answers: Answers) -> Self {
        Self { answers, ..Self::default() }
    }
}
