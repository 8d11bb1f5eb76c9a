//! Comparing machines: two dumps of one, or a fleet.

mod cell;
mod changes;
mod loss;
mod outline;

use super::property::{Property, c_spelling};
use crate::model::{Error, Inventory};
use changes::changes;
use cl_info::COMMANDS;
use outline::{Keys, Outline, Row};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use cell::{Cell, FormatRow, Item, formats_only_in, items_only_in};
pub use changes::{Change, How, RowChange};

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
    keys: Keys,
    pub(crate) only_losses: bool,
    members: HashMap<Outline, Members>,
    rows: HashSet<Arc<Row>>,
}

/// The machines that have one outline.
#[derive(Debug)]
struct Members {
    /// How many outlines came before this one.
    position: usize,
    names: Vec<String>,
}

pub struct Group<'a> {
    pub members: Vec<&'a str>,
    /// From the first group to this one.
    pub changes: Vec<Change<'a>>,
}

impl Comparison {
    /// Leaves out the keys that vary between runs, or only identify one card.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out no key.
    pub fn of_every_key() -> Self {
        Self { keys: Keys { every: true, ignored: Vec::new() }, ..Self::default() }
    }

    /// Leaves this key out of the machines that are added from now on. It is a [`Property`], or
    /// any other key's C name.
    pub fn ignoring(mut self, name: &str) -> Result<Self, Error> {
        let of_an_object = COMMANDS.iter().find_map(|command| command.key_named(&c_spelling(name)));
        let key = match of_an_object {
            Some(key) => key,
            None => name.parse::<Property>()?.key(),
        };
        self.keys.ignored.push(key.name());
        Ok(self)
    }

    /// Counts only what the first machine has and another lacks: a device, an extension, a
    /// capability, an image format, or a higher limit.
    pub fn only_losses(self) -> Self {
        Self { only_losses: true, ..self }
    }

    /// Adds a machine, under the name that the result is to call it.
    pub fn add(&mut self, name: &str, machine: &Inventory) {
        let mut outline = Outline::of(machine, &self.keys);
        if let Some(members) = self.members.get_mut(&outline) {
            members.names.push(name.into());
            return;
        }
        outline.share_rows(&mut self.rows);
        let members = Members { position: self.members.len(), names: vec![name.into()] };
        self.members.insert(outline, members);
    }

    /// Whether no machine differs from the others.
    pub fn all_equal(&self) -> bool {
        self.groups().len() <= 1
    }

    /// The first group has no changes: the others are compared with it.
    pub(crate) fn groups(&self) -> Vec<Group<'_>> {
        let mut sorted: Vec<(&Outline, &Members)> = self.members.iter().collect();
        sorted.sort_by_key(|(_, members)| {
            let is_the_reference = self.only_losses && members.position == 0;
            (!is_the_reference, Reverse(members.names.len()), members.position)
        });

        let mut first = Group { members: Vec::new(), changes: Vec::new() };
        let mut others = Vec::new();
        // Outlines can differ with no change, as when only one has objects. The first group then
        // has several, and each may show a change that the others cannot.
        let mut references: Vec<&Outline> = Vec::new();
        for (outline, members) in sorted {
            let members = members.names.iter().map(String::as_str);
            let mut each = references.iter().map(|reference| self.changes(reference, outline));
            if let Some(changes) = each.find(|changes| !changes.is_empty()) {
                others.push(Group { members: members.collect(), changes });
                continue;
            }
            first.members.extend(members);
            // What a later machine gained is not lost by those that lack it.
            if references.is_empty() || !self.only_losses {
                references.push(outline);
            }
        }
        if !first.members.is_empty() {
            others.insert(0, first);
        }
        others
    }

    fn changes<'a>(&self, before: &'a Outline, after: &'a Outline) -> Vec<Change<'a>> {
        let mut changes = changes(before, after);
        if self.only_losses {
            changes.retain(Change::is_loss);
        }
        changes
    }
}
