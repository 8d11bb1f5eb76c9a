//! Quoting what a driver printed, and what its words are known to mean.

use crate::facts::Facts;
use crate::finding::{Finding, MAX_QUOTES, Remedy};
use crate::knowledge::Message;

/// Parts of lines that report some other error.
const ERROR_WORDS: [&str; 7] =
    ["error", "fail", "cannot", "could not", "not found", "no such", "unable"];

impl Finding {
    /// Quotes the lines of a driver's output that say what went wrong. If the complaint is a known
    /// one, its meaning and its fix replace those that the finding has.
    pub(super) fn with_output(self, facts: &Facts, lines: &[String]) -> Self {
        for message in Message::all() {
            let quotes = lines_that(lines, &|line| message.is_in(line));
            if !quotes.is_empty() {
                return self
                    .quoting(&quotes)
                    .means(message.means())
                    .fix(message.fix(facts.distribution()))
                    .remedy(Remedy::Complaint(message.name()));
            }
        }
        let errors = lines_that(lines, &|line| {
            ERROR_WORDS.iter().any(|word| line.to_ascii_lowercase().contains(word))
        });
        if lines.len() > MAX_QUOTES && !errors.is_empty() {
            return self.quoting(&errors);
        }
        self.quoting(lines)
    }
}

fn lines_that(lines: &[String], is_wanted: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for line in lines {
        if found.len() < MAX_QUOTES && is_wanted(line) && !found.contains(line) {
            found.push(line.clone());
        }
    }
    found
}
