//! OpenCL as one of the user's programs sees it.
//!
//! 1. `run` runs the program under the dynamic linker's trace, and notes its variables and any
//!    `confinement`.
//! 2. `view` finds the loader and the drivers in the trace of the process that `choice` picks, and
//!    takes an inventory with that very loader, those drivers and those variables. All the usual
//!    rules then judge that inventory.
//! 3. `rules` adds what only the trace shows, and `launcher` what to do where no trace can be had.

mod choice;
mod confinement;
mod launcher;
mod rules;
mod run;
mod view;

use cl_machine::Vendor;
use confinement::Confinement;
use launcher::Launcher;
pub use rules::{failed_all_the_same, judge};
use serde::Serialize;
pub use view::examine;

/// What was seen of a program. It is `program` in the doctor's JSON.
#[derive(Debug, Default, Serialize)]
pub struct Program {
    pub command: Vec<String>,
    /// Its exit status, or 128 and the number of the signal that ended it.
    pub status: i32,
    /// Whether the user ended it.
    pub interrupted: bool,
    /// The name of the process that looked for OpenCL, which may be a wrapper's child.
    pub process: Option<String>,
    /// The OpenCL library that it took.
    pub loader: Option<String>,
    /// The names under which it looked for one in vain.
    pub looked_for: Vec<String>,
    /// The drivers that it tried to load.
    pub drivers: Vec<Driver>,
    /// What is not as in the doctor's own process.
    pub differences: Vec<String>,
    /// Whether the variables that it was started with could be read.
    pub variables_seen: bool,

    /// Such as `SIGSEGV`.
    #[serde(skip)]
    pub signal: Option<String>,
    /// The first few programs that were traced.
    #[serde(skip)]
    traced: Vec<String>,
    /// What it runs its work through, out of the trace's reach.
    #[serde(skip)]
    launcher: Option<Launcher>,
    #[serde(skip)]
    confinement: Option<Confinement>,
    /// Why an OpenCL library that it found did not load.
    #[serde(skip)]
    pub loader_error: Option<String>,
    /// Why a process could not start or load a module, if another library than OpenCL's is at fault.
    #[serde(skip)]
    other_error: Option<String>,
    /// The programs that looked for OpenCL in another setting.
    #[serde(skip)]
    pub passed_over: Vec<String>,
    /// The OpenCL library of the doctor's own process.
    #[serde(skip)]
    own_loader: Option<String>,
    /// The drivers that have devices for the doctor and none for it, each with its GPUs' vendor.
    #[serde(skip)]
    lost: Vec<(String, Option<Vendor>)>,
    /// Whether it tried other drivers than its loader and the variables that were seen lead to.
    #[serde(skip)]
    pub steers_itself: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Driver {
    pub library: String,
    pub loaded: bool,
    /// Why it did not load.
    pub error: Option<String>,
    /// The file that the error is about, or the name of the one that was not found.
    pub at_fault: Option<String>,

    /// What had brought that file into the process.
    #[serde(skip)]
    brought_by: Option<String>,
    /// The copy that the doctor's worker loaded in its place.
    #[serde(skip)]
    working_copy: Option<String>,
    /// Whether the program failed while the driver's initialisers ran.
    #[serde(skip)]
    has_ended_it: bool,
    /// Whether it loads in a worker that has the program's loader and variables.
    #[serde(skip)]
    loads_in_worker: bool,
}

impl Program {
    /// The driver with this name, if it loads in the program and not in a worker, or the reverse.
    pub fn disagrees_on(&self, library: &str) -> Option<&Driver> {
        self.drivers.iter().find(|it| it.library == library && it.loaded != it.loads_in_worker)
    }

    /// Whether it has a driver whose devices the doctor cannot list.
    pub fn has_unknown_devices(&self) -> bool {
        self.drivers.iter().any(|driver| driver.loaded && !driver.loads_in_worker)
    }

    /// Whether it looked for OpenCL, and got as far as no driver.
    pub fn reaches_no_driver(&self) -> bool {
        self.process.is_some() && !self.drivers.iter().any(|driver| driver.loaded)
    }

    pub fn has_failed(&self) -> bool {
        self.status != 0 && !self.interrupted
    }

    /// Such as `exited with 1`.
    pub fn ending(&self) -> String {
        match &self.signal {
            _ if self.interrupted => "was interrupted".into(),
            Some(signal) => format!("died of {signal}"),
            None => format!("exited with {}", self.status),
        }
    }
}
