//! What a key, an error code, a constant or an extension means.

mod entry;
mod view;

use crate::property::Scope;
use crate::words::{Words, c_spelling, nearest};
use cl_machine::{Error, json};
use entry::{Entry, EntryKind};
use serde::Serialize;
use std::cmp::Reverse;

/// Smaller numbers are values of many enums at once, so they name no constant.
const FIRST_UNIQUE_NUMBER: i128 = 0x1000;

/// What [`explain`] found.
#[derive(Debug)]
pub struct Explanation {
    /// The extension or constant that was asked for. The matches are then its keys.
    subject: Option<Entry>,
    matches: Vec<Entry>,
}

/// Looks up a key, an error code, a constant, an extension or an OpenCL C feature: by its name,
/// its number, a part of its name, or words of its meaning. `spirv:9` is a SPIR-V capability.
///
/// ```
/// let found = cl_query::explain("free memory")?;
/// assert!(found.to_string().starts_with("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"));
/// # Ok::<(), cl_machine::Error>(())
/// ```
pub fn explain(term: &str) -> Result<Explanation, Error> {
    let entries = entry::all();
    let name = c_spelling(term);
    if let Some(number) = name.strip_prefix("SPIRV:").and_then(parse_number) {
        let found = Explanation::from_matches(Entry::spirv_capability(number));
        return found.ok_or_else(|| Error::new(format!("no SPIR-V capability is number {number}")));
    }
    if let Some(number) = parse_number(&term.trim().to_ascii_uppercase()) {
        let found = by_number(&entries, number);
        return found
            .ok_or_else(|| Error::new(format!("no key or error code has the number {term}")));
    }
    // The closest reading that finds anything wins.
    let found = by_name(&entries, &name)
        .or_else(|| by_origin(&entries, &name))
        .or_else(|| by_constant(&entries, &name))
        .or_else(|| by_part_of_name(&entries, &name))
        .or_else(|| by_words(&entries, term));
    found.ok_or_else(|| {
        let nearest = nearest(term, entries.iter().map(|entry| entry.name.into()));
        Error::new(format!("nothing is named or described as {term:?}; {nearest}"))
    })
}

fn parse_number(upper_case: &str) -> Option<i128> {
    match upper_case.strip_prefix("0X") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => upper_case.parse().ok(),
    }
}

/// Whether `wanted`, which is in upper case, is `name` with or without its `CL_`.
fn is_name(name: &str, wanted: &str) -> bool {
    let name = name.to_ascii_uppercase();
    name == wanted || name.strip_prefix("CL_") == Some(wanted)
}

fn those(entries: &[Entry], test: impl Fn(&Entry) -> bool) -> Vec<Entry> {
    entries.iter().filter(|entry| test(entry)).cloned().collect()
}

fn by_number(entries: &[Entry], number: i128) -> Option<Explanation> {
    let numbered = those(entries, |entry| entry.number == Some(number));
    let keys_and_codes = those(&numbered, |entry| entry.kind != EntryKind::Constant);
    if keys_and_codes.is_empty() && number >= FIRST_UNIQUE_NUMBER {
        return Explanation::from_matches(numbered);
    }
    Explanation::from_matches(keys_and_codes)
}

/// A key or an error code. A device's key may lack its `CL_DEVICE_`.
fn by_name(entries: &[Entry], wanted: &str) -> Option<Explanation> {
    if let Some(property) = Scope::Device.property(wanted) {
        return Explanation::from_matches(those(entries, |entry| {
            entry.name == property.key().name()
        }));
    }
    Explanation::from_matches(those(entries, |entry| {
        matches!(entry.kind, EntryKind::Key | EntryKind::Error)
            && entry.names().any(|name| is_name(name, wanted))
    }))
}

/// An extension, a feature or a version such as "OpenCL 2.1", with the keys that it brings.
fn by_origin(entries: &[Entry], wanted: &str) -> Option<Explanation> {
    let subject = entries.iter().find(|entry| {
        matches!(entry.kind, EntryKind::Extension | EntryKind::Feature)
            && is_name(entry.name, wanted)
    });
    let keys = those(entries, |entry| entry.origin.iter().any(|origin| is_name(origin, wanted)));
    match subject {
        Some(subject) => Some(Explanation { subject: Some(subject.clone()), matches: keys }),
        None => Explanation::from_matches(keys),
    }
}

/// A constant, with the keys that can answer with it.
fn by_constant(entries: &[Entry], wanted: &str) -> Option<Explanation> {
    let is_wanted =
        |entry: &&Entry| entry.kind == EntryKind::Constant && is_name(entry.name, wanted);
    let subject = entries.iter().find(is_wanted)?;
    let keys = those(entries, |entry| entry.values.iter().any(|value| value.name == subject.name));
    // "float" is more likely a part of a key's name than CL_FLOAT.
    if keys.is_empty() && !wanted.starts_with("CL_") {
        return None;
    }
    Some(Explanation { subject: Some(subject.clone()), matches: keys })
}

/// Constants are so many that they would drown the rest, so only the search by words finds them.
fn by_part_of_name(entries: &[Entry], part: &str) -> Option<Explanation> {
    if part.is_empty() {
        return None;
    }
    Explanation::from_matches(those(entries, |entry| {
        entry.kind != EntryKind::Constant
            && entry.names().any(|name| name.to_ascii_uppercase().contains(part))
    }))
}

/// A C name that is unknown is misspelt or new, and what shares its words would only mislead.
fn by_words(entries: &[Entry], term: &str) -> Option<Explanation> {
    let term = term.trim().to_ascii_lowercase();
    let is_c_name = !term.contains(' ') && (term.starts_with("cl_") || term.starts_with("__"));
    if is_c_name { None } else { Explanation::from_matches(search(entries, &term)) }
}

impl Explanation {
    fn from_matches(matches: impl IntoIterator<Item = Entry>) -> Option<Self> {
        let matches = Vec::from_iter(matches);
        if matches.is_empty() { None } else { Some(Self { subject: None, matches }) }
    }

    /// As `clinfo-gen explain --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            matches: Vec<&'a Entry>,
        }
        // Scripts take the first match of an extension or a constant for a key, so those come last.
        json::pretty(&Json { matches: self.matches.iter().chain(&self.subject).collect() })
    }
}

/// The entries that have every word of `text`. Those with more of them in their names come first.
fn search(entries: &[Entry], text: &str) -> Vec<Entry> {
    let wanted = Words::new(text);
    let mut found = Vec::new();
    for entry in entries {
        let name = format!("{} {}", entry.name, entry.label);
        found.extend(wanted.describe(&name, entry.meaning).map(|in_name| (in_name, entry)));
    }
    found.sort_by_key(|&(in_name, _)| Reverse(in_name));
    found.into_iter().map(|(_, entry)| entry.clone()).collect()
}
