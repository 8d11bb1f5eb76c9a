//! The document of a comparison, and what it shares with that of `--common`.

use super::column::{KeyIndex, Subject};
use super::tables::Tables;
use super::{Comparison, Member, Trouble};
use crate::cell::Cell;
use cl_document::{Compared, Document, Role, Section, Table, Text, Tone};
use cl_views::missing;
use std::collections::{HashMap, HashSet};
use std::fmt;

/// How many sources the legend names for a column, and a notice for a trouble.
const MAX_SOURCES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Terminal,
    Markdown,
    Page,
}

/// What a document calls each file.
type FileNames<'a> = HashMap<&'a str, String>;

impl Comparison {
    /// For a bug tracker, redacted as the format `markdown` is.
    pub fn to_markdown(&self) -> String {
        self.redacted(self.document(Medium::Markdown)).to_markdown()
    }

    /// One page that needs no network, redacted likewise. It has every row, and a switch that
    /// hides those that do not differ.
    pub fn to_html(&self) -> String {
        let mut page = self.document(Medium::Page);
        page.opens_with_differences = !self.shows_every_row && self.columns.len() > 1;
        self.redacted(page).to_html_table()
    }

    pub(super) fn redacted(&self, page: Document) -> Document {
        cl_views::for_sharing(page, self.members.iter().map(|member| member.name.as_str()))
    }

    fn document(&self, medium: Medium) -> Document {
        let columns = self.members_by_column();
        let title = match &columns[..] {
            _ if medium != Medium::Page => "OpenCL devices compared".to_owned(),
            [a, b] => format!("{:.80} and {:.80} compared", short_name(a[0]), short_name(b[0])),
            [only] if only.len() == 1 => format!("OpenCL on {:.80}", short_name(only[0])),
            _ => format!("{} OpenCL devices compared", self.members.len()),
        };
        let mut page = Document::new(Text::public(title));
        self.opening(&mut page, medium);

        let rows = self.rows();
        let has_every_row = self.shows_every_row || medium == Medium::Page;
        if !has_every_row && !rows.iter().any(|row| row.differs) {
            page.paragraph("No row differs. --all shows every row.");
            return page;
        }
        let heads = columns.iter().map(|members| match medium {
            Medium::Page => Text::public(short_name(members[0])),
            _ => Text::public(full_name(members[0]).to_owned()),
        });
        let table = Table {
            wraps_cells: true,
            compared: compared(&columns, &self.file_names(medium)),
            ..Table::new([Text::default()].into_iter().chain(heads))
        };
        Tables::new(&rows, table, has_every_row, medium).add_to(&mut page);
        if medium == Medium::Page {
            self.add_what_has_no_row(&mut page, rows.iter().map(|row| row.subject));
        }
        page
    }

    /// What is shared numbers the files in the order given, since a fleet's are named after hosts.
    fn file_names(&self, medium: Medium) -> FileNames<'_> {
        let mut names = HashMap::new();
        let is_hidden = medium != Medium::Terminal && !self.shows_file_names;
        for (position, file) in self.files.iter().enumerate() {
            let name = if is_hidden { format!("file {}", position + 1) } else { file.name.clone() };
            names.entry(file.name.as_str()).or_insert(name);
        }
        names
    }

    /// The notices about the sources, and the legend of the columns.
    pub(super) fn opening(&self, page: &mut Section, medium: Medium) {
        let file_names = self.file_names(medium);
        if self.has_sample {
            page.line("This has the bundled sample, a recording of another machine.");
        }
        // In a terminal, stderr has said all this.
        if medium != Medium::Terminal {
            self.add_troubles(page, &file_names);
        }
        let columns = self.members_by_column();
        let legend = if medium == Medium::Page {
            let title = match (self.members.len(), columns.len()) {
                (1, _) => "1 device".to_owned(),
                (devices, kinds) if devices == kinds => format!("{devices} devices"),
                (devices, 1) => format!("{devices} equal devices"),
                (devices, kinds) => format!("{devices} devices of {kinds} kinds"),
            };
            page.section_as(Role::Legend, Text::public(title))
        } else {
            page
        };
        legend.value_column(letter(columns.len().saturating_sub(1)).len() + 2);
        for (column, members) in columns.iter().enumerate() {
            legend.row(Text::public(letter(column)), Text::public(description(members[0])));
            legend.row("", Text::from(sources(members, &file_names)).tone(Tone::Faint));
        }
        legend.blank();
    }

    fn add_troubles(&self, page: &mut Section, file_names: &FileNames) {
        let (mut empty, mut partial) = (Vec::new(), Vec::new());
        for file in &self.files {
            let name = &file_names[file.name.as_str()];
            match &file.trouble {
                Some(Trouble::Unreadable(cause)) => {
                    let cause = cause.strip_prefix(&format!("{}: ", file.name)).unwrap_or(cause);
                    let cause = cause.replace(&file.name, name);
                    let notice = format!("Left out, as it could not be read: {name} ({cause}).");
                    page.line(Text::from(notice).tone(Tone::Bad));
                }
                Some(Trouble::NoDevice) => empty.push(name.clone()),
                Some(Trouble::Partial) => partial.push(name.clone()),
                None => {}
            }
        }
        let mut sentences = Vec::new();
        if !partial.is_empty() {
            sentences.push(format!("Only partly known: {}.", first_few(&partial)));
        }
        if !empty.is_empty() {
            sentences.push(format!("With no device to compare: {}.", first_few(&empty)));
        }
        if !sentences.is_empty() {
            page.line(sentences.join(" "));
        }
    }

    /// A page's search then finds every name that we know.
    pub(super) fn add_what_has_no_row<'a>(
        &self,
        page: &mut Section,
        shown: impl Iterator<Item = &'a Subject>,
    ) {
        let shown: HashSet<&Subject> = shown.collect();
        let columns = self.ordered_columns();
        let (mut refused, mut not_stated, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for index in KeyIndex::all().filter(|&index| !shown.contains(&Subject::Key(index))) {
            let subject = Subject::Key(index);
            let cells = self.members.iter().map(|member| {
                member.individual.get(&subject).unwrap_or(columns[member.column].cell(&subject))
            });
            if cells.clone().all(|cell| *cell == Cell::Refused) {
                refused.push(index.key());
            } else if cells.clone().all(|cell| cell.value().is_none()) {
                not_stated.push(index.key());
            } else {
                others.push(index.key());
            }
        }
        let section = page.folded("What has no row");
        missing::keys(section, "No driver here has these keys", refused);
        missing::keys(section, "No source states a value for these keys", not_stated);
        missing::keys(section, "These keys are no limit or capability, so only the full comparison has them", others);
        missing::extensions(section, &|name| {
            let subject = Subject::for_name(name);
            let is_denied = columns.iter().all(|column| *column.cell(&subject) != Cell::Unknown);
            if self.subjects.contains(&subject) { Some(true) } else { is_denied.then_some(false) }
        });
        if columns.iter().any(|column| !column.knows_image_formats) {
            missing::image_formats(section);
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.document(Medium::Terminal).fmt(f)
    }
}

/// As a spreadsheet names its columns: A to Z, then AA.
pub fn letter(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    match column / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", letter(rest - 1)),
    }
}

fn full_name(member: &Member) -> &str {
    member.marketing_name.as_ref().unwrap_or(&member.name)
}

/// The name for a narrow place, without its trademark signs.
pub fn short_name(member: &Member) -> String {
    let signs = ["(R)", "(TM)", "(tm)"];
    let name = signs.iter().fold(full_name(member).to_owned(), |name, sign| name.replace(sign, ""));
    if name.is_empty() { "(no name)".into() } else { name }
}

/// A column's detail is its platform, or else the first thing that tells it from its namesakes.
fn compared(columns: &[Vec<&Member>], file_names: &FileNames) -> Vec<Compared> {
    let details = |member: &Member| {
        let file = member.file.as_deref().map_or("this machine", |file| &file_names[file]);
        [&member.platform, &member.driver, file, &member.filter].map(|text| format!("{text:.100}"))
    };
    let firsts = columns.iter().map(|members| (short_name(members[0]), details(members[0])));
    let firsts = Vec::from_iter(firsts);
    let mut uses: HashMap<(&str, &str), usize> = HashMap::new();
    for (name, details) in &firsts {
        for detail in details {
            *uses.entry((name, detail)).or_default() += 1;
        }
    }
    let mut compared = Vec::new();
    for (column, (name, details)) in firsts.iter().enumerate() {
        let is_unique = |detail: &String| !detail.is_empty() && uses[&(&**name, &**detail)] == 1;
        let detail = match details.iter().position(is_unique) {
            Some(0) => Text::public(details[0].clone()),
            Some(position) => details[position].clone().into(),
            None => format!("{} {}", details[2], details[3]).into(),
        };
        compared.push(Compared { letter: letter(column), detail, count: columns[column].len() });
    }
    compared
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
fn sources(members: &[&Member], file_names: &FileNames) -> String {
    let sources = Vec::from_iter(members.iter().map(|member| match &member.file {
        Some(file) => format!("{} {}", file_names[file.as_str()], member.filter),
        None => format!("this machine's {}", member.filter),
    }));
    match members.len() {
        1 => first_few(&sources),
        count => format!("{count} equal devices: {}", first_few(&sources)),
    }
}

fn first_few(names: &[String]) -> String {
    match names.split_at_checked(MAX_SOURCES) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet() {
    assert_eq!([0, 25, 26, 701, 702].map(letter), ["A", "Z", "AA", "ZZ", "AAA"]);
}
