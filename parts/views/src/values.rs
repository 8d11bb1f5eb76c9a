//! A key's value as a field of a document.

use crate::units::quantity;
use cl_document::{Glossary, Shape, Text, Tone};
use cl_info::{KeyInfo, Value};
use cl_keys::KeyPolicy;
use cl_machine::{Failure, PciAddress};

/// A failure, in the place of a value.
pub fn failure(failure: &Failure) -> Text {
    // Only a fault's or a malformed answer's text has words from outside.
    Text { may_be_private: failure.code().is_none(), ..Text::public(failure.text()) }
        .tone(Tone::Bad)
}

/// With C names, and with nothing trimmed or rounded.
pub fn exact(key: &KeyInfo, value: &Value) -> Text {
    let (string, shape) = match value {
        // Its `Display` would escape it before redaction has seen it.
        Value::Text(text) => (text.clone(), Shape::Prose),
        _ => (value.to_string(), Shape::Items),
    };
    Text { may_be_private: may_be_private(key, value), shape, ..Text::public(string) }
}

/// With labels in place of C names, and with units.
pub fn readable(key: &KeyInfo, value: &Value) -> Text {
    let items = items(key, value);
    if items.is_empty() {
        return none();
    }
    let separator = if is_list_of_names(key, value) { " " } else { ", " };
    Text { may_be_private: may_be_private(key, value), ..Text::list(items, separator) }
}

pub fn none() -> Text {
    Text::from("(none)").tone(Tone::Faint)
}

/// Whether it is false, zero or empty.
pub fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Integer(0) | Value::Enum(_, 0) | Value::Flags(_, 0) => true,
        Value::List(items) => items.iter().all(is_nothing),
        _ => false,
    }
}

pub fn is_list_of_names(key: &KeyInfo, value: &Value) -> bool {
    matches!(value, Value::Text(text) if key.split(text).is_some())
}

/// Free text and UUIDs may be private. Numbers, constants and the names of products are not.
fn may_be_private(key: &KeyInfo, value: &Value) -> bool {
    match value {
        _ if key.has_own_rows() => false,
        Value::List(items) => items.iter().any(|item| may_be_private(key, item)),
        Value::NameVersion(_) => true,
        Value::Text(_) => !key.is_product_name(),
        Value::Uuid(_) => true,
        _ => false,
    }
}

/// The bits of a bitfield, the items of a list, the fields of a struct, or else the one value.
pub fn items(key: &KeyInfo, value: &Value) -> Vec<String> {
    if let Some(address) = PciAddress::from_value(value) {
        return vec![address.to_string()];
    }
    match value {
        Value::Null => Vec::new(),
        Value::Text(text) => match key.split(text) {
            Some(words) => words.map(str::to_owned).collect(),
            None if text.trim().is_empty() => Vec::new(),
            None => vec![text.trim().to_owned()],
        },
        Value::Flags(names, bits) => {
            let (named, unnamed) = names.split(*bits);
            let mut labels = Vec::from_iter(named.iter().map(|bit| without_vendor(key, bit.label)));
            if unnamed != 0 {
                labels.push(format!("{unnamed:#x}"));
            }
            labels
        }
        Value::List(values) if is_set_of_numbers(key, value) => {
            let numbers = values.iter().filter_map(|value| match value {
                Value::Integer(number) => Some(*number),
                _ => None,
            });
            number_items(key, numbers.collect())
        }
        Value::List(values) => values.iter().map(|value| item(key, value)).collect(),
        Value::Struct(fields) => {
            let mut items = Vec::new();
            for (name, value) in fields {
                items.push(format!("{}: {}", name.replace('_', " "), item(key, value)));
            }
            items
        }
        _ => vec![item(key, value)],
    }
}

/// Whether it is items whose order means nothing.
pub fn is_set(key: &KeyInfo, value: &Value) -> bool {
    match value {
        Value::Flags(..) => true,
        Value::List(_) => !key.is_ordered(),
        _ => is_list_of_names(key, value),
    }
}

pub fn is_set_of_numbers(key: &KeyInfo, value: &Value) -> bool {
    matches!(value, Value::List(items) if matches!(items.first(), Some(Value::Integer(_))))
        && !key.is_ordered()
}

/// A set of numbers in order: by name if the key has names, and else with runs such as `0..4095`.
pub fn number_items(key: &KeyInfo, mut numbers: Vec<i128>) -> Vec<String> {
    numbers.sort_unstable();
    numbers.dedup();
    let text = |&number: &i128| item(key, &Value::Integer(number));
    let mut items = Vec::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b && key.number_names().is_empty()) {
        match run {
            [first, _, _, .., last] => items.push(format!("{}..{}", text(first), text(last))),
            _ => items.extend(run.iter().map(text)),
        }
    }
    items
}

/// A constant's label, without a vendor in brackets that the key's label has too.
fn without_vendor(key: &KeyInfo, label: &str) -> String {
    match label.rfind(" (") {
        Some(start) if key.label().ends_with(&label[start..]) => label[..start].to_owned(),
        _ => label.to_owned(),
    }
}

fn item(key: &KeyInfo, value: &Value) -> String {
    match value {
        Value::Bool(true) => "Yes".into(),
        Value::Bool(false) => "No".into(),
        Value::Integer(number) => match key.number_name(*number) {
            Some(name) => name.into(),
            None => quantity(*number, key.unit_of(*number)),
        },
        Value::Enum(names, number) => match names.by_value(*number) {
            Some(constant) => without_vendor(key, constant.label),
            None => value.to_string(),
        },
        Value::Flags(..) | Value::List(_) | Value::Struct(_) => {
            format!("({})", items(key, value).join(", "))
        }
        _ => value.to_string(),
    }
}

/// The key's C name and meaning, for HTML to offer.
pub fn glossary(key: &KeyInfo) -> Glossary {
    Glossary { name: Some(key.name()), aliases: key.aliases(), meaning: key.meaning() }
}
