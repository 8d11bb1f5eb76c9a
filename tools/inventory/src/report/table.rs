//! A table of a document.

use super::text::Text;
use cl_info::KeyInfo;

#[derive(Debug, Clone)]
pub struct Table {
    pub heads: Vec<Text>,
    pub rows: Vec<TableRow>,
    /// How many leading columns say what a row is about. Where a terminal is too narrow for the
    /// table, the other columns go on below, and these are repeated.
    pub label_columns: usize,
    /// In a table that compares things, the letters by which a legend knows the other columns.
    pub letters: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct TableRow {
    pub cells: Vec<Text>,
    pub kind: RowKind,
    /// The key that the row shows. HTML offers its meaning.
    pub key: Option<&'static KeyInfo>,
    /// The meaning of a row that is no key's, such as an extension's.
    pub meaning: Option<&'static str>,
    /// Whether all devices agree, so that HTML's "only differences" hides the row.
    pub is_same: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum RowKind {
    #[default]
    Plain,
    /// Its one cell is the title of the rows that follow.
    Group,
    /// A part of the plain row above it, such as one bit of a bitfield.
    Part,
}

impl Table {
    pub fn new<T: Into<Text>>(heads: impl IntoIterator<Item = T>) -> Self {
        let heads = heads.into_iter().map(Into::into).collect();
        Self { heads, rows: Vec::new(), label_columns: 1, letters: Vec::new() }
    }

    /// Adds a row. It may have fewer cells than the table has columns.
    pub fn row<T: Into<Text>>(&mut self, cells: impl IntoIterator<Item = T>) -> &mut TableRow {
        let cells = cells.into_iter().map(Into::into).collect();
        self.rows.push(TableRow { cells, ..TableRow::default() });
        self.rows.last_mut().expect("a row was just added")
    }

    /// The letter of a column, if the table compares things.
    pub fn letter(&self, column: usize) -> Option<&str> {
        self.letters.get(column.checked_sub(self.label_columns)?).map(String::as_str)
    }
}
