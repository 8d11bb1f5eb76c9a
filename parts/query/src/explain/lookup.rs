//! From what a person typed to the entries that it means. The closest reading wins.

use super::Found;
use super::entry::{self, Entry, EntryKind};
use crate::property::Scope;
use crate::words::{Words, c_spelling, nearest};
use cl_keys::KeyPolicy;
use cl_keys::rules::RULES;
use cl_machine::Error;
use std::cmp::Reverse;

/// Smaller numbers are values of many enums at once, so they name no constant.
const FIRST_UNIQUE_NUMBER: i128 = 0x1000;
/// Far more than an error message has. Each word is compared with every name.
const MAX_WORDS: usize = 200;

pub struct Glossary {
    entries: Vec<Entry>,
    commands: Vec<Entry>,
    types: Vec<Entry>,
    topics: Vec<Entry>,
}

impl Found {
    fn from_matches(matches: Vec<Entry>) -> Option<Self> {
        if matches.is_empty() { None } else { Some(Self { subject: None, matches }) }
    }

    fn with_keys(subject: &Entry, keys: Vec<Entry>) -> Self {
        Self { subject: Some(subject.clone()), matches: keys }
    }
}

impl Glossary {
    pub fn new(topics: Vec<Entry>) -> Self {
        Self { entries: entry::all(), commands: entry::commands(), types: entry::types(), topics }
    }

    pub fn look_up(&self, text: &str) -> Result<Vec<Found>, Error> {
        if let Some(found) = self.exactly(text) {
            return Ok(vec![found]);
        }
        let words = split(text);
        if words.len() > MAX_WORDS {
            return Err(Error::new(format!("explain takes at most {MAX_WORDS} words")));
        }
        // Plain words that each name something, as "vendor name" does, are first a description.
        let is_plain = words.iter().all(|word| word.bytes().all(|c| c.is_ascii_lowercase()));
        let each = || words.iter().map(|word| self.exactly(word)).collect::<Option<Vec<_>>>();
        if !is_plain && let Some(found) = each() {
            return Ok(found);
        }
        if words.len() > 1 && words.iter().all(|word| number(word).is_some() || is_c_name(word)) {
            return words
                .iter()
                .map(|word| self.exactly(word).map_or_else(|| self.loosely(word), Ok))
                .collect();
        }
        // A pasted message, such as "clEnqueueNDRangeKernel failed: -54".
        let codes = Vec::from_iter(words.iter().filter_map(|word| self.error_code(word)));
        if !codes.is_empty() {
            return Ok(codes);
        }
        match self.loosely(text) {
            Ok(found) => Ok(vec![found]),
            Err(error) => each().filter(|found| !found.is_empty()).ok_or(error),
        }
    }

    /// What has this very name or number.
    fn exactly(&self, term: &str) -> Option<Found> {
        if let Some(number) = number(term) {
            return self.by_number(number);
        }
        let name = c_spelling(term);
        if let Some(capability) = name.strip_prefix("SPIRV:") {
            return spirv_capability(capability);
        }
        self.by_name(&name)
            .or_else(|| self.by_origin(&name))
            .or_else(|| self.by_constant(&name))
            .or_else(|| self.by_command(&name))
            .or_else(|| self.by_type(&name))
            .or_else(|| self.by_topic(&name))
    }

    /// For a term that nothing has exactly.
    fn loosely(&self, term: &str) -> Result<Found, Error> {
        let name = c_spelling(term);
        let found = if number(term).is_some() || name.starts_with("SPIRV:") {
            None
        } else {
            self.by_part_of_name(&name)
                .or_else(|| self.by_rule(term.trim()))
                .or_else(|| self.by_words(term))
                .or_else(|| spirv_capability(&name))
        };
        found.ok_or_else(|| Error::new(self.why_not_found(term.trim())))
    }

    fn why_not_found(&self, term: &str) -> String {
        if let Some(number) = number(term) {
            let opposite = self.error_code(&format!("-{number}"));
            let hint = opposite.map(|found| {
                format!("; error codes are negative, and -{number} is {}", found.matches[0].name)
            });
            return format!(
                "no key or error code has the number {term}{}",
                hint.unwrap_or_default()
            );
        }
        if c_spelling(term).starts_with("SPIRV:") {
            return format!("no SPIR-V capability is {term:?}");
        }
        if term.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase)) {
            let nearest = nearest(term, self.commands.iter().map(|command| command.name.clone()));
            return format!(
                "{term:?} is no command with keys; {nearest}. For a call that failed, give its error code"
            );
        }
        let known = [&self.entries, &self.types, &self.topics].into_iter().flatten();
        let nearest = nearest(term, known.map(|entry| entry.name.clone()));
        format!("nothing is named or described as {term:?}; {nearest}")
    }

    fn those(&self, test: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.entries.iter().filter(|entry| test(entry)).cloned().collect()
    }

    /// Only by its whole C name or its negative number, as other words are common in messages.
    fn error_code(&self, word: &str) -> Option<Found> {
        let number = number(word).filter(|&number| number < 0);
        Found::from_matches(self.those(|entry| {
            entry.kind == EntryKind::Error && (entry.name == word || entry.number == number)
        }))
    }

    fn by_number(&self, number: i128) -> Option<Found> {
        let mut found = self.those(|entry| entry.number == Some(number));
        let is_constant = |entry: &Entry| entry.kind == EntryKind::Constant;
        if number < FIRST_UNIQUE_NUMBER || !found.iter().all(is_constant) {
            found.retain(|entry| !is_constant(entry));
        }
        // Programs also print an error code as an unsigned number, such as 0xFFFFFFE2.
        let as_signed = || self.error_code(&u32::try_from(number).ok()?.cast_signed().to_string());
        Found::from_matches(found).or_else(as_signed)
    }

    /// A key or an error code. A device's key may lack its `CL_DEVICE_`.
    fn by_name(&self, wanted: &str) -> Option<Found> {
        if let Some(property) = Scope::Device.property(wanted) {
            return Found::from_matches(self.those(|entry| entry.name == property.key().name()));
        }
        Found::from_matches(self.those(|entry| {
            matches!(entry.kind, EntryKind::Key | EntryKind::Error)
                && entry.names().any(|name| is_name(name, wanted))
        }))
    }

    /// An extension, a feature or a version such as "OpenCL 2.1", with the keys that it brings.
    fn by_origin(&self, wanted: &str) -> Option<Found> {
        let subject = self.entries.iter().find(|entry| {
            matches!(entry.kind, EntryKind::Extension | EntryKind::Feature)
                && is_name(&entry.name, wanted)
        });
        let keys = self.those(|entry| entry.origin.iter().any(|origin| is_name(origin, wanted)));
        match subject {
            Some(subject) => Some(Found::with_keys(subject, keys)),
            None => Found::from_matches(keys),
        }
    }

    /// A constant, with the keys that can answer with it.
    fn by_constant(&self, wanted: &str) -> Option<Found> {
        let is_wanted =
            |entry: &&Entry| entry.kind == EntryKind::Constant && is_name(&entry.name, wanted);
        let subject = self.entries.iter().find(is_wanted)?;
        let keys = self.those(|entry| entry.values.iter().any(|value| value.name == subject.name));
        // "float" is more likely a part of a key's name than CL_FLOAT.
        if keys.is_empty() && !wanted.starts_with("CL_") {
            return None;
        }
        Some(Found::with_keys(subject, keys))
    }

    /// A command by its name, or by the type of its keys such as `cl_device_info`.
    fn by_command(&self, wanted: &str) -> Option<Found> {
        let subject = self.commands.iter().find(|command| {
            let is_its_name = |name: &str| command.name.eq_ignore_ascii_case(name);
            is_its_name(wanted)
                || is_its_name(&format!("cl{wanted}"))
                || command.c_type.is_some_and(|key_type| key_type.eq_ignore_ascii_case(wanted))
        })?;
        let keys = self.those(|entry| entry.commands().any(|name| name == subject.name));
        Some(Found::with_keys(subject, keys))
    }

    /// An enum, a bitfield or a struct, with the keys that answer with it.
    fn by_type(&self, wanted: &str) -> Option<Found> {
        let subject = self.types.iter().find(|it| it.name.eq_ignore_ascii_case(wanted))?;
        let keys = self.those(|entry| entry.item_type() == Some(&subject.name));
        Some(Found::with_keys(subject, keys))
    }

    /// `build` is a subcommand, and a word in the names of some keys too.
    fn by_topic(&self, wanted: &str) -> Option<Found> {
        let subject = self.topics.iter().find(|topic| c_spelling(&topic.name) == wanted)?;
        let namesakes = self.those(|entry| {
            entry.kind != EntryKind::Constant
                && entry.name.split('_').any(|word| word.eq_ignore_ascii_case(wanted))
        });
        Some(Found::with_keys(subject, namesakes))
    }

    /// Constants are so many that they would drown the rest, so only the search by words finds them.
    fn by_part_of_name(&self, part: &str) -> Option<Found> {
        if part.is_empty() {
            return None;
        }
        Found::from_matches(self.those(|entry| {
            entry.kind != EntryKind::Constant
                && entry.names().any(|name| name.to_ascii_uppercase().contains(part))
        }))
    }

    /// A rule of the specification, with what it requires something of.
    fn by_rule(&self, id: &str) -> Option<Found> {
        let rule = RULES.iter().find(|rule| rule.id == id && id.contains('-'))?;
        let subjects = self.those(|entry| rule.subjects.contains(&entry.name.as_str()));
        Some(Found::with_keys(&Entry::rule(rule), subjects))
    }

    /// The entries that have every word of `text`. Those with more of them in their names come first.
    fn by_words(&self, text: &str) -> Option<Found> {
        // A C name that is unknown is misspelt or new, and what shares its words would only mislead.
        if is_c_name(text.trim()) {
            return None;
        }
        let wanted = Words::new(text);
        let mut found = Vec::new();
        for entry in &self.entries {
            let name = format!("{} {}", entry.name, entry.key.map_or("", |key| key.label()));
            let in_name = wanted.describe(&name, entry.meaning.as_deref());
            found.extend(in_name.map(|in_name| (in_name, entry)));
        }
        found.sort_by_key(|&(in_name, _)| Reverse(in_name));
        Found::from_matches(found.into_iter().map(|(_, entry)| entry.clone()).collect())
    }
}

/// By its number, or by its name in upper case.
fn spirv_capability(wanted: &str) -> Option<Found> {
    let found = Entry::spirv_capabilities()
        .filter(|entry| entry.number == number(wanted) || entry.name.eq_ignore_ascii_case(wanted));
    Found::from_matches(found.collect())
}

/// The words of a list or a message, each once and without the punctuation around it.
fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;=()[]{}'\"`".contains(c)) {
        let word = word.trim_matches([':', '.', '!', '?']);
        if !word.is_empty() && words.len() <= MAX_WORDS && !words.contains(&word) {
            words.push(word);
        }
    }
    words
}

fn number(term: &str) -> Option<i128> {
    // Web pages have a minus sign of their own.
    let term = term.trim().to_ascii_uppercase().replace(['−', '–'], "-");
    match term.strip_prefix("0X") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => term.parse().ok(),
    }
}

fn is_c_name(term: &str) -> bool {
    let term = term.to_ascii_lowercase();
    !term.contains(' ') && (term.starts_with("cl_") || term.starts_with("__"))
}

/// Whether `wanted`, which is in upper case, is `name` with or without its `CL_`.
fn is_name(name: &str, wanted: &str) -> bool {
    let name = name.to_ascii_uppercase();
    name == wanted || name.strip_prefix("CL_") == Some(wanted)
}
