//! What `explain` prints.

use super::Explanation;
use super::entry::{Entry, EntryKind};
use cl_document::{Document, Section, Text, Tone};
use std::fmt;

/// More matches than this get only a name, a number, a type and a meaning each.
const MAX_IN_FULL: usize = 3;

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut page = Document::new("");
        page.value_column(11);
        if let Some(subject) = &self.subject {
            in_full(&mut page, subject);
            if !self.matches.is_empty() {
                in_short(page.section("Keys"), &self.matches);
            }
        } else if self.matches.len() > MAX_IN_FULL {
            in_short(&mut page, &self.matches);
        } else {
            for entry in &self.matches {
                in_full(&mut page, entry);
            }
        }
        page.fmt(f)
    }
}

fn in_short(page: &mut Section, entries: &[Entry]) {
    for entry in entries {
        let mut parts = vec![entry.name.to_owned(), number(entry), c_type(entry).to_owned()];
        parts.retain(|part| !part.is_empty());
        page.line(Text::public(parts.join("  ")));
        if let Some(meaning) = entry.meaning {
            page.section("").line(Text::public(meaning).tone(Tone::Faint));
        }
    }
}

fn in_full(page: &mut Section, entry: &Entry) {
    let section = page.section(entry.name);
    let mut row = |label: &'static str, text: String| {
        if !text.is_empty() {
            section.row(label, Text::public(text));
        }
    };
    let commands: Vec<_> = entry.command.iter().chain(&entry.other_commands).copied().collect();
    row("meaning", entry.meaning.unwrap_or_default().into());
    row("command", commands.join(", "));
    row("number", number(entry));
    row("type", c_type(entry).into());
    row("unit", entry.unit.clone().unwrap_or_default());
    row("origin", entry.origin.join(", "));
    row("aliases", entry.aliases.join(", "));
    for (position, value) in entry.values.iter().enumerate() {
        let mut text = format!("{} ({})", value.name, constant_number(value.number));
        if let Some(meaning) = value.meaning {
            text = format!("{text}: {meaning}");
        }
        row(if position == 0 { "values" } else { "" }, text);
    }
    row("Rust", entry.rust.clone());
    row("link", entry.link.unwrap_or_default().into());
}

fn c_type(entry: &Entry) -> &'static str {
    entry.c_type.unwrap_or("not known, so read as bytes")
}

/// As the C headers and the specifications write it.
fn number(entry: &Entry) -> String {
    let Some(number) = entry.number else { return String::new() };
    match entry.kind {
        EntryKind::Key => format!("{number:#06X}"),
        EntryKind::Constant => constant_number(number),
        _ => number.to_string(),
    }
}

fn constant_number(number: i128) -> String {
    if number <= 0 { number.to_string() } else { format!("{number:#X}") }
}
