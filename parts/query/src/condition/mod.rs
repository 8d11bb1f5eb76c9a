//! Conditions such as `global_mem_size >= 8GiB or not cl_khr_fp64`: reading them, and testing them.

mod extension;
mod image_format;
mod key_pair;
mod key_test;
mod operand;
mod syntax;

use crate::cell::{Cell, Known};
use crate::check::Unmet;
use crate::property::{Property, Scope};
use cl_info::{KeyInfo, ValueKind};
use cl_machine::{Answer, Answers, Device, Error, Platform};
pub use extension::ExtensionName;
use image_format::ImageFormat;
use key_pair::KeyPair;
use key_test::KeyTest;
pub use operand::first_version;
use std::fmt;
use std::str::FromStr;
use syntax::Mistake;

/// How many tests a file may hold. Looking for the names nearest to an unknown word takes time.
const MAX_TESTS: usize = 1000;

/// `KEY OP VALUE`, `KEY OP KEY`, an image format, or the bare name of an extension, an OpenCL C
/// feature or a boolean key. Each may follow `not`, and several may be joined by `and` and `or`.
/// `docs/scripts.md` has the operators and values.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    /// It holds if all the terms of any one alternative do.
    alternatives: Vec<Vec<Term>>,
}

/// The device that is tested.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub platform: &'a Platform,
    pub device: &'a Device,
    /// Whether it was read from another tool's report, which leaves keys out.
    pub is_from_report: bool,
    /// The answers of a kernel on it, and of that kernel's program.
    pub kernel: &'a [&'a Answers],
    /// Whether a key that the driver refuses tells nothing. Otherwise it meets no test.
    pub is_refusal_unknown: bool,
}

/// What one test found on a device.
struct Outcome {
    /// `None` if the device's answers do not tell.
    holds: Option<bool>,
    /// What the device had, whether or not that meets the test.
    found: String,
}

impl Outcome {
    fn known(holds: bool, found: impl Into<String>) -> Self {
        Self { holds: Some(holds), found: found.into() }
    }

    fn unknown(found: impl Into<String>) -> Self {
        Self { holds: None, found: found.into() }
    }

    fn listed(is_listed: bool) -> Self {
        Self::known(is_listed, if is_listed { "listed" } else { "not listed" })
    }
}

impl<'a> Candidate<'a> {
    pub fn new(platform: &'a Platform, device: &'a Device) -> Self {
        Self { platform, device, is_from_report: false, kernel: &[], is_refusal_unknown: false }
    }

    fn answers(&self, property: Property) -> Option<&'a Answers> {
        property.answers(self.platform, self.device, self.kernel)
    }

    /// The key's value or, if it has none, the outcome of any test of it.
    fn value(&self, property: Property) -> Result<Known, Outcome> {
        let key = property.key();
        let answer = self.answers(property).and_then(|answers| answers.get(key.id()));
        match Cell::new(key, answer) {
            Cell::Known(known) => Ok(known),
            Cell::Refused if !self.is_refusal_unknown => {
                Err(Outcome::known(false, self.no_answer(answer)))
            }
            _ => Err(Outcome::unknown(self.no_answer(answer))),
        }
    }

    /// Why a key has no value, given what the source has in its place.
    fn no_answer(&self, answer: Option<&Answer>) -> String {
        match answer {
            Some(failure) => format!("no answer: {failure}"),
            None if self.is_from_report => "not in this report".into(),
            None => "no answer".into(),
        }
    }
}

#[derive(Debug, Clone)]
struct Term {
    is_negated: bool,
    test: Test,
}

#[derive(Debug, Clone)]
enum Test {
    Key(KeyTest),
    KeyPair(KeyPair),
    Extension(ExtensionName),
    ImageFormat(ImageFormat),
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse_one(text, Scope::Device)
    }
}

impl Condition {
    /// Reads a condition that may also name the keys of a kernel, its work-groups and sub-groups,
    /// its program and that program's build. Their names may lack the `CL_`.
    #[doc(hidden)]
    pub fn parse_for_kernel(text: &str) -> Result<Self, Error> {
        Self::parse_one(text, Scope::Kernel)
    }

    /// `None` if a kernel on `device` meets the condition. `answers` are the kernel's and its
    /// program's, in any order. A key that is not among them is unknown.
    #[doc(hidden)]
    pub fn unmet_by_kernel(
        &self,
        platform: &Platform,
        device: &Device,
        answers: &[&Answers],
    ) -> Option<Unmet> {
        self.unmet(Candidate { kernel: answers, ..Candidate::new(platform, device) })
    }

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
            match Self::parse(line, Scope::Device) {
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

    /// Whether it has a bare word that is no known extension, and does not even start like one.
    #[doc(hidden)]
    pub fn has_stray_word(&self) -> bool {
        self.tests()
            .any(|test| matches!(test, Test::Extension(it) if !ExtensionName::could_be(it.name())))
    }

    /// Whether it compares this key.
    #[doc(hidden)]
    pub fn names(&self, key: &KeyInfo) -> bool {
        self.tests().any(|test| test.subject() == key.name())
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.alternatives.iter().flatten().map(|term| &term.test)
    }

    /// `None` if the device meets the condition.
    pub(crate) fn unmet(&self, candidate: Candidate) -> Option<Unmet> {
        let (mut found, mut unknown) = (Vec::new(), false);
        for terms in &self.alternatives {
            let mut failed = Vec::from_iter(terms.iter().map(|term| term.test(candidate)));
            failed.retain(|outcome| outcome.holds != Some(true));
            if failed.is_empty() {
                return None;
            }
            unknown |= failed.iter().all(|outcome| outcome.holds.is_none());
            found.extend(failed.into_iter().map(|outcome| outcome.found));
        }
        found.dedup();
        Some(Unmet { condition: self.to_string(), found: found.join("; "), unknown })
    }

    /// `None` if the device's answers do not tell.
    pub(crate) fn holds(&self, candidate: Candidate) -> Option<bool> {
        match self.unmet(candidate) {
            Some(unmet) if unmet.unknown => None,
            unmet => Some(unmet.is_none()),
        }
    }

    /// The name that each test is about, and what the device has there.
    pub(crate) fn findings(&self, candidate: Candidate) -> impl Iterator<Item = (&str, String)> {
        let terms = self.alternatives.iter().flatten();
        terms.map(move |term| (term.test.subject(), term.test(candidate).found))
    }

    fn parse_one(text: &str, scope: Scope) -> Result<Self, Error> {
        let text = text.trim();
        Self::parse(text, scope).map_err(|it| Error::new(it.cause).at(text, it.token))
    }

    fn parse(text: &str, scope: Scope) -> Result<Self, Mistake<'_>> {
        let mut alternatives = Vec::new();
        for alternative in syntax::split_at_word(text, "or") {
            let mut terms = Vec::new();
            for term in syntax::split_at_word(alternative, "and") {
                terms.push(Term::parse(term, term.len() < text.len(), scope)?);
            }
            alternatives.push(terms);
        }
        Ok(Self { text: text.into(), alternatives })
    }
}

impl Term {
    fn parse(mut text: &str, is_joined: bool, scope: Scope) -> Result<Self, Mistake<'_>> {
        let mut is_negated = false;
        while let Some(rest) = syntax::after_word(text, "not") {
            is_negated = !is_negated;
            text = rest;
        }
        let test = Test::parse(text, is_negated, scope)?;
        // In "name !~ A100 or H200" the last word was meant as a value.
        if is_joined && matches!(test, Test::Extension(_)) && !ExtensionName::could_be(text) {
            let advice =
                "this is no condition; for any of several texts write KEY ~ A|B or KEY !~ A|B";
            return Err(Mistake::new(advice, text));
        }
        Ok(Self { is_negated, test })
    }

    /// What is unknown meets neither a test nor its opposite.
    fn test(&self, candidate: Candidate) -> Outcome {
        let Outcome { holds, found } = match &self.test {
            Test::Key(test) => test.test(candidate),
            Test::KeyPair(pair) => pair.test(candidate),
            Test::Extension(name) => name.test(candidate),
            Test::ImageFormat(format) => format.test(candidate),
        };
        Outcome { holds: holds.map(|holds| holds != self.is_negated), found }
    }
}

impl Test {
    fn subject(&self) -> &str {
        match self {
            Test::Key(test) => test.key().name(),
            Test::KeyPair(pair) => pair.key().name(),
            Test::Extension(extension) => extension.name(),
            Test::ImageFormat(_) => "image format",
        }
    }

    fn parse(text: &str, is_negated: bool, scope: Scope) -> Result<Self, Mistake<'_>> {
        let (name, rest) = syntax::split_name(text);
        if name.is_empty() {
            return Err(Mistake::new("a condition starts with a key or an extension", name));
        }
        if ImageFormat::is_named(name) {
            return ImageFormat::parse(rest).map(Test::ImageFormat);
        }
        let Some(property) = scope.property(name) else {
            return match rest {
                "" => ExtensionName::parse(name, is_negated).map(Test::Extension),
                _ if ExtensionName::is_known(name) => {
                    Err(Mistake::new("expected and or or after an extension", rest))
                }
                _ => Err(Mistake::new(scope.unknown(name, &[]), name)),
            };
        };
        let key = property.key();
        // A test of the device where the kernel was meant would pass for every kernel.
        if let Some(of_kernel) = scope.property(&format!("kernel_{name}")) {
            let cause = format!("this could be {} or {}", of_kernel.key().name(), key.name());
            return Err(Mistake::new(cause, name));
        }
        if rest.is_empty() && key.value_kind() != ValueKind::Bool {
            let cause =
                format!("{} is no boolean, so it needs an operator and a value", key.name());
            return Err(Mistake::new(cause, name));
        }
        if let Some(pair) = KeyPair::parse(property, rest, scope)? {
            return Ok(Test::KeyPair(pair));
        }
        let comparison = if rest.is_empty() { "== true" } else { rest };
        KeyTest::parse(property, comparison, is_negated).map(Test::Key)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cl_info::printable(&self.text))
    }
}
