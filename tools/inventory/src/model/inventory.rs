//! A machine as plain data.

use super::answers::Answers;
use super::device_id::{Backend, DeviceClass, DeviceId};
use super::failure::{FailedCall, Failure};
use super::fault::Fault;
use super::identity::{Vendor, WorkGroupMultiple};
use super::image_formats::ImageFormats;
use super::import::Import;
use super::kernel_test::KernelTest;
use super::kind::Kind;
use super::library::{Library, Status};
use super::system::System;
use cl_info::{Abi, DeviceInfo, Info, PlatformInfo};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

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
    /// OpenCL's platforms, in the loader's order.
    pub platforms: Vec<Platform>,
    /// The other backends that were asked, whether or not the machine has them.
    pub backends: Vec<OtherBackend>,
    /// How it was read, if it comes from a report and not from a driver or a dump of one.
    pub import: Option<Import>,
    /// The values that were left out in reading clinfo's JSON. [`Import::unread_rows`] has the same
    /// for any report.
    pub not_carried_over: Vec<String>,
    pub(crate) is_selection: bool,
    /// How the worker ended, if it was let end as programs do. A fault there is no gap.
    pub(crate) unload: Option<Result<(), Fault>>,
    /// For a bug report about this very machine. Dumps do not keep it.
    pub(crate) system: Option<System>,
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

/// What CUDA or Level Zero said. Its platforms and devices answer the nearest OpenCL keys.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OtherBackend {
    /// Which one it is.
    pub backend: Backend,
    /// Its library. The status is [`Status::LoadFailed`] if it is absent or does not start.
    pub library: Library,
    /// Its platforms.
    pub platforms: Vec<Platform>,
    /// How many platforms come before its own, whatever a selection drops.
    pub(crate) first_platform: usize,
}

/// A platform and its devices.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Platform {
    /// Its number on the whole machine. Other backends go on counting after OpenCL.
    pub index: usize,
    /// Its driver, as an index of [`Inventory::drivers`].
    pub driver: Option<usize>,
    /// Its keys.
    pub answers: Answers,
    /// Why its devices could not be listed.
    pub devices_error: Option<Failure>,
    /// Its devices.
    pub devices: Vec<Device>,
    /// How many devices it had before any selection.
    pub(crate) listed: usize,
    pub(crate) backend: Backend,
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
    /// Its place among all devices of the machine, once a selection may have dropped some.
    pub(crate) position: Option<usize>,
    /// Its place among all backends' devices of its class. For OpenCL's, that is `id.number`.
    pub(crate) class_position: Option<usize>,
    /// What `filter` spells.
    pub(crate) id: DeviceId,
    pub(crate) kernel_test: Option<KernelTest>,
    /// Whether it was partitioned from the device that has its numbers.
    pub(crate) is_sub_device: bool,
    /// This and the next are worked out once, as kernel authors ask in hot loops.
    pub(crate) vendor: OnceLock<Vendor>,
    pub(crate) multiple: OnceLock<Option<WorkGroupMultiple>>,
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
    /// The call behind `not_made`. There is none if the device lacks the feature, or if an object
    /// that this one needs was not made.
    pub(crate) failed_call: Option<FailedCall>,
}

impl Object {
    pub(crate) fn new(kind: &str, answers: Answers) -> Self {
        Self { kind: kind.into(), not_made: None, answers, formats: Vec::new(), failed_call: None }
    }
}

impl Inventory {
    pub(crate) fn new(loader: String, abi: Abi) -> Self {
        Self {
            registry: cl_info::REGISTRY.into(),
            origin: Origin::Live,
            abi,
            loader: Library::new(loader, Some(Kind::Loader), abi),
            layers: Vec::new(),
            drivers: Vec::new(),
            provisional: false,
            platforms: Vec::new(),
            import: None,
            backends: Vec::new(),
            not_carried_over: Vec::new(),
            is_selection: false,
            unload: None,
            system: None,
        }
    }

    /// OpenCL's platforms, and then those of the other backends.
    pub fn all_platforms(&self) -> impl Iterator<Item = &Platform> {
        self.platforms.iter().chain(self.backends.iter().flat_map(|other| &other.platforms))
    }

    pub(crate) fn all_platforms_mut(&mut self) -> impl Iterator<Item = &mut Platform> {
        let others = self.backends.iter_mut().flat_map(|other| &mut other.platforms);
        self.platforms.iter_mut().chain(others)
    }

    /// The devices of all platforms. OpenCL's come first.
    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.all_platforms().flat_map(|platform| &platform.devices)
    }

    /// The devices of OpenCL's platforms.
    pub fn opencl_devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    /// OpenCL's loader, layers and drivers.
    pub fn libraries(&self) -> impl Iterator<Item = &Library> {
        [&self.loader].into_iter().chain(&self.layers).chain(&self.drivers)
    }

    /// Whether answers are missing because something crashed or stalled.
    pub fn has_gaps(&self) -> bool {
        let others = self.backends.iter().map(|other| &other.library);
        self.libraries().chain(others).any(|library| library.status.is_fault())
    }

    /// Drops the answers of all other kinds. Platforms and devices stay listed.
    pub fn retain(&mut self, kinds: &[Kind]) {
        let keep = |kind, answers: &mut Answers| {
            if !kinds.contains(&kind) {
                answers.clear();
            }
        };
        keep(Kind::Loader, &mut self.loader.answers);
        for layer in &mut self.layers {
            keep(Kind::Layer, &mut layer.answers);
        }
        for platform in self.all_platforms_mut() {
            keep(Kind::Platform, &mut platform.answers);
            for device in &mut platform.devices {
                keep(Kind::Device, &mut device.answers);
                device.objects.retain(|object| kinds.iter().any(|kind| kind.name() == object.kind));
            }
        }
    }
}

impl OtherBackend {
    pub(crate) fn new(
        backend: Backend,
        library: Library,
        first_platform: usize,
        mut platforms: Vec<Platform>,
    ) -> Self {
        for platform in &mut platforms {
            platform.backend = backend;
        }
        Self { backend, library, platforms, first_platform }
    }

    /// Whether its library loaded and did not refuse to start.
    pub(crate) fn has_started(&self) -> bool {
        self.library.status != Status::LoadFailed
    }
}

impl Origin {
    /// The line with which text says that it shows the sample.
    pub const SAMPLE_NOTICE: &str = "This is the bundled sample, a recording of another machine.";
}

impl Platform {
    pub(crate) fn new(
        index: usize,
        driver: Option<usize>,
        answers: Answers,
        devices: Vec<Device>,
    ) -> Self {
        let listed = devices.last().map_or(0, |last| last.index.saturating_add(1));
        let backend = Backend::OpenCl;
        Self { index, driver, answers, devices_error: None, devices, listed, backend }
    }

    /// The API through which it is reached.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Platform, &Device)> {
        self.devices.iter().map(move |device| (self, device))
    }

    /// Its answers, with a typed method for each key.
    pub fn info(&self) -> Info<PlatformInfo, &Answers> {
        Info::new(&self.answers)
    }
}

impl Device {
    pub(crate) fn new(index: usize, answers: Answers) -> Self {
        Self {
            index,
            filter: String::new(),
            answers,
            objects: Vec::new(),
            position: None,
            class_position: None,
            id: DeviceId { backend: Backend::OpenCl, class: None, number: index },
            kernel_test: None,
            is_sub_device: false,
            vendor: OnceLock::new(),
            multiple: OnceLock::new(),
        }
    }

    pub(crate) fn set_id(&mut self, id: DeviceId) {
        self.id = id;
        self.filter = id.to_string();
    }

    /// The API through which it is reached.
    pub fn backend(&self) -> Backend {
        self.id.backend
    }

    /// Such as `gpu`, to show. Decisions look at `id.class`.
    pub(crate) fn type_word(&self) -> &'static str {
        self.id.class.map_or("unknown", DeviceClass::name)
    }

    /// What came of the test kernel, if it was run on this device. Dumps do not hold it.
    pub fn kernel_test(&self) -> Option<&KernelTest> {
        self.kernel_test.as_ref()
    }

    /// Its answers, with a typed method for each key.
    pub fn info(&self) -> Info<DeviceInfo, &Answers> {
        Info::new(&self.answers)
    }

    /// Its object of this kind, if one was asked for.
    pub fn object(&self, kind: Kind) -> Option<&Object> {
        self.objects.iter().find(|object| object.kind == kind.name())
    }
}
