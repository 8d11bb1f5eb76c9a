//! Pairing the parts of two machines, and what differs in each pair.

use super::cell::{Cell, formats_only_in};
use super::outline::{IDENTITIES, Outline, Part, Table};
use crate::model::Kind;
use cl_info::KeyInfo;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

pub struct Change<'a> {
    pub part: &'a Part,
    pub how: How<'a>,
}

pub enum How<'a> {
    Added,
    Removed,
    Row(RowChange<'a>),
}

pub struct RowChange<'a> {
    /// The kind of the object that has the row, unless it is the part's own.
    pub object: Option<&'a str>,
    pub name: &'a str,
    /// `None` if the row is no key that we know.
    pub key: Option<&'static KeyInfo>,
    pub before: &'a Cell,
    pub after: &'a Cell,
}

/// What one machine does not tell is no change. The changes of one part stand together.
pub fn changes<'a>(before: &'a Outline, after: &'a Outline) -> Vec<Change<'a>> {
    let mut old: Vec<&Part> = before.parts.iter().collect();
    let mut new: Vec<&Part> = after.parts.iter().collect();
    // Parts that are the same need no more thought.
    pair_off(&mut old, &mut new, Some);

    let is_trimmed = before.is_import || after.is_import;
    let mut changes = Vec::new();
    for level in 0..IDENTITIES {
        for (old, new) in pair_off(&mut old, &mut new, |part| part.identities[level].as_ref()) {
            for table in &new.tables {
                let same_object = old.tables.binary_search_by(|it| it.object.cmp(&table.object));
                if let Ok(position) = same_object {
                    let rows = changed_rows(new, &old.tables[position], table, is_trimmed);
                    changes.extend(rows.map(|row| Change { part: new, how: How::Row(row) }));
                }
            }
        }
    }
    for part in old.into_iter().filter(|part| after.would_list(part)) {
        changes.push(Change { part, how: How::Removed });
    }
    for part in new.into_iter().filter(|part| before.would_list(part)) {
        changes.push(Change { part, how: How::Added });
    }
    changes.sort_by_key(|change| &change.part.title);
    changes.shrink_to_fit();
    changes
}

/// Takes the parts that have the same identity out of both lists.
fn pair_off<'a, I: Hash + Eq>(
    old: &mut Vec<&'a Part>,
    new: &mut Vec<&'a Part>,
    identity: impl Fn(&'a Part) -> Option<I>,
) -> Vec<(&'a Part, &'a Part)> {
    let mut waiting: HashMap<I, VecDeque<usize>> = HashMap::new();
    for (position, part) in old.iter().enumerate() {
        if let Some(identity) = identity(part) {
            waiting.entry(identity).or_default().push_back(position);
        }
    }
    let mut unpaired: Vec<Option<&Part>> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for part in std::mem::take(new) {
        let position = identity(part).and_then(|identity| waiting.get_mut(&identity)?.pop_front());
        match position.and_then(|position| unpaired[position].take()) {
            Some(partner) => pairs.push((partner, part)),
            None => new.push(part),
        }
    }
    old.extend(unpaired.into_iter().flatten());
    pairs
}

fn changed_rows<'a>(
    part: &Part,
    old: &'a Table,
    new: &'a Table,
    is_trimmed: bool,
) -> impl Iterator<Item = RowChange<'a>> {
    let object = new.object.as_deref();
    let command = object.map_or(part.kind, Kind::from_name).and_then(Kind::command);
    new.rows.iter().filter_map(move |row| {
        let position = old.rows.binary_search_by(|other| other.name.cmp(&row.name)).ok()?;
        let (before, after) = (&old.rows[position].cell, &row.cell);
        if is_same(before, after, is_trimmed) {
            return None;
        }
        let key = command.and_then(|command| command.key_named(&row.name));
        Some(RowChange { object, name: &row.name, key, before, after })
    })
}

/// `is_trimmed` if one of them is from a report, which keeps no spaces around a text.
fn is_same(before: &Cell, after: &Cell, is_trimmed: bool) -> bool {
    match (before, after) {
        (Cell::Text(before), Cell::Text(after)) if is_trimmed => before.trim() == after.trim(),
        (Cell::Formats(before), Cell::Formats(after)) if before != after => {
            formats_only_in(before, after).is_empty() && formats_only_in(after, before).is_empty()
        }
        _ => before == after,
    }
}
