//! A gate: whether enough devices meet some requirements.

use super::condition::{Condition, Found};
use crate::model::{
    Backend, Device, FailedCall, Inventory, Kind, Origin, Platform, TestOutcome, TestStep,
};

/// What a machine must have. By default that is one device, of any kind.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Requirements {
    /// A device qualifies only if it meets all of these.
    pub conditions: Vec<Condition>,
    /// Whether a device is ruled out by a failed attempt to build a kernel on it.
    pub must_build: bool,
    /// Whether a device qualifies only if it passed the test of `Collector::test_kernel`.
    pub must_run: bool,
    /// How many devices must qualify, at least.
    pub count: usize,
    /// Whether all of the devices must qualify, too.
    pub every: bool,
}

/// Which devices and machines meet the [`Requirements`]. `Display` says what each device had
/// instead.
#[derive(Debug)]
pub struct Verdict {
    pub(crate) requirements: Requirements,
    /// `Sample` if any of the machines is.
    pub(crate) origin: Origin,
    pub(crate) machines: Vec<CheckedMachine>,
}

#[derive(Debug)]
pub struct CheckedMachine {
    pub file: Option<String>,
    pub needed: usize,
    pub devices: Vec<CheckedDevice>,
}

#[derive(Debug)]
pub struct CheckedDevice {
    pub filter: String,
    pub name: String,
    pub unmet: Vec<Unmet>,
}

#[derive(Debug)]
pub enum Unmet {
    /// The position of a condition, and what each of its alternatives found.
    Condition(usize, Vec<Found>),
    Kernel(KernelTrouble),
}

#[derive(Debug)]
pub enum KernelTrouble {
    Tested(TestOutcome),
    /// An object that a kernel needs could not be made.
    NotMade(FailedCall),
    /// The device is only a record in a file.
    Recorded,
    /// It is only a record, or a driver's fault kept the test from it.
    RecordedOrFaulty,
    OtherBackend,
}

/// Whether at least `needed` devices meet every condition.
///
/// ```
/// use cl_inventory::{Inventory, query::check};
///
/// let conditions = ["global_mem_size >= 8GiB".parse()?, "cl_khr_fp64".parse()?];
/// assert!(check(&Inventory::sample(), &conditions, 1).passed());
/// # Ok::<(), cl_inventory::Error>(())
/// ```
pub fn check(inventory: &Inventory, conditions: &[Condition], needed: usize) -> Verdict {
    let conditions = conditions.to_vec();
    let mut verdict =
        Verdict::new(Requirements { conditions, count: needed, ..Default::default() });
    verdict.add(None, inventory);
    verdict
}

impl Default for Requirements {
    fn default() -> Self {
        Self { conditions: Vec::new(), must_build: false, must_run: false, count: 1, every: false }
    }
}

impl Requirements {
    fn unmet_by(&self, machine: &Inventory, platform: &Platform, device: &Device) -> Vec<Unmet> {
        let mut unmet = Vec::new();
        for (position, condition) in self.conditions.iter().enumerate() {
            if let Err(found) = condition.test(platform, device) {
                let found = found.into_iter().map(|found| found.on(machine)).collect();
                unmet.push(Unmet::Condition(position, found));
            }
        }
        if self.must_run
            && let Some(trouble) = why_it_does_not_run(machine, device)
        {
            unmet.push(Unmet::Kernel(trouble));
        } else if self.must_build
            && let Some(trouble) = why_it_does_not_build(device)
        {
            unmet.push(Unmet::Kernel(trouble));
        }
        unmet
    }
}

fn why_it_does_not_run(machine: &Inventory, device: &Device) -> Option<KernelTrouble> {
    match device.kernel_test() {
        Some(test) if test.passed() => None,
        Some(test) => Some(KernelTrouble::Tested(test.outcome.clone())),
        None if device.id.backend != Backend::OpenCl => Some(KernelTrouble::OtherBackend),
        None if machine.has_gaps() => Some(KernelTrouble::RecordedOrFaulty),
        None => Some(KernelTrouble::Recorded),
    }
}

fn why_it_does_not_build(device: &Device) -> Option<KernelTrouble> {
    if let Some(test) = device.kernel_test()
        && matches!(test.outcome, TestOutcome::Failed { step, .. } if step <= TestStep::Build)
    {
        return Some(KernelTrouble::Tested(test.outcome.clone()));
    }
    for kind in [Kind::Context, Kind::Queue, Kind::Program, Kind::Build, Kind::Kernel] {
        if let Some(call) = device.object(kind).and_then(|object| object.failed_call.as_ref()) {
            return Some(KernelTrouble::NotMade(call.clone()));
        }
    }
    None
}

impl Verdict {
    /// A verdict on no machine yet.
    pub fn new(requirements: Requirements) -> Self {
        Self { requirements, origin: Origin::Live, machines: Vec::new() }
    }

    /// Checks one more machine, by itself. Its rows start with `file`, if there is one.
    pub fn add(&mut self, file: Option<&str>, machine: &Inventory) {
        if machine.origin == Origin::Sample {
            self.origin = Origin::Sample;
        }
        let mut devices = Vec::new();
        for (platform, device) in machine.pairs() {
            devices.push(CheckedDevice {
                filter: device.filter.clone(),
                name: device.name().into(),
                unmet: self.requirements.unmet_by(machine, platform, device),
            });
        }
        let Requirements { count, every, .. } = self.requirements;
        let needed = if every { count.max(devices.len()) } else { count };
        self.machines.push(CheckedMachine { file: file.map(str::to_owned), needed, devices });
    }

    /// Whether there is a machine, and each has enough devices that qualify.
    pub fn passed(&self) -> bool {
        !self.machines.is_empty() && self.machines.iter().all(CheckedMachine::passed)
    }
}

impl CheckedMachine {
    /// How many of its devices qualify.
    pub fn met(&self) -> usize {
        self.devices.iter().filter(|device| device.unmet.is_empty()).count()
    }

    pub fn passed(&self) -> bool {
        self.met() >= self.needed
    }
}
