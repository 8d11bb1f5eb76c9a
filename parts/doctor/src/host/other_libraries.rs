//! Trying the machine's other OpenCL libraries, before its drivers get the blame.

use super::{BetterLibrary, Linux};
use cl_collect::{Choice, Job, Request, home};
use cl_machine::{Call, Inventory, Kind, Library, Selector, Status};
use std::ffi::OsStr;
use std::io;
use std::path::Path;

pub fn find_better(
    job: Job,
    machine: &Inventory,
    linux: &Linux,
) -> io::Result<Option<BetterLibrary>> {
    let has_crashed = machine.libraries().any(|library| library.status == Status::Crashed);
    let has_no_device = machine.opencl_devices().next().is_none();
    for other in &linux.other_loaders {
        if has_crashed && avoids_the_crash(job, other, machine, linux)? {
            return Ok(Some(BetterLibrary::Loader(other.clone())));
        }
        if has_no_device && other.ends_with("/libOpenCL.so") && lists_devices(job, other)? {
            return Ok(Some(BetterLibrary::Unversioned(other.clone())));
        }
    }
    Ok(None)
}

fn lists_devices(job: Job, library: &str) -> io::Result<bool> {
    let library = home::restore(library);
    let variables = [("OPENCL_DYLIB_PATH", OsStr::new(&library))];
    let found = Job { variables: &variables, request: &Request::default(), ..job }.inventory()?;
    Ok(found.devices().next().is_some())
}

/// Whether `other` serves the same drivers without a fault. One run could be luck, so the
/// loader in use must fail again between two good runs of the other.
fn avoids_the_crash(job: Job, other: &str, machine: &Inventory, linux: &Linux) -> io::Result<bool> {
    let Some(request) = request_that_crashed(job, machine) else { return Ok(false) };
    let library = home::restore(other);
    let mut place = home::restore(&linux.looks_in);
    if Path::new(&place).is_dir() {
        // Older builds of Khronos's loader need it.
        place.push('/');
    }
    let variables =
        [("OPENCL_DYLIB_PATH", OsStr::new(&library)), ("OCL_ICD_VENDORS", OsStr::new(&place))];
    let works_with = |variables| {
        let found =
            Job { variables, request: &request, choice: Choice::Selected(&Selector::new()), ..job }
                .inventory()?;
        io::Result::Ok(!found.has_gaps() && serves_as_much(&found, machine))
    };
    Ok(works_with(&variables)? && !works_with(&[])? && works_with(&variables)?)
}

/// `None` if repeating the crash could touch a device that is not selected, since another
/// loader may number the devices differently.
fn request_that_crashed(job: Job, machine: &Inventory) -> Option<Request> {
    let mut faults = machine.libraries().flat_map(Library::faults);
    if faults.all(|fault| !matches!(fault.call, Call::Function(_) | Call::Release)) {
        return Some(Request { kinds: Kind::BASIC.into(), ..Request::default() });
    }
    matches!(job.choice, Choice::Selected(selector) if selector.is_empty())
        .then(|| job.request.clone())
}

/// A loader that drops a driver avoids that driver's crash too, and proves nothing.
fn serves_as_much(found: &Inventory, machine: &Inventory) -> bool {
    let dropped = |inventory: &Inventory| {
        inventory.drivers.iter().filter(|driver| driver.status == Status::LoadFailed).count()
    };
    found.platforms.len() >= machine.platforms.len().max(1)
        && found.devices().count() >= machine.opencl_devices().count()
        && dropped(found) <= dropped(machine)
}
