//! From the walk's events to an inventory.

use super::event::{Call, Event, Named, Owner, Places, Step};
use crate::model::{
    Answer, Answers, Device, Failure, Inventory, Kind, Library, Object, Platform, Selector, Status,
};
use cl_info::Abi;
use std::collections::HashMap;

pub struct Assembler {
    pub inventory: Inventory,
    /// The platforms' drivers and numbers of devices, to see that a restarted walk finds the same.
    listed: Option<(Vec<Named>, Vec<usize>)>,
    device_counts: HashMap<usize, usize>,
}

impl Assembler {
    pub fn new() -> Self {
        // Its name until it has loaded.
        let loader = std::env::var("OPENCL_DYLIB_PATH").unwrap_or_else(|_| "OpenCL".into());
        Self {
            inventory: Inventory::new(loader, Abi::NATIVE),
            listed: None,
            device_counts: HashMap::new(),
        }
    }

    pub fn has_listed(&self) -> bool {
        self.listed.is_some()
    }

    pub fn chosen(&mut self, selector: &Selector) -> Places {
        self.inventory.number_devices();
        self.inventory
            .taken_by(selector)
            .map(|(platform, device)| (platform.index, device.index))
            .collect()
    }

    /// `None` if the event does not fit what came before.
    pub fn apply(&mut self, event: Event) -> Option<()> {
        match event {
            Event::Calling(_) | Event::Choosing | Event::Finished => {}
            Event::Loaded(path) => self.inventory.loader.name = path,
            Event::Listed { layers, drivers, platforms } => match &self.listed {
                Some(first) => (*first == (drivers, platforms)).then_some(())?,
                None => self.list(layers, drivers, platforms),
            },
            Event::Devices(platform, Ok(count)) => {
                (*self.device_counts.entry(platform).or_insert(count) == count).then_some(())?;
                let Platform { devices, listed, .. } =
                    self.inventory.platforms.get_mut(platform)?;
                let blank =
                    |index| Device::new(index, Answers::new(Some(Kind::Device), Abi::NATIVE));
                devices.extend((devices.len()..count).map(blank));
                *listed = count;
            }
            Event::Devices(platform, Err(failure)) => {
                self.inventory.platforms.get_mut(platform)?.devices_error = Some(failure)
            }
            Event::Answer(owner, id, outcome, raw) => {
                let answers = self.answers(owner)?;
                let outcome = match outcome {
                    Ok(json) => Ok(answers.command()?.key(id)?.value_from_json(&json)?),
                    Err(failure) => Err(failure),
                };
                answers.insert(id, Answer { outcome, raw });
            }
            Event::Formats(owner, formats) => self.object(owner)?.formats = formats,
            Event::Unavailable(owner @ Owner::Object(..), reason) => {
                self.object(owner)?.failed_call = crate::dump::prose::failed_call(&reason);
                self.object(owner)?.not_made = Some(reason)
            }
            Event::Unavailable(owner, reason) => {
                self.library(owner)?.note(Status::LoadFailed, &reason)
            }
        }
        Some(())
    }

    fn list(&mut self, layers: Vec<Named>, drivers: Vec<Named>, platforms: Vec<usize>) {
        self.inventory.layers =
            layers.into_iter().map(|layer| layer.into_library(Some(Kind::Layer))).collect();
        self.inventory.drivers =
            drivers.iter().map(|driver| driver.clone().into_library(None)).collect();
        let platform = |(index, &driver)| {
            Platform::new(
                index,
                Some(driver),
                Answers::new(Some(Kind::Platform), Abi::NATIVE),
                Vec::new(),
            )
        };
        self.inventory.platforms = platforms.iter().enumerate().map(platform).collect();
        self.listed = Some((drivers, platforms));
    }

    /// Records that `step` never returned. A restarted walk reports what follows from that.
    pub fn fault(&mut self, step: &Step, failure: &Failure) -> Option<()> {
        let text = failure.text();
        let (class, what) = text.split_once(": ")?;
        let status = if class == "timeout" { Status::Timeout } else { Status::Crashed };
        let place = match step.owner {
            Owner::Device(_, device) | Owner::Object(_, device, _) => {
                format!(", on device {device}")
            }
            _ => String::new(),
        };
        self.library(step.owner)?.note(status, &format!("{what}{place}"));
        if let Call::Key(id) = step.call {
            self.answers(step.owner)?.insert(id, failure.clone().into());
        }
        Some(())
    }

    /// Marks all that `kinds` asks of a platform, and that has no answer yet, with `failure`.
    pub fn abandon(&mut self, index: usize, kinds: &[Kind], failure: &Failure) -> Option<()> {
        let platform = self.inventory.platforms.get_mut(index)?;
        if !self.device_counts.contains_key(&index) {
            platform.devices_error.get_or_insert(failure.clone());
        }
        let objects = || kinds.iter().filter(|kind| !Kind::BASIC.contains(kind));
        let mut owners = vec![Owner::Platform(index)];
        for device in 0..platform.devices.len() {
            owners.push(Owner::Device(index, device));
            owners.extend(objects().map(|&kind| Owner::Object(index, device, kind)));
        }
        for owner in owners {
            if let Some(object) = self.object(owner).filter(|object| object.answers.is_empty()) {
                if object.formats.is_empty() {
                    object.not_made.get_or_insert(failure.text());
                }
                continue;
            }
            let answers = self.answers(owner)?;
            for key in answers.command()?.keys() {
                if answers.get(key.id()).is_none() {
                    answers.insert(key.id(), failure.clone().into());
                }
            }
        }
        Some(())
    }

    /// The library whose code answers for `owner`.
    pub fn library(&mut self, owner: Owner) -> Option<&mut Library> {
        let inventory = &mut self.inventory;
        match owner {
            Owner::Loader => Some(&mut inventory.loader),
            Owner::Layer(index) => inventory.layers.get_mut(index),
            Owner::Driver(index) => inventory.drivers.get_mut(index),
            _ => inventory.drivers.get_mut(inventory.platforms.get(owner.platform()?)?.driver?),
        }
    }

    fn answers(&mut self, owner: Owner) -> Option<&mut Answers> {
        Some(match owner {
            Owner::Loader | Owner::Layer(_) | Owner::Driver(_) => &mut self.library(owner)?.answers,
            Owner::Platform(platform) => &mut self.inventory.platforms.get_mut(platform)?.answers,
            Owner::Device(platform, device) => &mut self.device(platform, device)?.answers,
            Owner::Object(..) => &mut self.object(owner)?.answers,
        })
    }

    fn device(&mut self, platform: usize, device: usize) -> Option<&mut Device> {
        self.inventory.platforms.get_mut(platform)?.devices.get_mut(device)
    }

    fn object(&mut self, owner: Owner) -> Option<&mut Object> {
        let Owner::Object(platform, device, kind) = owner else {
            return None;
        };
        let objects = &mut self.device(platform, device)?.objects;
        let found =
            objects.binary_search_by_key(&Some(kind), |object| Kind::from_name(&object.kind));
        let position = found.unwrap_or_else(|position| {
            let answers = Answers::new(Some(kind), Abi::NATIVE);
            objects.insert(position, Object::new(kind.name(), answers));
            position
        });
        objects.get_mut(position)
    }
}

impl Named {
    pub fn into_library(self, kind: Option<Kind>) -> Library {
        Library {
            registered_by: self.registered_by,
            ..Library::new(self.library, kind, Abi::NATIVE)
        }
    }
}

impl Library {
    /// Adds a line to the detail. The first fault decides the status.
    pub(crate) fn note(&mut self, status: Status, line: &str) {
        if !self.status.is_fault() {
            self.status = status;
        }
        let cause = crate::dump::prose::cause(&self.name, line);
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
        match &mut self.detail {
            Some(detail) if detail.lines().any(|known| known == line) => {}
            Some(detail) => detail.extend(["\n", line]),
            None => self.detail = Some(line.into()),
        }
    }
}

/// Numbers the devices, drops what was asked only along the way, and hides the user's name.
pub fn finish(mut inventory: Inventory, kinds: &[Kind]) -> Inventory {
    inventory.number_devices();
    inventory.retain(kinds);
    hide_home(&mut inventory);
    inventory
}

fn hide_home(inventory: &mut Inventory) {
    let hide = |text: &mut String| *text = super::home::hide(text);
    let Inventory { loader, layers, drivers, platforms, .. } = inventory;
    for library in [loader].into_iter().chain(layers).chain(drivers) {
        let texts = [&mut library.name]
            .into_iter()
            .chain(&mut library.registered_by)
            .chain(&mut library.detail);
        texts.chain(&mut library.messages).for_each(hide);
    }
    for object in platforms
        .iter_mut()
        .flat_map(|platform| &mut platform.devices)
        .flat_map(|device| &mut device.objects)
    {
        object.not_made.iter_mut().for_each(hide);
        // Build logs and options name the compiler's cache.
        for value in object.answers.values_mut() {
            if let cl_info::Value::Text(text) = value {
                hide(text);
            }
        }
    }
}
