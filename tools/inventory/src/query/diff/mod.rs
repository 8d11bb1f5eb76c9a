//! Comparing machines: two dumps of one, or a fleet.

mod changes;
mod outline;

use crate::json;
use crate::model::Inventory;
use changes::{Change, changes};
use cl_info::printable;
use outline::Outline;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

/// How many of a group's members its heading names.
const MAX_NAMED: usize = 10;

/// Groups equal machines, and shows how each group differs from the largest, or on a tie the first.
/// It keeps one outline for each group, and no inventory.
///
/// ```
/// use cl_inventory::{Inventory, query::Comparison};
///
/// let mut comparison = Comparison::new();
/// comparison.add("before", &Inventory::sample());
/// comparison.add("after", &Inventory::sample());
/// assert!(comparison.all_equal());
/// ```
#[derive(Debug, Default)]
pub struct Comparison {
    every_key: bool,
    /// The members of each outline, with the position of its first.
    groups: HashMap<Outline, (usize, Vec<String>)>,
}

#[derive(Serialize)]
struct Group<'a> {
    members: Vec<&'a str>,
    changes: Vec<Change<'a>>,
}

impl Comparison {
    /// Leaves out the keys that vary between runs, or only identify one card.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out no key.
    pub fn of_every_key() -> Self {
        Self { every_key: true, ..Self::default() }
    }

    /// Adds a machine, under the name that the result is to call it.
    pub fn add(&mut self, name: &str, machine: &Inventory) {
        let position = self.groups.len();
        let group = self.groups.entry(Outline::of(machine, self.every_key));
        group.or_insert((position, Vec::new())).1.push(name.into());
    }

    /// Whether no machine differs from the others.
    pub fn all_equal(&self) -> bool {
        self.groups().len() <= 1
    }

    /// As `clinfo-gen diff --json` prints it.
    pub fn to_json(&self) -> String {
        let groups = self.groups();
        json::pretty(&serde_json::json!({"equal": groups.len() <= 1, "groups": groups}))
    }

    /// The largest first, with no changes.
    fn groups(&self) -> Vec<Group<'_>> {
        let mut sorted = Vec::from_iter(&self.groups);
        sorted.sort_by_key(|(_, (position, members))| (Reverse(members.len()), *position));
        let (mut groups, mut largest): (Vec<Group>, Vec<&Outline>) = Default::default();
        for (outline, (_, members)) in sorted {
            let members = members.iter().map(String::as_str);
            // Outlines can differ with no change, as when only one has objects.
            match largest
                .iter()
                .map(|known| changes(known, outline))
                .find(|found| !found.is_empty())
            {
                Some(changes) => groups.push(Group { members: members.collect(), changes }),
                None if largest.is_empty() => {
                    largest.push(outline);
                    groups.push(Group { members: members.collect(), changes: Vec::new() });
                }
                None => {
                    largest.push(outline);
                    groups[0].members.extend(members);
                }
            }
        }
        groups
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let groups = self.groups();
        let Some((largest, others)) = groups.split_first() else { return Ok(()) };
        if others.is_empty() {
            return writeln!(f, "no differences between {} dumps", largest.members.len());
        }
        writeln!(f, "--- {}", largest.heading(MAX_NAMED))?;
        for (position, group) in others.iter().enumerate() {
            writeln!(
                f,
                "{}+++ {}",
                if position > 0 { "\n" } else { "" },
                group.heading(usize::MAX)
            )?;
            for same_subject in group.changes.chunk_by(|a, b| a.subject == b.subject) {
                writeln!(f, "{}", printable(same_subject[0].subject))?;
                same_subject.iter().try_for_each(|change| write!(f, "{change}"))?;
            }
        }
        Ok(())
    }
}

impl Group<'_> {
    fn heading(&self, max_named: usize) -> String {
        let count = self.members.len();
        let names = printable(&self.members[..count.min(max_named)].join(", ")).into_owned();
        match count {
            1 => names,
            _ => format!("{count} dumps: {names}{}", if count > max_named { ", ..." } else { "" }),
        }
    }
}
