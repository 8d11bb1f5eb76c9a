//! Sorting a report's keys into platforms and devices.
//!
//! Both programs first describe each platform, and then have a section for each, which repeats its
//! name and lists its devices. Any part may be missing.

use super::labels::{Field, Label};
use super::layout::{Owner, Row};
use crate::clinfo::spelling::abi;
use cl_dump::schema::{Device, Object, Platform};
use cl_dump::{Answer, Answers, Kind, limits};
use cl_info::{device, platform};

/// How far to look for a section's description. No machine has more platforms.
const MOST_PLATFORMS: usize = 64;

#[derive(Default)]
pub struct Outline<'a> {
    pub platform_count: Option<usize>,
    descriptions: Vec<Answers>,
    sections: Vec<Section>,
    /// How many devices all sections have.
    devices: usize,
    /// The labels that the latest description or device has had.
    labels: Vec<&'static Label>,
    /// What `--raw` or `-l` put before the latest device.
    latest_owner: Option<Owner<'a>>,
}

struct Section {
    /// The platform's name, at most.
    heading: Answers,
    device_count: Option<usize>,
    devices: Vec<Device>,
}

fn new_answers(kind: Kind) -> Answers {
    Answers::new(Some(kind), abi())
}

fn name(platform: &Answers) -> Option<&Answer> {
    platform.get(platform::NAME.info().id())
}

impl<'a> Outline<'a> {
    /// Whether a platform's name, which no more of its keys follow, heads a section.
    pub fn expects_section_of(&self, platform: &str) -> bool {
        let is_named = |answers: &Answers| answers.text(platform::NAME) == platform;
        let named = self.descriptions.iter().take(MOST_PLATFORMS).filter(|d| name(d).is_some());
        let starts_again = self.descriptions.first().is_some_and(is_named)
            && !self.descriptions.last().is_some_and(is_named);
        !self.sections.is_empty() || self.platform_count == Some(named.count()) || starts_again
    }

    pub fn open_section(&mut self) -> Result<(), String> {
        let heading = new_answers(Kind::Platform);
        self.sections.push(Section { heading, device_count: None, devices: Vec::new() });
        self.latest_owner = None;
        limits::PLATFORMS.check(self.sections.len())
    }

    pub fn name_section(&mut self, name: Answer) {
        if let Some(section) = self.sections.last_mut() {
            section.heading.insert(platform::NAME.info().id(), name);
        }
    }

    /// The name of the platform whose devices are being listed, or nothing.
    pub fn platform_name(&self) -> &str {
        self.sections.last().map_or("", |section| section.heading.text(platform::NAME))
    }

    pub fn count_devices(&mut self, count: usize) -> Result<(), String> {
        let is_fresh = |last: &Section| last.device_count.is_none() && last.devices.is_empty();
        if !self.sections.last().is_some_and(is_fresh) {
            self.open_section()?;
        }
        if let Some(section) = self.sections.last_mut() {
            section.device_count = Some(count);
        }
        Ok(())
    }

    pub fn latest_device(&self) -> Option<&Device> {
        self.sections.last()?.devices.last()
    }

    /// Opens the next platform or device, if the row cannot belong to the latest one.
    pub fn make_room(&mut self, row: Row<'a>, field: Field, is_first: bool) -> Result<(), String> {
        let is_repeated = self.labels.iter().any(|label| std::ptr::eq(*label, row.label));
        let opens = match row.owner {
            Owner::Device { .. } => is_repeated || self.latest_owner != Some(row.owner),
            _ => is_repeated || is_first,
        };
        if field.kind == Kind::Platform && (opens || self.descriptions.is_empty()) {
            self.descriptions.push(new_answers(Kind::Platform));
        } else if field.is_of_device() && (opens || self.latest_device().is_none()) {
            self.open_device(row.owner)?;
        } else {
            if !is_repeated {
                self.labels.push(row.label);
            }
            return Ok(());
        }
        self.labels = vec![row.label];
        limits::PLATFORMS.check(self.descriptions.len())
    }

    fn open_device(&mut self, owner: Owner<'a>) -> Result<(), String> {
        // `--prop` prints no headings, so only the prefixes show where a platform ends.
        let is_of_next_platform = match (self.latest_owner, owner) {
            (
                Some(Owner::Device { platform: before, number: earlier }),
                Owner::Device { platform, number },
            ) => platform != before || number <= earlier,
            _ => false,
        };
        if self.sections.is_empty() || is_of_next_platform {
            self.open_section()?;
        }
        self.latest_owner = Some(owner);
        if let Some(Section { devices, .. }) = self.sections.last_mut() {
            devices.push(Device::new(devices.len(), new_answers(Kind::Device)));
        }
        self.devices += 1;
        limits::DEVICES.check(self.devices)
    }

    /// Adds a key to the latest platform or device.
    pub fn insert(&mut self, field: Field, answer: Answer) {
        if let Some(answers) = self.latest_answers(field.kind) {
            answers.insert(field.key.id(), answer);
        }
    }

    fn latest_answers(&mut self, kind: Kind) -> Option<&mut Answers> {
        if kind == Kind::Platform {
            return self.descriptions.last_mut();
        }
        let device = self.sections.last_mut()?.devices.last_mut()?;
        if kind == Kind::Device {
            return Some(&mut device.answers);
        }
        if device.objects.0.is_empty() {
            device.objects.push(kind.name(), Object::new(new_answers(kind)));
        }
        Some(&mut device.objects.0[0].1.answers)
    }

    /// Whether it has all that its counts announce. Both programs end a device with its extensions.
    pub fn is_whole(&self) -> bool {
        let has_end =
            |device: &Device| device.answers.get(device::EXTENSIONS.info().id()).is_some();
        let is_whole = |section: &Section| {
            section.device_count == Some(section.devices.len())
                && section.devices.iter().all(has_end)
        };
        self.platform_count == Some(self.sections.len()) && self.sections.iter().all(is_whole)
    }

    pub fn into_platforms(mut self) -> Vec<Platform> {
        // The rest of a description that has lost its name could be any platform's.
        if self.descriptions.len() + self.sections.len() > 1 {
            self.descriptions.retain(|description| name(description).is_some());
        }
        // Where the head is missing, so are the first descriptions, and the last ones pair up.
        let from_the_end =
            self.platform_count.is_none() && self.descriptions.len() < self.sections.len();
        if from_the_end {
            self.descriptions.reverse();
            self.sections.reverse();
        }
        let mut platforms = pair_up(self.descriptions, self.sections);
        if from_the_end {
            platforms.reverse();
        }
        for (index, platform) in platforms.iter_mut().enumerate() {
            platform.index = index;
            for device in &mut platform.devices {
                device.answers.hide_what_is_not_valid();
            }
        }
        platforms
    }
}

/// Gives each section the next description that has its name.
fn pair_up(descriptions: Vec<Answers>, sections: Vec<Section>) -> Vec<Platform> {
    let is_one_to_one = descriptions.len() == sections.len();
    let mut descriptions = descriptions.into_iter();
    let mut platforms = Vec::new();
    let mut add = |answers, devices| platforms.push(Platform::new(0, answers, devices));
    for section in sections {
        let fits = |description: &Answers| match name(&section.heading) {
            Some(heading) => name(description) == Some(heading),
            None => is_one_to_one,
        };
        let Some(skipped) = descriptions.as_slice().iter().take(MOST_PLATFORMS).position(fits)
        else {
            add(section.heading, section.devices);
            continue;
        };
        for description in descriptions.by_ref().take(skipped) {
            add(description, Vec::new());
        }
        add(descriptions.next().unwrap_or(section.heading), section.devices);
    }
    for description in descriptions {
        add(description, Vec::new());
    }
    platforms
}
