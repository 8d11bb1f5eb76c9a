//! The result of `diff`, for people and as JSON.

use super::changes::{Change, How, RowChange, only_in};
use super::{Diff, Group};
use crate::cell::{Cell, Form, Item};
use cl_document::{Document, Section, Text, Tone};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{KeyInfo, printable};
use cl_keys::KeyPolicy;
use cl_machine::{ImageFormats, json};
use cl_views::units::quantity;
use cl_views::values::number_items;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt::{self, Display, Formatter};

/// How many of the first group's members its heading names.
const MAX_NAMED: usize = 10;

/// Where no width is given, a change that is longer than this gets a line for each side.
const LONG_LINE: usize = 100;

impl Diff {
    /// As `clinfo-gen diff --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Json<'a> {
            equal: bool,
            groups: Vec<Group<'a>>,
        }
        let groups = self.groups();
        json::pretty(&Json { equal: groups.len() <= 1, groups })
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("subject", &self.subject)?;
        match &self.how {
            How::Added => map.serialize_entry("change", "added")?,
            How::Removed(_) => map.serialize_entry("change", "removed")?,
            How::Row(row) => {
                let (before, after) = (&row.before.cell, &row.after.cell);
                map.serialize_entry("key", &label(row))?;
                if is_list(before) && is_list(after) {
                    map.serialize_entry("change", "items")?;
                    map.serialize_entry("added", &items_only_in(after, before))?;
                    map.serialize_entry("removed", &items_only_in(before, after))?;
                } else {
                    map.serialize_entry("change", "value")?;
                    map.serialize_entry("before", &text(row, before, None))?;
                    map.serialize_entry("after", &text(row, after, None))?;
                }
            }
        }
        map.end()
    }
}

impl Display for Diff {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let groups = self.groups();
        let Some((first, others)) = groups.split_first() else { return Ok(()) };
        if others.is_empty() {
            let what = if self.only_losses { "nothing was lost" } else { "no differences" };
            return writeln!(f, "{what} between {} dumps", first.members.len());
        }
        let width = f.width().filter(|&width| width > 0).unwrap_or(LONG_LINE);
        // A page for each group, so that thousands of them are never in memory at once.
        for (position, group) in others.iter().enumerate() {
            let mut page = Document::new("Differences");
            if position == 0 {
                page.line(format!("--- {}", heading(first, MAX_NAMED)));
            } else {
                writeln!(f)?;
            }
            page.line(format!("+++ {}", heading(group, usize::MAX)));
            for changes in group.changes.chunk_by(|a, b| a.subject == b.subject) {
                page.line(changes[0].subject.clone());
                let section = page.section("");
                for change in changes {
                    match &change.how {
                        How::Added => section.line(Text::from("added").tone(Tone::Good)),
                        How::Removed(_) => section.line(Text::from("removed").tone(Tone::Bad)),
                        How::Row(row) => show_row(section, row, width),
                    }
                }
            }
            page.fmt(f)?;
        }
        Ok(())
    }
}

fn heading(group: &Group, max_named: usize) -> String {
    let count = group.members.len();
    let names = group.members[..count.min(max_named)].join(", ");
    if count == 1 {
        return names;
    }
    format!("{count} dumps: {names}{}", if count > max_named { ", ..." } else { "" })
}

fn show_row(section: &mut Section, row: &RowChange, width: usize) {
    let label = label(row);
    let (old, new) = (&row.before.cell, &row.after.cell);
    let (removed, added) = (side(row, old, new), side(row, new, old));
    if let ([before], [after]) = (&removed[..], &added[..])
        && !(is_list(old) && is_list(new))
    {
        let line = format!("{label}: {before} -> {after}");
        if line.chars().count() + 2 <= width {
            return section.line(line);
        }
    }
    section.line(format!("{label}:"));
    let items = section.section("");
    for (sign, tone, texts) in [("-", Tone::Bad, removed), ("+", Tone::Good, added)] {
        for text in texts {
            let text = if let Some(Form::Formats(_)) = new.form() {
                without_prefixes(&text)
            } else {
                text
            };
            items.line(Text::from(format!("{sign} {text}")).tone(tone));
        }
    }
}

/// What stands for `cell` in a change between it and `other`, an entry for each line.
fn side(row: &RowChange, cell: &Cell, other: &Cell) -> Vec<String> {
    if let Some(Form::Structs(structs)) = cell.form() {
        return structs.clone();
    }
    // A query that failed says nothing of any one item.
    if is_list(cell) && matches!(other, Cell::Failed(_)) {
        return vec![format!("a list of {}", items_only_in(cell, other).len())];
    }
    let is_empty_set = matches!(cell.form(), Some(Form::Set(items)) if items.is_empty());
    if is_list(cell) && (is_list(other) || !is_empty_set) {
        return numbers_only_in(row, cell, other).unwrap_or_else(|| items_only_in(cell, other));
    }
    let nothing = if row.key.is_some() { "(no answer)" } else { "(none)" };
    vec![text(row, cell, row.key).unwrap_or_else(|| nothing.into())]
}

fn label(row: &RowChange) -> String {
    match &row.object {
        Some(object) => format!("{object}: {}", row.after.name),
        None => row.after.name.to_string(),
    }
}

fn is_list(cell: &Cell) -> bool {
    matches!(cell.form(), Some(Form::Set(_) | Form::Versions(_) | Form::Formats(_)))
}

/// The items of a list that the other cell lacks.
fn items_only_in(list: &Cell, other: &Cell) -> Vec<String> {
    match list.form().map(|list| only_in(list, other.form())) {
        Some(Form::Set(items)) => items.iter().map(item).collect(),
        Some(Form::Formats(table)) => table.iter().map(format_row).collect(),
        _ => Vec::new(),
    }
}

/// A set of numbers takes one line, or none if the other cell has them all.
fn numbers_only_in(row: &RowChange, list: &Cell, other: &Cell) -> Option<Vec<String>> {
    let (key, Form::Set(items)) = (row.key?, only_in(list.form()?, other.form())) else {
        return None;
    };
    let texts = number_items(key, items.iter().map(|item| item.number).collect::<Option<_>>()?);
    Some(if texts.is_empty() { texts } else { vec![texts.join(", ")] })
}

/// `None` if there is no answer. Numbers get the unit of `units_of`.
fn text(row: &RowChange, cell: &Cell, units_of: Option<&KeyInfo>) -> Option<String> {
    let with_unit = |&number: &i128| quantity(number, units_of.and_then(|key| key.unit_of(number)));
    let form = match cell {
        Cell::Unknown | Cell::Refused => return None,
        Cell::Failed(failure) if row.key.is_some() => return Some(format!("error: {failure}")),
        Cell::Failed(trouble) => return Some(trouble.clone()),
        Cell::Known(known) => &known.form,
    };
    Some(match form {
        Form::Text(text) => text.clone(),
        Form::Bool(truth) => truth.to_string(),
        Form::Number(number) => with_unit(number),
        Form::Numbers(numbers) if numbers.is_empty() => "{}".into(),
        Form::Numbers(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(with_unit).collect();
            format!("{{ {} }}", numbers.join(", "))
        }
        Form::Structs(structs) => format!("{{ {} }}", structs.join(", ")),
        Form::Set(_) | Form::Versions(_) | Form::Formats(_) => {
            format!("{{{}}}", items_only_in(cell, &Cell::Unknown).join(", "))
        }
    })
}

fn item(item: &Item) -> String {
    match item.version {
        Some(version) => format!("{} {version}", item.name),
        None => item.name.clone(),
    }
}

fn format_row(row: &ImageFormats) -> String {
    printable(&row.lists().map(|names| names.join(" ")).join(": ")).into()
}

/// Image formats as conditions name them.
fn without_prefixes(formats: &str) -> String {
    let parts = [MemObjectType::NAMES, MemFlags::NAMES, ChannelOrder::NAMES, ChannelType::NAMES];
    parts.iter().fold(formats.to_owned(), |text, names| text.replace(names.prefix(), ""))
}
