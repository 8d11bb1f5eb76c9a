//! The doctor's result. It serializes as `doctor --json`, to which fields are only ever added.

use crate::chain::Chain;
use crate::facts::{Facts, is_usable};
use crate::finding::Finding;
use crate::host::{self, Host};
use crate::program::{self, Program};
use crate::{rank, rules};
use cl_collect::Collector;
use cl_machine::{
    Device, DeviceId, Inventory, Origin, Os, Selector, System, TestOutcome, TestStep, json,
};
use serde::Serialize;
use std::ffi::OsString;
use std::io;

/// How OpenCL is set up on a machine, what is wrong with that, and how to fix it.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub(crate) source: Origin,
    /// Whether no problem was found.
    pub(crate) healthy: bool,
    pub(crate) usable_devices: usize,
    /// How many devices got the right result from the test kernel.
    pub(crate) tested_devices: usize,
    pub(crate) findings: Vec<Finding>,
    pub(crate) chain: Chain,
    /// The checks that were not made, each with the reason.
    pub(crate) skipped: Vec<&'static str>,
    /// `None` for a dump.
    pub(crate) system: Option<System>,
    /// The devices that the user asked about.
    pub(crate) devices: Vec<DeviceResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) program: Option<Program>,
    #[serde(skip)]
    pub(crate) inventory: Inventory,
}

#[derive(Debug, Serialize)]
pub struct DeviceResult {
    pub filter: DeviceId,
    pub name: String,
    pub usable: bool,
    pub test: Test,
    stopped_at: Option<TestStep>,
    /// All of that, for people.
    #[serde(skip)]
    pub sentence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    Passed,
    Failed,
    WrongResult,
    Busy,
    NoCompiler,
    NotRun,
}

impl Diagnosis {
    /// Judges the inventory alone. Only the devices that `selector` takes count as usable.
    pub fn from_dump(inventory: Inventory, selector: &Selector) -> Self {
        Self::new(inventory, selector, None)
    }

    /// Judges this machine, of which `collector` must have just taken `inventory`. An isolated
    /// collector also tries suspect drivers alone, and asks CUDA or Level Zero about a missing GPU.
    pub fn from_this_machine(
        collector: &Collector,
        mut inventory: Inventory,
        selector: &Selector,
    ) -> io::Result<Self> {
        let host = host::gather(collector.job(), &[], &mut inventory)?;
        Ok(Self::new(inventory, selector, Some(host)))
    }

    /// Runs `command`, and judges OpenCL as that program sees it. The program's output goes to
    /// stderr. `collector` must be isolated, and this process must start no other child: while the
    /// program runs, an interrupt is passed on to all new ones, and does not end this process.
    #[doc(hidden)]
    pub fn from_program(
        collector: &Collector,
        command: &[OsString],
        selector: &Selector,
    ) -> io::Result<Self> {
        let job = collector.job().ok_or(io::ErrorKind::Unsupported)?;
        let (inventory, host) = program::examine(job, command)?;
        Ok(Self::new(inventory, selector, Some(host)))
    }

    pub(crate) fn new(mut inventory: Inventory, selector: &Selector, host: Option<Host>) -> Self {
        // A device that only CUDA or Level Zero lists is of no use to an OpenCL program.
        let witnesses = std::mem::take(&mut inventory.backends);
        let selected = inventory.clone().select(selector);
        let facts = Facts::new(&inventory, &selected, selector, host.as_ref());
        let findings = rank::rank(rules::judge(&facts, &witnesses), &facts, &witnesses);

        let mut devices = Vec::from_iter(selected.devices().map(DeviceResult::new));
        if facts.program().is_some_and(Program::reaches_no_driver) {
            devices.clear();
        }
        let (chain, skipped) = (Chain::new(&inventory, facts.host), skipped(&facts, &devices));
        let (system, program) = host.map_or((None, None), |host| (Some(host.system), host.program));
        Self {
            source: inventory.origin,
            healthy: !findings.iter().any(Finding::is_problem),
            usable_devices: devices.iter().filter(|device| device.usable).count(),
            tested_devices: devices.iter().filter(|device| device.test == Test::Passed).count(),
            findings,
            chain,
            skipped,
            system,
            devices,
            program,
            inventory,
        }
    }

    /// The likeliest cause is first. Each finding is followed by those that it explains, and the
    /// problems come before the notes that no problem explains.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether no problem was found. That proves no device to compute unless the test kernel ran.
    pub fn is_healthy(&self) -> bool {
        self.healthy
    }

    /// As `clinfo-gen doctor --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(self)
    }
}

impl DeviceResult {
    fn new(device: &Device) -> Self {
        let outcome = device.kernel_test().map(|test| &test.outcome);
        let (test, stopped_at) = match outcome {
            None => (Test::NotRun, None),
            Some(TestOutcome::Passed) => (Test::Passed, None),
            Some(TestOutcome::NoCompiler) => (Test::NoCompiler, None),
            Some(outcome) if outcome.is_busy() => (Test::Busy, Some(TestStep::Context)),
            Some(TestOutcome::Failed { step, .. }) => (Test::Failed, Some(*step)),
            Some(TestOutcome::WrongResult { .. }) => (Test::WrongResult, None),
        };
        let sentence = match (crate::facts::why_unavailable(device), outcome) {
            (Some(reason), _) => format!("not available: {reason}"),
            (None, Some(outcome)) => outcome.to_string(),
            (None, None) if is_usable(device) => "listed".into(),
            (None, None) => "listed, but its driver failed in making a context".into(),
        };
        Self {
            filter: device.id,
            name: device.name().into(),
            usable: is_usable(device),
            test,
            stopped_at,
            sentence,
        }
    }
}

fn skipped(facts: &Facts, devices: &[DeviceResult]) -> Vec<&'static str> {
    let mut skipped = Vec::new();
    let Some(host) = facts.host else {
        skipped.push(
            "variables, files, hardware, each driver alone and the test kernel: a dump does not record them",
        );
        if facts.is_partial() {
            skipped.push("whether there are more devices: a part of the report is missing");
        } else if facts.may_hide_devices() {
            skipped
                .push("whether the selection takes a device: the report says too little of them");
        }
        return skipped;
    };
    if let Some(program) = facts.program().filter(|program| program.process.is_some()) {
        skipped.push(if program.variables_seen {
            "variables that the program sets for itself, such as a mask: no trace shows them"
        } else {
            "the program's variables: they could not be read while it ran"
        });
    }
    if host.system.os == Os::Other {
        skipped.push(
            "library paths, .icd files, kernel modules and device nodes: they are checked only on Linux",
        );
    }
    if devices.iter().all(|device| device.test == Test::NotRun)
        && devices.iter().any(|it| it.usable)
    {
        skipped.push("whether the devices compute: no test kernel was run");
    }
    skipped
}
