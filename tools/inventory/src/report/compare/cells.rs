//! The text of a comparison's cells.

use crate::model::policy::KeyPolicy;
use crate::model::units::scaled;
use crate::query::compare::Cell;
use crate::report::text::{Text, Tone};
use crate::report::{images, values};
use cl_info::{KeyInfo, Unit, Value};
use std::collections::HashMap;

pub const LEGEND: &str = "A dash means that the driver does not have the key. A question mark \
    means that the source does not say, which is never counted as a difference.";

/// `text` words a value. A cell is `None` where the devices of its column disagree.
pub fn cell(cell: Option<&Cell>, text: impl FnOnce(&Value) -> Text) -> Text {
    match cell {
        None => Text::from("(each its own)").tone(Tone::Faint),
        Some(Cell::Unknown) => Text::from("?").tone(Tone::Unknown),
        Some(Cell::Unsupported) => Text::from("-").tone(Tone::Faint),
        Some(Cell::Failed(failure)) => values::failure(failure),
        Some(Cell::Value(value, _)) => text(value),
    }
}

pub fn yes_or_no(is_yes: bool) -> Text {
    if is_yes { Text::from("yes").tone(Tone::Good) } else { Text::from("no").tone(Tone::Faint) }
}

/// A key's values. Sizes are rounded, unless two that differ would then look alike.
pub fn of_key(key: &KeyInfo, cells: &[Option<&Cell>]) -> Vec<Text> {
    let mut exact_sizes = HashMap::new();
    let mut may_round = true;
    for value in cells.iter().flatten().filter_map(|cell| cell.value()) {
        if let Some(size) = rounded_size(key, value) {
            may_round &= *exact_sizes.entry(size).or_insert(value) == value;
        }
    }
    let text = |value: &Value| match (value, rounded_size(key, value)) {
        (_, Some(size)) if may_round => Text::public(size),
        (Value::Bool(truth), _) => yes_or_no(*truth),
        _ if key.is_always_shown() && values::is_nothing(value) => yes_or_no(false),
        _ => values::readable(key, value),
    };
    cells.iter().map(|each| cell(*each, text)).collect()
}

/// The cell of a set whose items have rows of their own below it.
pub fn above_parts(key: &KeyInfo, value: &Value) -> Text {
    if key.is_always_shown() {
        yes_or_no(!values::is_nothing(value))
    } else if values::is_nothing(value) {
        values::none()
    } else {
        Text::default()
    }
}

fn rounded_size(key: &KeyInfo, value: &Value) -> Option<String> {
    match (value, key.unit()) {
        (&Value::Integer(bytes), Some(Unit::Bytes)) if key.no_limit() != Some(bytes) => {
            Some(scaled(bytes))
        }
        _ => None,
    }
}

/// An image format's list of kinds of access.
pub fn access(value: &Value) -> Text {
    let Value::List(items) = value else { return Text::default() };
    let names = items.iter().filter_map(|item| match item {
        Value::Text(name) => Some(name.as_str()),
        _ => None,
    });
    match images::access_letters(names.collect()) {
        letters if letters.is_empty() => yes_or_no(false),
        letters => Text::public(letters).tone(Tone::Good),
    }
}
