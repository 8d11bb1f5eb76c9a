//! Asking each driver in a process of its own, for when they cannot be told apart together.

use super::child::Drivers;
use super::supervise::Job;
use crate::collect::registered::Loader;
use crate::model::{Failure, Inventory, Kind, Library, Platform, Selector, Status};
use cl_info::types::DeviceType;
use cl_info::{IcdLoaderInfoOclicd, Info, Value};
use std::cmp::Reverse;
use std::{io, thread};

/// How many drivers are loaded side by side.
const AT_ONCE: usize = 16;

pub struct Each {
    /// The loader, asked with no driver.
    loader: Library,
    sorts_platforms: bool,
    drivers: Vec<(Library, Vec<Platform>)>,
}

pub fn ask_each(job: Job) -> io::Result<Each> {
    let bare = Job { drivers: Drivers::NONE, kinds: &[Kind::Loader], ..job }.run(&mut |_| {})?;
    let is_loader = bare.has_listed() && bare.inventory.platforms.is_empty();
    let loader = bare.inventory.loader;
    let vendor = Info::<IcdLoaderInfoOclicd, _>::new(&loader.answers).vendor().ok();
    let finder = Loader { path: &loader.name, vendor };
    let mut registered = Vec::new();
    for entry in if is_loader { finder.drivers() } else { Vec::new() } {
        let mut driver = entry.named.into_library(None);
        entry.defect.iter().for_each(|defect| driver.note(Status::LoadFailed, defect));
        registered.push(driver);
    }
    let is_unsorted = std::env::var_os("OCL_ICD_PLATFORM_SORT").is_some_and(|sort| sort == "none");
    let sorts_platforms = finder.is_ocl_icd() && !is_unsorted;
    Ok(Each { drivers: side_by_side(&registered, job)?, loader, sorts_platforms })
}

pub fn side_by_side(drivers: &[Library], job: Job) -> io::Result<Vec<(Library, Vec<Platform>)>> {
    let together = |drivers: &[Library]| {
        thread::scope(|scope| {
            let threads: Vec<_> = drivers
                .iter()
                .map(|driver| scope.spawn(move || ask(driver.clone(), job)))
                .collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("asking does not panic"))
                .collect::<Vec<_>>()
        })
    };
    drivers.chunks(AT_ONCE).flat_map(together).collect()
}

/// With one driver in the process, whatever happens there is that driver's doing.
fn ask(mut driver: Library, job: Job) -> io::Result<(Library, Vec<Platform>)> {
    if driver.status == Status::LoadFailed {
        return Ok((driver, Vec::new()));
    }
    let found = Job { drivers: Drivers::Only(&driver.name), selector: &Selector::new(), ..job }
        .run(&mut |_| {})?
        .inventory;
    found.libraries().for_each(|library| driver.take_blame(library));
    Ok((driver, found.platforms))
}

impl Library {
    fn take_blame(&mut self, other: &Library) {
        other
            .detail
            .iter()
            .flat_map(|detail| detail.lines())
            .for_each(|line| self.note(other.status, line));
        other.messages.iter().for_each(|line| self.hear(line));
    }
}

/// What the machine would look like if the loader had got through. `failed` is that attempt.
pub fn merge(mut failed: Inventory, each: Each) -> Inventory {
    if each.drivers.is_empty() {
        // No loader stands between us and the driver.
        let mut driver = Library::new(failed.loader.name.clone(), None, failed.abi);
        driver.take_blame(&failed.loader);
        failed.loader = Library::new(driver.name.clone(), Some(Kind::Loader), failed.abi);
        failed.drivers.push(driver);
        return failed;
    }
    failed.provisional = true;
    failed.loader.answers = each.loader.answers;
    for (index, (driver, platforms)) in each.drivers.into_iter().enumerate() {
        failed.loader.messages.retain(|line| !driver.messages.contains(line));
        failed.drivers.push(driver);
        failed.platforms.extend(
            platforms.into_iter().map(|platform| Platform { driver: Some(index), ..platform }),
        );
    }
    let finder = Loader { path: &failed.loader.name, vendor: None };
    failed.layers = finder
        .layers()
        .into_iter()
        .map(|entry| entry.named.into_library(Some(Kind::Layer)))
        .collect();
    if !failed.drivers.iter().any(Library::can_stop_the_loader) {
        failed
            .loader
            .note(Status::Crashed, &format!("each driver works alone, {}", inference(&failed)));
    }
    if each.sorts_platforms {
        failed.platforms.sort_by_key(|platform| Reverse(ocl_icd_rank(platform)));
    }
    failed.platforms.iter_mut().enumerate().for_each(|(index, platform)| renumber(platform, index));
    failed
}

/// What follows when a fault goes away in a process with one driver and no layer.
fn inference(machine: &Inventory) -> &'static str {
    match (machine.drivers.len(), machine.layers.len()) {
        (_, 0) => "so the drivers conflict with one another",
        (1, _) => "so a layer is at fault",
        _ => "so a layer is at fault, or the drivers conflict",
    }
}

/// Drivers can damage one another, so one that crashed in company gets a second chance alone.
pub fn retry_crashed(mut machine: Inventory, job: Job) -> io::Result<Inventory> {
    let has_company = machine.drivers.len() + machine.layers.len() > 1;
    for index in 0..machine.drivers.len() {
        let driver = &machine.drivers[index];
        let has_stalled = driver.detail.as_ref().is_some_and(|detail| detail.contains("no return"));
        if !has_company || driver.status != Status::Crashed || has_stalled {
            continue;
        }
        let (alone, platforms) = ask(Library::new(driver.name.clone(), None, machine.abi), job)?;
        let own = Vec::from_iter(
            machine.platforms.iter_mut().filter(|platform| platform.driver == Some(index)),
        );
        if alone.status != Status::Ok || own.len() != platforms.len() {
            continue;
        }
        for (damaged, whole) in own.into_iter().zip(platforms) {
            machine.provisional |= damaged.devices_error.as_ref().is_some_and(Failure::is_fault);
            let number =
                std::mem::replace(damaged, Platform { driver: Some(index), ..whole }).index;
            renumber(damaged, number);
        }
        let verdict = format!("it works alone, {}", inference(&machine));
        machine.drivers[index].note(Status::Crashed, &verdict);
    }
    Ok(machine)
}

/// ocl-icd puts first the platform with the most GPUs, then CPUs, then devices.
fn ocl_icd_rank(platform: &Platform) -> [usize; 3] {
    let count = |bit| {
        platform
            .devices
            .iter()
            .filter(|device| device.info().device_type().is_ok_and(|bits| bits.contains(bit)))
            .count()
    };
    [count(DeviceType::GPU), count(DeviceType::CPU), platform.devices.len()]
}

fn renumber(platform: &mut Platform, index: usize) {
    let old =
        Value::Reference(format!("platform {}", std::mem::replace(&mut platform.index, index)));
    for device in &mut platform.devices {
        let objects = device.objects.iter_mut().map(|object| &mut object.answers);
        for value in objects.chain([&mut device.answers]).flat_map(|answers| answers.values_mut()) {
            value.for_each_leaf(&mut |leaf| {
                if *leaf == old {
                    *leaf = Value::Reference(format!("platform {index}"));
                }
            });
        }
    }
}

/// The loader loads all drivers in one call, so only loading each alone shows who printed there.
pub fn attribute_messages(mut inventory: Inventory, job: Job) -> io::Result<Inventory> {
    let Inventory { loader, drivers, layers, .. } = &mut inventory;
    match &mut drivers[..] {
        _ if loader.messages.is_empty() => {}
        [only] if layers.is_empty() => {
            let later = std::mem::replace(&mut only.messages, std::mem::take(&mut loader.messages));
            later.iter().for_each(|line| only.hear(line));
        }
        several => {
            // A driver that faulted would only cost another timeout.
            let mut sound: Vec<_> =
                several.iter_mut().filter(|driver| !driver.status.is_fault()).collect();
            let blank: Vec<_> = sound
                .iter()
                .map(|driver| Library::new(driver.name.clone(), None, cl_info::Abi::NATIVE))
                .collect();
            let asked = side_by_side(&blank, Job { kinds: &[], ..job })?;
            for (driver, (alone, _)) in sound.iter_mut().zip(&asked) {
                alone
                    .messages
                    .iter()
                    .filter(|line| loader.messages.contains(line))
                    .for_each(|line| driver.hear(line));
            }
            loader
                .messages
                .retain(|line| !sound.iter().any(|driver| driver.messages.contains(line)));
        }
    }
    Ok(inventory)
}
