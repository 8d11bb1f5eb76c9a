//! Which changes can break a program that worked before.

use super::cell::{Cell, Item, formats_only_in};
use super::changes::{Change, How, RowChange};
use crate::model::Kind;
use crate::model::policy::{Better, KeyPolicy};
use crate::query::condition::first_version;

impl Change<'_> {
    pub fn is_loss(&self) -> bool {
        match &self.how {
            How::Added => false,
            How::Removed => self.part.kind == Some(Kind::Device),
            How::Row(row) => row.is_loss(),
        }
    }
}

impl RowChange<'_> {
    fn is_loss(&self) -> bool {
        let Some(key) = self.key else {
            return match (self.before, self.after) {
                (Cell::Nothing, Cell::Failed(_)) => true,
                (Cell::Formats(old), Cell::Formats(new)) => !formats_only_in(old, new).is_empty(),
                _ => false,
            };
        };
        if matches!((self.before, self.after), (Cell::Text(_), Cell::Text(_)))
            && !key.holds_version()
        {
            // Other texts have no order.
            return false;
        }
        match key.better() {
            Some(Better::Larger) => has_more(self.before, self.after),
            // A requirement that was not reported before may have held all along.
            Some(Better::Smaller) => has_value(self.before) && has_more(self.after, self.before),
            _ => false,
        }
    }
}

fn has_value(cell: &Cell) -> bool {
    !matches!(cell, Cell::Nothing | Cell::Failed(_))
}

/// Whether `this` has anything that `other` lacks, or a larger number in any place.
fn has_more(this: &Cell, other: &Cell) -> bool {
    match (this, other) {
        (Cell::Number(this), Cell::Number(other)) => this > other,
        (Cell::Numbers(these), Cell::Numbers(others)) => {
            these.len() > others.len() || these.iter().zip(others).any(|(this, other)| this > other)
        }
        (Cell::Text(this), Cell::Text(other)) => first_version(this) > first_version(other),
        (Cell::Set(these), Cell::Set(others)) => these.iter().any(|item| !covers(others, item)),
        // The other is false, or has no value.
        (Cell::Bool(this), _) => *this,
        (Cell::Number(this), _) => *this > 0,
        (Cell::Numbers(these), _) => !these.is_empty(),
        (Cell::Text(this), _) => !this.trim().is_empty(),
        (Cell::Set(these), _) => !these.is_empty(),
        _ => false,
    }
}

/// Whether the sorted `items` have `wanted`, in its version or a later one.
fn covers(items: &[Item], wanted: &Item) -> bool {
    let next = items.partition_point(|item| item < wanted);
    items.get(next).is_some_and(|item| item.name == wanted.name)
}
