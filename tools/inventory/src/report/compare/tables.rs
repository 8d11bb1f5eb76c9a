//! Sorting a comparison's rows into two tables: one of keys, whose values need room, and a matrix
//! of yes and no, whose labels do.

use super::cells;
use crate::model::policy::KeyPolicy;
use crate::query::compare::{Cell, KeyIndex, Row, Subject};
use crate::report::document::Section;
use crate::report::table::{RowKind, Table, TableRow};
use crate::report::text::Text;
use crate::report::{groups, images, values};
use cl_info::{Extension, KeyInfo, Value};
use std::collections::{BTreeSet, HashSet};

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
    pub fn of(rows: &[Row], heads: Vec<Text>, letters: Vec<String>, has_every_row: bool) -> Self {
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
        page.paragraph(cells::LEGEND);
        if self.has_images {
            page.paragraph(images::ACCESS_LEGEND);
        }
    }

    fn name(&mut self, group: &'static str, name: &str, row: &Row) {
        let text = |value: &Value| match value {
            Value::Bool(truth) => cells::yes_or_no(*truth),
            version => Text::public(version.to_string()),
        };
        let values = row.cells.iter().map(|cell| cells::cell(*cell, text)).collect();
        let meaning = Extension::named(name).and_then(|extension| extension.meaning());
        let row = table_row(Text::public(name.to_owned()), values, row.differs);
        self.matrix.add(group, TableRow { meaning, ..row });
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
                self.matrix.add(key.label(), TableRow { key: Some(key), ..part });
            }
            return;
        }
        let values = if parts.is_empty() {
            cells::of_key(key, &row.cells)
        } else {
            let text = |value: &Value| cells::above_parts(key, value);
            row.cells.iter().map(|cell| cells::cell(*cell, text)).collect()
        };
        let whole = table_row(key.label().into(), values, row.differs);
        self.keys.add(group, TableRow { key: Some(key), ..whole });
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
            let values = row.cells.iter().map(|cell| cells::cell(*cell, cells::access)).collect();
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
            if let Some(Cell::Value(..) | Cell::Unsupported) = cell {
                answers.insert(set.contains(&name));
            }
            values.push(cells::cell(*cell, |_| cells::yes_or_no(set.contains(&name))));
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
