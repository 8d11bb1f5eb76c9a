//! The labels of the listing and of the overview, and the order of their rows, from the key table.

use super::layout::{Heading, Item};
use crate::pasted::evidence::Position;
use crate::pasted::lines::split_row;
use cl_dump::Kind;
use cl_info::{Command, KeyInfo};
use cl_keys::KeyPolicy;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    /// Every key by its C name, in the order of their numbers.
    Listing,
    /// The keys that have a value, labelled and ordered as in `spec/overview.txt`.
    Overview,
}

/// What a label stands for, among the keys of one command.
pub struct Meaning {
    command: &'static str,
    pub item: Item<'static>,
    pub position: Position,
}

impl Meaning {
    pub fn is_of(&self, kind: Option<Kind>) -> bool {
        kind.and_then(Kind::command).is_some_and(|command| command.name() == self.command)
    }
}

#[derive(Default)]
struct Table {
    labels: BTreeMap<&'static str, Vec<Meaning>>,
    /// For each command, the position before its first key.
    starts: BTreeMap<&'static str, Position>,
    /// Of the groups, and of the table's columns.
    titles: BTreeSet<&'static str>,
}

fn table(style: Style) -> &'static Table {
    static LISTING: LazyLock<Table> = LazyLock::new(|| Table::new(Style::Listing, Kind::ALL));
    static OVERVIEW: LazyLock<Table> = LazyLock::new(|| {
        Table::new(Style::Overview, &[Kind::Platform, Kind::Device, Kind::Loader, Kind::Layer])
    });
    if style == Style::Listing { &LISTING } else { &OVERVIEW }
}

/// What the line's label may stand for, and its value.
pub fn find(style: Style, line: &str) -> Option<(&'static [Meaning], &str)> {
    if (style == Style::Listing) != line.trim_start().starts_with("CL_") {
        return None;
    }
    let labels = &table(style).labels;
    if style == Style::Overview {
        return split_row(line, false, |label| Some(&labels.get(label)?[..]));
    }
    let (name, value) = line.trim().split_once([' ', '\t']).unwrap_or((line.trim(), ""));
    Some((labels.get(name)?, value.trim_start()))
}

/// Whether a value has swallowed the row or the heading after it, as when a newline was lost.
pub fn has_row_within(style: Style, value: &str) -> bool {
    // Each row is indented, and no value of ours has two spaces before a label or a title.
    let is_row = |part: &str| {
        let part = part.trim();
        !part.is_empty() && (find(style, part).is_some() || is_title(part) || part == "devices")
    };
    let is_heading = |(at, _): (usize, &str)| {
        Heading::parse(&value[at..], style).is_some() || value[at..].starts_with("Number of")
    };
    value.split("  ").skip(1).any(is_row)
        || value.match_indices(['D', 'E', 'L', 'N', 'P']).take(200).any(is_heading)
        // The row after an empty value is taken for the value.
        || value.contains("  ") && find(style, value).is_some()
}

pub fn start(style: Style, kind: Kind) -> Position {
    let start = kind.command().and_then(|command| table(style).starts.get(command.name()));
    start.copied().unwrap_or(Position::CLOSED)
}

/// Such as `Memory`, `Pipes: no` or `char  short  int`.
pub fn is_title(line: &str) -> bool {
    let (line, titles) = (line.trim(), &table(Style::Overview).titles);
    titles.contains(line.strip_suffix(": no").unwrap_or(line))
        || line.split_whitespace().all(|column| titles.contains(column))
}

impl Table {
    fn new(style: Style, kinds: &[Kind]) -> Self {
        let mut table = Self::default();
        table.titles.insert("Other");
        for command in kinds.iter().filter_map(|kind| kind.command()) {
            if !table.starts.contains_key(command.name()) {
                table.add(style, command);
            }
        }
        table
    }

    fn add(&mut self, style: Style, command: &'static Command) {
        let mut keys = Vec::from_iter(command.keys());
        if style == Style::Overview {
            keys.sort_by_key(|key| key.section().map_or(usize::MAX, |(_, rank)| rank));
        }
        let title = |key: &KeyInfo| key.section().map(|(title, _)| title);
        let gated = Vec::from_iter(keys.iter().filter(|it| it.gates_section()).map(|it| title(it)));
        let is_always = |key: &KeyInfo| match style {
            // Another release may lack an extension's key.
            Style::Listing => key.since().is_some(),
            // It leaves out what a driver refuses, which is no key of OpenCL 1.0.
            Style::Overview => {
                let has_row = !gated.contains(&title(key)) && key.table_cell().is_none();
                key.since() == Some((1, 0)) && has_row
            }
        };
        let mut until = None;
        for (index, &key) in keys.iter().enumerate().rev() {
            let position = Position::new(index + 1, until);
            let mut add = |label, item| {
                let meaning = Meaning { command: command.name(), item, position };
                self.labels.entry(label).or_default().push(meaning);
            };
            match (style, key.table_cell()) {
                (Style::Listing, _) => {
                    for name in key.aliases().iter().copied().chain([key.name()]) {
                        add(name, Item::Key(key));
                    }
                }
                (Style::Overview, None) => add(key.label(), Item::Key(key)),
                (Style::Overview, Some((row, column))) => {
                    let is_in_row = |key: &&KeyInfo| key.table_cell().is_some_and(|it| it.0 == row);
                    let cells = Vec::from_iter(keys.iter().copied().filter(is_in_row));
                    if cells[0].id() == key.id() {
                        add(row, Item::Cells(cells.leak()));
                    }
                    self.titles.insert(column);
                }
            }
            self.titles.extend(title(key));
            if is_always(key) {
                until = Some(index + 1);
            }
        }
        self.starts.insert(command.name(), Position::new(0, until));
    }
}
