//! A gate: whether enough devices meet some requirements.

use super::condition::{Condition, Shortfall};
use crate::model::{
    Backend, Device, FailedCall, Inventory, Kind, Origin, Platform, TestOutcome, TestStep,
};
use cl_info::device;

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
    /// How many more machines there are, whose files could not be read.
    pub(crate) unreadable: usize,
}

#[derive(Debug)]
pub struct CheckedMachine {
    pub file: Option<String>,
    pub needed: usize,
    /// Whether its report is cut short, so that it may have more devices.
    pub is_partial: bool,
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
    /// A condition, by its position.
    Condition(usize, Shortfall),
    Unavailable(&'static str),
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
            if let Err(mut shortfall) = condition.test(platform, device) {
                shortfall.found =
                    shortfall.found.into_iter().map(|found| found.on(machine)).collect();
                unmet.push(Unmet::Condition(position, shortfall));
            }
        }
        if let Some(reason) = device.why_unavailable()
            && !self.conditions.iter().any(|condition| condition.names(device::AVAILABLE.info()))
        {
            unmet.push(Unmet::Unavailable(reason));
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
    // No call failed, so the driver was abandoned before this device's turn.
    let was_never_tried = device.object(Kind::Context).is_some_and(|it| it.not_made.is_some());
    was_never_tried.then_some(KernelTrouble::RecordedOrFaulty)
}

impl Verdict {
    /// A verdict on no machine yet.
    pub fn new(requirements: Requirements) -> Self {
        Self { requirements, origin: Origin::Live, machines: Vec::new(), unreadable: 0 }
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
        let is_partial = machine.import.as_ref().is_some_and(|import| import.is_cut_short);
        self.machines.push(CheckedMachine {
            file: file.map(str::to_owned),
            needed,
            is_partial,
            devices,
        });
    }

    /// Counts machines whose files could not be read. They are unknown, so the verdict fails.
    pub fn add_unreadable(&mut self, count: usize) {
        self.unreadable += count;
    }

    /// Whether there is a machine, and each has enough devices that qualify.
    pub fn passed(&self) -> bool {
        let is_all_read = !self.machines.is_empty() && self.unreadable == 0;
        is_all_read && self.machines.iter().all(CheckedMachine::passed)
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

    /// How many of its devices fail only for what is unknown.
    pub fn unknown(&self) -> usize {
        self.devices.iter().filter(|device| device.is_unknown()).count()
    }

    /// Whether it does not pass, but could if more were known.
    pub fn is_unknown(&self, every: bool) -> bool {
        let at_best = self.met() + self.unknown();
        let is_ruled_out = every && at_best < self.devices.len();
        !self.passed() && !is_ruled_out && (at_best >= self.needed || self.is_partial)
    }
}

impl CheckedDevice {
    pub fn is_unknown(&self) -> bool {
        !self.unmet.is_empty() && self.unmet.iter().all(Unmet::is_unknown)
    }
}

impl Unmet {
    /// Whether nothing was seen that speaks against the device.
    pub fn is_unknown(&self) -> bool {
        match self {
            Unmet::Condition(_, shortfall) => shortfall.is_unknown,
            Unmet::Unavailable(_) | Unmet::Kernel(KernelTrouble::NotMade(_)) => false,
            Unmet::Kernel(KernelTrouble::Tested(outcome)) => outcome.is_busy(),
            Unmet::Kernel(_) => true,
        }
    }
}
