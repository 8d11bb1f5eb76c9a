//! What a view builds and a renderer prints: sections of rows, lines and tables.

use crate::text::Text;
use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

/// A whole report. It dereferences to its outermost section, whose title only Markdown and HTML
/// print.
#[derive(Debug, Clone)]
pub struct Document {
    body: Section,
    /// Redaction leaves these whole, even inside a sentence.
    pub public_names: BTreeSet<String>,
    /// Whether HTML's "only differences" is on at first.
    pub opens_with_differences: bool,
}

#[derive(Debug, Clone)]
pub struct Section {
    pub title: Text,
    pub blocks: Vec<Block>,
    /// Whether Markdown and HTML hide it until it is opened.
    pub is_folded: bool,
    pub role: Role,
    /// The column of a terminal where its rows' values start. Without one, it is its parent's.
    pub value_column: Option<usize>,
}

/// How a web page sets a section. The other renderers treat all alike.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// A device or the like, with this anchor. The sections in it are its groups, and get an index.
    Chapter(String),
    /// A few facts about the chapter with this anchor.
    Card(String),
    /// Something that is wrong, or that deserves a note, and what to do about it.
    Finding,
    /// Rows so short that they stand in two columns.
    Columns,
    /// A row for each column of a comparison, whose label is the column's letter.
    Legend,
}

#[derive(Debug, Clone)]
pub enum Block {
    Section(Section),
    Row(Row),
    Table(Box<Table>),
    /// A line that belongs with the rows around it.
    Line(Text),
    /// Prose.
    Paragraph(Text),
    /// An item of a list: an identifier and what is said of it.
    Bullet(Text, Text),
    /// An empty line in a terminal.
    Blank,
}

/// A label and its value.
#[derive(Debug, Clone)]
pub struct Row {
    pub label: Text,
    pub value: Text,
    pub glossary: Glossary,
    /// Whether all devices agree, so that HTML's "only differences" hides the row.
    pub is_same: bool,
}

/// What HTML shows when a row's label is opened.
#[derive(Debug, Clone, Copy, Default)]
pub struct Glossary {
    /// The name by which programs know the row's subject.
    pub name: Option<&'static str>,
    pub aliases: &'static [&'static str],
    pub meaning: Option<&'static str>,
}

impl Document {
    pub fn new(title: impl Into<Text>) -> Self {
        Self {
            body: Section::new(title.into()),
            public_names: BTreeSet::new(),
            opens_with_differences: false,
        }
    }
}

impl Deref for Document {
    type Target = Section;

    fn deref(&self) -> &Section {
        &self.body
    }
}

impl DerefMut for Document {
    fn deref_mut(&mut self) -> &mut Section {
        &mut self.body
    }
}

impl Section {
    fn new(title: Text) -> Self {
        Self { title, blocks: Vec::new(), is_folded: false, role: Role::Plain, value_column: None }
    }

    pub fn value_column(&mut self, column: usize) {
        self.value_column = Some(column);
    }

    /// Adds a section and returns it, to be filled. One with an empty title only indents.
    pub fn section(&mut self, title: impl Into<Text>) -> &mut Section {
        self.blocks.push(Block::Section(Section::new(title.into())));
        match self.blocks.last_mut() {
            Some(Block::Section(section)) => section,
            _ => unreachable!("a section was just added"),
        }
    }

    pub fn folded(&mut self, title: impl Into<Text>) -> &mut Section {
        let section = self.section(title);
        section.is_folded = true;
        section
    }

    pub fn section_as(&mut self, role: Role, title: impl Into<Text>) -> &mut Section {
        let section = self.section(title);
        section.role = role;
        section
    }

    pub fn row(&mut self, label: impl Into<Text>, value: impl Into<Text>) {
        let row = Row {
            label: label.into(),
            value: value.into(),
            glossary: Glossary::default(),
            is_same: false,
        };
        self.blocks.push(Block::Row(row));
    }

    pub fn explained_row(&mut self, glossary: Glossary, label: &'static str, value: Text) {
        let row = Row { label: label.into(), value, glossary, is_same: false };
        self.blocks.push(Block::Row(row));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(Box::new(table)));
    }

    pub fn line(&mut self, text: impl Into<Text>) {
        self.blocks.push(Block::Line(text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn bullet(&mut self, identifier: &'static str, text: impl Into<Text>) {
        self.blocks.push(Block::Bullet(identifier.into(), text.into()));
    }

    pub fn blank(&mut self) {
        self.blocks.push(Block::Blank);
    }

    /// Calls `visit` on its title and on every text in it.
    pub fn for_each_text(&mut self, visit: &mut impl FnMut(&mut Text)) {
        visit(&mut self.title);
        for block in &mut self.blocks {
            match block {
                Block::Section(section) => section.for_each_text(visit),
                Block::Row(Row { label, value, .. }) | Block::Bullet(label, value) => {
                    visit(label);
                    visit(value);
                }
                Block::Table(table) => {
                    let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
                    let details = table.compared.iter_mut().map(|column| &mut column.detail);
                    for text in table.heads.iter_mut().chain(details).chain(cells) {
                        visit(text);
                    }
                }
                Block::Line(text) | Block::Paragraph(text) => visit(text),
                Block::Blank => {}
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct Table {
    pub heads: Vec<Text>,
    pub rows: Vec<TableRow>,
    /// How many leading columns say what a row is about. Where a terminal is too narrow for the
    /// table, the other columns go on below, and these are repeated.
    pub label_columns: usize,
    /// Whether a terminal wraps the cells, before it lets a column go on below.
    pub wraps_cells: bool,
    /// In a table that compares things, what each of the other columns stands for.
    pub compared: Vec<Compared>,
}

/// A column of a table that compares things.
#[derive(Debug, Clone)]
pub struct Compared {
    /// The letter by which a legend knows the column.
    pub letter: String,
    /// What a web page puts below the head, to tell equal heads apart.
    pub detail: Text,
    /// How many equal things share the column.
    pub count: usize,
}

#[derive(Debug, Clone, Default)]
pub struct TableRow {
    pub cells: Vec<Text>,
    pub kind: RowKind,
    pub glossary: Glossary,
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
        Self { heads, rows: Vec::new(), label_columns: 1, wraps_cells: false, compared: Vec::new() }
    }

    /// Adds a row. It may have fewer cells than the table has columns.
    pub fn row<T: Into<Text>>(&mut self, cells: impl IntoIterator<Item = T>) -> &mut TableRow {
        let cells = cells.into_iter().map(Into::into).collect();
        self.rows.push(TableRow { cells, ..TableRow::default() });
        self.rows.last_mut().expect("a row was just added")
    }

    /// The letter of a column, if the table compares things.
    pub fn letter(&self, column: usize) -> Option<&str> {
        Some(&self.compared.get(column.checked_sub(self.label_columns)?)?.letter)
    }
}
