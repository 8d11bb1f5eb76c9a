//! Finding JSON within a pasted text, and mending it.

use super::lines::Line;
use super::wrapping::Margin;

pub struct Found {
    pub text: String,
    /// Whether its end was missing, so that `text` has only the keys that were whole.
    pub is_cut_short: bool,
}

/// The first JSON object that has a list of platforms, or that starts like a dump.
pub fn find(lines: &[Line]) -> Option<Found> {
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        if !line.text.trim_start().starts_with('{') {
            at += 1;
            continue;
        }
        let length = extent(&lines[at..]);
        let object = &lines[at..at + length];
        let names = ["\"platforms\"", "\"registry\""];
        if object.iter().any(|line| names.iter().any(|name| line.text.contains(name))) {
            return Some(close(join(object)));
        }
        at += length;
    }
    None
}

/// Follows the strings and brackets of JSON.
#[derive(Default)]
struct Scanner {
    /// The brackets that would close what is open, innermost last.
    closers: Vec<u8>,
    in_string: bool,
    after_backslash: bool,
}

impl Scanner {
    fn step(&mut self, byte: u8) {
        if self.after_backslash {
            self.after_backslash = false;
            return;
        }
        match byte {
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.after_backslash = byte == b'\\',
            b'{' => self.closers.push(b'}'),
            b'[' => self.closers.push(b']'),
            b'}' | b']' => _ = self.closers.pop(),
            _ => {}
        }
    }

    fn scan(&mut self, text: &str) {
        for byte in text.bytes() {
            self.step(byte);
        }
    }
}

/// How many lines the object has that the first line opens.
fn extent(lines: &[Line]) -> usize {
    let mut scanner = Scanner::default();
    for (at, line) in lines.iter().enumerate() {
        if at > 0 && (line.is_fence() || line.is_elision()) {
            return at;
        }
        scanner.scan(&line.text);
        if scanner.closers.is_empty() {
            return at + 1;
        }
    }
    lines.len()
}

/// Puts the lines together, with no break where wrapping made one.
fn join(lines: &[Line]) -> String {
    let width = |line: &Line| line.text.trim_end().chars().count();
    let widest = lines.iter().map(width).max().unwrap_or_default();
    let mut scanner = Scanner::default();
    let mut ends_in_string = Vec::new();
    let (mut broken, mut exact) = (0, 0);
    for line in lines {
        scanner.scan(&line.text);
        ends_in_string.push(scanner.in_string);
        broken += usize::from(scanner.in_string);
        exact += usize::from(scanner.in_string && width(line) == widest);
    }
    let margin = Margin { width: widest, breaks_words: exact * 2 > broken };

    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        text += &line.text;
        if let Some(next) = lines.get(at + 1) {
            let is_broken = ends_in_string[at] || margin.breaks_words && width(line) == widest;
            text += if is_broken { margin.seam(&line.text, &next.text) } else { "\n" };
        }
    }
    text
}

/// Drops what follows the object or, if it never ends, closes it after its last whole key.
fn close(mut text: String) -> Found {
    let mut scanner = Scanner::default();
    let mut last_comma = None;
    for (at, byte) in text.bytes().enumerate() {
        scanner.step(byte);
        if scanner.closers.is_empty() && byte == b'}' {
            text.truncate(at + 1);
            return Found { text, is_cut_short: false };
        }
        let is_between_members = !scanner.in_string && scanner.closers.last() == Some(&b'}');
        if byte == b',' && is_between_members && text[at + 1..].trim_start().starts_with("\"CL_") {
            last_comma = Some(at);
        }
    }
    let Some(end) = last_comma else { return Found { text, is_cut_short: false } };
    text.truncate(end);
    let mut scanner = Scanner::default();
    scanner.scan(&text);
    text.extend(scanner.closers.iter().rev().map(|&closer| char::from(closer)));
    Found { text, is_cut_short: true }
}
