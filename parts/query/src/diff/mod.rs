//! Comparing machines: two dumps of one, or a fleet.

mod changes;
mod loss;
mod outline;
mod view;

use crate::property::{Property, c_spelling};
use changes::{Change, changes, merge};
use cl_info::COMMANDS;
use cl_machine::{Error, Inventory};
use outline::{Keys, Outline, Row};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Groups equal machines, and shows how each group differs from the largest, or on a tie the first.
/// It keeps one outline for each group, and no inventory.
///
/// ```
/// use cl_machine::Inventory;
///
/// let mut diff = cl_query::Diff::new();
/// diff.add("before", &Inventory::sample());
/// diff.add("after", &Inventory::sample());
/// assert!(diff.all_equal());
/// ```
#[derive(Debug, Default)]
pub struct Diff {
    keys: Keys,
    only_losses: bool,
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

#[derive(serde::Serialize)]
struct Group<'a> {
    members: Vec<&'a str>,
    /// From the first group to this one.
    changes: Vec<Change>,
}

impl Diff {
    /// Leaves out the keys that vary between runs, or only identify one card.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out no key.
    pub fn with_every_key() -> Self {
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
        let mut outline = Outline::new(machine, &self.keys);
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
    fn groups(&self) -> Vec<Group<'_>> {
        let mut sorted: Vec<(&Outline, &Members)> = self.members.iter().collect();
        sorted.sort_by_key(|(_, members)| {
            let is_the_reference = self.only_losses && members.position == 0;
            (!is_the_reference, Reverse(members.names.len()), members.position)
        });
        let Some(&(first, _)) = sorted.first() else { return Vec::new() };

        // Outlines can differ with no change, as when only one has objects. The reference holds
        // all that the members of the first group tell, so each outline is compared only once.
        let mut reference = first.clone();
        let mut groups = vec![Group { members: Vec::new(), changes: Vec::new() }];
        for (outline, members) in sorted {
            let members = members.names.iter().map(String::as_str);
            let mut changes = changes(&reference, outline);
            if self.only_losses {
                changes = changes.into_iter().filter_map(Change::into_loss).collect();
            }
            if !changes.is_empty() {
                groups.push(Group { members: members.collect(), changes });
                continue;
            }
            groups[0].members.extend(members);
            // What a later machine gained is not lost by those that lack it.
            if !self.only_losses {
                merge(&mut reference, outline);
            }
        }
        groups
    }
}
