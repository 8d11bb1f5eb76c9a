//! `spec/meanings/`: lines of a name and then a sentence, which is not quoted.

use crate::input::{Input, Place, Result};
use crate::{c, line};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Meanings {
    /// Keys and constants, by `NAME` or `KEY_TYPE:NAME`.
    pub constants: BTreeMap<String, Meaning>,
    /// Extensions and OpenCL C features.
    pub extensions: BTreeMap<String, Meaning>,
    /// The names of numbers, by their set, from lines such as `spirv:9  Float16`.
    pub number_names: BTreeMap<String, BTreeMap<u32, String>>,
    /// Error codes that have no name, from lines such as `cl_error_code:-9999  A sentence.`
    pub unnamed_errors: BTreeMap<i32, String>,
}

pub struct Meaning {
    pub at: Place,
    pub text: String,
}

impl Meanings {
    pub fn add_file(&mut self, file: &Input) -> Result<()> {
        for (text, number) in file.text.lines().zip(1..) {
            let words: Vec<_> = text.split_whitespace().collect();
            if let Some((name, sentence)) = words.split_first()
                && !name.starts_with('#')
            {
                self.add(name, Meaning { at: file.place(number), text: sentence.join(" ") })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, meaning: Meaning) -> Result<()> {
        meaning.check()?;
        let at = meaning.at.clone();
        let (set, item) = name.split_once(':').unwrap_or(("", name));
        if let ("cl_error_code", Ok(code)) = (set, item.parse()) {
            if self.unnamed_errors.insert(code, meaning.text).is_some() {
                return Err(at.error(format!("{name} has a line already")));
            }
            Ok(())
        } else if let Ok(number) = item.parse() {
            let names = self.number_names.entry(c::identifier(set, &at)?).or_default();
            if names.insert(number, meaning.text).is_some() {
                return Err(at.error(format!("{name} has a line already")));
            }
            Ok(())
        } else if item.starts_with("CL_") {
            line::insert_once(&mut self.constants, name.to_owned(), meaning, &at)
        } else {
            line::insert_once(&mut self.extensions, c::identifier(name, &at)?, meaning, &at)
        }
    }

    /// The sentence of the first of `names` that has one, as a key or value of the type `holder`.
    pub fn find(&self, holder: &str, names: &[&str]) -> Option<&str> {
        let own = names.iter().find_map(|name| self.constants.get(&format!("{holder}:{name}")));
        let meaning = own.or_else(|| names.iter().find_map(|name| self.constants.get(*name)))?;
        Some(&meaning.text)
    }
}

impl Meaning {
    /// A sentence goes into a doc comment, where it must stay text.
    pub fn check(&self) -> Result<()> {
        let turns_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if self.text.is_empty() {
            return Err(self.at.error("the sentence is missing"));
        }
        if self.text.contains(char::is_control) || self.text.contains(turns_text) {
            return Err(self.at.error("the sentence has a character that cannot be printed"));
        }
        if self.text.contains("``") || self.text.matches('`').count() % 2 == 1 {
            return Err(self.at.error("backticks must come in pairs, with code between them"));
        }
        Ok(())
    }
}
