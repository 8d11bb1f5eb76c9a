//! Asking one driver in a process of its own, where whatever happens is that driver's doing.

use super::job::{Choice, Drivers, Job, in_parallel};
use super::prints;
use crate::event::Place;
use crate::plan::Places;
use cl_info::Abi;
use cl_machine::{Cause, Failure, Inventory, Library, Platform, Reference, Thread};
use std::io;

/// How a driver behaves with no other driver and no layer.
pub struct Alone {
    pub driver: Library,
    pub platforms: Vec<Platform>,
}

pub fn ask(name: &str, job: Job) -> io::Result<Alone> {
    let found = Job { drivers: Drivers::Only(name), ..job }.run()?;
    let mut driver = Library::new(name.into(), None, Abi::NATIVE);
    for library in found.libraries() {
        take_blame(&mut driver, library);
    }
    Ok(Alone { driver, platforms: found.platforms })
}

/// Asks each of the drivers, side by side.
pub fn ask_each(names: &[&str], job: Job) -> io::Result<Vec<Alone>> {
    in_parallel(names, |name| ask(name, job)).into_iter().collect()
}

/// Asks one of the machine's drivers, and works only on those of its devices that the job chooses.
pub fn ask_again(machine: &mut Inventory, driver: usize, job: Job) -> io::Result<Alone> {
    let chosen = job.choice.places(machine);
    let mut renumbered = Places::new();
    let own = machine.platforms.iter().filter(|platform| platform.driver == Some(driver));
    for (position, platform) in own.enumerate() {
        let on_platform = chosen.iter().filter(|place| place.platform == platform.index);
        renumbered.extend(on_platform.map(|&place| Place { platform: position, ..place }));
    }
    let choice = match job.choice {
        // This takes the devices that could not be listed beside the other drivers too.
        Choice::Selected(selector) if selector.is_empty() => job.choice,
        _ => Choice::Listed(&renumbered),
    };
    ask(&machine.drivers[driver].name, Job { choice, ..job })
}

/// Puts the platforms that a driver gave alone in place of its own, if they are as many.
pub fn replace_platforms(machine: &mut Inventory, driver: usize, platforms: Vec<Platform>) {
    let own: Vec<_> = machine.platforms.iter_mut().filter(|p| p.driver == Some(driver)).collect();
    if own.len() != platforms.len() {
        return;
    }
    for (old, mut new) in own.into_iter().zip(platforms) {
        // No program gets as far as devices that could be listed only alone.
        machine.provisional |= old.devices_error.as_ref().is_some_and(Failure::is_fault);
        for (seen, again) in old.devices.iter_mut().zip(&mut new.devices) {
            if let Some(test) = again.kernel_test.take() {
                seen.record_test(test);
            }
            again.kernel_test = seen.kernel_test.take();
        }
        new.driver = Some(driver);
        renumber(&mut new, old.index);
        *old = new;
    }
}

/// Gives `driver` the causes and the messages of `other`.
pub fn take_blame(driver: &mut Library, other: &Library) {
    for mut cause in other.causes.iter().cloned() {
        if let Cause::Fault(fault) = &mut cause
            && fault.thread == Thread::Unknown
        {
            fault.thread = Thread::Driver;
        }
        driver.add_cause(cause);
    }
    for line in &other.messages {
        prints::keep(&mut driver.messages, line);
    }
}

/// Gives a platform another number, in the answers that refer to it too.
pub fn renumber(platform: &mut Platform, index: usize) {
    let old = Reference::Platform(platform.index).to_value();
    platform.index = index;
    for device in &mut platform.devices {
        let of_objects = device.objects.iter_mut().map(|object| &mut object.answers);
        for answer in of_objects.chain([&mut device.answers]).flat_map(|all| all.answers_mut()) {
            let Ok(value) = &mut answer.outcome else { continue };
            value.for_each_leaf(&mut |leaf| {
                if *leaf == old {
                    *leaf = Reference::Platform(index).to_value();
                }
            });
        }
    }
}
