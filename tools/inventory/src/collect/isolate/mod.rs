//! Collecting through child processes. `docs/when-a-driver-fails.md` has the method.
//!
//! One `worker` runs the real loader, so that platforms are numbered as applications see them.
//! `supervise` restarts it past each fault. If it cannot list platforms, each driver goes `alone`.

mod alone;
mod child;
mod supervise;
mod worker;

use super::event::UNLOADING;
use super::{Collector, home};
use crate::model::host::Alone;
use crate::model::{Inventory, Library};
use child::Drivers;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use supervise::Job;

pub use worker::serve_if_worker;

pub fn collect(collector: &Collector, worker: &Path) -> io::Result<Inventory> {
    // A program that names itself and forgets the hook would otherwise start itself without end.
    serve_if_worker();
    let (job, listed_after_all) = (job(collector, worker), AtomicBool::new(false));
    let spare = Job { on_wait: &|_| {}, cancelled: &listed_after_all, ..job };
    thread::scope(|scope| {
        // Starting the fallback while the loader is still silent makes a hang cost one timeout.
        let mut fallback = None;
        let whole = job.run(&mut |progress| match progress {
            supervise::Listing::Slow => {
                fallback.get_or_insert_with(|| scope.spawn(|| alone::ask_each(spare)));
            }
            supervise::Listing::Done => listed_after_all.store(true, Ordering::Relaxed),
        });
        let whole = whole.inspect_err(|_| listed_after_all.store(true, Ordering::Relaxed))?;
        if whole.has_listed() || !whole.inventory.has_gaps() {
            listed_after_all.store(true, Ordering::Relaxed);
            return alone::attribute_messages(alone::retry_crashed(whole.inventory, job)?, job);
        }
        let each = match fallback {
            Some(thread) => thread.join().expect("the fallback does not panic")?,
            None => alone::ask_each(job)?,
        };
        Ok(alone::merge(whole.inventory, each))
    })
}

/// Loads each sound driver in a process of its own, which then exits as any program does.
pub fn try_each(
    collector: &Collector,
    worker: &Path,
    drivers: &[Library],
) -> io::Result<BTreeMap<usize, Alone>> {
    let is_sound = |driver: &Library| {
        !driver.status.is_fault()
            && !driver.detail.as_ref().is_some_and(|detail| detail.starts_with("the file "))
    };
    let sound = drivers.iter().enumerate().filter(|(_, driver)| is_sound(driver));
    let blank =
        |driver: &Library| Library::new(home::restore(&driver.name), None, cl_info::Abi::NATIVE);
    let (indices, blanks): (Vec<_>, Vec<_>) =
        sound.map(|(index, driver)| (index, blank(driver))).unzip();
    let tried =
        alone::side_by_side(&blanks, Job { kinds: &[], unloads: true, ..job(collector, worker) })?;
    let outcomes = tried.into_iter().map(|(driver, platforms)| Alone {
        platforms: platforms.len(),
        devices: platforms.iter().map(|platform| platform.devices.len()).sum(),
        at_unload: driver.detail.filter(|detail| detail.contains(UNLOADING)),
    });
    Ok(indices.into_iter().zip(outcomes).collect())
}

fn job<'a>(collector: &'a Collector, worker: &'a Path) -> Job<'a> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Job {
        worker,
        kinds: &collector.kinds,
        selector: &collector.selector,
        drivers: Drivers::All,
        unloads: false,
        timeout: collector.timeout,
        on_wait: &collector.on_wait,
        cancelled: &NEVER,
    }
}
