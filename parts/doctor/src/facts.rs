//! Everything that the rules may look at.

use crate::advice::Advice;
use crate::finding::Subject;
use crate::host::{Host, Linux, Trial};
use crate::knowledge::{Distribution, Family, KnownDriver, stem};
use crate::program::Program;
use cl_info::icd_loader_oclicd;
use cl_machine::{
    Device, FailedCall, Gpu, Inventory, Kind, Library, Os, Platform, Selector, Status, is_ocl_icd,
};

pub struct Facts<'a> {
    /// The whole machine.
    pub machine: &'a Inventory,
    /// The devices that the user asked about.
    pub selected: &'a Inventory,
    pub has_selector: bool,
    /// Whether the selector takes only GPUs.
    pub wants_gpu: bool,
    pub selector: &'a Selector,
    /// `None` for a dump.
    pub host: Option<&'a Host>,
    pub os: Os,
}

impl<'a> Facts<'a> {
    pub fn new(
        machine: &'a Inventory,
        selected: &'a Inventory,
        selector: &'a Selector,
        host: Option<&'a Host>,
    ) -> Self {
        let os = host.map_or_else(|| Os::from_inventory(machine), |host| host.system.os);
        let (has_selector, wants_gpu) = (!selector.is_empty(), selector.takes_only_gpus());
        Self { machine, selected, has_selector, wants_gpu, selector, host, os }
    }

    pub fn linux(&self) -> Option<&'a Linux> {
        self.host?.linux.as_ref()
    }

    pub fn program(&self) -> Option<&'a Program> {
        self.host?.program.as_ref()
    }

    /// A dump names none, and so gets no package's name.
    pub fn distribution(&self) -> &'a Distribution {
        static UNKNOWN: Distribution = Distribution { id: String::new(), release: String::new() };
        self.linux().map_or(&UNKNOWN, |linux| &linux.distribution)
    }

    /// Whether it is a report of which a part is missing.
    pub fn is_partial(&self) -> bool {
        self.machine.import.as_ref().is_some_and(|import| import.is_cut_short)
    }

    /// Whether the device that the user wants may be there, in a place that the doctor cannot see.
    pub fn may_hide_devices(&self) -> bool {
        let is_undecided = self.machine.leaves_undecided(self.selector);
        self.is_partial()
            || (is_undecided && self.selected.devices().next().is_none())
            || self.program().is_some_and(Program::has_unknown_devices)
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.host?.variable(name)
    }

    pub fn alone(&self, driver: usize) -> Option<&'a Trial> {
        self.host?.alone.get(&driver)
    }

    pub fn has_loader(&self) -> bool {
        self.machine.loader.status != Status::LoadFailed
    }

    /// The GPUs that the kernel is seen to have.
    pub fn gpus(&self) -> &'a [Gpu] {
        self.host.and_then(|host| host.system.gpus.as_deref()).unwrap_or_default()
    }

    /// Whether the machine is seen to have no GPU.
    pub fn has_no_gpu(&self) -> bool {
        let kernels_gpus = self.host.and_then(|host| host.system.gpus.as_ref());
        kernels_gpus.is_some_and(Vec::is_empty) && self.machine.gpus().next().is_none()
    }

    /// Whether a selected device is listed and says that it is available.
    pub fn has_available_device(&self) -> bool {
        self.selected.devices().any(|device| why_unavailable(device).is_none())
    }

    /// Whether a CPU device is what the user is missing.
    pub fn needs_cpu_device(&self) -> bool {
        !self.wants_gpu && !self.has_available_device() && self.gpus().is_empty()
    }

    /// How to get a driver for the device that the user wants.
    pub fn install_a_driver(&self) -> String {
        let for_gpu = self.os.install_gpu_driver();
        let for_cpu = match self.os {
            Os::Linux => {
                format!("install {} to run OpenCL on the CPU", self.distribution().software("pocl"))
            }
            other => other.install_cpu_driver().into(),
        };
        if self.wants_gpu || !self.gpus().is_empty() {
            for_gpu.into()
        } else if self.has_no_gpu() {
            for_cpu
        } else {
            format!("{for_gpu}; if there is no GPU, {for_cpu}")
        }
    }

    /// The fix for a driver that is proven to be broken.
    pub fn update_or_disable(&self, driver: &Library) -> String {
        format!("update or reinstall the driver; to do without it, {}", self.os.disable(driver))
    }

    pub fn is_registered(&self, library: &str) -> bool {
        self.machine.drivers.iter().any(|driver| stem(&driver.name) == stem(library))
    }

    /// A registered driver, and the devices that it is known to serve.
    pub fn subjects_of_driver(&self, driver: usize) -> Vec<Subject> {
        let mut subjects = self.served_by(&self.machine.drivers[driver].name);
        subjects.push(Subject::Driver(driver));
        subjects
    }

    /// The devices that a library is known to serve.
    pub fn served_by(&self, library: &str) -> Vec<Subject> {
        let Some(known) = KnownDriver::find(library) else { return Vec::new() };
        let mut subjects = Vec::new();
        match known.family {
            Family::Vendor | Family::Clover => subjects.push(Subject::Gpus(known.vendors[0])),
            Family::Rusticl => {
                let gpus = self.gpus().iter().filter(|gpu| known.fits(gpu));
                subjects.extend(gpus.map(|gpu| Subject::Gpus(gpu.vendor)));
            }
            Family::Pocl => {}
        }
        if subjects.is_empty() {
            subjects.push(Subject::Cpu);
        }
        subjects
    }

    /// Whether a library serves a GPU that this machine has.
    pub fn serves_a_gpu_here(&self, library: &str) -> bool {
        let served = self.served_by(library);
        self.gpus().iter().any(|gpu| served.contains(&Subject::Gpus(gpu.vendor)))
    }

    pub fn is_ocl_icd(&self) -> bool {
        is_ocl_icd(self.machine.loader.answers.text(icd_loader_oclicd::VENDOR))
    }
}

/// What went wrong with a library, on one line.
pub fn describe(library: &Library) -> String {
    if library.causes.is_empty() { "it failed".into() } else { library.detail().join("; ") }
}

pub fn platform_title(platform: &Platform) -> String {
    format!("platform {} ({})", platform.index, platform.name())
}

pub fn device_title(device: &Device) -> String {
    format!("{} ({})", device.id, device.name())
}

pub fn gpu_title(gpu: &Gpu) -> String {
    format!("the {} GPU at {} ({})", gpu.vendor, gpu.address, gpu.model)
}

pub fn is_usable(device: &Device) -> bool {
    device.why_unavailable().is_none() && failed_context(device).is_none() && !device.fails_test()
}

/// Why no program could start on it, by its own answers and the objects that `--all` made.
pub fn why_unavailable(device: &Device) -> Option<String> {
    // A crash or a stall says nothing of that, and has a finding of its own.
    let refusal = failed_context(device).filter(|call| !call.failure.is_fault());
    device.why_unavailable().map(str::to_owned).or(refusal.map(FailedCall::to_string))
}

fn failed_context(device: &Device) -> Option<&FailedCall> {
    device.object(Kind::Context)?.failed_call()
}

/// What registers a library, or `otherwise`.
pub fn registered_by(library: &Library, otherwise: &str) -> String {
    library.registered_by.as_ref().map_or(otherwise.into(), ToString::to_string)
}
