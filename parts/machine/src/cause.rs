//! What can be wrong with a loader, a layer or a driver.

use crate::fault::Fault;
use cl_dump::FailedCall;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// In the order of a loader's steps. An `error` is the operating system's own text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "kebab-case")]
pub enum Cause {
    /// This and the next four are about the `.icd` or `.lay` file.
    FileUnreadable {
        error: String,
    },
    /// It is a pipe or the like, on which a loader would wait.
    FileNotRegular,
    FileEmpty,
    FileHasCarriageReturn,
    /// `taken` is what the loader hands to `dlopen`.
    FileHasStrayText {
        taken: String,
    },

    LibraryMissing {
        error: String,
    },
    /// A library or a symbol that it needs is absent.
    DependencyMissing {
        error: String,
    },
    /// It, or a library that it needs, is built for another processor.
    WrongMachine {
        error: String,
    },
    LoadFailed {
        error: String,
    },
    EntryPointMissing {
        function: String,
    },
    NotALayer,
    LayerNotTaken,

    ListingFailed(FailedCall),
    NoPlatform,
    /// It has a platform, and the loader passed over it.
    PlatformNotTaken,

    Fault(Fault),
    /// The fault went away with one driver and no layer. It is `confirmed` if, round after round,
    /// the same call failed with the rest loaded and none failed alone. Otherwise it may have been
    /// luck.
    WorksAlone {
        company: LoadedWith,
        confirmed: bool,
    },
    /// It came while several devices were worked on, and not again with one at a time. It cost no
    /// answer.
    FaultSideBySide(Fault),
    /// A restarted worker found other platforms or devices than the first.
    MachineChanged,

    /// A cause that this release cannot read, as its dump has it.
    #[serde(skip)]
    Unknown {
        json: serde_json::Value,
        sentence: Option<String>,
    },
}

/// What else was in the process when a driver failed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoadedWith {
    Drivers,
    Layers,
    DriversAndLayers,
}

impl Cause {
    /// Whether the fault is in the file that registers the library.
    pub fn is_in_file(&self) -> bool {
        matches!(
            self,
            Self::FileUnreadable { .. }
                | Self::FileNotRegular
                | Self::FileEmpty
                | Self::FileHasCarriageReturn
                | Self::FileHasStrayText { .. }
        )
    }

    /// The part that comes from outside, and so may hold a path.
    pub fn quoted_text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::FileUnreadable { error }
            | Self::LibraryMissing { error }
            | Self::DependencyMissing { error }
            | Self::WrongMachine { error }
            | Self::LoadFailed { error } => Some(error),
            Self::FileHasStrayText { taken } => Some(taken),
            _ => None,
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Cause::FileUnreadable { error } => write!(f, "the file cannot be read: {error}"),
            Cause::FileNotRegular => f.write_str("the file cannot be read: it is no regular file"),
            Cause::FileEmpty => f.write_str("the file is empty"),
            Cause::FileHasCarriageReturn => {
                f.write_str("the file has a stray CR (a Windows line ending); save it with LF")
            }
            Cause::FileHasStrayText { taken } => {
                write!(
                    f,
                    "the file has stray characters or lines, so the loader looks for {taken:?}"
                )
            }
            Cause::LibraryMissing { error }
            | Cause::DependencyMissing { error }
            | Cause::WrongMachine { error }
            | Cause::LoadFailed { error } => f.write_str(error),
            Cause::EntryPointMissing { function } => {
                write!(f, "it has no {function}, so it is no OpenCL driver")
            }
            Cause::NotALayer => f.write_str("it has no clGetLayerInfo, so it is no layer"),
            Cause::LayerNotTaken => f.write_str("the loader did not take it"),
            Cause::ListingFailed(call) => call.fmt(f),
            Cause::NoPlatform => f.write_str("it loads, but has no platform on this machine"),
            Cause::PlatformNotTaken => f.write_str(
                "it has a platform, but the loader did not take it; does it list cl_khr_icd?",
            ),
            Cause::Fault(fault) => fault.fmt(f),
            Cause::FaultSideBySide(fault) => {
                write!(
                    f,
                    "{fault}, with devices side by side; a retry, one device at a time, worked"
                )
            }
            Cause::WorksAlone { company, confirmed } => works_alone(*company, *confirmed, f),
            Cause::MachineChanged => {
                f.write_str("the machine had changed when the worker was restarted")
            }
            Cause::Unknown { sentence, .. } => {
                f.write_str(sentence.as_deref().unwrap_or("it failed"))
            }
        }
    }
}

fn works_alone(company: LoadedWith, confirmed: bool, f: &mut Formatter) -> fmt::Result {
    let (proven, possible) = match company {
        LoadedWith::Drivers => ("the drivers conflict with one another", "another driver"),
        LoadedWith::Layers => ("a layer is at fault", "a layer"),
        LoadedWith::DriversAndLayers => {
            ("a layer is at fault, or the drivers conflict", "a layer or another driver")
        }
    };
    if confirmed {
        write!(f, "the same call fails each time with the rest loaded and never alone, so {proven}")
    } else {
        write!(f, "a retry alone worked, so the fault may come and go, or be caused by {possible}")
    }
}
