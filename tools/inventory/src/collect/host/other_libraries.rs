//! Trying the machine's other OpenCL libraries, before its drivers get the blame.

use crate::collect::isolate::Choice;
use crate::collect::plan::Request;
use crate::collect::probe::Probe;
use crate::collect::{Collector, home};
use crate::model::host::{BetterLibrary, Linux};
use crate::model::{Call, Inventory, Kind, Library, Status};
use std::ffi::OsStr;
use std::io;
use std::path::Path;

impl Collector {
    pub(super) fn find_better_library(
        &self,
        machine: &Inventory,
        linux: &Linux,
    ) -> io::Result<Option<BetterLibrary>> {
        let has_crashed = machine.libraries().any(|library| library.status == Status::Crashed);
        let has_no_device = machine.opencl_devices().next().is_none();
        for other in &linux.other_loaders {
            if has_crashed && self.avoids_the_crash(other, machine, linux)? {
                return Ok(Some(BetterLibrary::Loader(other.clone())));
            }
            if has_no_device && other.ends_with("/libOpenCL.so") && self.lists_devices(other)? {
                return Ok(Some(BetterLibrary::Unversioned(other.clone())));
            }
        }
        Ok(None)
    }

    fn lists_devices(&self, library: &str) -> io::Result<bool> {
        let library = home::restore(library);
        let variables = [("OPENCL_DYLIB_PATH", OsStr::new(&library))];
        let found = self.probe(&Probe { variables: &variables, ..Probe::default() })?;
        Ok(found.is_some_and(|found| found.devices().next().is_some()))
    }

    /// Whether `other` serves the same drivers without a fault. One run could be luck, so the
    /// loader in use must fail again between two good runs of the other.
    fn avoids_the_crash(
        &self,
        other: &str,
        machine: &Inventory,
        linux: &Linux,
    ) -> io::Result<bool> {
        let Some(request) = self.request_that_crashed(machine) else { return Ok(false) };
        let library = home::restore(other);
        let mut place = home::restore(&linux.looks_in);
        if Path::new(&place).is_dir() {
            // Older builds of Khronos's loader need it.
            place.push('/');
        }
        let variables =
            [("OPENCL_DYLIB_PATH", OsStr::new(&library)), ("OCL_ICD_VENDORS", OsStr::new(&place))];
        let works_with = |variables| {
            let probe = Probe { variables, request: request.clone(), ..Probe::default() };
            let Some(found) = self.probe(&probe)? else { return io::Result::Ok(false) };
            Ok(!found.has_gaps() && serves_as_much(&found, machine))
        };
        Ok(works_with(&variables)? && !works_with(&[])? && works_with(&variables)?)
    }

    /// `None` if repeating the crash could touch a device that is not selected, since another
    /// loader may number the devices differently.
    fn request_that_crashed(&self, machine: &Inventory) -> Option<Request> {
        let mut faults = machine.libraries().flat_map(Library::faults);
        if faults.all(|fault| !matches!(fault.call, Call::Function(_) | Call::Release)) {
            return Some(Request { kinds: Kind::BASIC.into(), ..Request::default() });
        }
        let job = self.job()?;
        matches!(job.choice, Choice::Selected(selector) if selector.is_empty())
            .then(|| job.request.clone())
    }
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
