//! A device reduced to what is compared.

use crate::model::policy::KeyPolicy;
use crate::model::{Answer, Answers, Backend, Device, Failure, Platform};
use cl_info::{KeyInfo, Value, device, platform};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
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
    pub fn key(self) -> &'static KeyInfo {
        KEYS[self.0].0
    }

    pub fn is_of_platform(self) -> bool {
        KEYS[self.0].1
    }
}

impl Subject {
    /// Whether two cards of one model, or two runs on one card, may disagree on it.
    pub fn is_individual(&self) -> bool {
        matches!(self, Subject::Key(index) if index.key().identifies() || index.key().varies())
    }
}

#[derive(Debug, Clone)]
pub enum Cell {
    /// The source does not say. That is never a difference.
    Unknown,
    /// The driver does not have the key.
    Unsupported,
    Failed(Failure),
    /// Values are equal if their texts are. The text has no padding, and sets in it are sorted.
    Value(Value, String),
}

impl Cell {
    fn plain(value: Value) -> Self {
        let text = value.to_string();
        Cell::Value(value, text)
    }

    fn of(key: &KeyInfo, answer: &Answer) -> Self {
        let value = match answer.value() {
            Ok(Value::Text(text)) => Value::Text(text.trim().to_owned()),
            Ok(value) => value.clone(),
            Err(failure) if failure.is_not_asked() => return Cell::Unknown,
            Err(failure) if failure.is_unsupported() => {
                return Cell::Unsupported;
            }
            Err(failure) => return Cell::Failed(failure.clone()),
        };
        let Some(mut items) = items_of_set(key, &value) else { return Cell::plain(value) };
        items.sort();
        Cell::Value(value, items.join("\n"))
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Cell::Value(value, _) => Some(value),
            _ => None,
        }
    }
}

/// `None` unless `value` is a list whose order means nothing.
fn items_of_set(key: &KeyInfo, value: &Value) -> Option<Vec<String>> {
    match value {
        Value::List(items) if !key.is_ordered() => {
            Some(items.iter().map(Value::to_string).collect())
        }
        Value::Text(text) => Some(key.split(text)?.map(str::to_owned).collect()),
        _ => None,
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Cell::Unknown, Cell::Unknown) | (Cell::Unsupported, Cell::Unsupported) => true,
            (Cell::Failed(ours), Cell::Failed(theirs)) => ours == theirs,
            (Cell::Value(_, ours), Cell::Value(_, theirs)) => ours == theirs,
            _ => false,
        }
    }
}

impl Eq for Cell {}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Cell::Value(_, text) = self {
            text.hash(state);
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Column {
    pub cells: BTreeMap<Subject, Cell>,
    /// Whether each list is known, so that what it lacks is "no" rather than unknown.
    knows_extensions: bool,
    knows_features: bool,
    knows_image_formats: bool,
}

impl Column {
    pub fn of(platform: &Platform, device: &Device) -> Self {
        let mut column = Self::default();
        for (index, &(key, is_of_platform)) in KEYS.iter().enumerate() {
            let answers = if is_of_platform { &platform.answers } else { &device.answers };
            if let Some(answer) = answers.get(key.id()) {
                column.cells.insert(Subject::Key(KeyIndex(index)), Cell::of(key, answer));
            }
        }
        column.add_extensions(device);
        column.add_features(&device.answers);
        column.add_image_formats(device);
        column
    }

    pub fn cell(&self, subject: &Subject) -> &Cell {
        static NO: LazyLock<Cell> = LazyLock::new(|| Cell::plain(Value::Bool(false)));
        static NO_ACCESS: LazyLock<Cell> = LazyLock::new(|| Cell::plain(Value::List(Vec::new())));
        match (self.cells.get(subject), subject) {
            (Some(cell), _) => cell,
            (None, Subject::Extension(_)) if self.knows_extensions => &NO,
            (None, Subject::Feature(_)) if self.knows_features => &NO,
            (None, Subject::ImageFormat(_)) if self.knows_image_formats => &NO_ACCESS,
            (None, _) => &Cell::Unknown,
        }
    }

    fn add_extensions(&mut self, device: &Device) {
        let Some(extensions) = device.answers.names(device::EXTENSIONS.info()) else { return };
        if device.id.backend == Backend::OpenCl {
            self.knows_extensions = true;
        } else {
            for name in Backend::ASPECTS {
                self.cells.insert(Subject::Extension(name.into()), Cell::plain(Value::Bool(false)));
            }
        }
        for (name, version) in extensions {
            self.cells.insert(Subject::Extension(name.into()), Cell::plain(Value::Bool(true)));
            if let Some(version) = version {
                let subject = Subject::ExtensionVersion(name.into());
                self.cells.insert(subject, Cell::plain(Value::Version(version)));
            }
        }
    }

    fn add_features(&mut self, answers: &Answers) {
        let key = device::OPENCL_C_FEATURES.info();
        // A driver from before OpenCL 3.0 refuses the key, and defines no feature macro.
        let cell = answers.get(key.id()).map(|answer| Cell::of(key, answer));
        self.knows_features = matches!(cell, Some(Cell::Unsupported | Cell::Value(..)));
        for name in answers.names(key).unwrap_or_default().into_keys() {
            self.cells.insert(Subject::Feature(name.into()), Cell::plain(Value::Bool(true)));
        }
    }

    fn add_image_formats(&mut self, device: &Device) {
        let Some(support) = device.image_support() else { return };
        self.knows_image_formats = true;
        for (format, access) in support {
            let access = access.into_iter().map(|name| Value::Text(name.into())).collect();
            let subject = Subject::ImageFormat(format.map(str::to_owned));
            self.cells.insert(subject, Cell::plain(Value::List(access)));
        }
    }
}
