//! Filter strings, such as `opencl:gpu:0`: giving each device its own, and matching them.

use crate::device::Device;
use crate::inventory::Inventory;
use crate::vendor::Vendor;
use cl_dump::{Backend, Error};
use cl_info::types::DeviceType;
use serde::{Serialize, Serializer};
use std::collections::HashMap;
use std::fmt;

/// A device among all those of a machine. It prints as its filter string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DeviceId {
    pub backend: Backend,
    /// `None` if the device does not say what it is.
    pub class: Option<DeviceClass>,
    /// Its place among the backend's devices of its class or, with no class, among them all.
    pub number: usize,
}

/// What kind of processor a device is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DeviceClass {
    Cpu,
    Gpu,
    Accelerator,
    Custom,
}

impl DeviceId {
    /// From a device's filter string in a dump.
    pub fn parse(text: &str) -> Option<Self> {
        let filter = Filter::parse(text, text).ok()?;
        Some(Self { backend: filter.backend?, class: filter.class, number: filter.number? })
    }
}

impl DeviceClass {
    pub const ALL: [Self; 4] = [Self::Cpu, Self::Gpu, Self::Accelerator, Self::Custom];

    /// The first class whose bit the device has set, as a simulator may set them all.
    pub(crate) fn from_answers(device: &Device) -> Option<Self> {
        let bits = device.info().device_type().ok()?;
        Self::ALL.into_iter().find(|class| bits.contains(class.bit()))
    }

    /// Its word in filter strings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Accelerator => "accelerator",
            Self::Custom => "custom",
        }
    }

    fn bit(self) -> DeviceType {
        match self {
            Self::Cpu => DeviceType::CPU,
            Self::Gpu => DeviceType::GPU,
            Self::Accelerator => DeviceType::ACCELERATOR,
            Self::Custom => DeviceType::CUSTOM,
        }
    }
}

impl Serialize for DeviceId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class {
            Some(class) => write!(f, "{}:{}:{}", self.backend.name(), class.name(), self.number),
            None => write!(f, "{}:{}", self.backend.name(), self.number),
        }
    }
}

/// A [`DeviceId`] with any of its parts left open. In place of a number it may have a vendor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    backend: Option<Backend>,
    class: Option<DeviceClass>,
    number: Option<usize>,
    vendor: Option<Vendor>,
}

impl Filter {
    /// Reads `text`, one of the filters in `list`.
    pub fn parse(text: &str, list: &str) -> Result<Self, Error> {
        let mut filter = Self::default();
        for token in text.split(':').map(str::trim) {
            let backend = Backend::from_name(token);
            let class = DeviceClass::ALL.into_iter().find(|c| token.eq_ignore_ascii_case(c.name()));
            let (part, is_second) = if let Some(backend) = backend {
                ("backend", filter.backend.replace(backend).is_some())
            } else if let Some(class) = class {
                ("device type", filter.class.replace(class).is_some())
            } else if !token.is_empty() && token.bytes().all(|c| c.is_ascii_digit()) {
                ("number", filter.number.replace(token.parse().unwrap_or(usize::MAX)).is_some())
            } else if let Ok(vendor) = token.parse() {
                ("vendor", filter.vendor.replace(vendor).is_some())
            } else {
                let expected = "opencl, cuda, level_zero, cpu, gpu, accelerator, custom, a number \
                                or a vendor such as amd, intel or nvidia";
                return Err(Error::new(format!("{token:?} is not {expected}")).at(list, token));
            };
            if is_second {
                return Err(Error::new(format!("{token:?} is a second {part}")).at(list, token));
            }
        }
        // A dump of a selection does not say who made the devices that it left out.
        if filter.vendor.is_some() && filter.number.is_some() {
            let cause = "a vendor's devices have no numbers of their own; \
                         `clinfo-gen list` shows each device's filter, such as opencl:gpu:0";
            return Err(Error::new(cause).at(list, text));
        }
        Ok(filter)
    }

    pub fn vendor(self) -> Option<Vendor> {
        self.vendor
    }

    pub fn takes_only_gpus(self) -> bool {
        self.class == Some(DeviceClass::Gpu)
    }

    pub fn takes_any_gpu_of(self, vendor: Vendor) -> bool {
        let is_open = self.number.is_none() && self.other_backend().is_none();
        is_open
            && self.vendor.is_none_or(|wanted| wanted == vendor)
            && self.class.is_none_or(|class| class == DeviceClass::Gpu)
    }

    pub fn other_backend(self) -> Option<Backend> {
        self.backend.filter(|&backend| backend != Backend::OpenCl)
    }

    /// `position` is the device's place among all devices that are left. `if_unknown` stands for
    /// the test of a type or a vendor that the device does not state.
    pub fn matches(self, device: &Device, position: usize, if_unknown: bool) -> bool {
        let has_type_and_number = if self.class.is_some() && device.id.class.is_none() {
            if_unknown
        } else {
            self.class.is_none_or(|class| Some(class) == device.id.class)
                && self.number.is_none_or(|wanted| wanted == self.number_of(device, position))
        };
        let has_vendor = self.vendor.is_none_or(|wanted| {
            wanted == device.vendor() || if_unknown && !device.tells_its_vendor()
        });
        self.backend.is_none_or(|backend| backend == device.id.backend)
            && has_type_and_number
            && has_vendor
    }

    /// The device's place among those that pass the other tokens. It has the machine's numbering,
    /// even in a dump of a selection.
    fn number_of(self, device: &Device, position: usize) -> usize {
        let id = device.id;
        match (self.backend, self.class) {
            (None, None) => device.position.unwrap_or(position),
            (None, Some(_)) => device.class_position.unwrap_or(id.number),
            // OpenCL's devices come first.
            (Some(Backend::OpenCl), None) if id.class.is_some() => {
                device.position.unwrap_or(position)
            }
            // The other backends list only GPUs, so a class narrows nothing down.
            (Some(_), _) => id.number,
        }
    }
}

impl Inventory {
    pub fn number_devices(&mut self) {
        // How many devices came earlier that a filter with this backend and class takes.
        let mut counts = HashMap::new();
        let mut count = |backend: Option<Backend>, class: Option<DeviceClass>| {
            let count = counts.entry((backend, class)).or_insert(0);
            *count += 1;
            *count - 1
        };
        for platform in self.all_platforms_mut() {
            let backend = platform.backend;
            for device in &mut platform.devices {
                let class = DeviceClass::from_answers(device);
                let in_backend = count(Some(backend), None);
                let number = if class.is_some() { count(Some(backend), class) } else { in_backend };
                let in_class = count(None, class);
                device.id = DeviceId { backend, class, number };
                device.position = None;
                device.class_position = (backend != Backend::OpenCl).then_some(in_class);
            }
        }
    }
}
