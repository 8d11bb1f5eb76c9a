//! What all the devices of a comparison offer.

use super::column::{Column, Subject};
use super::{Comparison, Member, json_key};
use crate::cell::Cell;
use crate::condition::first_version;
use cl_info::{KeyInfo, Value, Version};
use cl_keys::{Better, KeyPolicy};
use cl_machine::json;
use cl_views::values::is_nothing;
use serde::Serialize;
use std::collections::HashSet;

/// The weakest of each limit, the flags that all devices have, and how many have each extension,
/// feature and image format. A device whose source does not tell is left out of that row.
/// `Display` prints it as it does a [`Comparison`].
pub struct Common<'a> {
    pub(super) table: &'a Comparison,
    pub(super) rows: Vec<Offer<'a>>,
}

/// One row. Its numbers count devices, and not columns.
pub struct Offer<'a> {
    pub subject: &'a Subject,
    /// `None` if a device does not have the key. For an image format it is the kinds of access.
    pub value: Option<Value>,
    pub have: usize,
    pub known: usize,
    /// The columns that hold a limit down. It is empty if all agree, and for flags and lists.
    pub set_by: Vec<usize>,
    /// The answers on which the row rests.
    pub told: Vec<Told<'a>>,
}

#[derive(Clone, Copy)]
pub struct Told<'a> {
    pub column: usize,
    pub devices: usize,
    /// `None` if the driver does not have the key.
    pub value: Option<&'a Value>,
}

impl<'a> Common<'a> {
    pub fn new(table: &'a Comparison) -> Self {
        let counts = table.members_by_column().into_iter().map(|members| members.len());
        let columns = Vec::from_iter(table.ordered_columns().into_iter().zip(counts));
        let offers = table.subjects.iter().filter_map(|subject| Offer::new(subject, &columns));
        Self { table, rows: offers.collect() }
    }

    /// As `clinfo-gen compare --common --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Table<'a> {
            devices: &'a [Member],
            rows: Vec<Row>,
        }
        #[derive(Serialize)]
        struct Row {
            key: String,
            value: Option<Value>,
            have: usize,
            known: usize,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            set_by: Vec<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            access: Option<Value>,
        }
        let devices = &self.table.members;
        let mut rows = Vec::new();
        for Offer { subject, value, have, known, set_by, .. } in &self.rows {
            let sets_it = |&device: &usize| set_by.binary_search(&devices[device].column).is_ok();
            let (value, access) = match subject {
                Subject::ImageFormat(_) => (Some(Value::Bool(have == known)), value.clone()),
                _ => (value.clone(), None),
            };
            let set_by = (0..devices.len()).filter(sets_it).collect();
            let (have, known) = (*have, *known);
            rows.push(Row { key: json_key(subject), value, have, known, set_by, access });
        }
        json::pretty(&Table { devices, rows })
    }
}

impl<'a> Offer<'a> {
    /// `None` for a subject that is no limit or capability, or of which no device has a value.
    fn new(subject: &'a Subject, columns: &[(&'a Column, usize)]) -> Option<Self> {
        let key = if let Subject::Key(index) = subject { Some(index.key()) } else { None };
        let better = key.map_or(Some(Better::Larger), KeyInfo::better)?;
        let told = told(subject, key, columns);
        let mut values = told.iter().filter_map(|told| told.value);
        let first = values.next()?.clone();
        let weakest = values.fold(first, |weakest, value| weaker(key, better, &weakest, value));
        if let Subject::ExtensionVersion(name) = subject
            && !is_version_worth_a_row(name, &told, columns)
        {
            return None;
        }

        // A driver without the key offers nothing, but neither does it require anything.
        let is_refused = better == Better::Larger && told.iter().any(|told| told.value.is_none());
        let value = match weakest {
            _ if !is_refused => Some(weakest),
            Value::Bool(_) => Some(Value::Bool(false)),
            Value::Flags(names, _) => Some(Value::Flags(names, 0)),
            _ => None,
        };
        let mut set_by = Vec::new();
        if let Some(key) = key {
            set_by = those_that_set(key, better, value.as_ref(), &told);
        }
        let has_it = |told: &&Told| told.value.is_some_and(offers_something);
        let have = told.iter().filter(has_it).map(|told| told.devices).sum();
        let known = told.iter().map(|told| told.devices).sum();
        Some(Self { subject, value, have, known, set_by, told })
    }
}

pub fn offers_something(value: &Value) -> bool {
    !is_nothing(value) && !matches!(value, Value::Text(text) if text.is_empty())
}

/// The columns whose source tells of `subject`.
fn told<'a>(
    subject: &Subject,
    key: Option<&KeyInfo>,
    columns: &[(&'a Column, usize)],
) -> Vec<Told<'a>> {
    let mut told = Vec::new();
    for (column, &(cells, devices)) in columns.iter().enumerate() {
        let value = match cells.cell(subject) {
            Cell::Known(known) => Some(&known.value),
            Cell::Refused => None,
            Cell::Unknown if cells.rules_out(subject) => None,
            Cell::Unknown | Cell::Failed(_) => continue,
        };
        // As in `check`, a text that should have a version and has none tells nothing.
        if let (Some(key), Some(Value::Text(text))) = (key, value)
            && key.separator().is_none()
            && first_version(text).is_none()
        {
            continue;
        }
        told.push(Told { column, devices, value });
    }
    told
}

/// Whether no device lacks the extension, and some version of it is not the usual one.
fn is_version_worth_a_row(name: &str, told: &[Told], columns: &[(&Column, usize)]) -> bool {
    let extension = Subject::Extension(name.to_owned());
    let lacks_it =
        |(column, _): &(&Column, usize)| column.cell(&extension).value().is_some_and(is_nothing);
    let usual = Value::Version(Version::new(1, 0, 0));
    !name.starts_with("__")
        && !columns.iter().any(lacks_it)
        && told.iter().any(|told| told.value != Some(&usual))
}

/// The most that a program can count on where one device has `a` and another `b`.
fn weaker(key: Option<&KeyInfo>, better: Better, a: &Value, b: &Value) -> Value {
    let is_limit = better == Better::Larger;
    match (a, b) {
        (Value::Text(x), Value::Text(y)) => match key.and_then(KeyInfo::separator) {
            Some(separator) => {
                let words = |text: &str| {
                    let words = text.split(separator).map(str::trim).filter(|it| !it.is_empty());
                    Vec::from_iter(words.map(Value::from))
                };
                let shared = shared(is_limit, &words(x), &words(y));
                let shared = Vec::from_iter(shared.iter().map(Value::to_string));
                Value::Text(shared.join(&separator.to_string()))
            }
            None if (first_version(y) < first_version(x)) == is_limit => b.clone(),
            None => a.clone(),
        },
        (Value::List(xs), Value::List(ys)) if has_places(key, xs) => {
            Value::List(xs.iter().zip(ys).map(|(x, y)| weaker(key, better, x, y)).collect())
        }
        (Value::List(xs), Value::List(ys)) => Value::List(shared(is_limit, xs, ys)),
        _ => better.weaker(a, b).unwrap_or(Value::Null),
    }
}

/// Whether each item is a limit of its own, as the size in each dimension is.
fn has_places(key: Option<&KeyInfo>, items: &[Value]) -> bool {
    key.is_some_and(KeyInfo::is_ordered)
        && items.iter().all(|item| matches!(item, Value::Integer(_) | Value::Flags(..)))
}

/// The items that both offer, or else those that either requires.
fn shared(is_limit: bool, a: &[Value], b: &[Value]) -> Vec<Value> {
    let texts = |items: &[Value]| HashSet::<String>::from_iter(items.iter().map(Value::to_string));
    if is_limit {
        let in_b = texts(b);
        return a.iter().filter(|item| in_b.contains(&item.to_string())).cloned().collect();
    }
    let in_a = texts(a);
    a.iter().chain(b.iter().filter(|item| !in_a.contains(&item.to_string()))).cloned().collect()
}

fn those_that_set(
    key: &KeyInfo,
    better: Better,
    weakest: Option<&Value>,
    told: &[Told],
) -> Vec<usize> {
    // The columns that pass `test`, unless all do.
    let some = |test: &dyn Fn(Option<&Value>) -> bool| {
        let told = told.iter().filter(|told| told.value.is_some() || better == Better::Larger);
        let passing = told.clone().filter(|told| test(told.value));
        let columns = Vec::from_iter(passing.map(|told| told.column));
        if columns.len() == told.count() { Vec::new() } else { columns }
    };
    match weakest {
        None | Some(Value::Bool(false)) => some(&|value| value.is_none() || value == weakest),
        Some(Value::Bool(_) | Value::Integer(_) | Value::Version(_)) => {
            some(&|value| value == weakest)
        }
        Some(Value::Text(text)) if key.separator().is_none() => some(
            &|value| matches!(value, Some(Value::Text(other)) if first_version(other) == first_version(text)),
        ),
        Some(Value::List(items)) if has_places(Some(key), items) => {
            let mut columns = Vec::new();
            for (place, item) in items.iter().enumerate() {
                columns.extend(some(&|value| {
                    matches!(value, Some(Value::List(others)) if others.get(place) == Some(item))
                }));
            }
            columns.sort_unstable();
            columns.dedup();
            columns
        }
        _ => Vec::new(),
    }
}
