//! Sorting a comparison's rows into two tables: one of keys, whose values need room, and a matrix
//! of yes and no, whose labels do.

use super::Row;
use super::column::{KeyIndex, Subject};
use super::view::Medium;
use crate::cell::Cell;
use cl_document::{Glossary, RowKind, Section, Table, TableRow, Text, Tone};
use cl_info::{Extension, KeyInfo, Unit, Value};
use cl_keys::{Better, KeyPolicy};
use cl_views::units::scaled;
use cl_views::{groups, images, values};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A list with a longer word than this goes into the matrix.
const LONGEST_WORD: usize = 24;
/// A set with no more characters than this fits a cell, as "8, 16, 32" does.
const SHORT_SET: usize = 10;
/// A list that would give more cells than this stays in one row.
const MAX_PART_CELLS: usize = 50_000;

pub const EXTENSIONS: &str = "Extensions";
pub const VERSIONS: &str = "Extension versions";
pub const FEATURES: &str = "OpenCL C features";
pub const IMAGE_FORMATS: &str = "Image formats";

pub struct Tables {
    keys: Grouped,
    matrix: Grouped,
    has_images: bool,
    medium: Medium,
}

/// A table that starts a group when a row needs one, and may leave out rows that do not differ.
pub struct Grouped {
    table: Table,
    group: &'static str,
    has_every_row: bool,
}

impl Grouped {
    pub fn new(table: Table, has_every_row: bool) -> Self {
        Self { table, group: "", has_every_row }
    }

    pub fn add(&mut self, group: &'static str, row: TableRow) {
        if row.is_same && !self.has_every_row {
            return;
        }
        if self.group != group {
            self.group = group;
            self.table.row([group]).kind = RowKind::Group;
        }
        self.table.rows.push(row);
    }

    pub fn add_to(self, page: &mut Section) {
        if !self.table.rows.is_empty() {
            page.table(self.table);
            page.blank();
        }
    }
}

fn table_row(label: Text, values: Vec<Text>, differs: bool) -> TableRow {
    let cells = [label].into_iter().chain(values).collect();
    TableRow { cells, is_same: !differs, ..TableRow::default() }
}

impl Tables {
    /// `table` has the heads, and no row yet.
    pub fn new(rows: &[Row], table: Table, has_every_row: bool, medium: Medium) -> Self {
        let grouped = || Grouped::new(table.clone(), has_every_row);
        let mut tables = Self { keys: grouped(), matrix: grouped(), has_images: false, medium };
        // The extensions come first in the matrix, though other keys' lists come before them here.
        let (keys, names): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| matches!(row.subject, Subject::Key(_)));
        let mut formats = Vec::new();
        for row in names.into_iter().chain(keys) {
            match row.subject {
                Subject::Key(index) => tables.key(*index, row),
                Subject::Extension(name) => tables.name(EXTENSIONS, name, row),
                Subject::ExtensionVersion(name) => tables.name(VERSIONS, name, row),
                Subject::Feature(name) => tables.name(FEATURES, name, row),
                Subject::ImageFormat(names) => formats.push((names, row)),
            }
        }
        for (label, row) in merge_image_types(&formats, |a, b| a.cells == b.cells) {
            let values = row.cells.iter().map(|cell| cell_text(*cell, access)).collect();
            tables.has_images |= row.differs || has_every_row;
            tables.matrix.add(IMAGE_FORMATS, table_row(Text::public(label), values, row.differs));
        }
        tables
    }

    pub fn add_to(mut self, page: &mut Section) {
        // A page has one table, and a key of its own above it.
        if self.medium == Medium::Page {
            self.keys.table.rows.append(&mut self.matrix.table.rows);
        }
        self.keys.add_to(page);
        self.matrix.add_to(page);
        if self.medium != Medium::Page {
            page.paragraph(LEGEND);
        }
        if self.has_images {
            page.paragraph(images::ACCESS_LEGEND);
        }
    }

    fn name(&mut self, group: &'static str, name: &str, row: &Row) {
        let text = |value: &Value| match value {
            Value::Bool(truth) => yes_or_no(*truth),
            version => Text::public(version.to_string()),
        };
        let values = row.cells.iter().map(|cell| cell_text(*cell, text)).collect();
        let row = table_row(Text::public(name.to_owned()), values, row.differs);
        self.matrix.add(group, TableRow { glossary: glossary_of(name), ..row });
    }

    fn key(&mut self, index: KeyIndex, row: &Row) {
        let key = index.key();
        let group = group_of(index);
        let parts = parts(key, row);
        let has_long_word =
            |part: &TableRow| part.cells[0].string.split(' ').any(|word| word.len() > LONGEST_WORD);
        if self.medium != Medium::Page && parts.iter().any(has_long_word) {
            for part in parts {
                self.matrix.add(key.label(), TableRow { glossary: values::glossary(key), ..part });
            }
            return;
        }
        let values = if parts.is_empty() {
            key_texts(key, &row.cells)
        } else {
            let text = |value: &Value| above_parts(key, value);
            row.cells.iter().map(|cell| cell_text(*cell, text)).collect()
        };
        let whole = table_row(key.label().into(), values, row.differs);
        self.keys.add(group, TableRow { glossary: values::glossary(key), ..whole });
        for part in parts {
            self.keys.add(group, TableRow { kind: RowKind::Part, ..part });
        }
    }
}

pub fn group_of(index: KeyIndex) -> &'static str {
    match groups::title_of(index.key()) {
        "" if index.is_of_platform() => "Platform",
        "" => "Device",
        title => title,
    }
}

pub fn glossary_of(extension: &str) -> Glossary {
    Glossary {
        meaning: Extension::named(extension).and_then(Extension::meaning),
        ..Glossary::default()
    }
}

/// Labels the rows of image formats. A format's rows for several types of image become one, where
/// they `agree`.
pub fn merge_image_types<'a, R>(
    rows: &[(&[String; 3], &'a R)],
    agree: impl Fn(&R, &R) -> bool,
) -> Vec<(String, &'a R)> {
    let mut merged = Vec::new();
    for rows in rows.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
        let [order, channel_type, _] = rows[0].0;
        let format = [order, channel_type].map(|name| images::without_cl(name)).join(" ");
        for alike in rows.chunk_by(|a, b| agree(a.1, b.1)) {
            let image_types = Vec::from_iter(alike.iter().map(|(names, _)| names[2].as_str()));
            let label = if alike.len() == rows.len() {
                format.clone()
            } else {
                format!("{format} ({})", images::image_types_in_words(&image_types))
            };
            merged.push((label, alike[0].1));
        }
    }
    merged
}

/// A row of yes and no for each bit or item, if the key's values are sets of several.
fn parts(key: &KeyInfo, row: &Row) -> Vec<TableRow> {
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    let mut sets = Vec::new();
    for cell in &row.cells {
        let items = match cell.and_then(Cell::value) {
            // A run such as 0..4095 is no item that another device has or lacks.
            Some(value)
                if values::is_set_of_numbers(key, value) && key.number_names().is_empty() =>
            {
                return Vec::new();
            }
            Some(value) if values::is_set(key, value) => values::items(key, value),
            _ => Vec::new(),
        };
        names.extend(items.iter().filter(|&item| seen.insert(item.clone())).cloned());
        sets.push(BTreeSet::from_iter(items));
    }
    let is_short = |set: &BTreeSet<String>| set.iter().map(String::len).sum::<usize>() <= SHORT_SET;
    if sets.iter().all(|set| set.len() <= 1 || is_short(set))
        || names.len() * sets.len() > MAX_PART_CELLS
    {
        return Vec::new();
    }
    let mut parts = Vec::new();
    for name in names {
        let (mut values, mut answers) = (Vec::new(), BTreeSet::new());
        for (cell, set) in row.cells.iter().zip(&sets) {
            if let Some(Cell::Known(_) | Cell::Refused) = cell {
                answers.insert(set.contains(&name));
            }
            values.push(cell_text(*cell, |_| yes_or_no(set.contains(&name))));
        }
        let has_failure = row.cells.iter().any(|cell| matches!(cell, Some(Cell::Failed(_))));
        let differs = row.differs && (answers.len() > 1 || has_failure);
        parts.push(table_row(Text::public(name), values, differs));
    }
    parts
}

const LEGEND: &str = "A dash means that the driver does not have the key. A question mark \
    means that the source does not say, which is never counted as a difference.";

/// `text` words a value. A cell is `None` where the devices of its column disagree.
fn cell_text(cell: Option<&Cell>, text: impl FnOnce(&Value) -> Text) -> Text {
    match cell {
        None => Text::from("(each its own)").tone(Tone::Faint),
        Some(Cell::Unknown) => Text::from("?").tone(Tone::Unknown),
        Some(Cell::Refused) => Text::from("-").tone(Tone::Absent),
        Some(Cell::Failed(failure)) => Text::from(failure.clone()).tone(Tone::Bad),
        Some(Cell::Known(known)) => text(&known.value),
    }
}

pub fn yes_or_no(is_yes: bool) -> Text {
    if is_yes { Text::from("yes").tone(Tone::Good) } else { Text::from("no").tone(Tone::Absent) }
}

/// A key's values. Sizes are rounded, unless two that differ would then look alike.
fn key_texts(key: &KeyInfo, cells: &[Option<&Cell>]) -> Vec<Text> {
    let mut exact_sizes = HashMap::new();
    let mut may_round = true;
    for value in cells.iter().flatten().filter_map(|cell| cell.value()) {
        if let Some(size) = rounded_size(key, value) {
            may_round &= *exact_sizes.entry(size).or_insert(value) == value;
        }
    }
    let text = |value: &Value| match (value, rounded_size(key, value)) {
        (Value::Integer(0), _) if key.better() == Some(Better::Larger) => {
            values::readable(key, value).tone(Tone::Absent)
        }
        (_, Some(size)) if may_round => Text::public(size),
        (Value::Bool(truth), _) => yes_or_no(*truth),
        _ if key.is_always_shown() && values::is_nothing(value) => yes_or_no(false),
        _ if values::items(key, value).is_empty() => values::none().tone(Tone::Absent),
        _ => values::readable(key, value),
    };
    cells.iter().map(|each| cell_text(*each, text)).collect()
}

/// The cell of a set whose items have rows of their own below it.
fn above_parts(key: &KeyInfo, value: &Value) -> Text {
    if key.is_always_shown() {
        yes_or_no(!values::is_nothing(value))
    } else if values::is_nothing(value) {
        values::none().tone(Tone::Absent)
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
