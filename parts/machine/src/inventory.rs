//! A machine as plain data: its libraries, its platforms and their devices.

use crate::cause::Cause;
use crate::device::Device;
use crate::fault::Fault;
use crate::library::Library;
use crate::system::System;
use cl_dump::{Answers, Backend, Failure, Import, Kind, Origin, Pairs, Status, schema};
use cl_info::{Abi, Info, PlatformInfo, platform};

/// Everything that a machine's OpenCL stack said.
#[derive(Debug, Clone)]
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
    /// Whether a selection may have dropped some devices.
    pub is_selection: bool,
    /// How the worker ended, if it was let end as programs do. A fault there is no gap.
    pub unload: Option<Result<(), Fault>>,
    /// For a bug report about this very machine. Dumps do not keep it.
    pub system: Option<System>,
    /// The fields and the backends of its dump that only a later release knows.
    pub(crate) unknown: (Pairs<serde_json::Value>, Vec<schema::OtherBackend>),
}

/// What CUDA or Level Zero said. Its platforms and devices answer the nearest OpenCL keys.
#[derive(Debug, Clone)]
pub struct OtherBackend {
    /// Which one it is.
    pub backend: Backend,
    /// Its library. The status is [`Status::LoadFailed`] if it is absent or does not start.
    pub library: Library,
    /// Its platforms.
    pub platforms: Vec<Platform>,
    /// How many platforms come before its own, whatever a selection drops.
    pub first_platform: usize,
}

/// A platform and its devices.
#[derive(Debug, Clone)]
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
    pub listed: usize,
    /// The API through which it is reached.
    pub backend: Backend,
}

impl Inventory {
    pub fn new(loader: String, abi: Abi) -> Self {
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
            is_selection: false,
            unload: None,
            system: None,
            unknown: Default::default(),
        }
    }

    /// OpenCL's platforms, and then those of the other backends.
    pub fn all_platforms(&self) -> impl Iterator<Item = &Platform> {
        self.platforms.iter().chain(self.backends.iter().flat_map(|other| &other.platforms))
    }

    pub fn all_platforms_mut(&mut self) -> impl Iterator<Item = &mut Platform> {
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

    /// Each of [`Inventory::devices`], with its platform.
    pub fn pairs(&self) -> impl Iterator<Item = (&Platform, &Device)> {
        self.all_platforms().flat_map(Platform::pairs)
    }

    /// `driver` is an index of [`Inventory::drivers`].
    pub fn platforms_of(&self, driver: usize) -> impl Iterator<Item = &Platform> {
        self.platforms.iter().filter(move |platform| platform.driver == Some(driver))
    }

    pub fn devices_of(&self, driver: usize) -> impl Iterator<Item = &Device> {
        self.platforms_of(driver).flat_map(|platform| &platform.devices)
    }

    /// Whether a crash or a stall was seen while devices worked side by side, and could not be
    /// blamed on one of them.
    pub fn has_unblamed_fault(&self) -> bool {
        let mut causes = self.libraries().flat_map(|library| &library.causes);
        causes.any(|cause| matches!(cause, Cause::FaultSideBySide(_)))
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
                device
                    .objects
                    .retain(|object| object.kind.known().is_some_and(|kind| kinds.contains(&kind)));
            }
        }
    }
}

impl OtherBackend {
    pub fn new(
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
    pub fn has_started(&self) -> bool {
        self.library.status != Status::LoadFailed
    }
}

impl Platform {
    pub fn new(
        index: usize,
        driver: Option<usize>,
        answers: Answers,
        devices: Vec<Device>,
    ) -> Self {
        let listed = devices.last().map_or(0, |last| last.index.saturating_add(1));
        let backend = Backend::OpenCl;
        Self { index, driver, answers, devices_error: None, devices, listed, backend }
    }

    /// Its name, trimmed. It is empty if the key failed.
    pub fn name(&self) -> &str {
        self.answers.text(platform::NAME).trim()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Platform, &Device)> {
        self.devices.iter().map(move |device| (self, device))
    }

    /// Its answers, with a typed method for each key.
    pub fn info(&self) -> Info<PlatformInfo, &Answers> {
        Info::new(&self.answers)
    }
}
