//! Finding entries by words of their names and meanings.

use super::entry::Entry;
use std::cmp::Reverse;

/// The entries that have every word of `text`. Those with more of them in their names come first.
pub fn search(entries: &[Entry], text: &str) -> Vec<Entry> {
    let mut wanted = words(text);
    wanted.sort();
    wanted.dedup();
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for entry in entries {
        let name = words(&format!("{} {}", entry.name, entry.label));
        let meaning = words(entry.meaning.unwrap_or_default());
        if wanted.iter().all(|word| has(&name, word) || has(&meaning, word)) {
            let in_name = wanted.iter().filter(|word| has(&name, word)).count();
            found.push((in_name, entry));
        }
    }
    found.sort_by_key(|&(in_name, _)| Reverse(in_name));
    found.into_iter().map(|(_, entry)| entry.clone()).collect()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// "share" finds "shared", and "cores" finds "core".
fn has(words: &[String], wanted: &str) -> bool {
    words.iter().any(|word| word.starts_with(wanted) || wanted.strip_suffix('s') == Some(word))
}
