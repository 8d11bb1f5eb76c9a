//! Taking off what a log puts before each line, such as a time, a host or a rank.
//!
//! A prefix is a number of words: as many as most rows of a report have before them.

use super::lines::{Line, bare};
use std::collections::{HashMap, HashSet};

/// journalctl's prefix has five, and a second log may add its own.
const MOST_WORDS: usize = 8;
/// The first rows are enough to tell.
const VOTES: usize = 24;

/// The lines of each host, rank or service that printed a report, without their prefixes.
/// `is_row` says whether a text is surely a line of a report.
pub fn streams<'a>(lines: Vec<Line<'a>>, is_row: fn(&str) -> bool) -> Vec<Vec<Line<'a>>> {
    let words = length(&lines, is_row);
    if words == 0 {
        return vec![lines];
    }
    let names = words_that_name_senders(&lines, words, is_row);
    let mut senders = HashMap::new();
    let mut endings = Vec::new();
    for (prefix, rest) in lines.iter().filter_map(|line| split(&line.text, words)) {
        let (sender, next) = (sender(prefix, &names), senders.len());
        if !senders.contains_key(&sender) && is_row(rest) {
            endings.extend(prefix.chars().last().filter(|c| ":|]".contains(*c)));
            senders.insert(sender, next);
        }
    }
    endings.sort_unstable();
    endings.dedup();

    let mut streams = vec![Vec::new(); senders.len()];
    let mut follows_blank = vec![false; senders.len()];
    let mut latest = 0;
    for mut line in lines {
        if let Some((prefix, rest)) = split(&line.text, words) {
            // A shell or a launcher tells of the program's crash under its own name.
            let is_of_crash =
                || line.is_crash() && ["clinfo", "srun"].iter().any(|it| line.text.contains(it));
            if let Some(&stream) = senders.get(&sender(prefix, &names)) {
                latest = stream;
                line.text = bare(rest).to_owned().into();
            } else if prefix.ends_with(&endings[..]) && !line.is_elision() && !is_of_crash() {
                // Another program wrote to the same log.
                continue;
            }
        }
        let is_blank = line.text.trim().is_empty();
        line.follows_blank |= std::mem::replace(&mut follows_blank[latest], is_blank);
        if !is_blank {
            streams[latest].push(line);
        }
    }
    streams
}

/// How many words the prefix has.
fn length(lines: &[Line], is_row: fn(&str) -> bool) -> usize {
    let words_before_row = |line: &Line| {
        (0..=MOST_WORDS).find(|&words| split(&line.text, words).is_some_and(|(_, it)| is_row(it)))
    };
    let may_be_row = |line: &&Line| {
        ["evice", "latform", "CL_", "Max ", ".0: "].iter().any(|it| line.text.contains(it))
    };
    let mut votes = [0; MOST_WORDS + 1];
    for words in lines.iter().filter(may_be_row).filter_map(words_before_row).take(VOTES) {
        votes[words] += 1;
    }
    (0..=MOST_WORDS).rev().max_by_key(|&words| votes[words]).unwrap_or_default()
}

/// The first words of a line, and what follows the space after them.
fn split(line: &str, words: usize) -> Option<(&str, &str)> {
    let mut rest = line;
    let mut prefix = "";
    for _ in 0..words {
        let start = Some(rest.trim_start()).filter(|start| !start.is_empty())?;
        let (word, after) = start.split_once([' ', '\t']).unwrap_or((start, ""));
        prefix = &line[..line.len() - start.len() + word.len()];
        rest = after;
    }
    Some((prefix, rest))
}

/// For each word of the prefix, whether it comes back after another, as no counter does.
fn words_that_name_senders(lines: &[Line], words: usize, is_row: fn(&str) -> bool) -> Vec<bool> {
    let rows =
        lines.iter().filter_map(|line| split(&line.text, words)).filter(|(_, it)| is_row(it));
    let prefixes = Vec::from_iter(rows.map(|(prefix, _)| prefix));
    let comes_back = |place: usize| {
        let mut seen = Vec::from_iter(prefixes.iter().map(|it| it.split_whitespace().nth(place)));
        seen.dedup();
        HashSet::<_>::from_iter(&seen).len() < seen.len()
    };
    (0..words).map(comes_back).collect()
}

/// The prefix without the digits of times and counters, which change from line to line.
fn sender(prefix: &str, names: &[bool]) -> String {
    let mut sender = String::new();
    for (word, &is_name) in prefix.split_whitespace().zip(names) {
        let is_time = word.as_bytes().windows(3).any(|it| it[1] == b':' && it[2].is_ascii_digit());
        // A count of seconds may come back, if it is cut to its fraction or starts again.
        let is_number = word.chars().all(|c| c.is_ascii_digit() || "[].,/+-".contains(c));
        let is_counter = is_number && (!is_name || word.matches('.').count() == 1);
        sender.extend(word.chars().filter(|c| !(c.is_ascii_digit() && (is_time || is_counter))));
        sender.push(' ');
    }
    sender
}
