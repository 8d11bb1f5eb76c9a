//! Finding a dump or clinfo's JSON within a pasted text.

use super::lines::Line;

pub struct Found {
    pub text: String,
    /// Whether its end was missing, so that `text` has only the keys that were whole.
    pub is_cut_short: bool,
}

/// Whether a text is surely a line of a dump or of clinfo's JSON.
pub fn is_row(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['{', '"']) && (text.contains("\"CL_") || text.contains("\"platforms\""))
}

/// Each JSON object that starts a line, and has a list of platforms or starts like a dump.
pub fn find(mut lines: &[Line]) -> Vec<Found> {
    let mut found = Vec::new();
    while let Some(start) = lines.iter().position(|line| line.text.trim_start().starts_with('{')) {
        let (object, rest) = lines[start..].split_at(extent(&lines[start..]));
        lines = rest;
        let mut text = Vec::from_iter(object.iter().map(|line| &*line.text)).join("\n");
        // `cat` of files that lack a final newline puts several on a line.
        while text.contains("\"platforms\"") || text.contains("\"pointer_bits\"") {
            let (object, rest) = close(text);
            found.push(object);
            text = rest;
            if !text.starts_with('{') || found.len() > crate::MOST_REPORTS {
                break;
            }
        }
    }
    found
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

    fn is_among_members(&self) -> bool {
        !self.in_string && self.closers.last() == Some(&b'}')
    }
}

/// How many lines the object has that the first line opens. A string that a wrap or a clip broke
/// ends it, since nothing proves what is missing there.
fn extent(lines: &[Line]) -> usize {
    let mut scanner = Scanner::default();
    let mut expects_value = true;
    for (at, line) in lines.iter().enumerate() {
        let text = line.text.trim();
        let opens_another = text.starts_with('{') && scanner.is_among_members() && !expects_value;
        if at > 0 && (line.is_fence() || line.is_elision() || opens_another) {
            return at;
        }
        scanner.scan(text);
        if scanner.closers.is_empty() || scanner.in_string {
            return at + 1;
        }
        expects_value = text.ends_with(':');
    }
    lines.len()
}

/// Parts an object from what follows it or, if it never ends, closes it after its last whole key.
fn close(mut text: String) -> (Found, String) {
    let mut scanner = Scanner::default();
    let mut last_comma = None;
    for (at, byte) in text.bytes().enumerate() {
        scanner.step(byte);
        if scanner.closers.is_empty() && byte == b'}' {
            let rest = text.split_off(at + 1);
            return (Found { text, is_cut_short: false }, rest);
        }
        let is_between_members = byte == b',' && scanner.is_among_members();
        if is_between_members && text[at + 1..].trim_start().starts_with("\"CL_") {
            last_comma = Some(at);
        }
    }
    if let Some(end) = last_comma {
        text.truncate(end);
        let mut scanner = Scanner::default();
        scanner.scan(&text);
        text.extend(scanner.closers.iter().rev().map(|&closer| char::from(closer)));
    }
    (Found { text, is_cut_short: last_comma.is_some() }, String::new())
}
