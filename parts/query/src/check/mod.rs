//! A gate: whether enough devices meet some requirements.

mod causes;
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
    /// Each condition as an [`Unmet`] has it.
    condition_texts: Vec<String>,
    /// `Sample` if any of the machines is.
    origin: Origin,
    machines: Vec<CheckedMachine>,
    /// How many more machines there are, whose files could not be read.
    unreadable: usize,
    shows_only_failing: bool,
}

/// What came of a device, or of a machine.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Pass,
    Fail,
    /// It does not pass, but could if more were known.
    Unknown,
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
    outcome: Outcome,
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

impl Outcome {
    /// Of a device, which passes if nothing is unmet.
    fn from_unmet<'a>(unmet: impl IntoIterator<Item = &'a Unmet>) -> Self {
        match unmet.into_iter().map(|unmet| unmet.unknown).reduce(|all, this| all && this) {
            None => Outcome::Pass,
            Some(true) => Outcome::Unknown,
            Some(false) => Outcome::Fail,
        }
    }
}

impl Requirements {
    /// What comes of a machine with these devices. `is_partial` says that it may have more.
    fn judge(&self, devices: &[Outcome], is_partial: bool) -> (Outcome, Tally) {
        let count = |wanted| devices.iter().filter(|&&device| device == wanted).count();
        let (met, unknown) = (count(Outcome::Pass), count(Outcome::Unknown));
        let needed = if self.every { self.count.max(devices.len()) } else { self.count };
        // The rest of a report may have a device that fails, or one that qualifies.
        let outcome = if self.every && count(Outcome::Fail) > 0 {
            Outcome::Fail
        } else if met >= needed && !(self.every && is_partial) {
            Outcome::Pass
        } else if met + unknown >= needed || is_partial {
            Outcome::Unknown
        } else {
            Outcome::Fail
        };
        (outcome, Tally { passed: outcome == Outcome::Pass, needed, met, unknown })
    }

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
        Self {
            condition_texts: requirements.conditions.iter().map(Condition::to_string).collect(),
            requirements,
            origin: Origin::Live,
            machines: Vec::new(),
            unreadable: 0,
            shows_only_failing: false,
        }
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

        let is_partial = machine.import.as_ref().is_some_and(|import| import.is_cut_short);
        let outcomes = Vec::from_iter(devices.iter().map(CheckedDevice::outcome));
        let (outcome, tally) = self.requirements.judge(&outcomes, is_partial);
        self.machines.push(CheckedMachine { file, tally, outcome, is_partial, devices });
    }

    /// Leaves out the rows of machines that pass or are unknown. They are still counted.
    #[doc(hidden)]
    pub fn show_only_failing(&mut self) {
        self.shows_only_failing = true;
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
        let unknown =
            self.machines.iter().filter(|machine| machine.outcome == Outcome::Unknown).count();
        Tally { passed: met > 0 && met == needed, needed, met, unknown: unknown + self.unreadable }
    }
}

impl CheckedDevice {
    fn outcome(&self) -> Outcome {
        Outcome::from_unmet(&self.unmet)
    }
}
