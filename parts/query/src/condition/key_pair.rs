//! The condition `KEY OP KEY`, and for numbers `KEY OP KEY/N`.

use super::key_test::items;
use super::operand::{Operand, first_version, orderings};
use super::syntax::{Mistake, split_operator};
use super::{Candidate, Outcome};
use crate::cell::{Form, Known};
use crate::property::{Property, Scope};
use cl_info::{KeyInfo, Value, ValueKind};
use cl_keys::KeyPolicy;
use cl_views::units::quantity;
use std::cmp::Ordering;
use std::num::NonZeroU32;

#[derive(Debug, Clone)]
pub struct KeyPair {
    left: Property,
    right: Property,
    /// Whether the operator is `!=`.
    is_inverted: bool,
    relation: Relation,
}

#[derive(Debug, Clone, Copy)]
enum Relation {
    /// Each number against the one in its place, or against the only one. Those on the right are
    /// first divided, rounding down.
    Numbers(&'static [Ordering], NonZeroU32),
    /// Any version on the left against the major and minor number on the right.
    Versions(&'static [Ordering]),
    /// Each name on the right is among those on the left.
    HasNames,
}

impl KeyPair {
    /// Reads the operator and what follows. `None` if that is a value, and no key.
    pub fn parse(left: Property, text: &str, scope: Scope) -> Result<Option<Self>, Mistake<'_>> {
        let (operator, word) = split_operator(text);
        let fraction = word.split_once('/').filter(|_| is_number(left.key()));
        let (word, divisor) = fraction.unwrap_or((word, "1"));
        let Some(right) = scope.property(word) else { return Ok(None) };
        let (a, b) = (left.key(), right.key());
        let relation = match orderings(operator) {
            Some(orderings) if is_number(a) && is_number(b) => {
                if a.unit().zip(b.unit()).is_some_and(|(ours, theirs)| ours != theirs) {
                    let cause = format!("{} and {} have different units", a.name(), b.name());
                    return Err(Mistake::new(cause, word));
                }
                let not_whole = |_| Mistake::new("expected a whole number above 0", divisor);
                Relation::Numbers(orderings, divisor.trim().parse().map_err(not_whole)?)
            }
            Some(orderings) if has_version(a) && has_version(b) && !lists_names(b) => {
                Relation::Versions(orderings)
            }
            None if operator.eq_ignore_ascii_case("has") && lists_names(a) && lists_names(b) => {
                Relation::HasNames
            }
            // A plain word such as "profile" may well be a text. One such as "platform_name" would
            // equal none, and so pass under `!=`.
            _ if word.contains('_') && is_text(a) && !operator.ends_with('~') => {
                let cause = "two keys are compared only as numbers, as versions, or by has as \
                             lists of names; for a text, put it in quotes";
                return Err(Mistake::new(cause, word));
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { left, right, is_inverted: operator == "!=", relation }))
    }

    pub fn key(&self) -> &'static KeyInfo {
        self.left.key()
    }

    pub(super) fn test(&self, candidate: Candidate) -> Outcome {
        let (ours, other) = (self.left.key(), self.right.key());
        let (left, right) = match (candidate.value(self.left), candidate.value(self.right)) {
            (Ok(left), Ok(right)) => (left, right),
            (Err(missing), _) => return missing,
            (_, Err(Outcome { holds, found })) => {
                return Outcome { holds, found: format!("{}: {found}", other.name()) };
            }
        };
        let holds = match self.relation {
            Relation::Numbers(orderings, divisor) => {
                compare_numbers(&left.form, &right.form, orderings, divisor)
            }
            Relation::Versions(orderings) => {
                compare_versions(&items(ours, &left.value), &right.value, orderings)
            }
            Relation::HasNames => return has_names(&left.form, &right.form, other),
        };
        let (left, right) = (shown(ours, &left), shown(other, &right));
        Outcome {
            holds: holds.map(|holds| holds != self.is_inverted),
            found: format!("{left}, and {} is {right}", other.name()),
        }
    }
}

fn is_number(key: &KeyInfo) -> bool {
    // The numbers of an unordered list have no places.
    key.value_kind() == ValueKind::Number && (!key.is_list() || key.is_ordered())
}

fn is_text(key: &KeyInfo) -> bool {
    matches!(key.value_kind(), ValueKind::Text | ValueKind::NameVersion)
}

fn has_version(key: &KeyInfo) -> bool {
    key.value_kind() == ValueKind::Version || key.holds_version()
}

fn lists_names(key: &KeyInfo) -> bool {
    is_text(key) && (key.is_list() || key.separator().is_some())
}

fn shown(key: &KeyInfo, known: &Known) -> String {
    match known.value {
        Value::Integer(number) => quantity(number, key.unit_of(number)),
        _ => known.value.to_string(),
    }
}

fn compare_numbers(
    left: &Form,
    right: &Form,
    orderings: &[Ordering],
    divisor: NonZeroU32,
) -> Option<bool> {
    let numbers = |form: &Form| match form {
        Form::Number(number) => Some(vec![*number]),
        Form::Numbers(numbers) if !numbers.is_empty() => Some(numbers.clone()),
        _ => None,
    };
    let (left, right) = (numbers(left)?, numbers(right)?);
    let count = left.len().max(right.len());
    let fits = [left.len(), right.len()].iter().all(|&length| length == 1 || length == count);
    let mut pairs = left.iter().cycle().zip(right.iter().cycle()).take(count);
    let divisor = i128::from(divisor.get());
    Some(fits && pairs.all(|(ours, theirs)| orderings.contains(&ours.cmp(&(theirs / divisor)))))
}

/// `None` if a text has no version in it.
fn compare_versions(left: &[Value], right: &Value, orderings: &[Ordering]) -> Option<bool> {
    let mut parts = first_version(&right.to_string())?;
    parts.truncate(2);
    if let [Value::Text(text)] = left {
        first_version(text)?;
    }
    let wanted = Operand::version(parts);
    Some(left.iter().any(|item| wanted.is_met_by(item, orderings)))
}

fn has_names(left: &Form, right: &Form, other: &KeyInfo) -> Outcome {
    let (Form::Set(ours), Form::Set(theirs)) = (left, right) else {
        return Outcome::unknown("no list");
    };
    let mut lacking = Vec::from_iter(theirs.iter().map(|item| item.name.as_str()));
    // Some drivers give one entry with no name for an empty list.
    lacking.retain(|name| {
        !name.is_empty() && !ours.iter().any(|item| item.name.eq_ignore_ascii_case(name))
    });
    lacking.dedup();
    if lacking.is_empty() {
        return Outcome::known(true, format!("has every name of {}", other.name()));
    }
    Outcome::known(false, format!("lacks {} of {}", lacking.join(", "), other.name()))
}
