//! The step at which a registered driver stopped, read from its status and detail.

use crate::model::host::stem;
use crate::model::{Inventory, Library, Status};
use serde::Serialize;

/// A loader's steps, in order.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    ReadingTheFile,
    LoadingTheLibrary,
    FindingEntryPoints,
    ListingPlatforms,
    ListingDevices,
    Answering,
    /// An earlier registration has the same library.
    Duplicate,
    Done,
}

impl Step {
    pub fn of(machine: &Inventory, index: usize) -> Self {
        let driver = &machine.drivers[index];
        let says = |part| driver.detail.as_deref().is_some_and(|detail| detail.contains(part));
        let mut platforms =
            machine.platforms.iter().filter(|platform| platform.driver == Some(index)).peekable();
        let has_platform = platforms.peek().is_some();
        match driver.status {
            Status::LoadFailed if says("the file ") && !says(".so: ") => Self::ReadingTheFile,
            Status::LoadFailed if says("no OpenCL driver") => Self::FindingEntryPoints,
            Status::LoadFailed
                if says("platform on") || says("a platform") || says("PlatformIDs") =>
            {
                Self::ListingPlatforms
            }
            Status::LoadFailed => Self::LoadingTheLibrary,
            Status::Ok if !has_platform && twin(machine, index).is_some() => Self::Duplicate,
            Status::Ok if platforms.any(|platform| !platform.devices.is_empty()) => Self::Done,
            Status::Ok => Self::ListingDevices,
            _ if says("clGetDeviceIDs") => Self::ListingDevices,
            _ if has_platform => Self::Answering,
            _ => Self::ListingPlatforms,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::ReadingTheFile => "stopped at reading the file",
            Self::LoadingTheLibrary => "stopped at loading the library",
            Self::FindingEntryPoints => "stopped at finding its entry points",
            Self::ListingPlatforms => "stopped at listing platforms",
            Self::ListingDevices => "stopped at listing devices",
            Self::Answering => "stopped at answering queries",
            Self::Duplicate => "registered already",
            Self::Done => "works",
        }
    }
}

/// An earlier registration of the same library.
pub fn twin(machine: &Inventory, index: usize) -> Option<&Library> {
    let name = stem(&machine.drivers[index].name);
    machine.drivers[..index]
        .iter()
        .find(|other| other.status == Status::Ok && stem(&other.name) == name)
}
