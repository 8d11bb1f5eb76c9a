//! The table of a comparison: its devices, its columns and its rows.

mod column;
mod common;
mod common_view;
mod sources;
mod tables;
mod view;

use crate::cell::{Cell, Form};
use cl_info::{Value, Version, device};
use cl_machine::{Error, Inventory, Origin, json};
use column::{Column, Subject};
pub use common::Common;
use serde::Serialize;
use sources::{File, State};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Limits on rows times columns, and on rows times devices, which keep memory bounded.
const MAX_CELLS: usize = 1_000_000;
const MAX_VALUES: usize = 15_000_000;
/// No extension has a longer name, and few values a longer text. Those that do share a limit.
const LONG_TEXT: usize = 200;
const MAX_LONG_TEXT_BYTES: usize = 64 << 20;

/// A table with a column for each device, in which equal devices share a column. `Display` prints
/// it, with escape codes under `{:#}` and within a width such as `{:80}`.
///
/// ```
/// use cl_machine::Inventory;
///
/// let mut table = cl_query::Comparison::new();
/// table.add(Some("node1.json"), &Inventory::sample())?;
/// table.add(Some("node2.json"), &Inventory::sample())?;
/// assert!(table.to_string().contains("No row differs"));
/// # Ok::<(), cl_machine::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Comparison {
    shows_every_row: bool,
    shows_file_names: bool,
    has_sample: bool,
    files: Vec<File>,
    members: Vec<Member>,
    /// Each distinct column, with its position.
    columns: HashMap<Column, usize>,
    subjects: BTreeSet<Subject>,
    long_text_bytes: usize,
}

/// A device in the table.
#[derive(Debug, Serialize)]
pub struct Member {
    /// `None` for this machine.
    pub file: Option<String>,
    pub filter: String,
    pub name: String,
    #[serde(skip)]
    pub marketing_name: Option<String>,
    #[serde(skip)]
    pub platform: String,
    #[serde(skip)]
    pub driver: String,
    #[serde(skip)]
    pub column: usize,
    /// Its UUID and the like, which do not keep it from sharing a column.
    #[serde(skip)]
    individual: BTreeMap<Subject, Cell>,
}

pub struct Row<'a> {
    pub subject: &'a Subject,
    /// One for each column. It is `None` where the devices of a column disagree.
    pub cells: Vec<Option<&'a Cell>>,
    pub differs: bool,
}

impl Comparison {
    /// Shows the rows that differ.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows every row.
    pub fn with_every_row() -> Self {
        Self { shows_every_row: true, ..Self::default() }
    }

    /// Adds every device of an inventory, which came from `file` or else from this machine. It
    /// fails if the table grows past a million cells, or if its texts are absurdly long.
    pub fn add(&mut self, file: Option<&str>, inventory: &Inventory) -> Result<(), Error> {
        self.has_sample |= inventory.origin == Origin::Sample;
        self.files.extend(file.map(|name| File::new(name, inventory)));
        for (platform, device) in inventory.pairs() {
            let mut column = Column::new(platform, device);
            self.make_room_for(&column)?;
            let cells = std::mem::take(&mut column.cells).into_iter();
            let (individual, shared) = cells.partition(|(subject, _)| subject.is_individual());
            column.cells = shared;
            let next = self.columns.len();
            self.members.push(Member {
                file: file.map(str::to_owned),
                filter: device.id.to_string(),
                name: device.name().to_owned(),
                marketing_name: device.marketing_name().map(str::to_owned),
                platform: platform.name().to_owned(),
                driver: device.answers.text(device::DRIVER_VERSION).trim().to_owned(),
                column: *self.columns.entry(column).or_insert(next),
                individual,
            });
        }
        Ok(())
    }

    /// For the CLI. Records that the file at `position` among all files could not be read.
    #[doc(hidden)]
    pub fn add_unreadable(&mut self, position: usize, file: &str, cause: &str) {
        let state = State::Unreadable(cause.to_owned());
        let file = File { name: file.to_owned(), state, has_device: false };
        self.files.insert(position.min(self.files.len()), file);
    }

    /// For the CLI. Markdown and HTML then name the files, and do not number them.
    #[doc(hidden)]
    pub fn show_file_names(&mut self) {
        self.shows_file_names = true;
    }

    /// Adds the rows that `column` needs, unless the table would then pass a limit.
    fn make_room_for(&mut self, column: &Column) -> Result<(), Error> {
        for (subject, cell) in &column.cells {
            let length = match cell.form() {
                Some(Form::Text(text)) => text.len(),
                Some(Form::Set(items)) => items.iter().map(|item| item.name.len()).sum(),
                _ => 0,
            };
            if length > LONG_TEXT {
                self.long_text_bytes += length;
            }
            if self.subjects.contains(subject) {
                continue;
            }
            let name = json_key(subject);
            if name.len() > LONG_TEXT {
                return Err(Error::new(format!("the name {name:.40}… is too long to compare")));
            }
            self.subjects.insert(subject.clone());
        }
        let (rows, devices) = (self.subjects.len(), self.members.len() + 1);
        if rows * self.columns.len() > MAX_CELLS || rows * devices > MAX_VALUES {
            let cause = format!("{devices} devices with {rows} rows are too many to compare");
            return Err(Error::new(cause));
        }
        if self.long_text_bytes > MAX_LONG_TEXT_BYTES {
            return Err(Error::new("the devices' texts are too long to compare".to_owned()));
        }
        Ok(())
    }

    /// Whether it has no device.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// As `clinfo-gen compare --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Table<'a> {
            devices: &'a [Member],
            rows: Vec<JsonRow<'a>>,
        }
        #[derive(Serialize)]
        struct JsonRow<'a> {
            key: String,
            values: Vec<Option<&'a Value>>,
        }
        let mut rows = Vec::new();
        for row in self.rows().iter().filter(|row| row.differs || self.shows_every_row) {
            let mut values = Vec::new();
            for member in &self.members {
                let cell = member.individual.get(row.subject).or(row.cells[member.column]);
                values.push(cell.and_then(Cell::value));
            }
            rows.push(JsonRow { key: json_key(row.subject), values });
        }
        json::pretty(&Table { devices: &self.members, rows })
    }

    /// The devices of each column.
    fn members_by_column(&self) -> Vec<Vec<&Member>> {
        let mut columns = vec![Vec::new(); self.columns.len()];
        for member in &self.members {
            columns[member.column].push(member);
        }
        columns
    }

    fn ordered_columns(&self) -> Vec<&Column> {
        let mut columns = Vec::from_iter(&self.columns);
        columns.sort_by_key(|(_, position)| **position);
        columns.into_iter().map(|(column, _)| column).collect()
    }

    /// Every row that says something, whether it differs or not.
    fn rows(&self) -> Vec<Row<'_>> {
        let columns = self.ordered_columns();
        let members = self.members_by_column();
        let mut rows = Vec::new();
        for subject in &self.subjects {
            let row = if subject.is_individual() {
                let cells = members.iter().map(|members| common_cell(members, subject)).collect();
                Row { subject, cells, differs: false }
            } else {
                let cells = Vec::from_iter(columns.iter().map(|column| column.cell(subject)));
                let first = cells.iter().find(|cell| ***cell != Cell::Unknown);
                let differs =
                    first.is_some_and(|first| cells.iter().any(|it| it.differs_from(first)));
                Row { subject, cells: cells.into_iter().map(Some).collect(), differs }
            };
            if row.differs || row.cells.iter().any(|cell| says_something(subject, *cell)) {
                rows.push(row);
            }
        }
        rows
    }
}

fn common_cell<'a>(members: &[&'a Member], subject: &Subject) -> Option<&'a Cell> {
    let cell = |member: &'a Member| member.individual.get(subject).unwrap_or(&Cell::Unknown);
    let first = cell(members[0]);
    members.iter().all(|member| cell(member) == first).then_some(first)
}

fn says_something(subject: &Subject, cell: Option<&Cell>) -> bool {
    match (subject, cell) {
        (_, Some(Cell::Unknown | Cell::Refused)) => false,
        // A feature's version is that of OpenCL C, which is news only where it differs.
        (Subject::ExtensionVersion(name), _) if name.starts_with("__") => false,
        (Subject::ExtensionVersion(_), Some(Cell::Known(version))) => {
            version.value != Value::Version(Version::new(1, 0, 0))
        }
        _ => true,
    }
}

fn json_key(subject: &Subject) -> String {
    match subject {
        Subject::Key(index) => index.key().name().to_owned(),
        Subject::Extension(name) | Subject::Feature(name) => name.clone(),
        Subject::ExtensionVersion(name) => format!("{name} version"),
        Subject::ImageFormat(names) => names.join(" "),
    }
}
