//! When the loader crashes or hangs in listing platforms: the machine as it would have been listed.

use super::alone::{self, Alone};
use super::job::{Choice, Drivers, Job};
use super::retry;
use super::supervise::{Outcome, driver_on_stack, supervise};
use crate::os;
use crate::plan::{Places, Request};
use crate::registration::{Loader, variable_in};
use cl_info::types::DeviceType;
use cl_info::{Abi, IcdLoaderInfoOclicd, Info};
use cl_machine::{Cause, Fault, Inventory, Kind, Library, Platform, Thread};
use std::cmp::Reverse;
use std::ffi::OsStr;
use std::io;

/// The loader with no driver, and each registered driver alone.
pub struct Parts {
    loader: Library,
    layers: Vec<Library>,
    drivers: Vec<Alone>,
    sorts_platforms: bool,
}

/// ocl-icd lists devices to sort platforms. Without that, a crash there costs only one platform.
fn unsorted() -> [(&'static str, &'static OsStr); 1] {
    [("OCL_ICD_PLATFORM_SORT", OsStr::new("none"))]
}

/// Devices are selected by their numbers on the whole machine, which are not known until all parts
/// are. So with a selector, devices are worked on in a second pass.
fn needs_second_pass(job: Job) -> bool {
    let selects = !matches!(job.choice, Choice::Selected(selector) if selector.is_empty());
    selects && job.request.works_on_devices()
}

pub fn ask_parts(job: Job) -> io::Result<Parts> {
    let request = &Request { kinds: vec![Kind::Loader], ..Request::default() };
    let bare = supervise(Job { drivers: Drivers::None, request, ..job }, &mut |_| {})?;
    let is_loader = bare.has_listed && bare.inventory.platforms.is_empty();
    let library = bare.inventory.loader;
    let vendor = Info::<IcdLoaderInfoOclicd, _>::new(&library.answers).vendor().ok();
    let loader = Loader { path: &library.name, vendor, environment: job.environment };
    let registered = if is_loader { os::drivers(&loader) } else { Vec::new() };

    let no_places = Places::new();
    let choice = if needs_second_pass(job) { Choice::Listed(&no_places) } else { job.choice };
    let request = &Request { unloads: false, ..job.request.clone() };
    let sound = registered.iter().filter(|driver| driver.defect.is_none());
    let names: Vec<_> = sound.map(|driver| driver.library.as_str()).collect();
    let asked = alone::ask_each(&names, Job { choice, request, variables: &unsorted(), ..job })?;

    let mut asked = asked.into_iter();
    let mut drivers = Vec::new();
    for registration in &registered {
        let mut part = Alone { driver: registration.to_library(None), platforms: Vec::new() };
        if registration.defect.is_none()
            && let Some(alone) = asked.next()
        {
            alone::take_blame(&mut part.driver, &alone.driver);
            part.platforms = alone.platforms;
        }
        drivers.push(part);
    }
    let layers = os::layers(&loader).iter().map(|l| l.to_library(Some(Kind::Layer))).collect();
    let is_unsorted =
        variable_in(job.environment, "OCL_ICD_PLATFORM_SORT").is_some_and(|sort| sort == "none");
    let sorts_platforms = loader.is_ocl_icd() && !is_unsorted;
    Ok(Parts { loader: library, layers, drivers, sorts_platforms })
}

/// `failed` is the attempt with all drivers together.
pub fn put_together(failed: Outcome, parts: Parts, job: Job) -> io::Result<Inventory> {
    let mut machine = failed.inventory;
    if parts.drivers.is_empty() {
        // No loader stands between us and the driver.
        let mut driver = Library::new(machine.loader.name.clone(), None, Abi::NATIVE);
        alone::take_blame(&mut driver, &machine.loader);
        machine.loader = Library::new(driver.name.clone(), Some(Kind::Loader), Abi::NATIVE);
        machine.drivers.push(driver);
        return Ok(machine);
    }
    machine.provisional = true;
    machine.loader.answers = parts.loader.answers;
    machine.layers = parts.layers;
    for (index, Alone { driver, platforms }) in parts.drivers.into_iter().enumerate() {
        machine.loader.messages.retain(|line| !driver.messages.contains(line));
        machine.drivers.push(driver);
        for platform in platforms {
            machine.platforms.push(Platform { driver: Some(index), ..platform });
        }
    }
    if parts.sorts_platforms {
        machine.platforms.sort_by_key(|platform| Reverse(ocl_icd_rank(platform)));
    }
    for (index, platform) in machine.platforms.iter_mut().enumerate() {
        alone::renumber(platform, index);
    }
    if !machine.drivers.iter().any(Library::can_stop_the_loader) {
        explain(&mut machine, &failed.frames, job)?;
    }
    if needs_second_pass(job) {
        work_on_selected(&mut machine, job)?;
    }
    Ok(machine)
}

/// ocl-icd puts first the platform with the most GPUs, then CPUs, then devices.
fn ocl_icd_rank(platform: &Platform) -> [usize; 3] {
    let count = |bit| {
        let types = platform.devices.iter().filter_map(|device| device.info().device_type().ok());
        types.filter(|bits| bits.contains(bit)).count()
    };
    [count(DeviceType::GPU), count(DeviceType::CPU), platform.devices.len()]
}

/// Finds whom to blame when every driver has worked alone.
fn explain(machine: &mut Inventory, frames: &[String], job: Job) -> io::Result<()> {
    let Some(fault) = machine.loader.faults().next().cloned() else { return Ok(()) };
    if let Some(culprit) = driver_on_stack(&machine.drivers, frames) {
        machine.drivers[culprit].add_cause(Cause::Fault(Fault { thread: Thread::Driver, ..fault }));
        return Ok(());
    }
    let Some(company) = retry::company(machine) else {
        // The only driver crashed once and worked once.
        machine.drivers[0].add_cause(Cause::Fault(fault));
        return Ok(());
    };
    let listing = Job { request: &Request::default(), ..job };
    let names: Vec<_> = machine.drivers.iter().map(|driver| driver.name.as_str()).collect();
    let each_works = || {
        let asked = alone::ask_each(&names, listing)?;
        Ok(asked.iter().all(|alone| !alone.driver.status.is_fault()))
    };
    // Repeating a stall would cost a timeout each time.
    let confirmed = !fault.is_stall()
        && retry::confirm(listing, &fault.call, |together| Some(&together.loader), each_works)?;
    machine.loader.add_cause(Cause::WorksAlone { company, confirmed });
    Ok(())
}

fn work_on_selected(machine: &mut Inventory, job: Job) -> io::Result<()> {
    let chosen = job.choice.places(machine);
    let mut drivers: Vec<_> =
        chosen.iter().filter_map(|place| machine.platforms.get(place.platform)?.driver).collect();
    drivers.sort_unstable();
    drivers.dedup();
    for index in drivers {
        let alone = alone::ask_again(machine, index, job)?;
        alone::take_blame(&mut machine.drivers[index], &alone.driver);
        alone::replace_platforms(machine, index, alone.platforms);
    }
    Ok(())
}
