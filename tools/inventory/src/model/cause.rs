//! What can be wrong with a loader, a layer or a driver.

use super::failure::FailedCall;
use super::fault::Fault;
use serde::{Deserialize, Serialize};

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
        company: Company,
        confirmed: bool,
    },
    /// It came while several devices were worked on, and not again with one at a time. It cost no
    /// answer.
    FaultSideBySide(Fault),
    /// A restarted worker found other platforms or devices than the first.
    MachineChanged,

    /// One that this release does not know.
    #[serde(other)]
    Other,
}

/// What else was in the process when a driver failed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Company {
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
