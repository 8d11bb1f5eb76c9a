//! The chain from a program to its devices, and the step at which each driver stopped.

use crate::host::Host;
use crate::knowledge::stem;
use cl_info::icd_loader_oclicd::{NAME, VENDOR, VERSION};
use cl_machine::{Call, Cause, Inventory, Library, Status, is_ocl_icd};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
pub struct Chain {
    pub library: Option<String>,
    pub loader: Option<String>,
    pub looks_in: Option<String>,
    pub variables: BTreeMap<&'static str, String>,
    pub drivers: Vec<Link>,
}

#[derive(Debug, Serialize)]
pub struct Link {
    pub registered_by: Option<String>,
    pub library: String,
    pub step: LoadStage,
    pub devices: usize,
}

/// A loader's steps, in order.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoadStage {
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

impl Chain {
    pub fn new(machine: &Inventory, host: Option<&Host>) -> Self {
        let mut chain = Self {
            library: None,
            loader: None,
            looks_in: None,
            variables: BTreeMap::new(),
            drivers: Vec::new(),
        };
        if machine.loader.status != Status::LoadFailed {
            chain.library = Some(machine.loader.name.clone());
            chain.loader = Some(loader_name(machine));
            chain.looks_in = host.and_then(Host::looks_in).map(str::to_owned);
        }
        if let Some(host) = host {
            for (name, variable) in &host.variables {
                chain.variables.insert(name, variable.value.clone());
            }
        }
        for (index, driver) in machine.drivers.iter().enumerate() {
            chain.drivers.push(Link {
                registered_by: driver.registered_by.as_ref().map(ToString::to_string),
                library: driver.name.clone(),
                step: LoadStage::reached_by(machine, index),
                devices: machine.devices_of(index).count(),
            });
        }
        chain
    }
}

fn loader_name(machine: &Inventory) -> String {
    let loader = &machine.loader;
    let [name, vendor, version] = [NAME, VENDOR, VERSION].map(|key| loader.answers.text(key));
    if is_ocl_icd(vendor) {
        format!("ocl-icd {version}")
    } else if name.is_empty() && machine.drivers.iter().any(|it| it.registered_by.is_some()) {
        "a loader that gives no name, as CUDA's and older ones of Khronos's do".into()
    } else if name.is_empty() {
        "an unnamed loader, or none".into()
    } else {
        format!("{name} {version} ({vendor})")
    }
}

impl LoadStage {
    pub fn reached_by(machine: &Inventory, index: usize) -> Self {
        let driver = &machine.drivers[index];
        let has_platform = machine.platforms_of(index).next().is_some();
        let Some(cause) = driver.causes.first().filter(|_| driver.status != Status::Ok) else {
            return if !has_platform && earlier_twin(machine, index).is_some() {
                Self::Duplicate
            } else if machine.devices_of(index).next().is_some() {
                Self::Done
            } else {
                Self::ListingDevices
            };
        };
        match cause {
            _ if cause.is_in_file() => Self::ReadingTheFile,
            Cause::EntryPointMissing { .. } => Self::FindingEntryPoints,
            Cause::ListingFailed(_) | Cause::NoPlatform | Cause::PlatformNotTaken => {
                Self::ListingPlatforms
            }
            Cause::Fault(fault) if fault.call == Call::ListDevices => Self::ListingDevices,
            _ if driver.status == Status::LoadFailed => Self::LoadingTheLibrary,
            _ if has_platform => Self::Answering,
            _ => Self::ListingPlatforms,
        }
    }
}

/// An earlier registration of the same library.
pub fn earlier_twin(machine: &Inventory, index: usize) -> Option<&Library> {
    let name = stem(&machine.drivers[index].name);
    let mut earlier = machine.drivers[..index].iter();
    earlier.find(|other| other.status == Status::Ok && stem(&other.name) == name)
}
