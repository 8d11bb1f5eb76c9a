//! The document of a comparison.

use super::tables::Tables;
use super::{Comparison, Member};
use cl_document::{Document, Text, Tone};
use std::collections::HashMap;
use std::fmt;

/// How many sources the legend names for a column.
const MAX_SOURCES: usize = 10;

impl Comparison {
    /// For a bug tracker, redacted as the format `markdown` is.
    pub fn to_markdown(&self) -> String {
        self.redacted(self.document(self.shows_every_row, true)).to_markdown()
    }

    /// One page that needs no network, redacted likewise. It has every row, and a switch that
    /// hides those that do not differ.
    pub fn to_html(&self) -> String {
        let mut page = self.document(true, true);
        page.opens_with_differences = !self.shows_every_row && self.members_by_column().len() > 1;
        self.redacted(page).to_html()
    }

    fn redacted(&self, page: Document) -> Document {
        cl_views::for_sharing(page, self.members.iter().map(|member| member.name.as_str()))
    }

    /// A page that `is_shared` numbers the files, since a fleet's are named after its hosts.
    fn document(&self, has_every_row: bool, is_shared: bool) -> Document {
        let mut file_names = HashMap::new();
        for file in self.members.iter().filter_map(|member| member.file.as_deref()) {
            let name =
                if is_shared { format!("file {}", file_names.len() + 1) } else { file.into() };
            file_names.entry(file).or_insert(name);
        }
        let mut page = Document::new("OpenCL devices compared");
        if self.has_sample {
            page.line("This has the bundled sample, a recording of another machine.");
        }
        let columns = self.members_by_column();
        let letters = Vec::from_iter((0..columns.len()).map(letter));
        let mut heads = Vec::new();
        page.value_column(letters.last().map_or(0, String::len) + 2);
        for (members, letter) in columns.iter().zip(&letters) {
            let first = members[0];
            page.row(Text::public(letter.clone()), Text::public(description(first)));
            page.row("", Text::from(sources(members, &file_names)).tone(Tone::Faint));
            let name = first.marketing_name.as_ref().unwrap_or(&first.name);
            heads.push(Text::public(name.clone()));
        }
        page.blank();

        let rows = self.rows();
        if !has_every_row && !rows.iter().any(|row| row.differs) {
            page.paragraph("No row differs. --all shows every row.");
            return page;
        }
        Tables::new(&rows, heads, letters, has_every_row).add_to(&mut page);
        page
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.document(self.shows_every_row, false).fmt(f)
    }
}

/// As a spreadsheet names its columns: A to Z, then AA.
fn letter(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    match column / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", letter(rest - 1)),
    }
}

fn description(member: &Member) -> String {
    let mut text = member.name.clone();
    if text.is_empty() {
        text += "(no name)";
    }
    if let Some(name) = &member.marketing_name {
        text += &format!(" ({name})");
    }
    if !member.platform.is_empty() {
        text += &format!(", on {}", member.platform);
    }
    text
}

/// Where the devices of a column come from.
fn sources(members: &[&Member], file_names: &HashMap<&str, String>) -> String {
    let mut sources = Vec::new();
    for member in members.iter().take(MAX_SOURCES) {
        sources.push(match &member.file {
            Some(file) => format!("{} {}", file_names[file.as_str()], member.filter),
            None => format!("this machine's {}", member.filter),
        });
    }
    let (count, list) = (members.len(), sources.join(", "));
    match count {
        1 => list,
        ..=MAX_SOURCES => format!("{count} equal devices: {list}"),
        _ => format!("{count} equal devices: {list} and {} more", count - MAX_SOURCES),
    }
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet() {
    assert_eq!([0, 25, 26, 701, 702].map(letter), ["A", "Z", "AA", "ZZ", "AAA"]);
}
