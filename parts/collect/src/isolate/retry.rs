//! Drivers can damage one another, so one that crashed beside others gets a second chance alone.

use super::alone;
use super::job::Job;
use cl_machine::{Call, Cause, Inventory, Library, LoadedWith};
use std::io;

/// How many more times a fault must come with everything loaded, and stay away alone, to count as a
/// conflict. A driver that crashes at random passes such a test less than once in a hundred times.
const ROUNDS: usize = 3;

/// What else a driver shares its process with. `None` if there is nothing.
pub fn company(machine: &Inventory) -> Option<LoadedWith> {
    match (machine.drivers.len() > 1, !machine.layers.is_empty()) {
        (false, false) => None,
        (true, false) => Some(LoadedWith::Drivers),
        (false, true) => Some(LoadedWith::Layers),
        (true, true) => Some(LoadedWith::DriversAndLayers),
    }
}

/// Whether `call` fails again and again with everything loaded, and `works_alone` holds each time.
/// `blamed` picks the library that has the fault.
pub fn confirm(
    job: Job,
    call: &Call,
    blamed: impl Fn(&Inventory) -> Option<&Library>,
    mut works_alone: impl FnMut() -> io::Result<bool>,
) -> io::Result<bool> {
    for _ in 0..ROUNDS {
        let together = job.run()?;
        let mut faults = blamed(&together).into_iter().flat_map(Library::faults);
        if !faults.any(|fault| fault.call == *call) || !works_alone()? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn retry_crashed(machine: &mut Inventory, job: Job) -> io::Result<()> {
    let Some(company) = company(machine) else { return Ok(()) };
    for index in 0..machine.drivers.len() {
        let driver = &machine.drivers[index];
        let Some(call) = driver.faults().next().map(|fault| fault.call.clone()) else { continue };
        // It would only cost another timeout.
        if driver.faults().any(|fault| fault.is_stall()) {
            continue;
        }
        let alone = alone::ask_again(machine, index, job)?;
        if !alone.driver.causes.is_empty() {
            continue;
        }
        alone::replace_platforms(machine, index, alone.platforms);
        let works_alone = || Ok(alone::ask_again(machine, index, job)?.driver.causes.is_empty());
        let confirmed = confirm(job, &call, |together| together.drivers.get(index), works_alone)?;
        machine.drivers[index].add_cause(Cause::WorksAlone { company, confirmed });
    }
    Ok(())
}

/// After one driver's thread has crashed the shared process, each driver answers alone.
pub fn ask_all_again(machine: &mut Inventory, job: Job) -> io::Result<()> {
    for index in 0..machine.drivers.len() {
        if machine.platforms.iter().any(|platform| platform.driver == Some(index)) {
            let alone = alone::ask_again(machine, index, job)?;
            alone::take_blame(&mut machine.drivers[index], &alone.driver);
            alone::replace_platforms(machine, index, alone.platforms);
        }
    }
    Ok(())
}
