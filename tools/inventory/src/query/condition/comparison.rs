//! The condition `KEY OP VALUE`.

use super::extension::ExtensionName;
use super::found::{Found, Outcome};
use super::operand::{Operand, first_version, integer};
use super::syntax::{Mistake, refuse_more_conditions, split_operator, unquote};
use crate::model::policy::KeyPolicy;
use crate::model::{Device, Platform, Vendor};
use crate::query::get::value_of;
use crate::query::property::Property;
use cl_info::{KeyInfo, Value, ValueKind, device};
use regex_lite::{Regex, RegexBuilder};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The bytes that a compiled pattern may take. A file can hold many, and `a{999}{999}` is short.
const MAX_PATTERN: usize = 1 << 18;

#[derive(Debug, Clone)]
pub struct Comparison {
    property: Property,
    /// Whether the operator is `!=` or `!~`.
    is_inverted: bool,
    rule: Rule,
}

/// The orderings are those of an item to an operand that satisfy the operator.
#[derive(Debug, Clone)]
enum Rule {
    /// Every item against its own operand, or against the only one.
    EachItem(&'static [Ordering], Vec<Operand>),
    /// Every operand needs some item.
    HasAll(&'static [Ordering], Vec<Operand>),
    /// Some operand needs an equal item.
    HasAny(Vec<Operand>),
    /// The flags are exactly this number.
    EqualsMask(Operand),
    Matches(Regex),
}

impl Comparison {
    /// Reads the operator and the value. `is_negated` says that `not` stands before the key.
    pub fn parse(property: Property, text: &str, is_negated: bool) -> Result<Self, Mistake<'_>> {
        let key = property.key();
        let (operator, written) = split_operator(text);
        let is_inverted = operator.starts_with('!');
        let quoted = unquote(written)?;
        let value = quoted.unwrap_or(written);
        if quoted.is_none() {
            let is_list = has_items(key) && !operator.ends_with('~');
            refuse_more_conditions(value, |word| !is_list && is_a_name(word))?;
        }
        let rule = match operator.to_ascii_lowercase().as_str() {
            "==" | "=" | "!=" if key.equals_any() => Rule::HasAny(operands(key, value)?),
            "==" | "=" | "!=" if is_whole_mask(key, value) => {
                Rule::EqualsMask(operands(key, value)?.remove(0))
            }
            "==" | "=" | "!=" => Rule::comparing(key, &[Equal], operands(key, value)?),
            "has" if has_items(key) => Rule::HasAll(&[Equal], operands(key, value)?),
            "has" => {
                let cause = format!("{} is no list; use == or ~", key.name());
                return Err(Mistake::new(cause, operator));
            }
            "~" | "!~" => Rule::Matches(pattern(value)?),
            "<" => Rule::ordering(key, &[Less], operator, value)?,
            "<=" => Rule::ordering(key, &[Less, Equal], operator, value)?,
            ">" => Rule::ordering(key, &[Greater], operator, value)?,
            ">=" => Rule::ordering(key, &[Greater, Equal], operator, value)?,
            _ => {
                let word = text.split(' ').next().unwrap_or(text);
                return Err(Mistake::new("expected ==, !=, <, <=, >, >=, has, ~ or !~", word));
            }
        };
        if quoted.is_none() {
            rule.refuse_list(key, value, is_negated != is_inverted)?;
        }
        Ok(Self { property, is_inverted, rule })
    }

    pub fn key(&self) -> &'static KeyInfo {
        self.property.key()
    }

    pub fn test(&self, platform: &Platform, device: &Device) -> Outcome {
        let key = self.property.key();
        let value = match value_of(self.property, platform, device) {
            Ok(value) => value,
            Err(missing) => return Outcome::without_value(missing),
        };
        if self.rule.lacks_a_version(key, value) {
            return Outcome::unknown(Found::Value(value.clone(), None));
        }
        let mut holds = self.rule.holds(key, value);
        let mut found = self.rule.found(key, value, holds);
        // The summary says "AMD" where the driver says "Advanced Micro Devices, Inc.".
        if key.id() == device::VENDOR.info().id() && device.vendor() != Vendor::Other {
            holds |= self.rule.holds(key, &Value::Text(device.vendor().name().into()));
            found = Found::Vendor(value.clone(), device.vendor());
        }
        Outcome::known(holds != self.is_inverted, found)
    }
}

impl Rule {
    fn comparing(key: &KeyInfo, orderings: &'static [Ordering], operands: Vec<Operand>) -> Self {
        // Numbers are compared in their places, as the three sizes of a work-item are.
        if has_items(key) && key.value_kind() != ValueKind::Number {
            Rule::HasAll(orderings, operands)
        } else {
            Rule::EachItem(orderings, operands)
        }
    }

    fn ordering<'a>(
        key: &KeyInfo,
        orderings: &'static [Ordering],
        operator: &'a str,
        value: &'a str,
    ) -> Result<Self, Mistake<'a>> {
        let operands = operands(key, value)?;
        if !operands.iter().all(Operand::has_order) {
            let name = key.name();
            let cause = format!(
                "{operator} takes numbers or versions, and {name} with {value:?} gives neither"
            );
            return Err(Mistake::new(cause, operator));
        }
        Ok(Self::comparing(key, orderings, operands))
    }

    /// Refuses an unquoted text that its writer may have meant as a list. `excludes` says
    /// that the condition passes when nothing matches, so that a misreading would open the gate.
    fn refuse_list<'a>(
        &self,
        key: &KeyInfo,
        value: &'a str,
        excludes: bool,
    ) -> Result<(), Mistake<'a>> {
        let is_pattern = matches!(self, Rule::Matches(_));
        let is_list = has_items(key) && !is_pattern;
        let find = |marks: &[&str]| marks.iter().find_map(|mark| value.matches(mark).next());
        let separator = if is_list {
            None
        } else if !is_pattern {
            find(&[",", "|"]).filter(|_| excludes)
        } else {
            // A count such as {1,2} has a comma too.
            find(&[" |", "| "]).or(find(&[","]).filter(|_| excludes && !value.contains('{')))
        };
        let advice = "this looks like a list; for any of several texts write KEY ~ A|B or KEY !~ A|B, \
                  and for one text put it in quotes";
        separator.map_or(Ok(()), |separator| Err(Mistake::new(advice, separator)))
    }

    /// Whether a version is wanted of a text that has none, so that the text tells nothing.
    fn lacks_a_version(&self, key: &KeyInfo, value: &Value) -> bool {
        let wants_one = matches!(self, Rule::EachItem(_, operands) if operands[0].is_version());
        wants_one && !has_items(key) && first_version(&value.to_string()).is_none()
    }

    fn holds(&self, key: &KeyInfo, value: &Value) -> bool {
        let items = items(key, value);
        match self {
            Rule::EachItem(orderings, operands) => {
                let fits = operands.len() == 1 || operands.len() == items.len();
                let mut pairs = items.iter().zip(operands.iter().cycle());
                fits && !items.is_empty()
                    && pairs.all(|(item, operand)| operand.is_met_by(item, orderings))
            }
            Rule::HasAll(orderings, operands) => {
                operands.iter().all(|operand| has(&items, operand, orderings))
            }
            Rule::HasAny(operands) => {
                matches!(value, Value::Flags(_, bits) if operands.iter().any(|it| it.shares_a_bit(*bits)))
            }
            Rule::EqualsMask(mask) => {
                matches!(value, Value::Flags(_, bits) if mask.is_exactly(*bits))
            }
            Rule::Matches(pattern) => pattern.is_match(value.to_string().trim()),
        }
    }

    /// A list of names is long, so say only what it lacks.
    fn found(&self, key: &KeyInfo, value: &Value, holds: bool) -> Found {
        match self {
            Rule::HasAll([Equal], operands) if !holds => {
                let items = items(key, value);
                let lacking = operands.iter().filter(|operand| !has(&items, operand, &[Equal]));
                Found::Lacks(lacking.map(|operand| operand.text.clone()).collect())
            }
            Rule::HasAll([Equal], _) => Found::Listed,
            Rule::Matches(_) if key.split("").is_some() || key.is_list() => {
                if holds {
                    Found::Listed
                } else {
                    Found::NotListed
                }
            }
            _ => match value {
                Value::Integer(number) => Found::Value(value.clone(), key.unit_of(*number)),
                _ => Found::Value(value.clone(), key.unit()),
            },
        }
    }
}

/// Whether `word` is a key or an extension, and no plain word such as `version`.
fn is_a_name(word: &str) -> bool {
    word.contains('_') && (Property::named(word).is_some() || ExtensionName::is_known(word))
}

/// Whether its value is a list, a set of flags, or text that lists names.
fn has_items(key: &KeyInfo) -> bool {
    key.is_list() || matches!(key.value_kind(), ValueKind::Flags(_)) || key.split("").is_some()
}

/// Whether `value` is a number for a key that is one set of flags.
fn is_whole_mask(key: &KeyInfo, value: &str) -> bool {
    matches!(key.value_kind(), ValueKind::Flags(_)) && !key.is_list() && integer(value).is_some()
}

fn items(key: &KeyInfo, value: &Value) -> Vec<Value> {
    if let Value::Text(text) = value
        && let Some(words) = key.split(text)
    {
        return words.map(|word| Value::Text(word.into())).collect();
    }
    match value {
        Value::List(items) => items.clone(),
        _ => vec![value.clone()],
    }
}

fn has(items: &[Value], operand: &Operand, orderings: &[Ordering]) -> bool {
    items.iter().any(|item| operand.is_met_by(item, orderings))
}

fn operands<'a>(key: &KeyInfo, value: &'a str) -> Result<Vec<Operand>, Mistake<'a>> {
    let texts = if has_items(key) {
        value.trim_matches(['{', '}']).split([',', '|']).collect()
    } else {
        vec![value]
    };
    let mut operands = Vec::new();
    for text in texts.into_iter().map(str::trim) {
        // No item of such a list has a space in it, so this one would never be found.
        if key.split(text).is_some_and(|mut items| items.nth(1).is_some()) {
            return Err(Mistake::new("expected commas between the names", text));
        }
        operands.push(Operand::parse(key, text).map_err(|cause| Mistake::new(cause, text))?);
    }
    Ok(operands)
}

fn pattern(text: &str) -> Result<Regex, Mistake<'_>> {
    let pattern = RegexBuilder::new(text).case_insensitive(true).size_limit(MAX_PATTERN).build();
    let pattern = pattern
        .map_err(|cause| Mistake::new(format!("not a regular expression: {cause}"), text))?;
    // An empty variable leaves such a pattern behind, as in "~ $MODEL" or "~ H200|$OTHER".
    if text != ".*" && pattern.is_match("") && pattern.is_match("\u{1}") {
        return Err(Mistake::new("the pattern is empty, or matches every text", text));
    }
    Ok(pattern)
}
