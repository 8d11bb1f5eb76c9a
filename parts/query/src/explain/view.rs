//! What `explain` prints.

use super::entry::{Entry, EntryKind};
use super::{Explanation, Export, Found};
use cl_document::{Document, Section, Text, Tone};
use std::fmt;

/// More matches than this get only a name, a number, a type and a meaning each.
const MAX_IN_FULL: usize = 3;

const SECTIONS: [(EntryKind, &str); 5] = [
    (EntryKind::Key, "Keys"),
    (EntryKind::Error, "Error codes"),
    (EntryKind::Constant, "Constants"),
    (EntryKind::Extension, "Extensions"),
    (EntryKind::Feature, "OpenCL C features"),
];

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut page = Document::new("");
        page.value_column(11);
        for (position, Found { subject, matches }) in self.found.iter().enumerate() {
            if let Some(subject) = subject {
                in_full(&mut page, subject);
                by_kind(&mut page, matches);
            } else if matches.len() > MAX_IN_FULL {
                if position > 0 {
                    page.blank();
                }
                matches.iter().for_each(|entry| in_short(&mut page, entry));
            } else {
                matches.iter().for_each(|entry| in_full(&mut page, entry));
            }
        }
        page.fmt(f)
    }
}

impl fmt::Display for Export {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut page = Document::new("");
        by_kind(&mut page, &self.matches);
        page.fmt(f)
    }
}

fn by_kind(page: &mut Section, entries: &[Entry]) {
    for (kind, title) in SECTIONS {
        let mut entries = entries.iter().filter(|entry| entry.kind == kind).peekable();
        if entries.peek().is_some() {
            let section = page.section(title);
            entries.for_each(|entry| in_short(section, entry));
        }
    }
}

fn in_short(page: &mut Section, entry: &Entry) {
    let mut parts = vec![entry.name.clone(), number(entry), c_type(entry).to_owned()];
    parts.retain(|part| !part.is_empty());
    page.line(Text::public(parts.join("  ")));
    if let Some(meaning) = &entry.meaning {
        page.section("").line(Text::public(meaning.clone()).tone(Tone::Faint));
    }
}

fn in_full(page: &mut Section, entry: &Entry) {
    let section = page.section(Text::public(entry.name.clone()));
    // Only the first of several lines has the label.
    let mut rows = |mut label: &'static str, lines: Vec<String>| {
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            section.row(std::mem::take(&mut label), Text::public(line));
        }
    };
    rows("meaning", Vec::from_iter(entry.meaning.clone()));
    if entry.kind != EntryKind::Rule {
        rows("spec", entry.requirements.iter().map(|rule| rule.sentence.into()).collect());
    }
    rows("command", vec![Vec::from_iter(entry.commands()).join(", ")]);
    rows("number", vec![number(entry)]);
    rows(
        if entry.kind == EntryKind::Command { "keys" } else { "type" },
        vec![c_type(entry).into()],
    );
    rows("members", members(entry));
    rows("unit", Vec::from_iter(entry.unit.clone()));
    rows("origin", vec![entry.origin.join(", ")]);
    rows("aliases", vec![entry.aliases.join(", ")]);
    rows("note", deprecated_names(entry));
    rows("values", values(entry));
    rows("Rust", vec![entry.rust.clone()]);
    rows("link", vec![entry.link.unwrap_or_default().into()]);
}

fn members(entry: &Entry) -> Vec<String> {
    let members = entry.members.iter();
    members.map(|it| format!("{}: {} at byte {}", it.name, it.c_type, it.offset)).collect()
}

/// The origin says so if the key itself is deprecated.
fn deprecated_names(entry: &Entry) -> Vec<String> {
    let key = entry.key.filter(|key| key.deprecated().is_none());
    let names = key.map_or(&[][..], |key| key.deprecated_names()).iter();
    names
        .map(|(name, (major, minor))| format!("OpenCL {major}.{minor} deprecated the name {name}."))
        .collect()
}

fn values(entry: &Entry) -> Vec<String> {
    let lines = entry.values.iter().map(|value| {
        let meaning = value.meaning.map(|meaning| format!(": {meaning}")).unwrap_or_default();
        format!("{} ({}){meaning}", value.name, constant_number(value.number))
    });
    lines.collect()
}

fn c_type(entry: &Entry) -> &'static str {
    entry.c_type.unwrap_or("not known, so read as bytes")
}

/// As the C headers and the specifications write it. It is empty where the name is the number.
fn number(entry: &Entry) -> String {
    let Some(number) = entry.number.filter(|number| number.to_string() != entry.name) else {
        return String::new();
    };
    match entry.kind {
        EntryKind::Key => format!("{number:#06X}"),
        EntryKind::Constant => constant_number(number),
        _ => number.to_string(),
    }
}

fn constant_number(number: i128) -> String {
    if number <= 0 { number.to_string() } else { format!("{number:#X}") }
}
