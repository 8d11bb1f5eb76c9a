//! From the walk's events to an inventory.

use crate::build::Record;
use crate::event::{Action, Bytes, DriverCall, Event, Listing, Owner, Place};
use crate::plan::Places;
use cl_info::{Abi, Handle};
use cl_machine::{
    Answer, Answers, Cause, Device, FailedCall, Failure, Fault, Inventory, KernelTest, Kind,
    Library, NotMade, Object, ObjectKind, Platform, Reference, Selector, TestOutcome,
};
use std::collections::{BTreeMap, HashMap};

pub struct Assembler {
    pub inventory: Inventory,
    pub build: Record,
    /// What was printed during each device's kernel test, by all workers so far.
    pub printed_in_tests: BTreeMap<Place, Vec<String>>,
    /// What the handles of the latest walk are, by their device, C type and address.
    references: BTreeMap<(Option<Place>, String, u64), Reference>,
    /// This and the next are kept to see that a restarted walk finds the same machine.
    listing: Option<Listing>,
    device_counts: HashMap<usize, usize>,
}

/// An event that does not fit the ones before it.
pub struct Mismatch;

/// The devices that `selector` takes.
pub fn chosen(machine: &mut Inventory, selector: &Selector) -> Places {
    machine.number_devices();
    let taken = machine.taken_by(selector);
    taken
        .map(|(platform, device)| Place { platform: platform.index, device: device.index })
        .collect()
}

impl Assembler {
    pub fn new() -> Self {
        // Its name until it has loaded.
        let loader = std::env::var("OPENCL_DYLIB_PATH").unwrap_or_else(|_| "OpenCL".into());
        let inventory = Inventory::new(loader, Abi::NATIVE);
        Self {
            inventory,
            build: Record::default(),
            printed_in_tests: BTreeMap::new(),
            references: BTreeMap::new(),
            listing: None,
            device_counts: HashMap::new(),
        }
    }

    pub fn has_listed(&self) -> bool {
        self.listing.is_some()
    }

    pub fn apply(&mut self, event: Event) -> Result<(), Mismatch> {
        self.try_apply(event).ok_or(Mismatch)
    }

    fn try_apply(&mut self, event: Event) -> Option<()> {
        match event {
            Event::Calling(_) | Event::Choosing | Event::Done(..) | Event::Finished => {}
            Event::Waiting(_) => {}
            Event::Loaded(path) => {
                self.references.clear();
                self.inventory.loader.name = path;
            }
            Event::Unusable(owner, cause) => self.library(owner)?.add_cause(cause),
            Event::Listed(listing) => match &self.listing {
                None => self.list(listing),
                Some(first) if *first == listing => {}
                Some(_) => return None,
            },
            Event::Devices(platform, Ok(count)) => self.list_devices(platform, count)?,
            Event::Devices(platform, Err(reason)) => {
                self.inventory.platforms.get_mut(platform)?.devices_error = Some(Failure(reason));
            }
            Event::Named(place, c_type, address, reference) => {
                self.references.insert((place, c_type, address), reference);
            }
            Event::Answer(owner, id, outcome) => {
                let answer = match outcome {
                    Ok(Bytes(bytes)) => {
                        let name = |handle| self.reference(owner, handle);
                        Answer::from_bytes(owner.command()?.key(id)?, bytes, Abi::NATIVE, name)
                    }
                    Err(reason) => Failure(reason).into(),
                };
                self.answers(owner)?.insert(id, answer);
            }
            Event::Tested(place, outcome) => {
                self.device(place)?.record_test(KernelTest { outcome, printed: Vec::new() });
            }
            Event::Kernels(names) => self.build.kernels = names,
            Event::Built(outcome) => self.build.outcome = Some(outcome),
            Event::Formats(owner, formats) => self.object(owner)?.formats = formats,
            Event::NotMade(owner, not_made) => self.object(owner)?.not_made = Some(not_made),
        }
        Some(())
    }

    fn reference(&self, owner: Owner, handle: Handle) -> Option<Reference> {
        let on = |place| self.references.get(&(place, handle.c_type().into(), handle.address()));
        on(owner.place()).or_else(|| on(None)).copied()
    }

    fn list(&mut self, listing: Listing) {
        let machine = &mut self.inventory;
        machine.layers = listing.layers.iter().map(|l| l.to_library(Some(Kind::Layer))).collect();
        machine.drivers = listing.drivers.iter().map(|driver| driver.to_library(None)).collect();
        for (index, &driver) in listing.platforms.iter().enumerate() {
            let answers = Answers::new(Some(Kind::Platform), Abi::NATIVE);
            machine.platforms.push(Platform::new(index, driver, answers, Vec::new()));
        }
        self.listing = Some(listing);
    }

    fn list_devices(&mut self, index: usize, count: usize) -> Option<()> {
        if *self.device_counts.entry(index).or_insert(count) != count {
            return None;
        }
        let platform = self.inventory.platforms.get_mut(index)?;
        for number in platform.devices.len()..count {
            let answers = Answers::new(Some(Kind::Device), Abi::NATIVE);
            platform.devices.push(Device::new(number, answers));
        }
        platform.listed = count;
        Some(())
    }

    /// Records that `step` never returned. A restarted walk reports what follows from that.
    pub fn record_fault(&mut self, step: &DriverCall, fault: Fault) {
        if let Action::Key(id) = step.action
            && let Some(answers) = self.answers(step.owner)
        {
            answers.insert(id, fault.failure().into());
        }
        if let Owner::KernelTest(place, test_step) = step.owner
            && let Some(device) = self.device(place)
        {
            let call = FailedCall::new(&fault.call.to_string(), fault.failure());
            let outcome = TestOutcome::Failed { step: test_step, call };
            // With an outcome already, only a release is left to fail.
            device.kernel_test.get_or_insert(KernelTest { outcome, printed: Vec::new() });
        }
        if let Some(library) = self.library(step.owner) {
            library.add_cause(Cause::Fault(fault));
        }
    }

    /// Marks with `failure` all that `kinds` asks of a platform and that has no answer yet.
    /// Objects were to be made only on the `chosen` devices.
    pub fn abandon(&mut self, index: usize, kinds: &[Kind], chosen: &Places, failure: &Failure) {
        let Some(platform) = self.inventory.platforms.get_mut(index) else { return };
        if !self.device_counts.contains_key(&index) {
            platform.devices_error.get_or_insert(failure.clone());
        }
        fill_gaps(&mut platform.answers, failure);
        for device in &mut platform.devices {
            fill_gaps(&mut device.answers, failure);
        }
        for &place in chosen.iter().filter(|place| place.platform == index) {
            for &kind in kinds.iter().filter(|kind| !Kind::BASIC.contains(kind)) {
                let Some(object) = self.object(Owner::Object(place, kind)) else { continue };
                if !object.answers.is_empty() {
                    fill_gaps(&mut object.answers, failure);
                } else if object.formats.is_empty() {
                    object.not_made.get_or_insert(NotMade::NotTried(failure.text()));
                }
            }
        }
    }

    /// Drops what came of working on devices, so that it can be done again. A failed test stays.
    pub fn forget_work_on_devices(&mut self) {
        for platform in &mut self.inventory.platforms {
            for device in &mut platform.devices {
                device.objects.clear();
                if !device.fails_test() {
                    device.kernel_test = None;
                }
            }
        }
    }

    /// The library whose code answers for `owner`.
    pub fn library_of(&self, owner: Owner) -> Owner {
        let Some(platform) = owner.platform() else { return owner };
        let driver = self.inventory.platforms.get(platform).and_then(|platform| platform.driver);
        driver.map_or(Owner::Loader, Owner::Driver)
    }

    pub fn library(&mut self, owner: Owner) -> Option<&mut Library> {
        match self.library_of(owner) {
            Owner::Layer(index) => self.inventory.layers.get_mut(index),
            Owner::Driver(index) => self.inventory.drivers.get_mut(index),
            _ => Some(&mut self.inventory.loader),
        }
    }

    pub fn device(&mut self, place: Place) -> Option<&mut Device> {
        self.inventory.platforms.get_mut(place.platform)?.devices.get_mut(place.device)
    }

    fn answers(&mut self, owner: Owner) -> Option<&mut Answers> {
        Some(match owner {
            Owner::Loader | Owner::Layer(_) | Owner::Driver(_) => &mut self.library(owner)?.answers,
            Owner::Platform(index) => &mut self.inventory.platforms.get_mut(index)?.answers,
            Owner::Device(place) => &mut self.device(place)?.answers,
            Owner::Build(_, subject) => self.build.answers(subject),
            _ => &mut self.object(owner)?.answers,
        })
    }

    /// Adds the object if it is not there yet, in the order of `Kind`, and new commands last.
    fn object(&mut self, owner: Owner) -> Option<&mut Object> {
        let kind = match owner {
            Owner::Object(_, kind) => ObjectKind::Known(kind),
            Owner::NewObject(..) => ObjectKind::Other(owner.command()?.module().into()),
            _ => return None,
        };
        let objects = &mut self.device(owner.place()?)?.objects;
        if !objects.iter().any(|object| object.kind == kind) {
            objects.push(Object::new(
                kind.clone(),
                Answers::for_command(owner.command(), Abi::NATIVE),
            ));
            objects.sort_by(|a, b| a.kind.cmp(&b.kind));
        }
        objects.iter_mut().find(|object| object.kind == kind)
    }
}

fn fill_gaps(answers: &mut Answers, failure: &Failure) {
    for key in answers.command().map_or(&[][..], |command| command.keys()) {
        if answers.get(key.id()).is_none() {
            answers.insert(key.id(), failure.clone().into());
        }
    }
}
