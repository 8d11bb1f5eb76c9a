//! Sorting a comparison's rows into two tables: one of keys, whose values need room, and a matrix
//! of yes and no, whose labels do.

use super::Row;
use super::column::{KeyIndex, Subject};
use crate::cell::Cell;
use cl_document::{Glossary, RowKind, Section, Table, TableRow, Text, Tone};
use cl_info::{Extension, KeyInfo, Unit, Value};
use cl_keys::KeyPolicy;
use cl_views::units::scaled;
use cl_views::{groups, images, values};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A list with a longer word than this goes into the matrix.
const LONGEST_WORD: usize = 24;
/// A set with no more characters than this fits a cell, as "8, 16, 32" does.
const SHORT_SET: usize = 10;
/// A list that would give more cells than this stays in one row.
const MAX_PART_CELLS: usize = 50_000;

pub struct Tables {
    keys: Grouped,
    matrix: Grouped,
    has_images: bool,
}

/// A table that starts a group when a row needs one, and may leave out rows that do not differ.
struct Grouped {
    table: Table,
    group: &'static str,
    has_every_row: bool,
}

impl Grouped {
    fn add(&mut self, group: &'static str, row: TableRow) {
        if row.is_same && !self.has_every_row {
            return;
        }
        if self.group != group {
            self.group = group;
            self.table.row([group]).kind = RowKind::Group;
        }
        self.table.rows.push(row);
    }
}

fn table_row(label: Text, values: Vec<Text>, differs: bool) -> TableRow {
    let cells = [label].into_iter().chain(values).collect();
    TableRow { cells, is_same: !differs, ..TableRow::default() }
}

impl Tables {
    pub fn new(rows: &[Row], heads: Vec<Text>, letters: Vec<String>, has_every_row: bool) -> Self {
        let table = Table { letters, ..Table::new([Text::default()].into_iter().chain(heads)) };
        let grouped = || Grouped { table: table.clone(), group: "", has_every_row };
        let mut tables = Self { keys: grouped(), matrix: grouped(), has_images: false };
        // The extensions come first in the matrix, though other keys' lists come before them here.
        let (keys, names): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| matches!(row.subject, Subject::Key(_)));
        let (formats, names): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|row| format_of(row).is_some());
        for row in names.into_iter().chain(keys) {
            match row.subject {
                Subject::Key(index) => tables.key(*index, row),
                Subject::Extension(name) => tables.name("Extensions", name, row),
                Subject::ExtensionVersion(name) => tables.name("Extension versions", name, row),
                Subject::Feature(name) => tables.name("OpenCL C features", name, row),
                Subject::ImageFormat(_) => {}
            }
        }
        for rows in formats.chunk_by(|a, b| format_of(a) == format_of(b)) {
            tables.image_format(rows);
        }
        tables
    }

    pub fn add_to(self, page: &mut Section) {
        for Grouped { table, .. } in [self.keys, self.matrix] {
            if !table.rows.is_empty() {
                page.table(table);
                page.blank();
            }
        }
        page.paragraph(LEGEND);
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
        let meaning = Extension::named(name).and_then(|extension| extension.meaning());
        let row = table_row(Text::public(name.to_owned()), values, row.differs);
        self.matrix.add(group, TableRow { glossary: Glossary { name: None, meaning }, ..row });
    }

    fn key(&mut self, index: KeyIndex, row: &Row) {
        let key = index.key();
        let group = match groups::title_of(key) {
            "" if index.is_of_platform() => "Platform",
            "" => "Device",
            title => title,
        };
        let parts = parts(key, row);
        let has_long_word =
            |part: &TableRow| part.cells[0].string.split(' ').any(|word| word.len() > LONGEST_WORD);
        if parts.iter().any(has_long_word) {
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

    /// `rows` are one format's, for each type of image. Those that agree become one.
    fn image_format(&mut self, rows: &[&Row]) {
        let mut alike: Vec<(&Row, Vec<&str>)> = Vec::new();
        for row in rows {
            let Subject::ImageFormat([_, _, image_type]) = row.subject else { continue };
            match alike.last_mut() {
                Some((other, image_types)) if other.cells == row.cells => {
                    image_types.push(image_type)
                }
                _ => alike.push((row, vec![image_type])),
            }
        }
        for (row, image_types) in &alike {
            let Some((order, channel_type)) = format_of(row) else { continue };
            let mut label = [order, channel_type].map(images::without_cl).join(" ");
            if alike.len() > 1 {
                label += &format!(" ({})", images::image_types_in_words(image_types));
            }
            let values = row.cells.iter().map(|cell| cell_text(*cell, access)).collect();
            self.has_images |= row.differs || self.matrix.has_every_row;
            self.matrix.add("Image formats", table_row(Text::public(label), values, row.differs));
        }
    }
}

fn format_of<'a>(row: &Row<'a>) -> Option<(&'a str, &'a str)> {
    match row.subject {
        Subject::ImageFormat([order, channel_type, _]) => Some((order, channel_type)),
        _ => None,
    }
}

/// A row of yes and no for each bit or item, if the key's values are sets of several.
fn parts(key: &KeyInfo, row: &Row) -> Vec<TableRow> {
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    let mut sets = Vec::new();
    for cell in &row.cells {
        let items = match cell.and_then(Cell::value) {
            Some(value) if is_set(key, value) => values::items(key, value),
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

fn is_set(key: &KeyInfo, value: &Value) -> bool {
    match value {
        Value::Flags(..) => true,
        Value::List(_) => !key.is_ordered(),
        _ => values::is_list_of_names(key, value),
    }
}

const LEGEND: &str = "A dash means that the driver does not have the key. A question mark \
    means that the source does not say, which is never counted as a difference.";

/// `text` words a value. A cell is `None` where the devices of its column disagree.
fn cell_text(cell: Option<&Cell>, text: impl FnOnce(&Value) -> Text) -> Text {
    match cell {
        None => Text::from("(each its own)").tone(Tone::Faint),
        Some(Cell::Unknown) => Text::from("?").tone(Tone::Unknown),
        Some(Cell::Refused) => Text::from("-").tone(Tone::Faint),
        Some(Cell::Failed(failure)) => Text::from(failure.clone()).tone(Tone::Bad),
        Some(Cell::Known(known)) => text(&known.value),
    }
}

fn yes_or_no(is_yes: bool) -> Text {
    if is_yes { Text::from("yes").tone(Tone::Good) } else { Text::from("no").tone(Tone::Faint) }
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
        (_, Some(size)) if may_round => Text::public(size),
        (Value::Bool(truth), _) => yes_or_no(*truth),
        _ if key.is_always_shown() && values::is_nothing(value) => yes_or_no(false),
        _ => values::readable(key, value),
    };
    cells.iter().map(|each| cell_text(*each, text)).collect()
}

/// The cell of a set whose items have rows of their own below it.
fn above_parts(key: &KeyInfo, value: &Value) -> Text {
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
fn access(value: &Value) -> Text {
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
