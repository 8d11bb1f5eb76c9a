//! A gate: whether enough devices meet some requirements.

mod view;

use crate::condition::{Candidate, Condition};
use cl_info::device;
use cl_machine::{Backend, Device, Inventory, Kind, Origin, TestOutcome, TestStep};
use serde::Serialize;

/// What a machine must have. By default that is one device, of any kind.
#[derive(Debug, Clone)]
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
    requirements: Requirements,
    /// `Sample` if any of the machines is.
    origin: Origin,
    machines: Vec<CheckedMachine>,
    /// How many more machines there are, whose files could not be read.
    unreadable: usize,
}

/// Counts of devices, or of machines.
#[derive(Debug, Clone, Copy, Serialize)]
struct Tally {
    passed: bool,
    needed: usize,
    met: usize,
    /// How many fail only for what is unknown.
    unknown: usize,
}

#[derive(Debug, Serialize)]
struct CheckedMachine {
    file: Option<String>,
    #[serde(flatten)]
    tally: Tally,
    /// Whether the machine does not pass, but could if more were known.
    #[serde(skip)]
    is_unknown: bool,
    /// Whether its report is cut short, so that it may have more devices.
    #[serde(skip)]
    is_partial: bool,
    #[serde(skip)]
    devices: Vec<CheckedDevice>,
}

#[derive(Debug, Serialize)]
struct CheckedDevice {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    filter: String,
    name: String,
    unmet: Vec<Unmet>,
}

/// A condition that does not hold, or is not known to. `Display` gives it with what was found.
#[derive(Debug, Clone, Serialize)]
pub struct Unmet {
    /// As it was typed.
    pub condition: String,
    /// What the device had instead.
    pub found: String,
    /// Whether the source does not tell, so that the device may well meet the condition.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unknown: bool,
}

/// Whether at least `needed` devices meet every condition.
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
    fn unmet_by(&self, machine: &Inventory, candidate: Candidate) -> Vec<Unmet> {
        let device = candidate.device;
        let mut unmet = Vec::from_iter(self.conditions.iter().filter_map(|it| it.unmet(candidate)));
        if let Some(reason) = device.why_unavailable()
            && !self.conditions.iter().any(|condition| condition.names(device::AVAILABLE.info()))
        {
            unmet.push(Unmet {
                condition: "available".into(),
                found: reason.into(),
                unknown: false,
            });
        }
        if self.must_run
            && let Some(trouble) = why_it_does_not_run(machine, device)
        {
            unmet.push(trouble);
        } else if self.must_build {
            unmet.extend(why_it_does_not_build(device));
        }
        unmet
    }
}

const RECORDED_OR_FAULTY: &str = "its driver crashed or stalled first, or it is a recording";

fn kernel_failed(found: impl ToString) -> Unmet {
    Unmet { condition: "test kernel".into(), found: found.to_string(), unknown: false }
}

fn kernel_tested(outcome: &TestOutcome) -> Unmet {
    Unmet { unknown: outcome.is_busy(), ..kernel_failed(outcome) }
}

fn kernel_not_tested(reason: &str) -> Unmet {
    Unmet { unknown: true, ..kernel_failed(format!("not tested: {reason}")) }
}

fn why_it_does_not_run(machine: &Inventory, device: &Device) -> Option<Unmet> {
    Some(match device.kernel_test() {
        Some(test) if test.passed() => return None,
        Some(test) => kernel_tested(&test.outcome),
        None if device.id.backend != Backend::OpenCl => {
            kernel_not_tested("the test kernel runs only on OpenCL's devices")
        }
        None if machine.has_gaps() => kernel_not_tested(RECORDED_OR_FAULTY),
        None => kernel_not_tested("a kernel runs on a live device, not on a recording of one"),
    })
}

fn why_it_does_not_build(device: &Device) -> Option<Unmet> {
    if let Some(test) = device.kernel_test()
        && matches!(test.outcome, TestOutcome::Failed { step, .. } if step <= TestStep::Build)
    {
        return Some(kernel_tested(&test.outcome));
    }
    for kind in [Kind::Context, Kind::Queue, Kind::Program, Kind::Build, Kind::Kernel] {
        if let Some(call) = device.object(kind).and_then(|object| object.failed_call()) {
            return Some(kernel_failed(call));
        }
    }
    // No call failed, so the driver was abandoned before this device's turn.
    let was_never_tried = device.object(Kind::Context).is_some_and(|it| it.not_made.is_some());
    was_never_tried.then(|| kernel_not_tested(RECORDED_OR_FAULTY))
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
        let file = file.map(str::to_owned);
        let mut devices = Vec::new();
        for (platform, device) in machine.pairs() {
            let is_from_report = machine.import.is_some();
            let candidate = Candidate { is_from_report, ..Candidate::new(platform, device) };
            devices.push(CheckedDevice {
                file: file.clone(),
                filter: device.id.to_string(),
                name: device.name().into(),
                unmet: self.requirements.unmet_by(machine, candidate),
            });
        }

        let Requirements { count, every, .. } = self.requirements;
        let needed = if every { count.max(devices.len()) } else { count };
        let met = devices.iter().filter(|device| device.unmet.is_empty()).count();
        let unknown = devices.iter().filter(|device| device.is_unknown()).count();
        let is_partial = machine.import.as_ref().is_some_and(|import| import.is_cut_short);
        // The rest of a report may have a device that fails, or one that qualifies.
        let passed = met >= needed && !(every && is_partial);
        let is_ruled_out = every && met + unknown < devices.len();
        let is_unknown = !passed && !is_ruled_out && (met + unknown >= needed || is_partial);
        let tally = Tally { passed, needed, met, unknown };
        self.machines.push(CheckedMachine { file, tally, is_unknown, is_partial, devices });
    }

    /// Counts machines whose files could not be read. They are unknown, so the verdict fails.
    pub fn add_unreadable(&mut self, count: usize) {
        self.unreadable += count;
    }

    /// Whether there is a machine, and each has enough devices that qualify.
    pub fn passed(&self) -> bool {
        self.count_machines().passed
    }

    /// `None` if files were checked, so that machines are counted in place of devices.
    fn only_machine(&self) -> Option<&CheckedMachine> {
        self.machines.first().filter(|first| self.machines.len() == 1 && first.file.is_none())
    }

    fn count_machines(&self) -> Tally {
        let needed = self.machines.len() + self.unreadable;
        let met = self.machines.iter().filter(|machine| machine.tally.passed).count();
        let unknown = self.machines.iter().filter(|machine| machine.is_unknown).count();
        Tally { passed: met > 0 && met == needed, needed, met, unknown: unknown + self.unreadable }
    }
}

impl CheckedDevice {
    /// Whether the device fails, though nothing was seen that speaks against it.
    fn is_unknown(&self) -> bool {
        !self.unmet.is_empty() && self.unmet.iter().all(|unmet| unmet.unknown)
    }
}
