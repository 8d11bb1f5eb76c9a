//! Conditions such as `global_mem_size >= 8GiB`: parsing them by their key's type, and testing.

mod operand;

use super::Property;
use crate::model::units::quantity;
use crate::model::{Device, Error, Platform};
use cl_info::{Value, ValueKind};
use operand::Operand;
use regex_lite::RegexBuilder;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::str::FromStr;

/// Longer signs first, each with the orderings that meet it.
const ORDERS: [(&str, &[Ordering]); 4] =
    [(">=", &[Greater, Equal]), ("<=", &[Less, Equal]), (">", &[Greater]), ("<", &[Less])];

/// `KEY OP VALUE`, or the bare name of an extension or an OpenCL C feature. `docs/scripts.md` has
/// the operators and values.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    comparison: Option<(Property, Test)>,
}

#[derive(Debug, Clone)]
enum Test {
    /// One operand for all items, or one for each.
    Each(&'static [Ordering], Vec<Operand>),
    /// An item for each operand.
    Has(&'static [Ordering], Vec<Operand>),
    HasAny(Vec<Operand>),
    Matches(regex_lite::Regex),
    Not(Box<Test>),
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        if name.is_empty() {
            return Err(Error::new("a condition starts with a key or an extension").at(text, name));
        }
        let comparison = match rest.trim_start() {
            "" => None,
            rest => {
                let property = name.parse().map_err(|error: Error| error.at(text, name))?;
                let test = Test::parse(property, rest)
                    .map_err(|(cause, token)| Error::new(cause).at(text, token))?;
                Some((property, test))
            }
        };
        Ok(Self { text: text.into(), comparison })
    }
}

impl Test {
    /// An error comes with the token at fault.
    fn parse(property: Property, text: &str) -> Result<Self, (String, &str)> {
        let key = property.key();
        let signs = text.trim_start_matches(['<', '>', '=', '!', '~']);
        let (sign, value) =
            text.split_at(if text.starts_with("has ") { 3 } else { text.len() - signs.len() });
        let value = value.trim();
        let value = ['"', '\'']
            .iter()
            .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote))
            .unwrap_or(value);
        // The order of numbers matters, as in the three sizes of a work-item. That of names does not.
        let is_set = matches!(key.value_kind(), ValueKind::Flags(_))
            || key.split("").is_some()
            || key.is_list() && key.value_kind() != ValueKind::Number;
        let operands = || {
            let items = match is_set || key.is_list() {
                true => value.trim_matches(['{', '}']).split([',', '|']).collect(),
                false => vec![value],
            };
            let items = items.into_iter().map(str::trim);
            items
                .map(|item| Operand::parse(key, item).map_err(|cause| (cause, item)))
                .collect::<Result<Vec<_>, _>>()
        };
        let compared = |orders, operands| {
            if is_set { Test::Has(orders, operands) } else { Test::Each(orders, operands) }
        };
        // `cpu,gpu` is either, as in a filter.
        let equal = || match key.c_type() {
            Some("cl_device_type") => operands().map(Test::HasAny),
            _ => Ok(compared(&[Equal], operands()?)),
        };
        let matches = || {
            let pattern = RegexBuilder::new(value).case_insensitive(true).build();
            pattern
                .map(Test::Matches)
                .map_err(|cause| (format!("not a regular expression: {cause}"), value))
        };
        match (sign, ORDERS.iter().find(|(known, _)| *known == sign)) {
            ("==" | "=", _) => equal(),
            ("!=", _) => Ok(Test::Not(equal()?.into())),
            ("has", _) if is_set || key.is_list() => Ok(Test::Has(&[Equal], operands()?)),
            ("has", _) => Err((format!("{} is no list; use == or ~", key.name()), sign)),
            ("~", _) => matches(),
            ("!~", _) => Ok(Test::Not(matches()?.into())),
            (_, Some((_, orders))) => match operands()? {
                operands if operands.iter().all(Operand::has_order) => {
                    Ok(compared(orders, operands))
                }
                _ => Err((
                    format!(
                        "{sign} takes numbers or versions, and {} with {value:?} gives neither",
                        key.name()
                    ),
                    sign,
                )),
            },
            _ => Err((
                "expected ==, !=, <, <=, >, >=, has, ~ or !~".into(),
                text.split(' ').next().unwrap_or(text),
            )),
        }
    }

    fn passes(&self, items: &[Value], whole: &Value) -> bool {
        let holds = |orders: &[Ordering], operand: &Operand, item| {
            operand.compare(item).is_some_and(|order| orders.contains(&order))
        };
        let has = |orders, operand| items.iter().any(|item| holds(orders, operand, item));
        match self {
            Test::Each(orders, operands) => {
                let is_shaped = !items.is_empty() && [1, items.len()].contains(&operands.len());
                is_shaped
                    && operands
                        .iter()
                        .cycle()
                        .zip(items)
                        .all(|(operand, item)| holds(orders, operand, item))
            }
            Test::Has(orders, operands) => operands.iter().all(|operand| has(orders, operand)),
            Test::HasAny(operands) => operands.iter().any(|operand| has(&[Equal], operand)),
            Test::Matches(pattern) => pattern.is_match(whole.to_string().trim()),
            Test::Not(test) => !test.passes(items, whole),
        }
    }
}

impl Condition {
    /// `None` if the device meets it, and otherwise what it had instead.
    pub fn shortfall(&self, platform: &Platform, device: &Device) -> Option<String> {
        let Some((property, test)) = &self.comparison else {
            let mut features = device.info().opencl_c_features().into_iter().flatten();
            let is_listed = device.has_extension(&self.text)
                || features.any(|feature| feature.name == self.text);
            return (!is_listed).then(|| "not listed".into());
        };
        let value = match property.of(platform, device).map(|answer| answer.value()) {
            Some(Ok(value)) => value,
            Some(Err(failure)) => return Some(format!("no answer: {failure}")),
            None => return Some("no answer".into()),
        };
        let words = if let Value::Text(text) = value { property.key().split(text) } else { None };
        let items = match (value, words) {
            (Value::List(items), _) => items.clone(),
            (_, Some(words)) => words.map(|word| Value::Text(word.into())).collect(),
            _ => vec![value.clone()],
        };
        (!test.passes(&items, value)).then(|| match value {
            Value::Integer(number) => quantity(*number, property.key().unit()),
            _ => value.to_string(),
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cl_info::printable(&self.text))
    }
}
