//! Choosing devices.

use crate::device::Device;
use crate::filter::{DeviceClass, Filter};
use crate::inventory::{Inventory, Platform};
use crate::record::DeviceRecord;
use crate::vendor::Vendor;
use cl_dump::{Backend, Error};
use regex_lite::Regex;
use std::str::FromStr;

/// Which devices are wanted. A device must pass each kind of selection that is given.
///
/// ```
/// use cl_machine::{Inventory, Selector};
///
/// let selector = Selector::new().filter("gpu,cpu")?.matching("NVIDIA|AMD")?;
/// let chosen = Inventory::sample().pick(&selector).ok_or("no device")?;
/// assert_eq!(chosen.id.to_string(), "opencl:gpu:0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Selector {
    filters: Vec<Filter>,
    patterns: Vec<Regex>,
    places: Vec<(usize, usize)>,
}

impl Selector {
    /// Selects every device.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds filters such as `opencl:gpu:0,cpu` or `nvidia`. A device must pass one.
    pub fn filter(mut self, list: &str) -> Result<Self, Error> {
        for text in list.split(',') {
            self.filters.push(Filter::parse(text, list)?);
        }
        Ok(self)
    }

    /// Adds a regular expression to search for in `PLATFORM NAME / DEVICE NAME`. AMD's board name
    /// counts as a second name of the device.
    pub fn matching(mut self, pattern: &str) -> Result<Self, Error> {
        let refuse =
            |cause| Error::new(format!("not a regular expression: {cause}")).at(pattern, pattern);
        self.patterns.push(Regex::new(pattern).map_err(refuse)?);
        Ok(self)
    }

    /// Adds a device by its platform's number and its own.
    pub fn device(mut self, platform: usize, device: usize) -> Self {
        self.places.push((platform, device));
        self
    }

    /// Whether it has no selection, and so takes the whole machine.
    pub fn is_empty(&self) -> bool {
        self.filters.is_empty() && self.patterns.is_empty() && self.places.is_empty()
    }

    /// The backends in the filters that OpenCL cannot see, such as CUDA. They match nothing unless
    /// they were asked too.
    pub fn backends(&self) -> impl Iterator<Item = Backend> {
        self.filters.iter().filter_map(|filter| filter.other_backend())
    }

    pub fn takes_only_gpus(&self) -> bool {
        !self.filters.is_empty() && self.filters.iter().all(|filter| filter.takes_only_gpus())
    }

    /// Whether it looks at the names of platforms, devices or vendors.
    #[doc(hidden)]
    pub fn reads_names(&self) -> bool {
        !self.patterns.is_empty() || self.filters.iter().any(|filter| filter.vendor().is_some())
    }

    /// Whether it takes each of OpenCL's GPUs that `vendor` made, whatever its name and its number.
    pub fn takes_any_gpu_of(&self, vendor: Vendor) -> bool {
        let passes_filters =
            self.filters.is_empty() || self.filters.iter().any(|it| it.takes_any_gpu_of(vendor));
        passes_filters && self.patterns.is_empty() && self.places.is_empty()
    }

    /// `if_unknown` stands for each test of something that the source does not state.
    fn takes(
        &self,
        platform: &Platform,
        device: &Device,
        position: usize,
        if_unknown: bool,
    ) -> bool {
        fn passes<T>(tests: &[T], test: impl FnMut(&T) -> bool) -> bool {
            tests.is_empty() || tests.iter().any(test)
        }
        passes(&self.filters, |filter| filter.matches(device, position, if_unknown))
            && passes(&self.places, |&place| place == (platform.index, device.index))
            && passes(&self.patterns, |pattern| {
                let has = |name: &str| pattern.is_match(&format!("{} / {name}", platform.name()));
                let lacks_a_name = platform.name().is_empty() || device.name().is_empty();
                has(device.name())
                    || device.marketing_name().is_some_and(has)
                    || if_unknown && lacks_a_name
            })
    }
}

/// From filters such as `opencl:gpu:0,cpu`, as [`Selector::filter`] takes them.
impl FromStr for Selector {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        Self::new().filter(list)
    }
}

impl Inventory {
    /// Each of [`Inventory::devices`] with its platform, as a record of its own.
    pub fn records(&self) -> impl Iterator<Item = DeviceRecord> {
        self.pairs().map(DeviceRecord::from)
    }

    /// Drops the devices that `selector` does not take, then the platforms that have none left.
    /// Nothing is renumbered. A report that leaves a device undecided becomes a partial one.
    pub fn select(mut self, selector: &Selector) -> Self {
        if selector.is_empty() {
            return self;
        }
        self.is_selection = true;
        let is_undecided = self.leaves_undecided(selector);
        if let Some(import) = &mut self.import {
            import.is_cut_short |= is_undecided;
        }
        let mut position = 0;
        for platform in self.all_platforms_mut() {
            for mut device in std::mem::take(&mut platform.devices) {
                if selector.takes(platform, &device, position, false) {
                    device.position.get_or_insert(position);
                    platform.devices.push(device);
                }
                position += 1;
            }
        }
        self.platforms.retain(|platform| !platform.devices.is_empty());
        for other in &mut self.backends {
            other.platforms.retain(|platform| !platform.devices.is_empty());
        }
        self
    }

    /// Whether this is a report that says too little of a device for `selector` to decide on it.
    #[doc(hidden)]
    pub fn leaves_undecided(&self, selector: &Selector) -> bool {
        self.import.is_some()
            && self.pairs().enumerate().any(|(position, (platform, device))| {
                let takes = |if_unknown| selector.takes(platform, device, position, if_unknown);
                takes(true) != takes(false)
            })
    }

    /// One of the devices that `selector` takes: the first match of a pattern, or else the first
    /// GPU, CPU, accelerator or other device, in that order of preference.
    pub fn pick(&self, selector: &Selector) -> Option<DeviceRecord> {
        let rank = |device: &Device| match device.id.class {
            _ if !selector.patterns.is_empty() => 0,
            Some(DeviceClass::Gpu) => 0,
            Some(DeviceClass::Cpu) => 1,
            Some(DeviceClass::Accelerator) => 2,
            _ => 3,
        };
        self.taken_by(selector).min_by_key(|(_, device)| rank(device)).map(DeviceRecord::from)
    }

    /// The device that [`Inventory::pick`] prefers on the whole machine.
    pub fn default_device(&self) -> Option<DeviceRecord> {
        self.pick(&Selector::new())
    }

    /// The GPUs and accelerators of all platforms.
    pub fn gpus(&self) -> impl Iterator<Item = &Device> {
        self.devices().filter(|device| is_gpu(device))
    }

    pub fn taken_by(&self, selector: &Selector) -> impl Iterator<Item = (&Platform, &Device)> {
        let numbered = self.pairs().enumerate();
        numbered.filter_map(|(position, pair)| {
            selector.takes(pair.0, pair.1, position, false).then_some(pair)
        })
    }
}

fn is_gpu(device: &Device) -> bool {
    matches!(device.id.class, Some(DeviceClass::Gpu | DeviceClass::Accelerator))
}
