//! Following one worker from its start to its end.

use super::child::{Child, TICK, WorkerOutput};
use super::job::Job;
use super::pipes::Received;
use super::{caches, worker};
use crate::assemble::Assembler;
use crate::event::{Action, DriverCall, Event, Owner, Place};
use crate::plan::{Places, Plan};
use cl_machine::{Call, Ending, Reason};
use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// A call that takes this long is worth a word to the user.
const NOTICEABLE: Duration = Duration::from_secs(1);
/// Starting or reaping a process is no call to a driver, so a short timeout does not apply to it.
const MIN_PROCESS_TIME: Duration = Duration::from_secs(30);
/// How long a worker that stalled gets to die.
const TIME_TO_DIE: Duration = Duration::from_secs(1);

/// How the first listing of platforms is going.
pub enum Progress {
    Slow,
    Listed,
}

pub enum End {
    Finished,
    /// It crashed or stalled. With devices side by side, several calls can be under way.
    Fault(Ending, Vec<DriverCall>),
    /// It did not find the machine as an earlier worker did.
    MachineChanged,
}

/// What was seen of one worker.
pub struct Watched {
    pub end: End,
    pub output: WorkerOutput,
    pub has_listed: bool,
    /// Whether any key was answered or refused.
    pub has_answered: bool,
    /// The devices that it was told to work on.
    pub chosen: Places,
}

struct Watcher<'a> {
    job: Job<'a>,
    plan: &'a mut Plan,
    assembler: &'a mut Assembler,
    on_progress: &'a mut dyn FnMut(Progress),
    child: Child,
    /// The last call that was announced for each device that is being worked on, or else the one
    /// call that the walk is in.
    under_way: BTreeMap<Option<Place>, DriverCall>,
    last_step: Option<DriverCall>,
    has_listed: bool,
    has_answered: bool,
    chosen: Places,
}

/// Starts a worker, and puts what it reports into `assembler` and how far it got into `plan`.
pub fn watch(
    job: Job,
    plan: &mut Plan,
    assembler: &mut Assembler,
    on_progress: &mut dyn FnMut(Progress),
) -> io::Result<Watched> {
    let mut command = job.command();
    let compiles = job.request.tests_kernel || job.request.build.is_some();
    let cache = if compiles { caches::divert(&mut command, job.environment) } else { None };
    let folders = cache.iter().map(|cache| cache.path()).chain(job.scratch);
    plan.scratch = folders.filter_map(|folder| folder.to_str()).map(str::to_owned).collect();
    let mut child = Child::spawn(command)?;
    child.tell(plan);
    let mut watcher = Watcher {
        job,
        plan,
        assembler,
        on_progress,
        child,
        under_way: BTreeMap::new(),
        last_step: None,
        has_listed: false,
        has_answered: false,
        chosen: Places::new(),
    };
    let end = watcher.follow();
    let may_be_wedged = matches!(end, Ok(End::Fault(Ending::Stalled(_), _)))
        || job.cancelled.load(Ordering::Relaxed);
    let Watcher { child, has_listed, has_answered, chosen, .. } = watcher;
    let is_idle = matches!(end, Ok(End::Finished))
        && !job.request.works_on_devices()
        && job.scratch.is_none();
    let output = child.finish(if may_be_wedged { TIME_TO_DIE } else { MIN_PROCESS_TIME }, is_idle);
    Ok(Watched { end: end?, output, has_listed, has_answered, chosen })
}

impl Watcher<'_> {
    fn follow(&mut self) -> io::Result<End> {
        let mut silence = Duration::ZERO;
        while !self.job.cancelled.load(Ordering::Relaxed) {
            match self.child.receive() {
                Some(Received::Events(events)) => {
                    silence = Duration::ZERO;
                    for event in events {
                        if let Some(end) = self.take(event) {
                            return Ok(end);
                        }
                    }
                }
                Some(Received::Garbage) => return self.fault(Ending::Garbled),
                Some(Received::End) => return self.fault(self.child.ending()),
                None if silence + TICK >= self.time_limit() => {
                    return self.fault(Ending::Stalled(self.time_limit().as_secs_f64()));
                }
                None => {
                    silence += TICK;
                    self.tell_of_wait(silence);
                }
            }
        }
        Ok(End::Finished)
    }

    fn time_limit(&self) -> Duration {
        match (&self.last_step, &self.job.request.build) {
            (Some(DriverCall { owner: Owner::Build(..), .. }), Some(order)) => order.timeout,
            (Some(_), _) => self.job.timeout,
            (None, _) => self.job.timeout.max(MIN_PROCESS_TIME),
        }
    }

    fn fault(&self, ending: Ending) -> io::Result<End> {
        let Some(last_step) = &self.last_step else {
            return Err(io::Error::other(format!("it is not a worker of {}", worker::greeting())));
        };
        let mut steps: Vec<DriverCall> = self.under_way.values().cloned().collect();
        if steps.is_empty() {
            steps.push(last_step.clone());
        }
        Ok(End::Fault(ending, steps))
    }

    fn tell_of_wait(&mut self, silence: Duration) {
        let Some(step) = self.under_way.values().next() else { return };
        if !self.assembler.has_listed() && silence >= (2 * NOTICEABLE).min(self.job.timeout / 4) {
            (self.on_progress)(Progress::Slow);
        }
        if silence == NOTICEABLE {
            let library = self.assembler.library(step.owner).map_or("", |library| &library.name);
            (self.job.on_wait)(&cl_info::printable(&format!("{} in {library}", step.call())));
        }
    }

    /// Returns how the worker ended, if this event ends it.
    fn take(&mut self, event: Event) -> Option<End> {
        match &event {
            Event::Calling(step) => self.begin(step.clone()),
            Event::Listed(_) => {
                self.has_listed = true;
                (self.on_progress)(Progress::Listed);
            }
            Event::Answer(owner, key, outcome) => {
                self.plan.settle(*owner, *key);
                let was_left_out = matches!(
                    outcome,
                    Err(Reason::Crashed(_) | Reason::Timeout(_) | Reason::NotAsked(_))
                );
                self.has_answered |= !was_left_out;
            }
            Event::Choosing => {
                self.chosen = self.job.choice.places(&mut self.assembler.inventory);
                self.child.tell(&self.chosen);
                self.under_way.clear();
            }
            Event::Waiting(place) => _ = self.under_way.remove(&Some(*place)),
            Event::Done(place, phase) => {
                self.plan.done.insert((*place, *phase));
                self.under_way.remove(&Some(*place));
            }
            Event::Finished => return self.finished(),
            _ => {}
        }
        self.assembler.apply(event).err().map(|_| End::MachineChanged)
    }

    fn begin(&mut self, step: DriverCall) {
        // Until devices are chosen there is one thread. After that, each call names its device.
        let thread = if self.chosen.is_empty() { None } else { step.owner.place() };
        if thread.is_some() {
            self.under_way.remove(&None);
        }
        self.under_way.insert(thread, step.clone());
        self.last_step = Some(step);
    }

    fn finished(&mut self) -> Option<End> {
        if self.has_listed != self.assembler.has_listed() {
            return Some(End::MachineChanged);
        }
        if !self.plan.request.unloads {
            return Some(End::Finished);
        }
        self.under_way.clear();
        self.begin(DriverCall { owner: Owner::Loader, action: Action::Call(Call::Unload) });
        None
    }
}
