//! Filter strings, such as `opencl:gpu:0`: giving each device its own, and matching them.

use crate::model::{Backend, Device, DeviceClass, DeviceId, Error, Inventory};
use std::collections::{HashMap, HashSet};

/// A [`DeviceId`] with any of its parts left open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    backend: Option<Backend>,
    class: Option<DeviceClass>,
    number: Option<usize>,
}

impl Filter {
    /// Reads `text`, one of the filters in `list`.
    pub fn parse(text: &str, list: &str) -> Result<Self, Error> {
        let mut filter = Self::default();
        for token in text.split(':').map(str::trim) {
            let backend = Backend::ALL.into_iter().find(|b| token.eq_ignore_ascii_case(b.name()));
            let class = DeviceClass::ALL.into_iter().find(|c| token.eq_ignore_ascii_case(c.name()));
            let (part, is_second) = if let Some(backend) = backend {
                ("backend", filter.backend.replace(backend).is_some())
            } else if let Some(class) = class {
                ("device type", filter.class.replace(class).is_some())
            } else if !token.is_empty() && token.bytes().all(|c| c.is_ascii_digit()) {
                ("number", filter.number.replace(token.parse().unwrap_or(usize::MAX)).is_some())
            } else {
                let expected = "opencl, cpu, gpu, accelerator, custom or a number";
                return Err(Error::new(format!("{token:?} is not {expected}")).at(list, token));
            };
            if is_second {
                return Err(Error::new(format!("{token:?} is a second {part}")).at(list, token));
            }
        }
        Ok(filter)
    }

    pub fn other_backend(self) -> Option<&'static str> {
        self.backend.filter(|&backend| backend != Backend::OpenCl).map(Backend::name)
    }

    /// A device's id has the machine's numbering, even in a dump of a selection.
    pub fn matches(self, device: &Device, position: usize) -> bool {
        let id = device.id;
        // With no class, a number counts the devices of every class.
        let number =
            if self.class == id.class { id.number } else { device.position.unwrap_or(position) };
        self.backend.is_none_or(|backend| backend == id.backend)
            && self.class.is_none_or(|class| Some(class) == id.class)
            && self.number.is_none_or(|wanted| wanted == number)
    }
}

impl DeviceId {
    /// From a device's filter string in a dump.
    pub fn parse(text: &str) -> Option<Self> {
        let filter = Filter::parse(text, text).ok()?;
        Some(Self { backend: filter.backend?, class: filter.class, number: filter.number? })
    }
}

impl Device {
    fn answered_class(&self) -> Option<DeviceClass> {
        DeviceClass::of(self.info().device_type().ok()?)
    }
}

impl Inventory {
    pub(crate) fn number_devices(&mut self) {
        let mut counts = HashMap::new();
        let devices = self.platforms.iter_mut().flat_map(|platform| &mut platform.devices);
        for (position, device) in devices.enumerate() {
            let class = device.answered_class();
            let count = counts.entry(class).or_insert(0);
            let number = if class.is_some() { *count } else { position };
            *count += 1;
            device.position = None;
            device.set_id(DeviceId { backend: Backend::OpenCl, class, number });
        }
    }

    /// False if a person has added devices to a dump, or changed their types.
    pub(crate) fn is_numbered(&self) -> bool {
        let mut seen = HashSet::new();
        self.devices().all(|device| {
            let has_its_class = device.answered_class().is_none_or(|c| device.id.class == Some(c));
            let has_id = !device.filter.is_empty() && device.id.backend == Backend::OpenCl;
            has_id && has_its_class && seen.insert(device.id)
        })
    }
}
