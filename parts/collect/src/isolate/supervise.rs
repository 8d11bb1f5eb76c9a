//! Runs workers one after another until the walk is done, each going on past the last one's fault.

use super::job::Job;
use super::prints;
use super::watch::{End, Progress, Watched, watch};
use crate::assemble::Assembler;
use crate::build::Record;
use crate::event::{Action, DriverCall, Owner, Phase};
use crate::plan::Plan;
use cl_machine::{Call, Cause, Ending, Failure, Fault, Inventory, Library, Reason, Thread};
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

/// A driver is abandoned after this many faults with no answer between them,
const MAX_IN_A_ROW: usize = 3;
/// or this many stalls, or this many faults in all.
const MAX_STALLS: usize = 3;
const MAX_FAULTS: usize = 16;

pub struct Outcome {
    pub inventory: Inventory,
    pub build: Record,
    pub has_listed: bool,
    /// Whether one driver's thread crashed the process while another driver was being asked.
    pub was_interrupted: bool,
    /// If the last worker crashed in a thread that a driver started, the libraries on its stack.
    pub frames: Vec<String>,
}

struct Supervisor<'a> {
    job: Job<'a>,
    plan: Plan,
    assembler: Assembler,
    faults_in_a_row: usize,
    was_interrupted: bool,
    /// A fault that came with devices side by side, and the library whose calls were under way.
    unblamed: Option<(Owner, Fault)>,
}

#[derive(PartialEq)]
enum Next {
    Restart,
    Stop,
}

pub fn supervise(job: Job, on_progress: &mut dyn FnMut(Progress)) -> io::Result<Outcome> {
    let mut supervisor = Supervisor {
        job,
        plan: Plan { request: job.request.clone(), side_by_side: true, ..Plan::default() },
        assembler: Assembler::new(),
        faults_in_a_row: 0,
        was_interrupted: false,
        unblamed: None,
    };
    loop {
        let watched = watch(job, &mut supervisor.plan, &mut supervisor.assembler, on_progress);
        let mut watched = watched.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot start {}: {error}", job.program))
        })?;
        if supervisor.after(&mut watched) == Next::Stop {
            if let Some((owner, fault)) = supervisor.unblamed.take()
                && let Some(library) = supervisor.assembler.library(owner)
            {
                library.add_cause(Cause::FaultSideBySide(fault));
            }
            return Ok(Outcome {
                has_listed: supervisor.assembler.has_listed(),
                inventory: supervisor.assembler.inventory,
                build: supervisor.assembler.build,
                was_interrupted: supervisor.was_interrupted,
                frames: watched.output.frames,
            });
        }
    }
}

/// The position of the driver whose code is innermost on a stack.
pub fn driver_on_stack(drivers: &[Library], frames: &[String]) -> Option<usize> {
    // A bare name was found in some folder, and a path was opened as it is.
    let position_of = |frame| drivers.iter().position(|d| Path::new(frame).ends_with(&d.name));
    frames.iter().find_map(position_of)
}

impl Supervisor<'_> {
    /// Records how a worker ended.
    fn after(&mut self, watched: &mut Watched) -> Next {
        if watched.has_answered {
            self.faults_in_a_row = 0;
        }
        // The worker's own word is better than none, and than a stall in reporting the crash.
        if let (End::Fault(ending, _), Some(signal)) = (&mut watched.end, &watched.output.signal) {
            *ending = Ending::Signal(signal.clone());
        }
        let mut printed = std::mem::take(&mut watched.output.printed);
        let was_side_by_side = self.plan.side_by_side && watched.chosen.len() > 1;
        if was_side_by_side && self.order_may_matter(watched, &printed) {
            printed.retain(|(speaker, _)| speaker.works_on().is_none());
            prints::record(&mut self.assembler, printed);
            self.unblamed = self.fault_side_by_side(&watched.end);
            self.start_over_one_at_a_time();
            return Next::Restart;
        }
        if was_side_by_side {
            printed.sort_by_key(|(speaker, line)| speaker.works_on().map(|_| line.clone()));
        }
        prints::record(&mut self.assembler, printed);

        match &watched.end {
            End::Finished => Next::Stop,
            End::Fault(ending, steps) => self.after_fault(ending, &steps[0], watched),
            End::MachineChanged => {
                self.assembler.inventory.loader.add_cause(Cause::MachineChanged);
                let crashed = Failure(Reason::Crashed(String::new()));
                self.abandon(None, &crashed.spreads(&Cause::MachineChanged.to_string()));
                Next::Stop
            }
        }
    }

    /// Whether working on devices side by side has left something that could have come out
    /// otherwise in another order: the blame for a fault or a print, or a card that two drivers
    /// wanted at once.
    fn order_may_matter(&mut self, watched: &Watched, printed: &[(Owner, String)]) -> bool {
        if let End::Fault(ending, steps) = &watched.end {
            // A call that stalls while all other devices get done has only itself to blame.
            let is_lone_stall = matches!(ending, Ending::Stalled(_)) && steps.len() == 1;
            if !is_lone_stall && steps[0].call() != Call::Unload {
                return true;
            }
        }
        let mut drivers = BTreeSet::new();
        let (mut has_failure, mut has_busy) = (false, false);
        for &place in &watched.chosen {
            drivers.insert(self.assembler.library_of(Owner::Device(place)));
            if let Some(test) = self.assembler.device(place).and_then(|device| device.kernel_test())
            {
                has_failure |= !test.passed();
                has_busy |= test.outcome.is_busy();
            }
        }
        let has_printed = printed.iter().any(|(speaker, _)| speaker.works_on().is_some());
        has_busy || (has_printed && (drivers.len() > 1 || has_failure))
    }

    /// The fault that ended a worker, to be reported unless a retry finds the device to blame.
    fn fault_side_by_side(&self, end: &End) -> Option<(Owner, Fault)> {
        let End::Fault(ending, steps) = end else { return None };
        let call = steps[0].call();
        if call == Call::Unload {
            return None;
        }
        let library = self.assembler.library_of(steps[0].owner);
        let is_one_driver =
            steps.iter().all(|step| self.assembler.library_of(step.owner) == library);
        let is_one_call = steps.iter().all(|step| step.call() == call);
        let call = if is_one_call { call } else { Call::Function("one of several calls".into()) };
        let fault = Fault { ending: ending.clone(), call, device: None, thread: Thread::Caller };
        Some((if is_one_driver { library } else { Owner::Loader }, fault))
    }

    fn start_over_one_at_a_time(&mut self) {
        self.plan.side_by_side = false;
        self.plan.done.clear();
        self.plan.settled.retain(|owner, _| owner.works_on().is_none());
        self.assembler.forget_work_on_devices();
    }

    fn after_fault(&mut self, ending: &Ending, step: &DriverCall, watched: &Watched) -> Next {
        let machine = &mut self.assembler.inventory;
        let mut fault = Fault {
            ending: ending.clone(),
            call: step.call(),
            device: step.owner.place().map(|place| place.device),
            thread: Thread::Caller,
        };
        if fault.call == Call::Unload {
            let is_clean = matches!(ending, Ending::Exit(0) | Ending::Unknown);
            machine.unload = Some(if is_clean { Ok(()) } else { Err(fault) });
            return Next::Stop;
        }

        self.unblamed = None;
        if !watched.output.frames.is_empty() {
            let culprit = driver_on_stack(&machine.drivers, &watched.output.frames);
            let is_known = culprit.is_some() || machine.drivers.len() == 1;
            fault.thread = if is_known { Thread::Driver } else { Thread::Unknown };
            if let Some(culprit) = culprit
                && Owner::Driver(culprit) != self.assembler.library_of(step.owner)
            {
                return self.after_interruption(culprit, fault);
            }
        }

        let failure = fault.failure();
        self.assembler.record_fault(step, fault);
        if !watched.has_listed {
            self.abandon(None, &failure.spreads("the drivers did not load again"));
            return Next::Stop;
        }
        // A user's build is worth repeating only to get past a key.
        if matches!((step.owner, &step.action), (Owner::Build(..), Action::Call(_))) {
            return Next::Stop;
        }
        if let Action::Key(key) = step.action {
            self.plan.settle(step.owner, key);
        }
        if let Owner::KernelTest(place, _) = step.owner {
            // The test has its outcome, so the next device starts with a clean record.
            self.plan.done.insert((place, Phase::KernelTest));
            self.faults_in_a_row = 0;
        }
        self.count_fault(step, failure)
    }

    /// That driver would crash every new worker too, so the others have to be asked without it.
    fn after_interruption(&mut self, culprit: usize, fault: Fault) -> Next {
        let fault = Fault { device: None, ..fault };
        self.abandon(None, &fault.failure().spreads("a driver's thread ended the process"));
        self.assembler.inventory.drivers[culprit].add_cause(Cause::Fault(fault));
        self.was_interrupted = true;
        Next::Stop
    }

    /// Gives a driver up once it has had too many faults.
    fn count_fault(&mut self, step: &DriverCall, failure: Failure) -> Next {
        let library = self.assembler.library_of(step.owner);
        let is_its_own =
            |(step, _): &&(DriverCall, Failure)| self.assembler.library_of(step.owner) == library;
        // Faults of one driver do not count against the next.
        if !self.plan.faults.last().as_ref().is_some_and(is_its_own) {
            self.faults_in_a_row = 0;
        }
        self.faults_in_a_row += 1;
        self.plan.faults.push((step.clone(), failure.clone()));

        let own: Vec<_> = self.plan.faults.iter().filter(is_its_own).collect();
        let faults = own.len();
        let stalls =
            own.iter().filter(|(_, failure)| matches!(failure.0, Reason::Timeout(_))).count();
        if self.faults_in_a_row < MAX_IN_A_ROW && stalls < MAX_STALLS && faults < MAX_FAULTS {
            return Next::Restart;
        }
        let failure = failure.spreads(&format!("the driver was abandoned after {faults} faults"));
        // More faults after its platforms were dropped would never end.
        if faults > MAX_FAULTS {
            self.abandon(None, &failure);
            return Next::Stop;
        }
        self.abandon(Some(library), &failure);
        Next::Restart
    }

    /// Asks no more of one library's platforms, or of any.
    fn abandon(&mut self, library: Option<Owner>, failure: &Failure) {
        let chosen = self.job.choice.places(&mut self.assembler.inventory);
        for index in 0..self.assembler.inventory.platforms.len() {
            if library.is_none_or(|it| it == self.assembler.library_of(Owner::Platform(index))) {
                self.plan.abandoned.push(index);
                self.assembler.abandon(index, &self.job.request.kinds, &chosen, failure);
            }
        }
    }
}
