//! Pairing the parts of two machines, and what differs in each pair.

use super::outline::{Cell, MARKS, Outline, Part, Rows};
use cl_info::printable;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::hash::Hash;

#[derive(Serialize)]
pub struct Change<'a> {
    pub subject: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(flatten)]
    how: How<'a>,
}

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
enum How<'a> {
    Added,
    Removed,
    Value { before: Option<String>, after: Option<String> },
    Items { added: Vec<&'a str>, removed: Vec<&'a str> },
}

pub fn changes<'a>(before: &'a Outline, after: &'a Outline) -> Vec<Change<'a>> {
    let (mut old, mut new) = (Vec::from_iter(&before.0), Vec::from_iter(&after.0));
    // Parts that are the same need no pairing.
    pair_off(&mut old, &mut new, Some);
    let mut changes = Vec::new();
    for level in 0..MARKS {
        for (old, new) in pair_off(&mut old, &mut new, |part| part.marks[level].as_ref()) {
            for (kind, rows) in &new.tables {
                // An object that only one dump was asked to make is no change.
                let Some(old_rows) = old.tables.get(kind) else { continue };
                changes.extend(differences(old_rows, rows).map(|(name, how)| {
                    let key = if kind.is_empty() { name.into() } else { format!("{kind}: {name}") };
                    Change { subject: &new.title, key: Some(key), how }
                }));
            }
        }
    }
    changes.extend(old.iter().map(|part| Change {
        subject: &part.title,
        key: None,
        how: How::Removed,
    }));
    changes.extend(new.iter().map(|part| Change {
        subject: &part.title,
        key: None,
        how: How::Added,
    }));
    changes.sort_by_key(|change| change.subject);
    changes
}

/// Takes the parts that have the same mark out of both lists.
fn pair_off<'a, M: Hash + Eq>(
    old: &mut Vec<&'a Part>,
    new: &mut Vec<&'a Part>,
    mark: impl Fn(&'a Part) -> Option<M>,
) -> Vec<(&'a Part, &'a Part)> {
    let mut waiting: HashMap<M, Vec<usize>> = HashMap::new();
    for (position, part) in old.iter().enumerate().rev() {
        mark(part).into_iter().for_each(|mark| waiting.entry(mark).or_default().push(position));
    }
    let (mut unpaired, mut pairs) = (Vec::from_iter(old.drain(..).map(Some)), Vec::new());
    new.retain(|&part| {
        let partner = mark(part).and_then(|mark| unpaired[waiting.get_mut(&mark)?.pop()?].take());
        pairs.extend(partner.map(|partner| (partner, part)));
        partner.is_none()
    });
    old.extend(unpaired.into_iter().flatten());
    pairs
}

fn differences<'a>(old: &'a Rows, new: &'a Rows) -> impl Iterator<Item = (&'a str, How<'a>)> {
    let mut cells: BTreeMap<&str, [Option<&Cell>; 2]> = BTreeMap::new();
    for (side, rows) in [old, new].into_iter().enumerate() {
        rows.iter().for_each(|(name, cell)| cells.entry(name).or_default()[side] = Some(cell));
    }
    cells.into_iter().filter(|(_, [old, new])| old != new).map(|(name, cells)| match cells {
        [Some(Cell::Set(old)), Some(Cell::Set(new))] => {
            let [old, new] = [old, new].map(|items| BTreeSet::from_iter(items.lines()));
            (
                name,
                How::Items {
                    added: (&new - &old).into_iter().collect(),
                    removed: (&old - &new).into_iter().collect(),
                },
            )
        }
        _ => {
            let [before, after] = cells.map(|cell| match cell? {
                Cell::Text(text) => Some(text.clone()),
                Cell::Set(items) => {
                    Some(format!("{{{}}}", Vec::from_iter(items.lines()).join(", ")))
                }
            });
            (name, How::Value { before, after })
        }
    })
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let key = printable(self.key.as_deref().unwrap_or_default());
        match &self.how {
            How::Added => writeln!(f, "  added"),
            How::Removed => writeln!(f, "  removed"),
            How::Value { before, after } => {
                let [before, after] =
                    [before, after].map(|text| text.as_deref().unwrap_or("(no answer)"));
                writeln!(f, "  {key}: {before} -> {after}")
            }
            How::Items { added, removed } => {
                writeln!(f, "  {key}:")?;
                removed.iter().try_for_each(|item| writeln!(f, "    - {item}"))?;
                added.iter().try_for_each(|item| writeln!(f, "    + {item}"))
            }
        }
    }
}
