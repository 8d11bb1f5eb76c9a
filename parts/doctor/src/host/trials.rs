//! Trying a driver in a process of its own, to learn why it failed.
//!
//! Each trial costs a driver's start-up, so only drivers under suspicion get one.

use super::linker_trace::{Process, Trace};
use super::{Host, MissingLibrary, Trial};
use crate::knowledge::{Family, KnownDriver, is_loader, is_optional, stem};
use cl_collect::{Choice, Drivers, Job, Request, home, in_parallel};
use cl_machine::{Cause, Device, Inventory, Library, Selector, Status};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;

/// The trials, by the index of their driver.
pub fn try_suspects(
    job: Job,
    machine: &Inventory,
    host: &Host,
) -> io::Result<BTreeMap<usize, Trial>> {
    let all = 0..machine.drivers.len();
    let suspects: Vec<_> = all.filter(|&index| is_suspect(machine, host, index)).collect();
    let results = in_parallel(&suspects, |&index| try_driver(job, machine, index));
    suspects.into_iter().zip(results).map(|(index, trial)| Ok((index, trial?))).collect()
}

fn try_driver(job: Job, machine: &Inventory, index: usize) -> io::Result<Trial> {
    let name = &machine.drivers[index].name;
    let listing = Request { unloads: true, ..Request::default() };
    let mut trial = run_traced(job, name, listing, Selector::new())?;
    let Some(failed) = failed_devices(machine, index) else { return Ok(trial) };

    let test = Request { tests_kernel: true, ..Request::default() };
    let mut tested = run_traced(job, name, test, failed)?;
    // The driver lists its devices without those that it missed before the test.
    tested.missing_libraries.retain(|library| !trial.missing_libraries.contains(library));
    trial.missing_libraries = tested.missing_libraries;
    trial.passes_test = tested.passes_test;
    Ok(trial)
}

/// Runs one driver with its error messages and the dynamic linker's trace turned on.
fn run_traced(job: Job, driver: &str, request: Request, selector: Selector) -> io::Result<Trial> {
    let trace = Trace::new().ok();
    let mut variables = vec![("POCL_DEBUG", OsStr::new("err"))];
    variables.extend(trace.iter().flat_map(Trace::variables));
    let path = home::restore(driver);
    let job = Job {
        request: &request,
        choice: Choice::Selected(&selector),
        drivers: Drivers::Only(&path),
        variables: &variables,
        scratch: trace.as_ref().map(|trace| trace.folder.path()),
        ..job
    };
    let found = job.inventory()?;

    let tests: Vec<_> = found.devices().filter_map(Device::kernel_test).collect();
    let mut trial = Trial {
        platforms: found.platforms.len(),
        devices: found.devices().count(),
        passes_test: !tests.is_empty() && tests.iter().all(|test| test.passed()),
        at_unload: found.unload.clone().and_then(Result::err),
        messages: found.libraries().flat_map(|library| library.messages.clone()).collect(),
        missing_libraries: Vec::new(),
    };
    // PoCL announces the variable that we set.
    trial.messages.retain(|line| !line.contains("POCL_DEBUG flags"));
    for process in trace.iter().flat_map(Trace::processes) {
        add_missing(&mut trial.missing_libraries, &process, KnownDriver::find(driver));
    }
    Ok(trial)
}

/// Adds the libraries that the driver needs, and that did not load under any version.
///
/// Drivers probe for many libraries that they do without. So of those that a well-known driver opens
/// by name, only the ones count that it is known to need.
fn add_missing(missing: &mut Vec<MissingLibrary>, process: &Process, known: Option<&KnownDriver>) {
    for attempt in process.attempts.iter().filter(|it| it.path.is_none() || it.error.is_some()) {
        let (name, wanted_by) = (&attempt.name, &attempt.wanted_by);
        // The program and the loader look for drivers, which other checks cover.
        let is_a_drivers = wanted_by.contains(".so") && !is_loader(wanted_by);
        let has_fallback =
            || process.attempts.iter().any(|it| it.is_loaded && stem(&it.name) == stem(name));
        let is_needed =
            attempt.is_linked || (known.is_none_or(|known| known.needs(name)) && !has_fallback());
        let is_probe = is_optional(&process.attempts[attempt.group].name);
        let is_listed = missing.iter().any(|other| stem(&other.name) == stem(name));
        if is_a_drivers && is_needed && !is_probe && !is_listed {
            let (name, wanted_by) = (home::hide(name), home::hide(wanted_by));
            let error = attempt.error.as_deref().map(home::hide);
            missing.push(MissingLibrary { name, wanted_by, is_linked: attempt.is_linked, error });
        }
    }
}

fn is_suspect(machine: &Inventory, host: &Host, index: usize) -> bool {
    let driver = &machine.drivers[index];
    // A stall would only cost another timeout, and a bad file names no library to try.
    if driver.status == Status::Timeout || driver.causes.iter().any(Cause::is_in_file) {
        return false;
    }
    if failed_devices(machine, index).is_some() {
        return true;
    }
    // Collecting has tried one that crashed alone already.
    if driver.status.is_fault() {
        return false;
    }
    let has_no_device = machine.devices_of(index).next().is_none();
    let may_fail_at_unload = !matches!(machine.unload, Some(Ok(())));
    may_fail_at_unload || (has_no_device && !is_rightly_idle(machine, host, driver))
}

/// Whether a healthy machine would have this driver loaded, and with no device.
fn is_rightly_idle(machine: &Inventory, host: &Host, driver: &Library) -> bool {
    let has_loaded = matches!(driver.causes[..], [] | [Cause::NoPlatform]);
    let is_a_spare = match KnownDriver::family_of(&driver.name) {
        Some(Family::Rusticl) => host.variable("RUSTICL_ENABLE").is_none(),
        Some(Family::Clover) => machine.gpus().next().is_some(),
        _ => false,
    };
    has_loaded && (is_a_spare || host.has_nothing_for(&driver.name))
}

/// The driver's devices that failed the test kernel, by the numbers that they have alone.
fn failed_devices(machine: &Inventory, driver: usize) -> Option<Selector> {
    let mut failed = Selector::new();
    for (position, platform) in machine.platforms_of(driver).enumerate() {
        for device in platform.devices.iter().filter(|device| device.fails_test()) {
            failed = failed.device(position, device.index);
        }
    }
    (!failed.is_empty()).then_some(failed)
}
