//! Gathering what the doctor needs to know of this host. It changes nothing there.

#[cfg(target_os = "linux")]
mod hardware;
#[cfg(target_os = "linux")]
mod linux;

use super::{Collector, home, isolate};
use crate::model::Inventory;
use crate::model::host::{Host, Target, Variable};
use std::path::Path;
use std::{env, io};

const VARIABLES: [&str; 12] = [
    "CUDA_VISIBLE_DEVICES",
    "LD_LIBRARY_PATH",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_VENDORS",
    "OPENCL_DYLIB_PATH",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    "ROCR_VISIBLE_DEVICES",
    "RUSTICL_ENABLE",
    "ZE_AFFINITY_MASK",
];

impl Collector {
    pub(crate) fn gather_host(&self, inventory: &Inventory) -> io::Result<Host> {
        let host = Host {
            variables: VARIABLES
                .into_iter()
                .filter_map(|name| Some((name, variable(name)?)))
                .collect(),
            alone: match &self.worker {
                Some(worker) => isolate::try_each(self, worker, &inventory.drivers)?,
                None => Default::default(),
            },
            #[cfg(target_os = "linux")]
            linux: Some(linux::gather(inventory)),
            #[cfg(not(target_os = "linux"))]
            linux: None,
        };
        Ok(host)
    }
}

fn variable(name: &str) -> Option<Variable> {
    let value = env::var_os(name)?;
    let names = match Path::new(&value).metadata() {
        Ok(found) if found.is_dir() => Target::Folder,
        Ok(_) => Target::File,
        Err(_) => Target::Nothing,
    };
    Some(Variable { value: home::hide(&value.to_string_lossy()), names })
}
