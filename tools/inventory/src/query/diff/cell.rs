//! A value in the form in which it is compared.

use crate::model::policy::KeyPolicy;
use crate::model::{Answer, ImageFormats, Reference};
use cl_info::{KeyInfo, Value, Version, printable};
use std::collections::BTreeSet;

/// Far more than the combinations of all image formats that exist. A file may claim any number.
const MAX_COMBINATIONS: usize = 100_000;

/// Its texts are safe for a terminal.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// The key is unsupported or, in a row for trouble, there was none.
    Nothing,
    Failed(String),
    Bool(bool),
    Number(i128),
    /// Numbers in an order that means something, such as a size in each dimension.
    Numbers(Vec<i128>),
    /// Structs in an order that means something, such as Intel's queue families.
    Structs(Vec<String>),
    Text(String),
    /// Items whose order means nothing, sorted.
    Set(Vec<Item>),
    Formats(Vec<FormatRow>),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub name: String,
    pub version: Option<Version>,
}

/// The four lists of an [`ImageFormats`].
pub type FormatRow = [Vec<String>; 4];

impl Cell {
    /// `None` if the key was not asked.
    pub fn of_answer(key: &KeyInfo, answer: &Answer) -> Option<Self> {
        match answer.value() {
            Ok(value) => Some(Self::of_value(key, value)),
            Err(failure) if failure.is_not_asked() => None,
            Err(failure) if failure.is_unsupported() => Some(Cell::Nothing),
            Err(failure) => Some(Cell::Failed(format!("error: {failure}"))),
        }
    }

    pub fn of_trouble(trouble: Option<&str>) -> Self {
        trouble.map_or(Cell::Nothing, |text| Cell::Failed(printable(text).into()))
    }

    pub fn of_formats(table: &[ImageFormats]) -> Self {
        Cell::Formats(table.iter().cloned().map(format_row).collect())
    }

    fn of_value(key: &KeyInfo, value: &Value) -> Self {
        match value {
            Value::Bool(truth) => Cell::Bool(*truth),
            Value::Integer(number) => Cell::Number(*number),
            Value::Flags(names, bits) => set(names.spell(*bits).iter().map(|name| item(name))),
            Value::Text(text) => match key.split(text) {
                Some(words) => set(words.map(item)),
                None => Cell::Text(value.to_string()),
            },
            Value::List(items) if !key.is_ordered() => set(items.iter().map(list_item)),
            Value::List(items) if matches!(items.first(), Some(Value::Struct(_))) => {
                Cell::Structs(items.iter().map(text_without_places).collect())
            }
            Value::List(items) => match items.iter().map(as_number).collect() {
                Some(numbers) => Cell::Numbers(numbers),
                None => Cell::Text(text_without_places(value)),
            },
            _ => Cell::Text(text_without_places(value)),
        }
    }
}

fn set(items: impl Iterator<Item = Item>) -> Cell {
    let mut items: Vec<Item> = items.collect();
    items.sort();
    items.dedup();
    Cell::Set(items)
}

fn item(name: &str) -> Item {
    Item { name: printable(name).into(), version: None }
}

fn list_item(value: &Value) -> Item {
    match value {
        Value::NameVersion(pair) => Item { version: Some(pair.version), ..item(&pair.name) },
        _ => item(&text_without_places(value)),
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

fn format_row(row: ImageFormats) -> FormatRow {
    [row.image_types, row.access, row.channel_orders, row.channel_types]
}

/// The items that only `these` has. Both lists are sorted.
pub fn items_only_in<'a>(these: &'a [Item], others: &[Item]) -> Vec<&'a Item> {
    these.iter().filter(|item| others.binary_search(item).is_err()).collect()
}

/// The formats that only `these` has, however either table groups them into rows.
pub fn formats_only_in(these: &[FormatRow], others: &[FormatRow]) -> Vec<FormatRow> {
    let (Some(ours), Some(theirs)) = (combinations(these), combinations(others)) else {
        let others: BTreeSet<&FormatRow> = others.iter().collect();
        return these.iter().filter(|row| !others.contains(row)).cloned().collect();
    };
    let only_ours = ours.difference(&theirs).map(|format| format.map(str::to_owned));
    ImageFormats::table(only_ours).into_iter().map(format_row).collect()
}

/// `None` if there are too many.
fn combinations(rows: &[FormatRow]) -> Option<BTreeSet<[&str; 4]>> {
    let size = |row: &FormatRow| row.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if rows.iter().map(size).fold(0, usize::saturating_add) > MAX_COMBINATIONS {
        return None;
    }
    let mut all = BTreeSet::new();
    for [image_types, accesses, orders, data_types] in rows.iter().filter(|row| size(row) > 0) {
        for image_type in image_types {
            for access in accesses {
                for order in orders {
                    for data_type in data_types {
                        all.insert([image_type, access, order, data_type].map(String::as_str));
                    }
                }
            }
        }
    }
    Some(all)
}
