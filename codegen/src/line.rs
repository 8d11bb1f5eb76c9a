//! The syntax of the files in `spec/`: lines of words, quoted and commented as in a shell.

use crate::c;
use crate::input::{Input, Place, Result};
use std::collections::BTreeMap;

/// The words of a line that have not been taken yet.
pub struct Line {
    pub at: Place,
    words: Vec<String>,
}

/// Hands each line to `take`, and refuses the words that it leaves.
pub fn for_each(file: &Input, mut take: impl FnMut(&mut Line) -> Result<()>) -> Result<()> {
    for (text, number) in file.text.lines().zip(1..) {
        let at = file.place(number);
        let words = shlex::split(text).ok_or_else(|| at.error("a quote is not closed"))?;
        if words.is_empty() {
            continue;
        }
        let mut line = Line { at, words };
        take(&mut line)?;
        if let Some(word) = line.next() {
            return Err(line.at.error(format!("unexpected `{word}`")));
        }
    }
    Ok(())
}

impl Line {
    pub fn next(&mut self) -> Option<String> {
        if self.words.is_empty() { None } else { Some(self.words.remove(0)) }
    }

    pub fn word(&mut self, what: &str) -> Result<String> {
        let word = self.next();
        word.ok_or_else(|| self.at.error(format!("{what} is missing")))
    }

    pub fn name(&mut self, what: &str) -> Result<String> {
        c::identifier(&self.word(what)?, &self.at)
    }

    pub fn rest(&mut self) -> Vec<String> {
        std::mem::take(&mut self.words)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        let Some(index) = self.words.iter().position(|word| word == name) else {
            return false;
        };
        self.words.remove(index);
        true
    }

    /// The value of `name=value`.
    pub fn option(&mut self, name: &str) -> Option<String> {
        let start = format!("{name}=");
        let index = self.words.iter().position(|w| w.starts_with(&start))?;
        Some(self.words.remove(index).split_off(start.len()))
    }

    /// The items of `name=a,b`.
    pub fn list(&mut self, name: &str) -> Vec<String> {
        let list = self.option(name).unwrap_or_default();
        list.split_terminator(',').map(str::to_owned).collect()
    }

    /// The items of `name=a,b`, which must be identifiers.
    pub fn names(&mut self, name: &str) -> Result<Vec<String>> {
        self.list(name).iter().map(|name| c::identifier(name, &self.at)).collect()
    }

    pub fn number(&mut self, name: &str) -> Result<Option<i128>> {
        let text = self.option(name);
        text.map(|text| c::number(&text, &self.at)).transpose()
    }

    /// What `name=word` stands for among `choices`.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.option(name) else {
            return Ok(None);
        };
        match choices.iter().find(|(choice, _)| *choice == word) {
            Some(&(_, meaning)) => Ok(Some(meaning)),
            None => {
                let known: Vec<_> = choices.iter().map(|(choice, _)| *choice).collect();
                let known = known.join(", ");
                Err(self.at.error(format!("{name} `{word}` is none of {known}")))
            }
        }
    }
}

/// Files what a line says under its name, and refuses a second line for that name.
pub fn insert_once<T>(
    lines: &mut BTreeMap<String, T>,
    name: String,
    value: T,
    at: &Place,
) -> Result<()> {
    if lines.contains_key(&name) {
        return Err(at.error(format!("{name} has a line already")));
    }
    lines.insert(name, value);
    Ok(())
}
