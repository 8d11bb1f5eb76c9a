//! Where a comparison's devices come from: the notices about its files, and the legend of its columns.

use super::view::Medium;
use super::{Comparison, Member};
use cl_document::{Compared, Role, Section, Text, Tone};
use cl_machine::Inventory;
use std::collections::HashMap;
use std::path::Path;

/// How many sources the legend names for a column, and a notice for a state.
const MAX_SOURCES: usize = 10;

/// A source other than this machine.
#[derive(Debug)]
pub struct File {
    pub name: String,
    pub state: State,
    pub has_device: bool,
}

#[derive(Debug, PartialEq)]
pub enum State {
    Dump,
    /// A driver crashed or stalled.
    DumpWithGaps,
    Report,
    PartialReport,
    Unreadable(String),
}

impl File {
    pub fn new(name: &str, inventory: &Inventory) -> Self {
        let state = match &inventory.import {
            Some(import) if import.is_cut_short => State::PartialReport,
            Some(_) => State::Report,
            None if inventory.has_gaps() => State::DumpWithGaps,
            None => State::Dump,
        };
        Self { name: name.to_owned(), state, has_device: inventory.devices().next().is_some() }
    }
}

/// The sources of a comparison, as one document calls them.
pub struct Sources<'a> {
    table: &'a Comparison,
    medium: Medium,
    /// By each file's own name.
    files: HashMap<&'a str, (String, &'a File)>,
}

impl<'a> Sources<'a> {
    /// What is shared numbers the files in the order given, since a fleet's are named after hosts.
    pub fn new(table: &'a Comparison, medium: Medium) -> Self {
        let mut files = HashMap::new();
        let is_hidden = medium != Medium::Terminal && !table.shows_file_names;
        for (position, file) in table.files.iter().enumerate() {
            let name = if is_hidden { format!("file {}", position + 1) } else { file.name.clone() };
            files.entry(file.name.as_str()).or_insert((name, file));
        }
        Self { table, medium, files }
    }

    fn name_of(&self, file: &str) -> &str {
        &self.files[file].0
    }

    pub fn add_notices(&self, page: &mut Section) {
        if self.table.has_sample {
            page.line("This has the bundled sample, a recording of another machine.");
        }
        // In a terminal, stderr and the legend say the rest.
        if self.medium == Medium::Terminal {
            return;
        }
        for file in &self.table.files {
            if let State::Unreadable(cause) = &file.state {
                page.line(Text::from(self.unreadable(&file.name, cause)).tone(Tone::Bad));
            }
        }
        let mut sentences = Vec::new();
        let mut list = |words: &str, is_listed: &dyn Fn(&File) -> bool| {
            let files = self.table.files.iter().filter(|file| is_listed(file));
            let names = Vec::from_iter(files.map(|file| self.name_of(&file.name).to_owned()));
            if !names.is_empty() {
                sentences.push(format!("{words}: {}.", first_few(&names)));
            }
        };
        list("Pasted reports that are whole", &|file| file.state == State::Report);
        list("Pasted reports that are partial", &|file| file.state == State::PartialReport);
        list("With gaps where a driver failed", &|file| file.state == State::DumpWithGaps);
        list("With no device to compare", &|file| {
            !file.has_device && !matches!(file.state, State::Unreadable(_))
        });
        if !sentences.is_empty() {
            page.line(sentences.join(" "));
        }
    }

    /// A page names such a file, without its folders, as it has no device by which to know it.
    fn unreadable(&self, file: &str, cause: &str) -> String {
        let name = match Path::new(file).file_name() {
            Some(name) if self.medium == Medium::Page => name.to_string_lossy().into_owned(),
            _ => self.name_of(file).to_owned(),
        };
        let cause = cause.strip_prefix(&format!("{file}: ")).unwrap_or(cause).replace(file, &name);
        format!("{name} could not be read, and is left out: {cause}")
    }

    /// Says what the letter of each column that `is_shown` stands for.
    pub fn add_legend(&self, page: &mut Section, is_shown: &dyn Fn(usize) -> bool) {
        let columns = self.table.members_by_column();
        let legend = if self.medium == Medium::Page {
            let title = match (self.table.members.len(), columns.len()) {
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
        for (column, members) in columns.iter().enumerate().filter(|(at, _)| is_shown(*at)) {
            legend.row(Text::public(letter(column)), Text::public(members[0].description()));
            legend.row("", Text::from(self.origins(members)).tone(Tone::Faint));
        }
        legend.blank();
    }

    fn origins(&self, members: &[&Member]) -> String {
        let mut origins = Vec::new();
        for of_one_source in members.chunk_by(|a, b| a.file == b.file) {
            let source = match of_one_source[0].file.as_deref().map(|file| &self.files[file]) {
                None => "this machine's".to_owned(),
                Some((name, file)) => match file.state {
                    State::Report => format!("{name} (pasted report)"),
                    State::PartialReport => format!("{name} (partial pasted report)"),
                    _ => name.clone(),
                },
            };
            origins.push(format!("{source} {}", of_one_source[0].filter));
            origins.extend(of_one_source[1..].iter().map(|member| member.filter.clone()));
        }
        match members.len() {
            1 => first_few(&origins),
            count => format!("{count} equal devices: {}", first_few(&origins)),
        }
    }

    /// A column's detail is its platform, or else the first thing that tells it from its namesakes.
    pub fn compared(&self) -> Vec<Compared> {
        let columns = self.table.members_by_column();
        let details = |member: &Member| {
            let file = member.file.as_deref().map_or("this machine", |file| self.name_of(file));
            [&member.platform, &member.driver, file, &member.filter].map(|it| format!("{it:.100}"))
        };
        let firsts = columns.iter().map(|members| (members[0].short_name(), details(members[0])));
        let firsts = Vec::from_iter(firsts);
        let mut uses: HashMap<(&str, &str), usize> = HashMap::new();
        for (name, details) in &firsts {
            for detail in details {
                *uses.entry((name, detail)).or_default() += 1;
            }
        }
        let mut compared = Vec::new();
        for (column, (name, details)) in firsts.iter().enumerate() {
            let is_unique = |it: &String| !it.is_empty() && uses[&(&**name, &**it)] == 1;
            let detail = match details.iter().position(is_unique) {
                Some(0) => Text::public(details[0].clone()),
                Some(position) => details[position].clone().into(),
                None => format!("{} {}", details[2], details[3]).into(),
            };
            let count = columns[column].len();
            compared.push(Compared { letter: letter(column), detail, count });
        }
        compared
    }
}

impl Member {
    pub fn full_name(&self) -> &str {
        self.marketing_name.as_ref().unwrap_or(&self.name)
    }

    /// The name for a narrow place, without its trademark signs.
    pub fn short_name(&self) -> String {
        let name = self.full_name().replace("(R)", "").replace("(TM)", "").replace("(tm)", "");
        if name.is_empty() { "(no name)".into() } else { name }
    }

    fn description(&self) -> String {
        let mut text = self.name.clone();
        if text.is_empty() {
            text += "(no name)";
        }
        if let Some(name) = &self.marketing_name {
            text += &format!(" ({name})");
        }
        if !self.platform.is_empty() {
            text += &format!(", on {}", self.platform);
        }
        text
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
