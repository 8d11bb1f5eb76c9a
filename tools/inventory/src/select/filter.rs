//! Filter strings, such as `opencl:gpu:0`: giving each device its own, and matching them.

use crate::{Device, Error, Inventory};
use cl_info::types::DeviceType;
use std::collections::{HashMap, HashSet};

/// A device's word is the first whose bit it has.
const TYPES: [(&str, DeviceType); 4] = [
    ("cpu", DeviceType::CPU),
    ("gpu", DeviceType::GPU),
    ("accelerator", DeviceType::ACCELERATOR),
    ("custom", DeviceType::CUSTOM),
];
const OPENCL: &str = "opencl";
const BACKENDS: [&str; 5] = [OPENCL, "level_zero", "cuda", "hip", "host"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    backend: Option<&'static str>,
    word: Option<&'static str>,
    number: Option<usize>,
}

impl Filter {
    /// Reads `text`, one of the filters in `list`.
    pub fn parse(text: &str, list: &str) -> Result<Self, Error> {
        let mut filter = Self::default();
        for token in text.split(':').map(str::trim) {
            let named = |name: &&str| name.eq_ignore_ascii_case(token);
            let (kind, is_second) = if let Some(backend) = BACKENDS.into_iter().find(named) {
                ("backend", filter.backend.replace(backend).is_some())
            } else if let Some(word) = TYPES.map(|(word, _)| word).into_iter().find(named) {
                ("device type", filter.word.replace(word).is_some())
            } else if !token.is_empty() && token.bytes().all(|c| c.is_ascii_digit()) {
                ("number", filter.number.replace(token.parse().unwrap_or(usize::MAX)).is_some())
            } else {
                let expected = "opencl, cpu, gpu, accelerator, custom or a number";
                return Err(Error::new(format!("{token:?} is not {expected}")).at(list, token));
            };
            if is_second {
                return Err(Error::new(format!("{token:?} is a second {kind}")).at(list, token));
            }
        }
        Ok(filter)
    }

    pub fn other_backend(self) -> Option<&'static str> {
        self.backend.filter(|&backend| backend != OPENCL)
    }

    /// A device's own filter string has the machine's numbering, even in a dump of a selection.
    pub fn matches(self, device: &Device, position: usize) -> bool {
        let own = device.own_filter();
        let number =
            if self.word == own.word { own.number } else { device.position.or(Some(position)) };
        self.other_backend().is_none()
            && self.word.is_none_or(|word| own.word == Some(word))
            && self.number.is_none_or(|wanted| number == Some(wanted))
    }
}

impl Device {
    fn own_filter(&self) -> Filter {
        Filter::parse(&self.filter, "").unwrap_or_default()
    }

    /// Such as `gpu`.
    pub(crate) fn type_word(&self) -> &'static str {
        self.own_filter().word.unwrap_or("unknown")
    }

    fn answered_word(&self) -> Option<&'static str> {
        let bits = self.info().device_type().ok()?;
        TYPES.iter().find(|&&(_, bit)| bits.contains(bit)).map(|&(word, _)| word)
    }
}

impl Inventory {
    pub(crate) fn number_devices(&mut self) {
        let mut counts = HashMap::new();
        let devices = self.platforms.iter_mut().flat_map(|platform| &mut platform.devices);
        for (position, device) in devices.enumerate() {
            device.position = None;
            device.filter = match device.answered_word() {
                Some(word) => {
                    let count = counts.entry(word).and_modify(|count| *count += 1).or_insert(0);
                    format!("{OPENCL}:{word}:{count}")
                }
                None => format!("{OPENCL}:{position}"),
            };
        }
    }

    /// False if a person has added devices to a dump, or changed their types.
    pub(crate) fn is_numbered(&self) -> bool {
        let mut seen = HashSet::new();
        self.devices().all(|device| {
            let own = device.own_filter();
            let has_its_type = device.answered_word().is_none_or(|word| own.word == Some(word));
            own.backend == Some(OPENCL) && own.number.is_some() && has_its_type && seen.insert(own)
        })
    }
}
