//! Mines types and units from the AsciiDoc tables of the specification.

use crate::c;
use crate::facts::Facts;
use crate::input::{Input, Place};
use crate::model::{self, Type};
use crate::spec::Spec;
use std::collections::BTreeMap;

/// How a description gives each `unit=` of `spec/keys.txt`.
const UNITS: &[(&str, &str)] = &[
    ("in bits", "bits"),
    ("in bytes", "bytes"),
    ("in MHz", "MHz"),
    ("in nanoseconds", "ns"),
    ("in pixels", "pixels"),
];

/// The rows of the specification's tables, by the constant that they are about.
pub struct Tables(BTreeMap<String, Vec<Row>>);

#[derive(Clone)]
pub struct Row {
    pub at: Place,
    pub c_type: String,
    pub ty: Type,
    pub unit: Option<&'static str>,
    /// Whether its table lists what an object is created with, and not what it can be asked.
    pub is_property: bool,
}

struct Cell {
    at: Place,
    text: String,
}

impl Tables {
    pub fn mine(pages: &[Input], facts: &Facts, spec: &Spec) -> Self {
        let mut tables = Tables(BTreeMap::new());
        for cells in pages.iter().flat_map(split_tables) {
            tables.add_table(&cells, facts, spec);
        }
        tables
    }

    /// The rows about any of these names.
    pub fn rows<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<&Row> {
        names.into_iter().filter_map(|name| self.0.get(name)).flatten().collect()
    }

    /// Tables do not say how many columns they have, so a row is any name with a type after it.
    fn add_table(&mut self, cells: &[Cell], facts: &Facts, spec: &Spec) {
        let has_heading = |title| cells.iter().take(4).any(|cell| cell.text.contains(title));
        let is_property = has_heading("Property Value");
        let type_column = if has_heading("Input Type") { 2 } else { 1 };
        for (index, first) in cells.iter().enumerate() {
            let mut rest = cells.iter().skip(index + type_column);
            let Some(c_type) = rest.next().and_then(|cell| type_in(&cell.text, facts)) else {
                continue;
            };
            let Ok(ty) = model::peek(&c_type, &first.at, facts, spec) else {
                continue;
            };
            let unit = rest.next().and_then(|description| unit_in(&description.text));
            let row = Row { at: first.at.clone(), c_type, ty, unit, is_property };
            for name in names_in(&first.text) {
                self.0.entry(name).or_default().push(row.clone());
            }
        }
    }
}

/// The cells of each table, in reading order.
fn split_tables(page: &Input) -> Vec<Vec<Cell>> {
    const NOT_CONTENT: [&str; 5] = ["//", "include::", "ifdef::", "ifndef::", "endif::"];
    let mut tables = Vec::new();
    let mut open: Option<Vec<Cell>> = None;
    for (line, number) in page.text.lines().zip(1..) {
        if line.starts_with("|===") {
            match open.take() {
                Some(cells) => tables.push(cells),
                None => open = Some(Vec::new()),
            }
        } else if let Some(cells) = &mut open
            && !NOT_CONTENT.iter().any(|start| line.starts_with(start))
        {
            // What stands before the first bar continues the last cell.
            let mut parts = line.split('|');
            if let (Some(more), Some(last)) = (parts.next(), cells.last_mut()) {
                last.text += &format!("\n{more}");
            }
            cells.extend(parts.map(|text| Cell { at: page.place(number), text: text.to_owned() }));
        }
    }
    tables
}

/// The constants that a cell introduces: at the start of a line or as an anchor, not in passing.
fn names_in(cell: &str) -> Vec<String> {
    let cell = without_break_hints(cell);
    let starts_with_name = c::words(&cell).next().is_some_and(|word| word.starts_with("CL_"));
    let mut names = Vec::new();
    for line in cell.lines() {
        for (index, word) in c::words(line).enumerate() {
            match word.strip_suffix("_anchor").or(word.strip_suffix("_ANCHOR")) {
                Some(anchor) => names.push(anchor.to_owned()),
                None if index == 0 && starts_with_name => names.push(word.to_owned()),
                None => {}
            }
        }
    }
    names
}

fn type_in(cell: &str, facts: &Facts) -> Option<String> {
    let text = without_break_hints(cell.split("footnote:").next()?).replace("_TYPE}", "");
    let text = text.replace(['{', '}', '`', '+', '\\'], "");
    // Leading stars make it bold; only trailing ones make it a pointer.
    let spelling = match text.trim().strip_prefix('*') {
        Some(bold) => c::type_spelling(&bold.replacen('*', "", 1))?,
        None => c::type_spelling(&text)?,
    };
    // A table may put a type's vendor suffix in capitals.
    let name = c::words(&spelling).next()?;
    let lower_case = name.to_ascii_lowercase();
    if name.starts_with("cl_") && facts.get(&lower_case).is_some() {
        return Some(spelling.replacen(name, &lower_case, 1));
    }
    Some(spelling)
}

/// Only the first sentence is surely about the value itself.
fn unit_in(description: &str) -> Option<&'static str> {
    let text = description.split_whitespace().collect::<Vec<_>>().join(" ");
    let sentence = text.split(". ").next()?;
    let (_, unit) = UNITS.iter().find(|(words, _)| sentence.contains(words))?;
    Some(unit)
}

fn without_break_hints(text: &str) -> String {
    text.replace("&#8203;", "").replace("{wbro}", "").replace("{zwsp}", "")
}
