//! Gathering what the doctor needs to know of this host. It changes nothing there.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "it is only tested here"))]
mod android;
mod linker_trace;
#[cfg(target_os = "linux")]
mod linux;
mod other_libraries;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
mod trials;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use linux as this_system;
#[cfg(all(unix, not(target_os = "linux")))]
use other_unix as this_system;
#[cfg(windows)]
use windows as this_system;

use super::{Collector, home};
use crate::model::Inventory;
use crate::model::host::{Host, Target, Variable};
use crate::model::known_driver::KNOWN_DRIVERS;
use std::path::Path;
use std::{env, io};

/// Those that steer a loader. The drivers' masks are in [`KNOWN_DRIVERS`].
const VARIABLES: [&str; 9] = [
    "LD_LIBRARY_PATH",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_VENDORS",
    "OPENCL_DYLIB_PATH",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    "RUSTICL_ENABLE",
];

impl Inventory {
    /// Notes this machine's operating system, kernel and GPUs, for
    /// [`format::markdown`](crate::format::markdown) to show. The inventory must be of this machine.
    pub fn note_this_system(&mut self) {
        self.system = Some(this_system::system());
    }
}

impl Collector {
    pub(crate) fn gather_host(&self, machine: &Inventory) -> io::Result<Host> {
        let mut host = Host::new(this_system::system());
        let masks = KNOWN_DRIVERS.iter().flat_map(|driver| driver.masks);
        for &name in VARIABLES.iter().chain(masks) {
            if let Some(variable) = variable(name, machine) {
                host.variables.insert(name, variable);
            }
        }
        this_system::add_facts(&mut host, machine);
        host.alone = self.try_suspects(machine, &host)?;
        if let Some(linux) = &host.linux {
            host.better_library = self.find_better_library(machine, linux)?;
        }
        Ok(host)
    }
}

fn variable(name: &str, machine: &Inventory) -> Option<Variable> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    let paths: Vec<&Path> = match name {
        "OPENCL_DYLIB_PATH" => value.split(';').map(Path::new).collect(),
        _ => vec![Path::new(&value)],
    };
    let target = match paths.iter().find_map(|path| path.metadata().ok()) {
        Some(found) if found.is_dir() => Target::Folder,
        Some(_) => Target::File,
        None => Target::Nothing,
    };
    let loader = Path::new(&home::restore(&machine.loader.name)).canonicalize().ok();
    let names_loader =
        loader.is_some() && paths.iter().any(|path| path.canonicalize().ok() == loader);
    Some(Variable { value: home::hide(&value), target, names_loader })
}
