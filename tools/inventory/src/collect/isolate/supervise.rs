//! Runs workers one after another until the walk is done, each going on past the last one's fault.

use super::child::{Child, Drivers, Heard, MAX_LINES};
use super::worker;
use crate::collect::assemble::Assembler;
use crate::collect::event::{Call, Event, Owner, Plan, Step};
use crate::model::{Failure, Kind, Library, Selector, Status};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A driver is given up after this many faults with no answer between them,
const MAX_IN_A_ROW: usize = 3;
/// or this many stalls, or this many faults in all.
const MAX_TIMEOUTS: usize = 3;
const MAX_FAULTS: usize = 16;

const TICK: Duration = Duration::from_millis(20);
/// A call that takes this long is worth a word to the user.
const NOTICEABLE: Duration = Duration::from_secs(1);
/// Starting a process is no call to a driver, so a short timeout does not apply to it.
const MIN_START_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub worker: &'a Path,
    pub kinds: &'a [Kind],
    pub selector: &'a Selector,
    pub drivers: Drivers<'a>,
    pub unloads: bool,
    pub timeout: Duration,
    pub on_wait: &'a (dyn Fn(&str) + Sync),
    pub cancelled: &'a AtomicBool,
}

/// How the first listing of platforms is going.
pub enum Listing {
    Slow,
    Done,
}

enum Ending {
    Finished,
    Fault(Step, Failure),
    /// A restarted worker did not find the machine as it was.
    Changed,
}

struct Run<'a> {
    job: Job<'a>,
    plan: Plan,
    assembler: Assembler,
    /// Whether the present worker has listed the platforms.
    has_listed: bool,
    faults_in_a_row: usize,
}

impl Job<'_> {
    pub fn run(self, on_listing: &mut dyn FnMut(Listing)) -> io::Result<Assembler> {
        let mut run = Run {
            job: self,
            plan: Plan { unloads: self.unloads, ..Plan::new(self.kinds) },
            assembler: Assembler::new(),
            has_listed: false,
            faults_in_a_row: 0,
        };
        loop {
            let cannot_start = |error: io::Error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot start {}: {error}", self.worker.display()),
                )
            };
            let mut child =
                Child::spawn(self.worker, self.drivers, &run.plan).map_err(cannot_start)?;
            let ending = run.follow(&mut child, on_listing).map_err(cannot_start)?;
            for (speaker, line) in child.finish() {
                run.assembler.library(speaker).into_iter().for_each(|library| library.hear(&line));
            }
            if !run.goes_on_after(ending) {
                return Ok(run.assembler);
            }
        }
    }
}

impl Run<'_> {
    fn follow(
        &mut self,
        child: &mut Child,
        on_listing: &mut dyn FnMut(Listing),
    ) -> io::Result<Ending> {
        let timeout = self.job.timeout;
        let mut step: Option<Step> = None;
        let (mut since, mut has_told) = (Instant::now(), false);
        self.has_listed = false;
        while !self.job.cancelled.load(Ordering::Relaxed) {
            let heard = child.listen(TICK);
            let waited = since.elapsed();
            match (heard, &step) {
                (Heard::Events(events), _) => {
                    (since, has_told) = (Instant::now(), false);
                    for event in events {
                        if let Event::Choosing = event {
                            child.tell(&self.assembler.chosen(self.job.selector));
                        }
                        if let Some(ending) = self.take(event, &mut step, on_listing) {
                            return Ok(ending);
                        }
                    }
                }
                (Heard::Nothing, None) if waited < timeout.max(MIN_START_TIME) => {}
                (Heard::Nothing | Heard::End(_), None) => {
                    return Err(io::Error::other(format!(
                        "it is not a worker of {}",
                        worker::greeting()
                    )));
                }
                (Heard::End(how), Some(step)) if step.is_unloading() && how == "exit(0)" => break,
                (Heard::End(how), Some(step)) => {
                    return Ok(Ending::Fault(
                        step.clone(),
                        Failure::parse(format!("crashed: {how} in {step}")),
                    ));
                }
                (Heard::Nothing, Some(step)) if waited >= timeout => {
                    let failure =
                        format!("timeout: no return from {step} in {} s", timeout.as_secs_f64());
                    return Ok(Ending::Fault(step.clone(), Failure::parse(failure)));
                }
                (Heard::Nothing, Some(step)) => {
                    if !self.assembler.has_listed() && waited >= (2 * NOTICEABLE).min(timeout / 4) {
                        on_listing(Listing::Slow);
                    }
                    if waited >= NOTICEABLE && !std::mem::replace(&mut has_told, true) {
                        let library =
                            self.assembler.library(step.owner).map_or("", |library| &library.name);
                        (self.job.on_wait)(&cl_info::printable(&format!("{step} in {library}")));
                    }
                }
            }
        }
        Ok(Ending::Finished)
    }

    fn take(
        &mut self,
        event: Event,
        step: &mut Option<Step>,
        on_listing: &mut dyn FnMut(Listing),
    ) -> Option<Ending> {
        match &event {
            Event::Calling(next) => *step = Some(next.clone()),
            Event::Listed { .. } => {
                self.has_listed = true;
                on_listing(Listing::Done);
            }
            Event::Answer(owner, id, outcome, _) => {
                self.plan.done = Some((*owner, *id));
                if !outcome.as_ref().is_err_and(Failure::is_fault) {
                    self.faults_in_a_row = 0;
                }
            }
            Event::Finished if self.has_listed == self.assembler.has_listed() => {
                return Some(Ending::Finished);
            }
            Event::Finished => return Some(Ending::Changed),
            _ => {}
        }
        self.assembler.apply(event).is_none().then_some(Ending::Changed)
    }

    /// Records how a worker ended, and says whether to start another.
    fn goes_on_after(&mut self, ending: Ending) -> bool {
        let (step, failure) = match ending {
            Ending::Finished => return false,
            Ending::Changed => {
                let why = "the machine had changed when the worker was restarted";
                self.assembler.inventory.loader.note(Status::Crashed, why);
                self.abandon_all(&Failure::parse("crashed".into()).spreads(why));
                return false;
            }
            Ending::Fault(step, failure) => (step, failure),
        };
        self.assembler.fault(&step, &failure);
        if step.is_unloading() {
            return false;
        }
        if !self.has_listed {
            self.abandon_all(&failure.spreads("the drivers did not load again"));
            return false;
        }
        if let Call::Key(id) = step.call {
            self.plan.done = self.plan.done.max(Some((step.owner, id)));
        }
        // Faults of one driver do not count against the next.
        let blamed = self.blamed(step.owner);
        let follows_its_own =
            self.plan.faults.last().is_some_and(|(last, _)| self.blamed(last.owner) == blamed);
        self.faults_in_a_row = if follows_its_own { self.faults_in_a_row + 1 } else { 1 };
        self.plan.faults.push((step, failure.clone()));

        let faults: Vec<_> =
            self.plan.faults.iter().filter(|(step, _)| self.blamed(step.owner) == blamed).collect();
        let timeouts =
            faults.iter().filter(|(_, failure)| failure.text().starts_with("timeout")).count();
        if self.faults_in_a_row >= MAX_IN_A_ROW
            || timeouts >= MAX_TIMEOUTS
            || faults.len() >= MAX_FAULTS
        {
            let failure =
                failure.spreads(&format!("the driver was given up after {} faults", faults.len()));
            for index in 0..self.assembler.inventory.platforms.len() {
                if self.blamed(Owner::Platform(index)) == blamed {
                    self.plan.abandoned.push(index);
                    self.assembler.abandon(index, self.job.kinds, &failure);
                }
            }
        }
        true
    }

    fn blamed(&self, owner: Owner) -> Owner {
        let driver = owner
            .platform()
            .and_then(|index| self.assembler.inventory.platforms.get(index)?.driver);
        driver.map_or(owner, Owner::Driver)
    }

    fn abandon_all(&mut self, failure: &Failure) {
        for index in 0..self.assembler.inventory.platforms.len() {
            self.assembler.abandon(index, self.job.kinds, failure);
        }
    }
}

impl Library {
    /// Keeps a printed line, once: each restarted worker prints the same banner.
    pub(super) fn hear(&mut self, line: &str) {
        match self.messages.len() {
            _ if self.messages.iter().any(|known| known == line) => {}
            ..MAX_LINES => self.messages.push(line.into()),
            MAX_LINES => self.messages.push("(more was printed, and dropped)".into()),
            _ => {}
        }
    }
}
