//! Conditions such as `global_mem_size >= 8GiB or not cl_khr_fp64`: reading them, and testing them.

mod comparison;
mod extension;
mod found;
mod image_format;
mod operand;
mod syntax;

use super::property::Property;
use crate::model::{Device, Error, Platform};
use cl_info::ValueKind;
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
/// boolean key; each may follow `not`, and several may be joined by `or`. `docs/scripts.md` has
/// the operators and values.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    alternatives: Vec<Alternative>,
}

#[derive(Debug, Clone)]
struct Alternative {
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
            tests += syntax::alternatives(line).len();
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
        self.alternatives.iter().any(|each| matches!(each.test, Test::ImageFormat(_)))
    }

    /// If the device does not meet it, the error is what each alternative found.
    pub(crate) fn test(&self, platform: &Platform, device: &Device) -> Result<(), Vec<Found>> {
        let mut all_found = Vec::new();
        for Alternative { is_negated, test } in &self.alternatives {
            let Outcome { holds, found } = match test {
                Test::Comparison(comparison) => comparison.test(platform, device),
                Test::Extension(name) => name.test(device),
                Test::ImageFormat(format) => format.test(device),
            };
            // What is unknown meets neither a test nor its opposite.
            if holds == Some(!is_negated) {
                return Ok(());
            }
            all_found.push(found);
        }
        Err(all_found)
    }

    fn parse(text: &str) -> Result<Self, Mistake<'_>> {
        let mut alternatives = Vec::new();
        for mut part in syntax::alternatives(text) {
            let mut is_negated = false;
            while let Some(rest) = syntax::after_word(part, "not") {
                is_negated = !is_negated;
                part = rest;
            }
            alternatives.push(Alternative { is_negated, test: Test::parse(part)? });
        }
        Ok(Self { text: text.into(), alternatives })
    }
}

impl Test {
    fn parse(text: &str) -> Result<Self, Mistake<'_>> {
        let (name, rest) = syntax::split_name(text);
        if name.is_empty() {
            return Err(Mistake::new("a condition starts with a key or an extension", name));
        }
        if syntax::after_word(rest, "and").is_some() {
            let advice = "give each condition as an argument or a line of its own; all must hold";
            return Err(Mistake::new(advice, rest));
        }
        if ImageFormat::is_named(name) {
            return ImageFormat::parse(rest).map(Test::ImageFormat);
        }
        match Property::named(name) {
            Some(property) if !rest.is_empty() => {
                Comparison::parse(property, rest).map(Test::Comparison)
            }
            None if !rest.is_empty() => Err(Mistake::new(Property::unknown(name), name)),
            Some(property) if property.key().value_kind() == ValueKind::Bool => {
                Comparison::parse(property, "== true").map(Test::Comparison)
            }
            _ => Ok(Test::Extension(ExtensionName::new(name))),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cl_info::printable(&self.text))
    }
}
