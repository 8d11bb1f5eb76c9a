//! Where the inventory comes from: this machine, a dump or the sample.

use crate::options::Options;
use crate::output::{Status, Stop, say};
use cl_inventory::format::summary;
use cl_inventory::{Collector, Inventory, Kind, Origin, Selector};
use std::io::{self, IsTerminal};
use std::path::Path;

pub const NO_DEVICE: &str = "no OpenCL device was found; `clinfo-gen doctor` says why";

pub struct Opened {
    pub whole: Inventory,
    /// `HasGaps` after a fault, and else `No` if the selector takes nothing.
    pub status: Status,
    pub has_match: bool,
}

/// Takes the inventory, and tells stderr of its faults and of a selector that takes nothing.
pub fn open(options: &Options, selector: &Selector) -> Result<Opened, Stop> {
    let whole = inventory(options, selector)?;
    let (status, has_match) = (name_faults(&whole), has_match(&whole, selector));
    Ok(Opened { whole, status: if has_match { status } else { status.max(Status::No) }, has_match })
}

fn inventory(options: &Options, selector: &Selector) -> Result<Inventory, Stop> {
    let mut inventory = match &options.from {
        Some(path) => read(path)?,
        None if options.sample => Inventory::sample(),
        None => collector(options)?.objects_on(selector.clone()).collect()?,
    };
    if options.or_sample && inventory.devices().next().is_none() {
        name_faults(&inventory);
        say("this machine has no OpenCL device; `clinfo-gen doctor` says why");
        inventory = Inventory::sample();
    }
    if inventory.origin == Origin::Sample {
        say("showing the bundled sample, not this machine");
    }
    if !options.all && options.from.is_none() {
        inventory.retain(Kind::BASIC);
    }
    Ok(inventory)
}

pub fn read(path: &Path) -> Result<Inventory, Stop> {
    let inventory = match path == "-" {
        true => Inventory::read(io::stdin())
            .map_err(|cause| Stop::unusable(format!("standard input: {cause}")))?,
        false => Inventory::open(path)?,
    };
    for value in &inventory.not_carried_over {
        say(&format!("{}: not carried over: {value}", path.display()));
    }
    Ok(inventory)
}

pub fn collector(options: &Options) -> io::Result<Collector> {
    let kinds = match &options.only[..] {
        [] if options.all => Kind::ALL,
        [] => Kind::BASIC,
        // Patterns are searched in names.
        only if !options.patterns.is_empty() => &[only, &[Kind::Platform, Kind::Device]].concat(),
        only => only,
    };
    let collector =
        Collector::new().kinds(kinds).isolated(std::env::current_exe()?).timeout(options.timeout);
    Ok(match io::stderr().is_terminal() {
        true => collector.on_wait(|call| say(&format!("waiting for {call}"))),
        false => collector,
    })
}

/// Most formats have no place for them, and may be going to a file or a script.
fn name_faults(inventory: &Inventory) -> Status {
    for library in inventory.libraries().filter(|library| library.status.is_fault()) {
        let lines = library.detail.iter().flat_map(|detail| detail.lines());
        lines.for_each(|line| say(&format!("{}: {line}", library.name)));
    }
    if inventory.provisional && !inventory.platforms.is_empty() {
        say("programs cannot list these devices, so their numbering is provisional");
    }
    if inventory.has_gaps() { Status::HasGaps } else { Status::Done }
}

/// False, after a list of what there is, if `selector` is given and takes nothing.
fn has_match(inventory: &Inventory, selector: &Selector) -> bool {
    match inventory.devices().next() {
        _ if selector.is_empty() || inventory.pick(selector).is_some() => return true,
        Some(_) => {
            Stop::no(format!("no device matches the selection. There are:\n{}", summary(inventory)))
                .say()
        }
        None => {
            say("no device matches the selection, as there is none; `clinfo-gen doctor` says why")
        }
    }
    false
}
