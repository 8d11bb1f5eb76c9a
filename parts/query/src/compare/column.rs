//! A device reduced to what is compared.

use crate::cell::{Cell, registry_spelling};
use cl_info::{KeyInfo, Value, device, platform};
use cl_keys::KeyPolicy;
use cl_machine::{Backend, Device, Platform};
use cl_views::images;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// What a row is about. Subjects sort in the order of the rows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Key(KeyIndex),
    Extension(String),
    ExtensionVersion(String),
    Feature(String),
    /// A channel order, a channel type and a type of image.
    ImageFormat([String; 3]),
}

/// A key, as its place among the compared keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyIndex(usize);

/// The keys that have a row, in the overview's order, and whether each is a platform's.
static KEYS: LazyLock<Vec<(&KeyInfo, bool)>> = LazyLock::new(|| {
    // A platform's other sections repeat what its devices say.
    let is_general = |key: &&KeyInfo| key.section().is_some_and(|(title, _)| title.is_empty());
    let mut keys = Vec::from_iter(device::COMMAND.keys().iter().map(|key| (key, false)));
    keys.extend(platform::COMMAND.keys().iter().filter(is_general).map(|key| (key, true)));
    keys.retain(|(key, _)| !key.has_own_rows());
    keys.retain(|(key, _)| !key.follows_platform_order());
    let rank = |key: &KeyInfo| key.section().map_or(usize::MAX, |(_, rank)| rank);
    keys.sort_by_key(|&(key, is_of_platform)| (!is_general(&key), is_of_platform, rank(key)));
    keys
});

impl KeyIndex {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.len()).map(Self)
    }

    pub fn key(self) -> &'static KeyInfo {
        KEYS[self.0].0
    }

    pub fn is_of_platform(self) -> bool {
        KEYS[self.0].1
    }
}

impl Subject {
    /// An extension or an OpenCL C feature.
    pub fn for_name(name: &str) -> Self {
        if name.starts_with("__") {
            Self::Feature(name.into())
        } else {
            Self::Extension(name.into())
        }
    }

    /// Whether two cards of one model, or two runs on one card, may disagree on it.
    pub fn is_individual(&self) -> bool {
        matches!(self, Subject::Key(index) if index.key().identifies() || index.key().varies())
    }
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Column {
    pub cells: BTreeMap<Subject, Cell>,
    /// Whether each list is known, so that what it lacks is "no" rather than unknown.
    knows_extensions: bool,
    knows_features: bool,
    /// How the queries of extensions and of features failed, if they did.
    failed_lists: [Option<Cell>; 2],
    pub knows_image_formats: bool,
}

impl Column {
    pub fn new(platform: &Platform, device: &Device) -> Self {
        let mut column = Self::default();
        for (index, &(key, is_of_platform)) in KEYS.iter().enumerate() {
            let answers = if is_of_platform { &platform.answers } else { &device.answers };
            if let Some(answer) = answers.get(key.id()) {
                column.cells.insert(Subject::Key(KeyIndex(index)), Cell::new(key, Some(answer)));
            }
        }
        column.add_extensions_and_features(device);
        column.add_image_formats(device);
        column
    }

    pub fn cell(&self, subject: &Subject) -> &Cell {
        static NO: LazyLock<Cell> = LazyLock::new(|| Cell::from_value(Value::Bool(false)));
        static NO_ACCESS: LazyLock<Cell> =
            LazyLock::new(|| Cell::from_value(Value::List(Vec::new())));
        match (self.cells.get(subject), subject) {
            (Some(cell), _) => cell,
            (None, Subject::Extension(_)) if self.knows_extensions => &NO,
            (None, Subject::Feature(_)) if self.knows_features => &NO,
            (None, Subject::ImageFormat(_)) if self.knows_image_formats => &NO_ACCESS,
            (None, Subject::Extension(_)) => {
                self.failed_lists[0].as_ref().unwrap_or(&Cell::Unknown)
            }
            (None, Subject::Feature(_)) => self.failed_lists[1].as_ref().unwrap_or(&Cell::Unknown),
            (None, _) => &Cell::Unknown,
        }
    }

    /// Whether the device is known to lack something without which it cannot offer `subject`.
    pub fn rules_out(&self, subject: &Subject) -> bool {
        let need = match subject {
            Subject::Key(index) => index.key().zero_without(),
            Subject::Feature(name) => cl_keys::feature_needs(name),
            _ => None,
        };
        let Some(need) = need else { return false };
        let key = KeyIndex::all().find(|index| index.key().name() == need);
        let need = key.map_or_else(|| Subject::Extension(need.into()), Subject::Key);
        self.cell(&need).value() == Some(&Value::Bool(false))
    }

    fn add(&mut self, subject: Subject, value: Value) {
        self.cells.insert(subject, Cell::from_value(value));
    }

    fn add_extensions_and_features(&mut self, device: &Device) {
        // If the device is known to lack a name that nobody has, then its whole list is known.
        self.knows_extensions = device.supports("cl_").is_some();
        self.knows_features = device.supports("__").is_some();
        if !self.knows_extensions {
            for name in Backend::ASPECTS {
                if device.supports(name) == Some(false) {
                    self.add(Subject::Extension(name.into()), Value::Bool(false));
                }
            }
        }
        let lists = [device::EXTENSIONS.info(), device::OPENCL_C_FEATURES.info()];
        self.failed_lists = lists.map(|list| {
            Some(Cell::from_answers(list, &device.answers))
                .filter(|cell| matches!(cell, Cell::Failed(_)))
        });
        for list in lists {
            let is_of_features = list.versioned_twin().is_none();
            let subject = if is_of_features { Subject::Feature } else { Subject::Extension };
            for (name, version) in device.answers.names(list).unwrap_or_default() {
                let name = registry_spelling(name);
                self.add(subject(name.into()), Value::Bool(true));
                if let Some(version) = version {
                    self.add(Subject::ExtensionVersion(name.into()), Value::Version(version));
                }
            }
        }
    }

    fn add_image_formats(&mut self, device: &Device) {
        let Some(formats) = device.image_formats() else { return };
        self.knows_image_formats = true;
        for (format, access) in images::access_by_format(formats) {
            let access = access.into_iter().map(|name| Value::Text(name.into())).collect();
            self.add(Subject::ImageFormat(format.map(str::to_owned)), Value::List(access));
        }
    }
}
