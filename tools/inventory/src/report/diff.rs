//! The result of `diff`, for people and as JSON.

use super::document::{Document, Section};
use super::text::{Text, Tone};
use crate::json;
use crate::model::policy::KeyPolicy;
use crate::model::units::quantity;
use crate::query::Comparison;
use crate::query::diff::{
    Cell, Change, FormatRow, Group, How, Item, RowChange, formats_only_in, items_only_in,
};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{KeyInfo, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// How many of the first group's members its heading names.
const MAX_NAMED: usize = 10;

/// Where no width is given, a change that is longer than this gets a line for each side.
const LONG_LINE: usize = 100;

#[derive(Serialize)]
struct Json<'a> {
    equal: bool,
    groups: Vec<JsonGroup<'a>>,
}

#[derive(Serialize)]
struct JsonGroup<'a> {
    members: &'a [&'a str],
    changes: Vec<JsonChange<'a>>,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    subject: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(flatten)]
    how: JsonHow,
}

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
enum JsonHow {
    Added,
    Removed,
    Value { before: Option<String>, after: Option<String> },
    Items { added: Vec<String>, removed: Vec<String> },
}

impl Comparison {
    /// As `clinfo-gen diff --json` prints it.
    pub fn to_json(&self) -> String {
        let groups = self.groups();
        let json_groups = groups.iter().map(|group| JsonGroup {
            members: &group.members,
            changes: group.changes.iter().map(json_change).collect(),
        });
        json::pretty(&Json { equal: groups.len() <= 1, groups: json_groups.collect() })
    }
}

fn json_change<'a>(change: &Change<'a>) -> JsonChange<'a> {
    let (key, how) = match &change.how {
        How::Added => (None, JsonHow::Added),
        How::Removed => (None, JsonHow::Removed),
        How::Row(row) if is_list(row.before) && is_list(row.after) => {
            let added = only_in(row.after, row.before);
            let removed = only_in(row.before, row.after);
            (Some(label(row)), JsonHow::Items { added, removed })
        }
        How::Row(row) => {
            let (before, after) = (spell(row.before, None), spell(row.after, None));
            (Some(label(row)), JsonHow::Value { before, after })
        }
    };
    JsonChange { subject: &change.part.title, key, how }
}

impl Display for Comparison {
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
            for changes in group.changes.chunk_by(|a, b| a.part.title == b.part.title) {
                page.line(changes[0].part.title.clone());
                let section = page.section("");
                for change in changes {
                    match &change.how {
                        How::Added => section.line(Text::from("added").tone(Tone::Good)),
                        How::Removed => section.line(Text::from("removed").tone(Tone::Bad)),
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
    let (removed, added) = (side(row, row.before, row.after), side(row, row.after, row.before));
    if let ([before], [after]) = (&removed[..], &added[..])
        && !is_list(row.before)
        && !is_list(row.after)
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
            let text =
                if let Cell::Formats(_) = row.after { without_prefixes(&text) } else { text };
            items.line(Text::from(format!("{sign} {text}")).tone(tone));
        }
    }
}

/// What stands for `cell` in a change between it and `other`, an entry for each line.
fn side(row: &RowChange, cell: &Cell, other: &Cell) -> Vec<String> {
    if let Cell::Structs(structs) = cell {
        return structs.clone();
    }
    let is_empty_set = matches!(cell, Cell::Set(items) if items.is_empty());
    if is_list(cell) && (is_list(other) || !is_empty_set) {
        return only_in(cell, other);
    }
    let nothing = if row.key.is_some() { "(no answer)" } else { "(none)" };
    vec![spell(cell, row.key).unwrap_or_else(|| nothing.into())]
}

fn label(row: &RowChange) -> String {
    match row.object {
        Some(object) => format!("{object}: {}", row.name),
        None => row.name.into(),
    }
}

fn is_list(cell: &Cell) -> bool {
    matches!(cell, Cell::Set(_) | Cell::Formats(_))
}

/// The items of a list that the other cell lacks.
fn only_in(list: &Cell, other: &Cell) -> Vec<String> {
    match (list, other) {
        (Cell::Set(these), Cell::Set(others)) => {
            items_only_in(these, others).into_iter().map(item).collect()
        }
        (Cell::Formats(these), Cell::Formats(others)) => {
            formats_only_in(these, others).iter().map(format_row).collect()
        }
        (Cell::Set(these), _) => these.iter().map(item).collect(),
        (Cell::Formats(these), _) => these.iter().map(format_row).collect(),
        _ => Vec::new(),
    }
}

/// `None` if there is no answer.
fn spell(cell: &Cell, key: Option<&KeyInfo>) -> Option<String> {
    let with_unit = |number: &i128| quantity(*number, key.and_then(|key| key.unit_of(*number)));
    Some(match cell {
        Cell::Nothing => return None,
        Cell::Failed(text) | Cell::Text(text) => text.clone(),
        Cell::Bool(truth) => truth.to_string(),
        Cell::Number(number) => with_unit(number),
        Cell::Numbers(numbers) if numbers.is_empty() => "{}".into(),
        Cell::Numbers(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(with_unit).collect();
            format!("{{ {} }}", numbers.join(", "))
        }
        Cell::Structs(structs) => format!("{{ {} }}", structs.join(", ")),
        Cell::Set(_) | Cell::Formats(_) => {
            format!("{{{}}}", only_in(cell, &Cell::Nothing).join(", "))
        }
    })
}

fn item(item: &Item) -> String {
    match item.version {
        Some(version) => format!("{} {version}", item.name),
        None => item.name.clone(),
    }
}

fn format_row(row: &FormatRow) -> String {
    printable(&row.each_ref().map(|names| names.join(" ")).join(": ")).into()
}

/// Image formats as conditions spell them.
fn without_prefixes(formats: &str) -> String {
    let parts = [MemObjectType::NAMES, MemFlags::NAMES, ChannelOrder::NAMES, ChannelType::NAMES];
    parts.iter().fold(formats.to_owned(), |text, names| text.replace(names.prefix(), ""))
}
