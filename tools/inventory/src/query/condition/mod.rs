//! Conditions such as `global_mem_size >= 8GiB or not cl_khr_fp64`: reading them, and testing them.

mod comparison;
mod extension;
mod found;
mod image_format;
mod operand;
mod syntax;

use super::property::Property;
use crate::model::{Device, Error, Platform};
use cl_info::{KeyInfo, ValueKind};
use comparison::Comparison;
use extension::ExtensionName;
use found::Outcome;
use image_format::ImageFormat;
use std::fmt;
use std::str::FromStr;
use syntax::Mistake;

pub use found::Found;
pub use operand::first_version;

/// How many tests a file may hold. Looking for the names nearest to an unknown word takes time.
const MAX_TESTS: usize = 1000;

/// `KEY OP VALUE`, an image format, or the bare name of an extension, an OpenCL C feature or a
/// boolean key; each may follow `not`, and several may be joined by `and` and `or`. `docs/scripts.md` has
/// the operators and values.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    /// It holds if all the terms of any one alternative do.
    alternatives: Vec<Vec<Term>>,
}

/// Why a device does not meet a condition.
#[derive(Debug)]
pub struct Shortfall {
    /// What each term that does not hold found.
    pub found: Vec<Found>,
    /// Whether the device's answers do not tell, so that it may well meet the condition.
    pub is_unknown: bool,
}

#[derive(Debug, Clone)]
struct Term {
    is_negated: bool,
    test: Test,
}

#[derive(Debug, Clone)]
enum Test {
    Comparison(Comparison),
    Extension(ExtensionName),
    ImageFormat(ImageFormat),
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        Self::parse(text).map_err(|mistake| Error::new(mistake.cause).at(text, mistake.token))
    }
}

impl Condition {
    /// Reads a file of requirements: a condition on each line, where `#` starts a comment.
    /// An error has `file_name` and the line's number.
    pub fn parse_lines(file_name: &str, text: &str) -> Result<Vec<Self>, Error> {
        let text = text.replace("\r\n", "\n");
        let mut conditions = Vec::new();
        let mut tests = 0;
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            let line = syntax::without_comment(line).trim();
            if line.is_empty() {
                continue;
            }
            tests += ["or", "and"]
                .map(|word| syntax::split_at_word(line, word).len())
                .iter()
                .sum::<usize>()
                - 1;
            if tests > MAX_TESTS {
                let cause = format!("a file may have at most {MAX_TESTS} conditions");
                return Err(Error::new(format!("{file_name}:{number}: {cause}")));
            }
            match Self::parse(line) {
                Ok(condition) => conditions.push(condition),
                Err(Mistake { cause, token }) => {
                    return Err(
                        Error::new(format!("{file_name}:{number}: {cause}")).at(line, token)
                    );
                }
            }
        }
        // A file that was cut short must not open a gate.
        if conditions.is_empty() {
            return Err(Error::new(format!("{file_name} has no condition")));
        }
        Ok(conditions)
    }

    /// Whether it asks for an image format, so that `Kind::ImageFormats` must be collected.
    pub fn needs_image_formats(&self) -> bool {
        self.tests().any(|test| matches!(test, Test::ImageFormat(_)))
    }

    /// Whether it compares this key.
    pub(crate) fn names(&self, key: &KeyInfo) -> bool {
        self.tests()
            .any(|test| matches!(test, Test::Comparison(it) if it.key().name() == key.name()))
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.alternatives.iter().flatten().map(|term| &term.test)
    }

    pub(crate) fn test(&self, platform: &Platform, device: &Device) -> Result<(), Shortfall> {
        let mut shortfall = Shortfall { found: Vec::new(), is_unknown: false };
        for terms in &self.alternatives {
            let mut unmet = Vec::from_iter(terms.iter().map(|term| term.test(platform, device)));
            unmet.retain(|outcome| outcome.holds != Some(true));
            if unmet.is_empty() {
                return Ok(());
            }
            shortfall.is_unknown |= unmet.iter().all(|outcome| outcome.holds.is_none());
            shortfall.found.extend(unmet.into_iter().map(|outcome| outcome.found));
        }
        Err(shortfall)
    }

    fn parse(text: &str) -> Result<Self, Mistake<'_>> {
        let mut alternatives = Vec::new();
        for alternative in syntax::split_at_word(text, "or") {
            let terms = syntax::split_at_word(alternative, "and").into_iter().map(Term::parse);
            alternatives.push(terms.collect::<Result<_, _>>()?);
        }
        Ok(Self { text: text.into(), alternatives })
    }
}

impl Term {
    fn parse(mut text: &str) -> Result<Self, Mistake<'_>> {
        let mut is_negated = false;
        while let Some(rest) = syntax::after_word(text, "not") {
            is_negated = !is_negated;
            text = rest;
        }
        Ok(Self { is_negated, test: Test::parse(text, is_negated)? })
    }

    /// What is unknown meets neither a test nor its opposite.
    fn test(&self, platform: &Platform, device: &Device) -> Outcome {
        let Outcome { holds, found } = match &self.test {
            Test::Comparison(comparison) => comparison.test(platform, device),
            Test::Extension(name) => name.test(device),
            Test::ImageFormat(format) => format.test(device),
        };
        Outcome { holds: holds.map(|holds| holds != self.is_negated), found }
    }
}

impl Test {
    fn parse(text: &str, is_negated: bool) -> Result<Self, Mistake<'_>> {
        let (name, rest) = syntax::split_name(text);
        if name.is_empty() {
            return Err(Mistake::new("a condition starts with a key or an extension", name));
        }
        if ImageFormat::is_named(name) {
            return ImageFormat::parse(rest).map(Test::ImageFormat);
        }
        let Some(property) = Property::named(name) else {
            return match rest {
                "" => ExtensionName::parse(name, is_negated).map(Test::Extension),
                _ if ExtensionName::is_known(name) => {
                    Err(Mistake::new("expected and or or after an extension", rest))
                }
                _ => Err(Mistake::new(Property::unknown(name), name)),
            };
        };
        let key = property.key();
        if rest.is_empty() && key.value_kind() != ValueKind::Bool {
            let cause =
                format!("{} is no boolean, so it needs an operator and a value", key.name());
            return Err(Mistake::new(cause, name));
        }
        let comparison = if rest.is_empty() { "== true" } else { rest };
        Comparison::parse(property, comparison, is_negated).map(Test::Comparison)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cl_info::printable(&self.text))
    }
}
