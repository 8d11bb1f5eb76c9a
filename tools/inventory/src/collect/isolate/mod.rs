//! Collecting through child processes. `docs/when-a-driver-fails.md` has the method.
//!
//! One `worker` runs the real loader, so that platforms are numbered as applications see them.
//! `supervise` restarts it past each fault. If it cannot list platforms, each driver goes `alone`.

mod alone;
mod child;
#[allow(unsafe_code)]
mod os;
mod supervise;
mod worker;

use super::Collector;
use crate::Inventory;
use child::Drivers;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use supervise::Job;

pub use worker::serve_if_worker;

pub fn collect(collector: &Collector, worker: &Path) -> io::Result<Inventory> {
    // A program that names itself and forgets the hook would otherwise start itself without end.
    serve_if_worker();
    let (never, listed_after_all) = (AtomicBool::new(false), AtomicBool::new(false));
    let job = Job {
        worker,
        kinds: &collector.kinds,
        drivers: Drivers::All,
        timeout: collector.timeout,
        on_wait: &collector.on_wait,
        cancelled: &never,
    };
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
            return alone::attribute_messages(whole.inventory, job);
        }
        let each = match fallback {
            Some(thread) => thread.join().expect("the fallback does not panic")?,
            None => alone::ask_each(job)?,
        };
        Ok(alone::merge(whole.inventory, each))
    })
}
