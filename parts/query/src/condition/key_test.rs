//! The condition `KEY OP VALUE`.

use super::extension::ExtensionName;
use super::operand::{Operand, first_version, integer, orderings};
use super::syntax::{Mistake, after_word, refuse_more_conditions, split_operator, unquote};
use super::{Candidate, Outcome};
use crate::property::{Property, Scope};
use cl_info::{KeyInfo, Value, ValueKind, device, printable};
use cl_keys::KeyPolicy;
use cl_machine::Vendor;
use cl_views::units::quantity;
use regex_lite::{Regex, RegexBuilder};
use std::cmp::Ordering::{self, Equal};
use std::collections::BTreeSet;

/// The bytes that a compiled pattern may take. A file can hold many, and `a{999}{999}` is short.
const MAX_PATTERN: usize = 1 << 18;

#[derive(Debug, Clone)]
pub struct KeyTest {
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
    /// No item comes twice.
    Unique,
}

impl KeyTest {
    /// Reads the operator and the value. `is_negated` says that `not` stands before the key.
    pub fn parse(property: Property, text: &str, is_negated: bool) -> Result<Self, Mistake<'_>> {
        let key = property.key();
        if after_word(text, "is").is_some_and(|word| word.eq_ignore_ascii_case("unique")) {
            if !has_items(key) {
                return Err(Mistake::new(format!("{} is no list", key.name()), text));
            }
            return Ok(Self { property, is_inverted: false, rule: Rule::Unique });
        }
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
            _ => {
                let word = text.split(' ').next().unwrap_or(text);
                let unknown = Mistake::new("expected ==, !=, <, <=, >, >=, has, ~ or !~", word);
                Rule::ordering(key, orderings(operator).ok_or(unknown)?, operator, value)?
            }
        };
        if quoted.is_none() {
            rule.refuse_list(key, value, is_negated != is_inverted)?;
        }
        if is_negated != is_inverted {
            rule.refuse_what_never_matches(key, value, is_inverted)?;
        }
        Ok(Self { property, is_inverted, rule })
    }

    pub fn key(&self) -> &'static KeyInfo {
        self.property.key()
    }

    pub(super) fn test(&self, candidate: Candidate) -> Outcome {
        let (key, device) = (self.property.key(), candidate.device);
        let mut value = match candidate.value(self.property) {
            Ok(known) => known.value,
            Err(missing) => return missing,
        };
        // An extension counts in either of its two lists, as it does for a bare name.
        let is_by_name = !matches!(self.rule, Rule::Unique);
        if is_by_name && key.has_own_rows() && key.versioned_twin().is_some() {
            let names = candidate.answers(self.property).and_then(|answers| answers.names(key));
            let names = names.unwrap_or_default();
            value = Value::Text(Vec::from_iter(names.into_keys()).join(" "));
        }
        if self.rule.lacks_a_version(key, &value) {
            return Outcome::unknown(value.to_string());
        }
        let mut holds = self.rule.holds(key, &value);
        let mut found = self.rule.found(key, &value, holds);
        // The summary says "AMD" where the driver says "Advanced Micro Devices, Inc.".
        if key.id() == device::VENDOR.info().id() && device.vendor() != Vendor::Other {
            holds |= self.rule.holds(key, &Value::Text(device.vendor().name().into()));
            found = format!("{value}, made by {}", device.vendor());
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
            find(&[",", "|", "/", "*"]).filter(|_| excludes)
        } else {
            // A count such as {1,2} has a comma too.
            find(&[" |", "| "]).or(find(&[","]).filter(|_| excludes && !value.contains('{')))
        };
        let advice = "this looks like a list; for any of several texts write KEY ~ A|B or KEY !~ A|B, \
                  and for one text put it in quotes";
        separator.map_or(Ok(()), |separator| Err(Mistake::new(advice, separator)))
    }

    /// For a condition that passes when nothing matches. `is_inverted` says that it has `!=`.
    fn refuse_what_never_matches<'a>(
        &self,
        key: &KeyInfo,
        value: &'a str,
        is_inverted: bool,
    ) -> Result<(), Mistake<'a>> {
        let advice = match self {
            Rule::Matches(_) if value.contains("\\|") => {
                "write A|B for either text, and [|] for the character itself"
            }
            Rule::Matches(_)
                if value.starts_with('/') && value.trim_end_matches('i').ends_with('/') =>
            {
                "a pattern stands without slashes; write [/] for the character itself"
            }
            Rule::HasAll(_, names) if key.has_own_rows() => {
                let is_known = |name: &Operand| ExtensionName::is_known(&name.text);
                if names.iter().any(|name| !name.is_version() && !name.text.contains('_')) {
                    "expected the whole name of an extension or a feature, such as cl_khr_fp64"
                } else if is_inverted && (names.len() > 1 || !names.iter().all(is_known)) {
                    "to rule names out, write: not KEY has A and not KEY has B"
                } else {
                    return Ok(());
                }
            }
            _ => return Ok(()),
        };
        Err(Mistake::new(advice, value))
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
            Rule::Unique => repeated(key, &items).is_empty(),
        }
    }

    /// A list of names is long, so say only what it lacks.
    fn found(&self, key: &KeyInfo, value: &Value, holds: bool) -> String {
        match (self, value) {
            (Rule::HasAll([Equal], operands), _) if !holds => {
                let items = items(key, value);
                let lacking = operands.iter().filter(|operand| !has(&items, operand, &[Equal]));
                let lacking = Vec::from_iter(lacking.map(|operand| with_its_name(key, operand)));
                format!("lacks {}", printable(&lacking.join(", ")))
            }
            (Rule::HasAll([Equal], _) | Rule::Matches(_), _) if key.has_own_rows() => {
                Outcome::listed(holds).found
            }
            (Rule::Unique, _) if holds => "repeats nothing".into(),
            (Rule::Unique, _) => {
                format!("repeats {}", repeated(key, &items(key, value)).join(", "))
            }
            (_, Value::Integer(number)) => quantity(*number, key.unit_of(*number)),
            _ => value.to_string(),
        }
    }
}

/// A SPIR-V capability is typed as a number, and better known by its name.
fn with_its_name(key: &KeyInfo, operand: &Operand) -> String {
    match integer(&operand.text).and_then(|number| key.number_name(number)) {
        Some(name) => format!("{} ({name})", operand.text),
        None => operand.text.clone(),
    }
}

/// Whether `word` is a key or an extension, and no plain word such as `version`.
fn is_a_name(word: &str) -> bool {
    ExtensionName::could_be(word) || (word.contains('_') && Scope::Kernel.property(word).is_some())
}

/// Whether its value is a list, a set of flags, or text that lists names.
fn has_items(key: &KeyInfo) -> bool {
    key.is_list() || matches!(key.value_kind(), ValueKind::Flags(_)) || key.split("").is_some()
}

/// Whether `value` is a number for a key that is one set of flags.
fn is_whole_mask(key: &KeyInfo, value: &str) -> bool {
    matches!(key.value_kind(), ValueKind::Flags(_)) && !key.is_list() && integer(value).is_some()
}

pub fn items(key: &KeyInfo, value: &Value) -> Vec<Value> {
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

/// The items that come more than once. An extension counts by its name, and a language by its name
/// and version.
fn repeated(key: &KeyInfo, items: &[Value]) -> Vec<String> {
    let (mut seen, mut repeated) = (BTreeSet::new(), BTreeSet::new());
    for item in items {
        let name = match item {
            Value::NameVersion(pair) if key.unversioned_twin().is_some() => {
                printable(pair.name.trim()).into()
            }
            _ => item.to_string(),
        };
        repeated.extend(seen.replace(name));
    }
    Vec::from_iter(repeated)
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
