//! Facts about a host that no OpenCL call tells. They are plain data, so a test can make them up.

use crate::knowledge::{Distribution, Family, KnownDriver};
use crate::program::Program;
use crate::windows::Windows;
use cl_machine::{Fault, System};
use std::collections::BTreeMap;

/// Where a Linux distribution's packages register their drivers.
pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

#[derive(Debug)]
pub struct Host {
    pub system: System,
    /// Those that are set and steer a loader or a driver.
    pub variables: BTreeMap<&'static str, Variable>,
    /// What drivers did in a process of their own, by their index. Only suspects are tried.
    pub alone: BTreeMap<usize, Trial>,
    /// Another OpenCL library on this host that worked where the loaded one did not.
    pub better_library: Option<BetterLibrary>,
    /// A folder of PoCL's cache that this user cannot write to.
    pub closed_cache_folder: Option<String>,
    /// Says which temporary folder cannot be written, and why. It is tried only if a device fails.
    pub closed_temporary_folder: Option<String>,
    /// The program in whose setting all of this was seen.
    pub program: Option<Program>,
    /// Each of these three is `None` on other systems.
    pub linux: Option<Linux>,
    pub windows: Option<Windows>,
    pub android: Option<Android>,
    /// On macOS and Android, where the OpenCL library looks for `.icd` files, if it is a loader.
    pub icd_folder: Option<String>,
}

#[derive(Debug)]
pub struct Variable {
    pub value: String,
    /// What its value names, taken as a path.
    pub target: Target,
    /// Whether that is the OpenCL library that was loaded.
    pub names_loader: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    Folder,
    File,
    Nothing,
}

/// What a driver did in a process of its own.
#[derive(Debug, Default)]
pub struct Trial {
    pub platforms: usize,
    pub devices: usize,
    /// Whether the test kernel was run, and no device failed it.
    pub passes_test: bool,
    /// How it failed when its process exited in the usual way.
    pub at_unload: Option<Fault>,
    /// What it printed, with its error messages turned on.
    pub messages: Vec<String>,
    /// The libraries that it tried to open once it was running, and that did not load.
    pub missing_libraries: Vec<MissingLibrary>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MissingLibrary {
    pub name: String,
    pub wanted_by: String,
    /// True if `wanted_by` is linked against it. A library that is opened by name may be optional.
    pub is_linked: bool,
    /// Why it did not load, if it is there.
    pub error: Option<String>,
}

#[derive(Debug)]
pub enum BetterLibrary {
    /// This loader served the same drivers without the crash.
    Loader(String),
    /// This `libOpenCL.so` lists devices, but programs ask for `libOpenCL.so.1`.
    Unversioned(String),
}

#[derive(Debug, Default)]
pub struct Linux {
    pub distribution: Distribution,
    pub sandbox: Option<Sandbox>,
    /// Where the loader looks for `.icd` files.
    pub looks_in: String,
    /// Why this user cannot list that folder, if it is there.
    pub folder_refusal: Option<String>,
    /// The conda environment that the loader belongs to.
    pub prefix: Option<String>,
    /// The copies of the OpenCL library on the search path, other than the one that was loaded.
    pub other_loaders: Vec<String>,
    /// The libraries that the files in [`SYSTEM_FOLDER`] name.
    pub system_drivers: Vec<String>,
    /// The well-known drivers' libraries that are on disk.
    pub installed_drivers: Vec<String>,
    /// By the index of a driver that does not load: a copy on disk of the library that it lacks,
    /// which is its own or a newer one of a dependency.
    pub better_copies: BTreeMap<usize, String>,
    /// Whether no `libOpenCL.so` is on the search path.
    pub lacks_unversioned_loader: bool,
    /// Those of the GPUs' and the well-known drivers' device nodes that exist.
    pub nodes: Vec<Node>,
    /// The limit that `ulimit -v` shows, in KiB.
    pub address_space: Option<u64>,
    pub nvidia: Nvidia,
}

#[derive(Debug, Default)]
pub struct Android {
    /// The OpenCL libraries that the phone's maker ships.
    pub vendor_libraries: Vec<String>,
    /// The GPU's device nodes that this program may not open, each with the reason.
    pub closed_nodes: Vec<(String, String)>,
    /// Whether the GPU is Qualcomm's, whose library no loader takes.
    pub has_adreno: bool,
}

/// Something that decides which device nodes a process sees.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux looks for one"))]
pub enum Sandbox {
    Apptainer,
    /// Docker, or one that looks like it.
    Container,
    Flatpak,
    Kubernetes,
    Podman,
    /// A system service of systemd's.
    Service,
    Snap,
}

#[derive(Debug, Default)]
pub struct Node {
    pub path: String,
    pub group: String,
    pub mode: u32,
    /// Why this user cannot read and write it.
    pub refusal: Option<String>,
    /// Whether its owner, its group and its mode let this process in.
    pub is_open_by_mode: bool,
    /// Whether `/etc/group` has this user in its group, whatever this process has.
    pub lists_user: bool,
}

#[derive(Debug, Default)]
pub struct Nvidia {
    /// Whether the kernel module `nvidia_uvm` is loaded.
    pub has_uvm: bool,
    pub module_version: Option<String>,
    pub library_version: Option<String>,
}

impl Host {
    /// A host of which nothing else is known yet.
    pub fn new(system: System) -> Self {
        Self {
            system,
            variables: BTreeMap::new(),
            alone: BTreeMap::new(),
            better_library: None,
            closed_cache_folder: None,
            closed_temporary_folder: None,
            program: None,
            linux: None,
            windows: None,
            android: None,
            icd_folder: None,
        }
    }

    /// The folder or the registry key in which the loader looks for drivers.
    pub fn looks_in(&self) -> Option<&str> {
        let key = self.windows.as_ref().map(|windows| windows.registrations.vendors.path.as_str());
        let folder = self.linux.as_ref().map(|linux| linux.looks_in.as_str());
        key.or(folder).or(self.icd_folder.as_deref())
    }

    /// Whether Windows or Android has an OpenCL library on disk that may be unable to load.
    pub fn has_unloaded_library(&self) -> bool {
        let first = self.windows.as_ref().and_then(|windows| windows.loaders.first());
        first.is_some_and(|file| file.defect.is_some())
            || self.android.as_ref().is_some_and(|android| !android.vendor_libraries.is_empty())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|variable| variable.value.as_str())
    }

    /// Whether a driver is known to have no device on this host, whatever else is wrong.
    pub fn has_nothing_for(&self, library: &str) -> bool {
        let Some(known) = KnownDriver::find(library) else { return false };
        let Some(gpus) = &self.system.gpus else { return false };
        match known.family {
            Family::Vendor | Family::Clover => !self.system.may_have_gpu_of(&known.vendors),
            Family::Rusticl => {
                self.variable("RUSTICL_ENABLE").is_none() && !gpus.iter().any(|gpu| known.fits(gpu))
            }
            Family::Pocl => false,
        }
    }
}

impl Linux {
    /// NVIDIA's nodes for single cards, such as `/dev/nvidia0`.
    pub fn nvidia_cards(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| is_nvidia_card(&node.path))
    }

    /// Whether the kernel's modules and the nodes' owners are out of reach.
    pub fn is_container(&self) -> bool {
        !matches!(self.sandbox, None | Some(Sandbox::Service))
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.path == path)
    }
}

pub fn is_nvidia_card(node: &str) -> bool {
    node.strip_prefix("/dev/nvidia").is_some_and(|number| number.parse::<u8>().is_ok())
}
