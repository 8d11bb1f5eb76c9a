//! `spec/overview.txt`: the sections, order and labels of the overview.

use crate::input::{Input, Result};
use crate::line::{self, Line};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Overview {
    /// Words that a label does not put in lower case.
    pub spellings: Vec<String>,
    pub vendors: Vec<String>,
    pub rows: BTreeMap<String, OverviewRow>,
}

pub struct OverviewRow {
    pub rank: usize,
    pub section: String,
    pub label: Option<String>,
    pub gates_section: bool,
    pub always_shown: bool,
    /// Its row and column in the section's table.
    pub cell: Option<(String, String)>,
}

impl Overview {
    pub fn parse(file: &Input) -> Result<Self> {
        let mut overview = Overview::default();
        let mut section = String::new();
        line::for_each(file, |line| {
            match line.name("the key")?.as_str() {
                "spelling" => overview.spellings.extend(line.rest()),
                "vendors" => overview.vendors.extend(line.rest()),
                "section" => section = line.word("the title")?,
                key => overview.add_row(key, &section, line)?,
            }
            Ok(())
        })?;
        Ok(overview)
    }

    fn add_row(&mut self, key: &str, section: &str, line: &mut Line) -> Result<()> {
        let cell = match &line.list("cell")[..] {
            [] => None,
            [row, column] => Some((row.clone(), column.clone())),
            _ => return Err(line.at.error("cell= takes ROW,COLUMN")),
        };
        let gates_section = line.flag("gate");
        let always_shown = line.flag("always");
        let row = OverviewRow {
            rank: self.rows.len(),
            section: section.to_owned(),
            label: line.next(),
            gates_section,
            always_shown,
            cell,
        };
        line::insert_once(&mut self.rows, key.to_owned(), row, &line.at)
    }
}
