//! Pairing the parts of two machines, and what differs in each pair.

use super::outline::{IDENTITIES, Outline, Part, Row, Table};
use crate::cell::{Form, with_other_version};
use cl_info::KeyInfo;
use cl_machine::{ImageFormats, Kind, ObjectKind};
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

pub struct Change {
    /// The title of the part that changed.
    pub subject: String,
    pub how: How,
}

pub enum How {
    Added,
    Removed(Option<Kind>),
    Row(RowChange),
}

pub struct RowChange {
    /// The kind of the object that has the row, unless the row is the part's own.
    pub object: Option<ObjectKind>,
    /// `None` if the row is no key that we know.
    pub key: Option<&'static KeyInfo>,
    pub before: Arc<Row>,
    pub after: Arc<Row>,
}

/// Which parts of two outlines are the same thing. The numbers are positions in their `parts`.
struct Pairing {
    pairs: Vec<(usize, usize)>,
    only_before: Vec<usize>,
    only_after: Vec<usize>,
}

impl Pairing {
    fn new(before: &Outline, after: &Outline) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            only_before: (0..before.parts.len()).collect(),
            only_after: (0..after.parts.len()).collect(),
        };
        pairing.pair_by(before, after, Some);
        for level in 0..IDENTITIES {
            pairing.pair_by(before, after, |part| part.identities[level].as_ref());
        }
        if !(before.has_names && after.has_names) {
            pairing.pair_by(before, after, |part| part.place);
        }
        pairing
    }

    /// Pairs those of the remaining parts that have the same identity.
    fn pair_by<'a, I: Hash + Eq>(
        &mut self,
        before: &'a Outline,
        after: &'a Outline,
        identity: impl Fn(&'a Part) -> Option<I>,
    ) {
        let mut waiting: HashMap<I, VecDeque<usize>> = HashMap::new();
        for &old in &self.only_before {
            if let Some(identity) = identity(&before.parts[old]) {
                waiting.entry(identity).or_default().push_back(old);
            }
        }
        let mut is_paired = vec![false; before.parts.len()];
        for new in std::mem::take(&mut self.only_after) {
            let candidates = identity(&after.parts[new]).and_then(|it| waiting.get_mut(&it));
            match candidates.and_then(VecDeque::pop_front) {
                Some(old) => {
                    is_paired[old] = true;
                    self.pairs.push((old, new));
                }
                None => self.only_after.push(new),
            }
        }
        self.only_before.retain(|&old| !is_paired[old]);
    }
}

/// What one machine does not tell is no change. The changes of one part stand together.
pub fn changes(before: &Outline, after: &Outline) -> Vec<Change> {
    let pairing = Pairing::new(before, after);
    let mut changes = Vec::new();
    let mut add = |part: &Part, how| changes.push(Change { subject: part.title.clone(), how });
    for (old, new) in pairing.pairs {
        let (old, new) = (&before.parts[old], &after.parts[new]);
        for table in &new.tables {
            if let Ok(position) = old.find_table(&table.object) {
                for row in changed_rows(new, &old.tables[position], table) {
                    add(new, How::Row(row));
                }
            }
        }
    }
    for part in pairing.only_before.iter().map(|&old| &before.parts[old]) {
        if after.would_list(part) {
            add(part, How::Removed(part.kind));
        }
    }
    for part in pairing.only_after.iter().map(|&new| &after.parts[new]) {
        if before.would_list(part) {
            add(part, How::Added);
        }
    }
    changes.sort_by(|a, b| a.subject.cmp(&b.subject));
    changes.shrink_to_fit();
    changes
}

fn changed_rows(part: &Part, old: &Table, new: &Table) -> Vec<RowChange> {
    let kind = new.object.as_ref().map_or(part.kind, ObjectKind::known);
    let command = kind.and_then(Kind::command);
    let mut changed = Vec::new();
    for row in &new.rows {
        if let Ok(position) = old.find_row(&row.name)
            && old.rows[position].cell.differs_from(&row.cell)
        {
            changed.push(RowChange {
                object: new.object.clone(),
                key: command.and_then(|command| command.key_named(&row.name)),
                before: old.rows[position].clone(),
                after: row.clone(),
            });
        }
    }
    changed
}

/// Adds to `reference` all that only `equal` tells. The two must have no changes between them.
pub fn merge(reference: &mut Outline, equal: &Outline) {
    let pairing = Pairing::new(reference, equal);
    for (old, new) in pairing.pairs {
        reference.parts[old].merge(&equal.parts[new]);
    }
    reference.parts.extend(pairing.only_after.iter().map(|&new| equal.parts[new].clone()));
    reference.is_import &= equal.is_import;
    reference.has_names |= equal.has_names;
    reference.whole_backends.extend(&equal.whole_backends);
}

/// The items or the image formats that only `these` has.
pub fn only_in(these: &Form, others: Option<&Form>) -> Form {
    match (these, others) {
        (Form::Set(these), Some(Form::Set(others))) => {
            let only_these = these.iter().filter(|item| others.binary_search(item).is_err());
            Form::Set(only_these.cloned().collect())
        }
        (Form::Versions(these), Some(Form::Versions(others))) => {
            Form::Set(with_other_version(these, others))
        }
        (Form::Versions(these), _) => Form::Set(these.clone()),
        (Form::Formats(these), Some(Form::Formats(others))) => {
            let (these, others) =
                (ImageFormats::combinations(these), ImageFormats::combinations(others));
            let only_these = these.difference(&others).map(|format| format.map(str::to_owned));
            Form::Formats(ImageFormats::table(only_these))
        }
        _ => these.clone(),
    }
}
