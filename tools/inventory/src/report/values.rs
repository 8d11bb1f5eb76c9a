//! A key's value as a field of a document.

use super::document::Section;
use super::text::{Shape, Text};
use crate::model::Failure;
use crate::model::units::quantity;
use cl_info::types::ErrorCode;
use cl_info::{KeyInfo, Value, device, platform};

/// Whether the driver says that it does not have the key.
pub fn is_refusal(failure: &Failure) -> bool {
    failure.code() == Some(ErrorCode::INVALID_VALUE)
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

/// Free text and UUIDs may be private. Numbers, constants and the names of products are not.
fn may_be_private(key: &KeyInfo, value: &Value) -> bool {
    let products = [device::NAME.info(), device::BOARD_NAME_AMD.info(), platform::NAME.info()];
    match value {
        Value::Text(text) => {
            key.split(text).is_none() && !products.iter().any(|name| name.name() == key.name())
        }
        Value::Uuid(_) => true,
        _ => false,
    }
}

/// A value as pieces between which a line may break, and what parts them.
pub fn items(key: &KeyInfo, value: &Value) -> (Vec<String>, &'static str) {
    let items = match value {
        Value::Null => Vec::new(),
        Value::Text(text) => match key.split(text) {
            Some(words) => return (words.map(str::to_owned).collect(), " "),
            None if text.trim().is_empty() => Vec::new(),
            None => vec![text.trim().to_owned()],
        },
        Value::Flags(names, bits) => {
            let (named, left) = names.split(*bits);
            let labels = named.iter().map(|bit| bit.label.to_owned());
            labels.chain((left != 0).then(|| format!("{left:#x}"))).collect()
        }
        Value::List(values) => values.iter().map(|value| piece(key, value)).collect(),
        Value::Struct(fields) => {
            let field = |(name, value): &(&str, Value)| {
                format!("{}: {}", name.replace('_', " "), piece(key, value))
            };
            fields.iter().map(field).collect()
        }
        _ => vec![piece(key, value)],
    };
    (items, ", ")
}

fn piece(key: &KeyInfo, value: &Value) -> String {
    match value {
        Value::Bool(true) => "Yes".into(),
        Value::Bool(false) => "No".into(),
        Value::Integer(number) => quantity(*number, key.unit()),
        Value::Enum(names, number) => {
            names.by_value(*number).map_or_else(|| value.to_string(), |found| found.label.into())
        }
        Value::Flags(..) | Value::List(_) | Value::Struct(_) => {
            format!("({})", items(key, value).0.join(", "))
        }
        _ => value.to_string(),
    }
}

/// A row whose items run on over as many rows as they need to stay within 110 columns.
pub fn wrapped_rows(
    rows: &mut Section,
    mut label: Text,
    items: &[String],
    separator: &str,
    column: usize,
) {
    let mut line = String::new();
    for (index, item) in items.iter().enumerate() {
        if !line.is_empty() && column + line.chars().count() + item.chars().count() >= 110 {
            rows.row(std::mem::take(&mut label), Text::public(line.trim_end().to_owned()));
            line.clear();
        }
        line += item;
        if index + 1 < items.len() {
            line += separator;
        }
    }
    rows.row(label, Text::public(line));
}
