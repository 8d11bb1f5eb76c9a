//! A machine as plain data.

use crate::{Answers, Failure, ImageFormats, Kind};
use cl_info::{Abi, DeviceInfo, Info, PlatformInfo};
use serde::{Deserialize, Serialize};

/// Everything that a machine's OpenCL stack said.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Inventory {
    /// The revision of the registry that it was taken with.
    pub registry: String,
    /// Whether it shows a real machine or the bundled sample.
    pub origin: Origin,
    /// The host's pointer width and byte order.
    pub abi: Abi,
    /// The OpenCL library that applications load.
    pub loader: Library,
    /// The layers that are registered with it.
    pub layers: Vec<Library>,
    /// The drivers that are registered with it or that serve a platform.
    pub drivers: Vec<Library>,
    /// True if the loader could not list platforms, so that their numbers are a reconstruction.
    pub provisional: bool,
    /// The platforms, in the loader's order.
    pub platforms: Vec<Platform>,
}

/// Where an inventory was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// On a user's machine.
    Live,
    /// It is the bundled recording.
    Sample,
}

/// The loader, a layer or a driver.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Library {
    /// Its file name or path.
    pub name: String,
    /// The file or the variable that registers it.
    pub registered_by: Option<String>,
    /// How it behaved.
    pub status: Status,
    /// What went wrong, unless the status is `Ok`.
    pub detail: Option<String>,
    /// The lines that it printed. Only an isolated collection catches them.
    pub messages: Vec<String>,
    /// The loader's or the layer's keys. A driver has none of its own.
    pub answers: Answers,
}

/// How a library behaved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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

/// A platform and its devices.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Platform {
    /// Its number on the whole machine.
    pub index: usize,
    /// Its driver, as an index of [`Inventory::drivers`].
    pub driver: Option<usize>,
    /// Its keys.
    pub answers: Answers,
    /// Why its devices could not be listed.
    pub devices_error: Option<Failure>,
    /// Its devices.
    pub devices: Vec<Device>,
}

/// A device, and the objects that were made for it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Device {
    /// Its number in its platform.
    pub index: usize,
    /// The filter string that selects it on the whole machine, such as `opencl:gpu:0`.
    pub filter: String,
    /// Its keys.
    pub answers: Answers,
    /// One object of each kind that was asked for.
    pub objects: Vec<Object>,
}

/// An object that was made to be asked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Object {
    /// The name of its [`Kind`]. A newer release's dump may have kinds that this one lacks.
    pub kind: String,
    /// Why it could not be made.
    pub not_made: Option<String>,
    /// Its keys.
    pub answers: Answers,
    /// The table, for [`Kind::ImageFormats`].
    pub formats: Vec<ImageFormats>,
}

impl Inventory {
    /// The devices of all platforms.
    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    /// The loader, the layers and the drivers.
    pub fn libraries(&self) -> impl Iterator<Item = &Library> {
        [&self.loader].into_iter().chain(&self.layers).chain(&self.drivers)
    }

    /// Whether answers are missing because something crashed or stalled.
    pub fn has_gaps(&self) -> bool {
        self.libraries().any(|library| library.status.is_fault())
    }

    /// Drops the answers of all other kinds. Platforms and devices stay listed.
    pub fn retain(&mut self, kinds: &[Kind]) {
        let keep = |kind, answers: &mut Answers| {
            if !kinds.contains(&kind) {
                answers.clear();
            }
        };
        keep(Kind::Loader, &mut self.loader.answers);
        self.layers.iter_mut().for_each(|layer| keep(Kind::Layer, &mut layer.answers));
        for platform in &mut self.platforms {
            keep(Kind::Platform, &mut platform.answers);
            for device in &mut platform.devices {
                keep(Kind::Device, &mut device.answers);
                device.objects.retain(|object| kinds.iter().any(|kind| kind.name() == object.kind));
            }
        }
    }
}

impl Library {
    pub(crate) fn new(name: String, kind: Option<Kind>, abi: Abi) -> Self {
        Self {
            name,
            registered_by: None,
            status: Status::Ok,
            detail: None,
            messages: Vec::new(),
            answers: Answers::new(kind, abi),
        }
    }
}

impl Status {
    /// Whether it crashed or stalled.
    pub fn is_fault(self) -> bool {
        matches!(self, Status::Crashed | Status::Timeout)
    }
}

impl Platform {
    /// Its answers, with a typed method for each key.
    pub fn info(&self) -> Info<PlatformInfo, &Answers> {
        Info::new(&self.answers)
    }
}

impl Device {
    /// Its answers, with a typed method for each key.
    pub fn info(&self) -> Info<DeviceInfo, &Answers> {
        Info::new(&self.answers)
    }

    /// Its object of this kind, if one was asked for.
    pub fn object(&self, kind: Kind) -> Option<&Object> {
        self.objects.iter().find(|object| object.kind == kind.name())
    }
}
