//! Running many builds side by side, each in a worker of its own.
//!
//! The worker that lists the devices goes on to do the first build, so one file on one device loads
//! the drivers once, as a bare program does.

use super::job::{Choice, Drivers, Job};
use super::supervise::{self, supervise};
use super::whole;
use crate::build::{Attempt, Order, Outcome};
use crate::collector::finish;
use crate::event::Place;
use crate::plan::{Places, Request};
use cl_machine::{Inventory, Library};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, io, thread};

/// How often progress is told while no build ends.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Programs to build on each device that a job selects.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub orders: &'a [Order],
    /// A temporary folder, for the drivers' caches. The workers remove it if their parent dies.
    pub scratch: &'a Path,
    /// How many builds may run at once.
    pub at_once: usize,
}

/// An order's position in the batch, and a device.
type Task = (usize, Place);

/// Returns the machine, and an attempt for each order and device, in that order. `on_progress` is
/// told how many of how many are done.
pub fn build_all(
    job: Job,
    batch: Batch,
    on_progress: &mut dyn FnMut(usize, usize),
) -> io::Result<(Inventory, Vec<Attempt>)> {
    let (machine, mut attempts) = side_by_side(job, batch, on_progress)?;
    attempts.sort_by_key(|attempt| (attempt.order, attempt.place));
    // A card in exclusive mode gives a context to one process at a time.
    if batch.at_once > 1 && attempts.len() > 1 {
        let total = attempts.len();
        let has_no_context = |attempt: &&mut Attempt| {
            matches!(&attempt.outcome, Outcome::Failed(call)
                if call.function == "clCreateContext" && !call.failure.is_fault())
        };
        let again = Vec::from_iter(attempts.iter_mut().filter(has_no_context));
        for (done, attempt) in (total - again.len()..).zip(again) {
            on_progress(done, total);
            *attempt = build_one(job, batch, &machine, (attempt.order, attempt.place))?;
        }
    }
    Ok((finish(machine, &job.request.kinds), attempts))
}

fn side_by_side(
    job: Job,
    batch: Batch,
    on_progress: &mut dyn FnMut(usize, usize),
) -> io::Result<(Inventory, Vec<Attempt>)> {
    let (send_machine, machines) = mpsc::channel();
    let (send_attempt, results) = mpsc::channel();
    let loader_printed = &OnceLock::new();
    thread::scope(|scope| {
        let first = scope.spawn(move || list_and_build(job, batch, send_machine, loader_printed));
        let (mut machine, taken) = match machines.recv() {
            Ok(machine) => (machine, 1),
            Err(_) => (whole::collect(job)?, 0),
        };
        let places = job.choice.places(&mut machine);
        let orders = 0..batch.orders.len();
        let tasks: Vec<Task> =
            orders.flat_map(|order| places.iter().map(move |&place| (order, place))).collect();

        let next = AtomicUsize::new(taken);
        let work = |results: Sender<io::Result<Attempt>>| {
            while let Some(&task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                let _ = results.send(build_one(job, batch, &machine, task));
            }
        };
        let mut attempts = Vec::new();
        thread::scope(|pool| {
            for _ in 1..batch.at_once.min(tasks.len()) {
                let results = send_attempt.clone();
                pool.spawn(move || work(results));
            }
            pool.spawn(move || {
                if let Some(attempt) = first.join().expect("supervising does not panic") {
                    let _ = send_attempt.send(attempt);
                }
                work(send_attempt);
            });
            loop {
                on_progress(attempts.len(), tasks.len());
                match results.recv_timeout(HEARTBEAT) {
                    Ok(attempt) => attempts.push(attempt),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        if let Some(lines) = loader_printed.get() {
            machine.loader.messages.clone_from(lines);
        }
        Ok((machine, attempts.into_iter().collect::<io::Result<_>>()?))
    })
}

/// Lists the machine, sends it, and builds the first order on the first selected device. It does
/// neither if the machine takes a whole collection: after a fault, or to have objects. What the
/// loader and its layers printed is known only when the worker has ended.
fn list_and_build(
    job: Job,
    batch: Batch,
    machines: Sender<Inventory>,
    loader_printed: &OnceLock<Vec<String>>,
) -> Option<io::Result<Attempt>> {
    if job.request.makes_objects() {
        return None;
    }
    // A worker that is restarted past a key must get the same device.
    let first = OnceLock::new();
    let decide = |machine: &mut Inventory| {
        let place = first.get_or_init(|| {
            if machine.has_gaps() {
                return None;
            }
            let places = job.choice.places(machine);
            let _ = machines.send(machine.clone());
            places.first().copied()
        });
        Places::from_iter(*place)
    };
    let ended = run(Job { choice: Choice::Decided(&decide), ..job }, batch, 0, "first");
    if let Ok(ended) = &ended {
        let _ = loader_printed.set(ended.inventory.loader.messages.clone());
    }
    let place = (*first.get()?)?;
    Some(ended.map(|ended| attempt(ended, (0, place))))
}

fn build_one(job: Job, batch: Batch, machine: &Inventory, task: Task) -> io::Result<Attempt> {
    let (order, mut place) = task;
    let cache = format!("{order}-{}-{}", place.platform, place.device);
    let mut drivers = Drivers::All;
    // A driver that crashes or hangs while it is listed would do so in every worker.
    if machine.has_gaps()
        && let Some(driver) = machine.platforms[place.platform].driver
    {
        drivers = Drivers::Only(&machine.drivers[driver].name);
        place.platform =
            machine.platforms_of(driver).filter(|it| it.index < place.platform).count();
    }
    let (request, places) = (&Request::default(), Places::from([place]));
    let choice = Choice::Listed(&places);
    Ok(attempt(run(Job { request, choice, drivers, ..job }, batch, order, &cache)?, task))
}

/// `cache` names this build's folder in the batch's scratch.
fn run(job: Job, batch: Batch, order: usize, cache: &str) -> io::Result<supervise::Outcome> {
    // NVIDIA's driver writes no log for code that is in its cache. It is several times faster
    // with an empty cache than with none.
    let cache = batch.scratch.join(format!("cache-{cache}"));
    fs::create_dir(&cache)?;
    let variables = &[("CUDA_CACHE_PATH", cache.as_os_str())];
    let request = &Request { build: Some(batch.orders[order].clone()), ..job.request.clone() };
    let ended =
        supervise(Job { request, variables, scratch: Some(batch.scratch), ..job }, &mut |_| {});
    let _ = fs::remove_dir_all(&cache);
    ended
}

fn attempt(ended: supervise::Outcome, (order, place): Task) -> Attempt {
    let faults = ended.inventory.libraries().flat_map(Library::faults).cloned().collect();
    ended.build.finish(order, place, faults)
}
