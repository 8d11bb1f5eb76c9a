//! The normal form of an answer, on which `check`, `compare` and `diff` stand.

use cl_info::{Extension, KeyInfo, Value, Version, printable};
use cl_keys::KeyPolicy;
use cl_machine::{Answer, Answers, ImageFormats, Reference};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// What a source says about one key. Its texts are safe for a terminal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// The source does not say. That is never a difference, and meets no condition.
    Unknown,
    /// The driver says that it does not have the key.
    Refused,
    Failed(String),
    Known(Known),
}

/// Two values are equal if their forms are.
#[derive(Debug, Clone)]
pub struct Known {
    /// The value to show. A text has no padding.
    pub value: Value,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Bool(bool),
    Number(i128),
    /// Numbers in an order that means something, such as a size in each dimension.
    Numbers(Vec<i128>),
    /// Structs in an order that means something, such as Intel's queue families.
    Structs(Vec<String>),
    Text(String),
    /// Items whose order means nothing, sorted.
    Set(Vec<Item>),
    /// The versions of names that another key lists, sorted. Only a name that both have can differ.
    Versions(Vec<Item>),
    Formats(Vec<ImageFormats>),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    /// Numbers sort as numbers.
    pub number: Option<i128>,
    pub name: String,
    pub version: Option<Version>,
}

impl Cell {
    /// `answer` is `None` if the source does not have the key.
    pub fn new(key: &KeyInfo, answer: Option<&Answer>) -> Self {
        let value = match answer.map(Answer::value) {
            None => return Cell::Unknown,
            Some(Err(failure)) if failure.is_not_asked() => return Cell::Unknown,
            Some(Err(failure)) if failure.is_unsupported() => return Cell::Refused,
            Some(Err(failure)) => return Cell::Failed(failure.to_string()),
            Some(Ok(Value::Text(text))) => Value::Text(text.trim().to_owned()),
            Some(Ok(value)) => value.clone(),
        };
        Cell::Known(Known { form: Form::new(key, &value), value })
    }

    /// As `new`, but a list of extensions or features says what the object has by either of its two
    /// keys, as `Answers::supports` does. The versioned key then says no more than the versions.
    pub fn from_answers(key: &KeyInfo, answers: &Answers) -> Self {
        let cell = Self::new(key, answers.get(key.id()));
        if !key.has_own_rows() {
            return cell;
        }
        let names = answers.names(key).map(|names| {
            let has_versions = key.versioned_twin().is_none();
            sorted(names.into_iter().map(|(name, version)| Item {
                version: version.filter(|_| has_versions),
                ..item(registry_spelling(name))
            }))
        });
        match (names, cell, key.unversioned_twin()) {
            (Some(items), _, Some(_)) => Self::from_form(Form::Versions(items)),
            (Some(items), _, None) => Self::from_form(Form::Set(items)),
            (None, Cell::Refused, Some(_)) => Cell::Unknown,
            (None, Cell::Refused, None) => Self::from_form(Form::Set(Vec::new())),
            (None, cell, _) => cell,
        }
    }

    /// For a row that is no key, such as whether a device has one extension.
    pub fn from_value(value: Value) -> Self {
        Cell::Known(Known { form: Form::Text(value.to_string()), value })
    }

    /// For a row that is only compared, and has no value to show.
    pub fn from_form(form: Form) -> Self {
        Cell::Known(Known { form, value: Value::Null })
    }

    pub fn value(&self) -> Option<&Value> {
        if let Cell::Known(known) = self { Some(&known.value) } else { None }
    }

    pub fn form(&self) -> Option<&Form> {
        if let Cell::Known(known) = self { Some(&known.form) } else { None }
    }

    /// Whether both are known to say different things.
    pub fn differs_from(&self, other: &Cell) -> bool {
        if self == other || *self == Cell::Unknown || *other == Cell::Unknown {
            return false;
        }
        match (self.form(), other.form()) {
            // Two tables may group the same formats into other rows.
            (Some(Form::Formats(ours)), Some(Form::Formats(theirs))) => {
                ImageFormats::combinations(ours) != ImageFormats::combinations(theirs)
            }
            (Some(Form::Versions(ours)), Some(Form::Versions(theirs))) => {
                !with_other_version(ours, theirs).is_empty()
            }
            _ => true,
        }
    }
}

impl Form {
    fn new(key: &KeyInfo, value: &Value) -> Self {
        match value {
            Value::Bool(truth) => Form::Bool(*truth),
            Value::Integer(number) => Form::Number(*number),
            Value::Flags(names, bits) => set(names.spell(*bits).iter().map(|name| item(name))),
            Value::Text(text) => match key.split(text) {
                Some(words) => set(words.map(item)),
                None => Form::Text(value.to_string()),
            },
            Value::List(items) if !key.is_ordered() => set(items.iter().map(list_item)),
            Value::List(items) if matches!(items.first(), Some(Value::Struct(_))) => {
                Form::Structs(items.iter().map(text_without_places).collect())
            }
            Value::List(items) => match items.iter().map(as_number).collect() {
                Some(numbers) => Form::Numbers(numbers),
                None => Form::Text(text_without_places(value)),
            },
            _ => Form::Text(text_without_places(value)),
        }
    }
}

/// Those of `these` that the sorted `others` have in another version.
pub fn with_other_version(these: &[Item], others: &[Item]) -> Vec<Item> {
    let has_other = |item: &&Item| {
        let found = others.binary_search_by(|other| other.name.cmp(&item.name));
        found.is_ok_and(|position| others[position].version != item.version)
    };
    these.iter().filter(has_other).cloned().collect()
}

/// A condition finds an extension in any letter case, so the case is no difference either.
pub fn registry_spelling(name: &str) -> &str {
    let in_any_case = || Extension::all().iter().find(|it| it.name().eq_ignore_ascii_case(name));
    Extension::named(name).or_else(in_any_case).map_or(name, |extension| extension.name())
}

fn set(items: impl Iterator<Item = Item>) -> Form {
    Form::Set(sorted(items))
}

fn sorted(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut items: Vec<Item> = items.collect();
    items.sort();
    items.dedup();
    items
}

fn item(name: &str) -> Item {
    Item { number: None, name: printable(name.trim()).into(), version: None }
}

fn list_item(value: &Value) -> Item {
    match value {
        Value::NameVersion(pair) => Item { version: Some(pair.version), ..item(&pair.name) },
        _ => Item { number: as_number(value), ..item(&text_without_places(value)) },
    }
}

fn as_number(value: &Value) -> Option<i128> {
    if let Value::Integer(number) = value { Some(*number) } else { None }
}

/// Which platform or device a handle refers to follows from their order, which is no difference.
fn text_without_places(value: &Value) -> String {
    let mut value = value.clone();
    value.for_each_leaf(&mut |leaf| {
        if let Value::Reference(name) = leaf {
            match Reference::from_name(name) {
                Some(Reference::Platform(_)) => *name = "platform".into(),
                Some(Reference::Device(_)) => *name = "device".into(),
                _ => {}
            }
        }
    });
    value.to_string()
}

impl PartialEq for Known {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

impl Eq for Known {}

impl PartialOrd for Known {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Known {
    fn cmp(&self, other: &Self) -> Ordering {
        self.form.cmp(&other.form)
    }
}

impl Hash for Known {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.form.hash(state);
    }
}
