//! The whole isolated collection: all drivers together first, and then what their faults call for.

use super::job::Job;
use super::supervise::supervise;
use super::watch::Progress;
use super::{alone, fallback, prints, retry};
use crate::plan::Request;
use cl_machine::Inventory;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, panic, thread};

pub fn collect(job: Job) -> io::Result<Inventory> {
    let is_needless = AtomicBool::new(false);
    let early_job = Job { on_wait: &|_| {}, cancelled: &is_needless, ..job };
    thread::scope(|scope| {
        // Starting the fallback while the loader is still silent makes a hang cost one timeout.
        let mut early_fallback = None;
        let together = supervise(job, &mut |progress| match progress {
            Progress::Slow if early_fallback.is_none() => {
                early_fallback = Some(scope.spawn(|| fallback::ask_parts(early_job)));
            }
            Progress::Slow => {}
            Progress::Listed => is_needless.store(true, Ordering::Relaxed),
        });
        let loader_failed =
            together.as_ref().is_ok_and(|it| !it.has_listed && it.inventory.has_gaps());
        if loader_failed {
            let parts = match early_fallback {
                Some(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                None => fallback::ask_parts(job),
            };
            return fallback::put_together(together?, parts?, job);
        }
        is_needless.store(true, Ordering::Relaxed);

        let together = together?;
        let mut machine = together.inventory;
        // Only the first run's way of ending is recorded.
        let job = Job { request: &Request { unloads: false, ..job.request.clone() }, ..job };
        if together.was_interrupted {
            retry::ask_all_again(&mut machine, job)?;
        } else {
            retry::retry_crashed(&mut machine, job)?;
        }
        attribute_messages(&mut machine, job)?;
        Ok(machine)
    })
}

/// The loader loads all drivers in one call, so only loading each alone shows who printed there.
fn attribute_messages(machine: &mut Inventory, job: Job) -> io::Result<()> {
    let Inventory { loader, drivers, layers, .. } = machine;
    if loader.messages.is_empty() {
        return Ok(());
    }
    if let ([only], []) = (&mut drivers[..], &layers[..]) {
        let later = std::mem::replace(&mut only.messages, std::mem::take(&mut loader.messages));
        for line in &later {
            prints::keep(&mut only.messages, line);
        }
        return Ok(());
    }
    // A driver that faulted would only cost another timeout.
    let mut sound: Vec<_> = drivers.iter_mut().filter(|driver| !driver.status.is_fault()).collect();
    let names: Vec<_> = sound.iter().map(|driver| driver.name.as_str()).collect();
    let asked = alone::ask_each(&names, Job { request: &Request::default(), ..job })?;
    for (driver, alone) in sound.iter_mut().zip(asked) {
        for line in alone.driver.messages.iter().filter(|line| loader.messages.contains(line)) {
            prints::keep(&mut driver.messages, line);
        }
    }
    loader.messages.retain(|line| !sound.iter().any(|driver| driver.messages.contains(line)));
    Ok(())
}
