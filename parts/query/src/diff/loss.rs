//! Which changes can break a program that worked before.

use super::changes::{Change, How, RowChange, only_in};
use super::outline::Row;
use crate::cell::{Cell, Form, Item};
use crate::condition::first_version;
use cl_info::KeyInfo;
use cl_keys::{Better, KeyPolicy};
use cl_machine::Kind;
use std::collections::HashSet;
use std::sync::Arc;

impl Change {
    /// The part of this change that is a loss, if there is one.
    pub fn into_loss(self) -> Option<Self> {
        let how = match self.how {
            How::Row(row) => How::Row(row.into_loss()?),
            How::Removed(Some(Kind::Device)) => self.how,
            How::Added | How::Removed(_) => return None,
        };
        Some(Self { how, ..self })
    }
}

impl RowChange {
    fn into_loss(self) -> Option<Self> {
        let (before, after) = (self.before.cell.form(), self.after.cell.form());
        if let Some(old @ Form::Versions(_)) = before {
            // Only a version can be lost here. The other key tells of a name that is gone.
            let (old, new) = (only_in(old, Some(after?)), only_in(after?, before));
            return self.showing(old, new).into_loss();
        }
        let Some(key) = self.key else {
            if let (Some(old @ Form::Formats(_)), Some(_)) = (before, after) {
                let (lost, none) = (only_in(old, after), Form::Formats(Vec::new()));
                return (lost != none).then(|| self.showing(lost, none));
            }
            let has_broken = self.before.cell == Cell::Refused;
            return has_broken.then_some(self);
        };
        if matches!((before, after), (Some(Form::Text(_)), Some(Form::Text(_))))
            && !key.holds_version()
        {
            // Other texts have no order.
            return None;
        }
        let (more, less) = match key.better()? {
            Better::Larger => (before?, after),
            // A requirement that was not reported before may have held all along.
            Better::Smaller => (after?, Some(before?)),
        };
        if !has_more(key, more, less) {
            return None;
        }
        let (Form::Set(more), Some(Form::Set(less))) = (more, less) else { return Some(self) };
        let lost = more.iter().filter(|item| !covers(key, less, item));
        let names = HashSet::from_iter(lost.map(|item| item.name.as_str()));
        let (before, after) = (with_names(before?, &names), with_names(after?, &names));
        Some(self.showing(before, after))
    }

    fn showing(self, before: Form, after: Form) -> Self {
        let row =
            |form| Arc::new(Row { name: self.after.name.clone(), cell: Cell::from_form(form) });
        Self { before: row(before), after: row(after), ..self }
    }
}

fn with_names(set: &Form, names: &HashSet<&str>) -> Form {
    let Form::Set(items) = set else { return set.clone() };
    Form::Set(items.iter().filter(|item| names.contains(item.name.as_str())).cloned().collect())
}

/// Whether `this` has anything that `other` lacks, or a larger number in any place.
fn has_more(key: &KeyInfo, this: &Form, other: Option<&Form>) -> bool {
    match (this, other) {
        (Form::Number(this), Some(Form::Number(other))) => this > other,
        (Form::Numbers(these), Some(Form::Numbers(others))) => {
            these.len() > others.len() || these.iter().zip(others).any(|(this, other)| this > other)
        }
        (Form::Text(this), Some(Form::Text(other))) => first_version(this) > first_version(other),
        (Form::Set(these), Some(Form::Set(others))) => {
            these.iter().any(|item| !covers(key, others, item))
        }
        // The other is false, or has no value.
        (Form::Bool(this), _) => *this,
        (Form::Number(this), _) => *this > 0,
        (Form::Numbers(these), _) => !these.is_empty(),
        (Form::Text(this), _) => !this.is_empty(),
        (Form::Set(these), _) => !these.is_empty(),
        _ => false,
    }
}

/// Whether the sorted `items` have `wanted`. A later version of an extension or a built-in kernel
/// stands for an earlier one, but each version of a language is an item of its own.
fn covers(key: &KeyInfo, items: &[Item], wanted: &Item) -> bool {
    let takes_later = key.has_own_rows() || key.unversioned_twin().is_some();
    let next = items.partition_point(|item| item < wanted);
    items.get(next).is_some_and(|item| item == wanted || takes_later && item.name == wanted.name)
}
