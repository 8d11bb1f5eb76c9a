//! The lines of a pasted text, without their colours, quoting and marks for code.

use cl_dump::limits;
use std::borrow::Cow;

/// In bytes.
const LONGEST_LABEL: usize = 64;

/// A line that is not blank.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: u32,
    pub text: Cow<'a, str>,
    pub follows_blank: bool,
}

impl Line<'_> {
    /// As `-v` names it.
    pub fn place(&self) -> String {
        format!("line {}", self.number)
    }

    /// The columns that it fills.
    pub fn width(&self) -> usize {
        let text = self.text.trim_end();
        if !text.contains('\t') {
            return text.chars().count();
        }
        text.chars().fold(0, |at, c| if c == '\t' { at / 8 * 8 + 8 } else { at + 1 })
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// Whether a person, or `grep -A`, put it in place of lines that were left out.
    pub fn is_elision(&self) -> bool {
        let text = self.text.trim_matches(|c: char| c.is_whitespace() || "[]()<>-".contains(c));
        let is_word = |word: &str| text.eq_ignore_ascii_case(word);
        text.starts_with("...")
            || text.starts_with('…')
            || !text.is_empty() && text.chars().all(|c| ".⋮ ".contains(c))
            || self.text.trim() == "--"
            || ["snip", "snipped", "cut", "truncated", "omitted"].into_iter().any(is_word)
    }

    /// Whether a driver or a shell printed it, so that it is not the rest of a wrapped row.
    pub fn is_message(&self) -> bool {
        let text = self.text.to_ascii_lowercase();
        self.is_prompt() || ["failed:", "error:", "warning:"].iter().any(|word| text.contains(word))
    }

    pub fn is_prompt(&self) -> bool {
        // A pager also ends a clipped line with `$`.
        let is_prompt = |word: &str| {
            word.ends_with(['$', '#']) && (word.len() == 1 || word.contains(['@', '~', ']']))
        };
        self.text.split_whitespace().take(3).any(is_prompt)
    }

    /// Whether a shell, a C library or a driver says here that the program died.
    pub fn is_crash(&self) -> bool {
        const WORDS: [&str; 8] = [
            "aborted",
            "abort trap",
            "segmentation fault",
            "bus error",
            "illegal instruction",
            "memory access fault",
            "terminate called",
            "llvm error",
        ];
        let text = self.text.trim().to_ascii_lowercase();
        // Within a line, a shell names the program. Prose may be about any other.
        let tells = |word| text.starts_with(word) || text.contains(word) && text.contains("clinfo");
        text.contains("(core dumped)") || WORDS.into_iter().any(tells)
    }

    pub fn is_fence(&self) -> bool {
        let text = self.text.trim_start();
        text.starts_with("```") || text.starts_with("~~~")
    }
}

pub fn split(text: &str) -> Result<Vec<Line<'_>>, String> {
    // Two bytes make a word, and most texts are too short to need the count.
    if limits::WORDS.check(text.len()).is_err() {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' || c == 'x');
        limits::WORDS.check(words.filter(|word| !word.is_empty()).count())?;
    }
    let mut lines = Vec::new();
    // How many empty lines stand before each line.
    let mut blanks = vec![0_u8];
    for (number, line) in (1..).zip(text.lines()) {
        let text: Cow<str> = if line.contains('\x1b') || line.contains('\u{a0}') {
            bare(&without_colours(line).replace('\u{a0}', " ")).to_owned().into()
        } else {
            bare(line).into()
        };
        if text.trim().is_empty() {
            blanks[lines.len()] = blanks[lines.len()].saturating_add(1);
        } else {
            limits::LINES.check(lines.len() + 1)?;
            lines.push(Line { number, text, follows_blank: false });
            blanks.push(0);
        }
    }
    // Some editors and chats double every newline.
    let is_doubled = lines.len() > 2 && !blanks[1..lines.len()].contains(&0);
    for (line, count) in lines.iter_mut().zip(blanks) {
        line.follows_blank = count > u8::from(is_doubled);
    }
    Ok(lines)
}

pub fn bare(line: &str) -> &str {
    without_code_marks(without_quoting(line.trim_end_matches('\r')))
}

/// Drops each sequence such as `ESC [ 1 ; 31 m`.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        text += part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest);
    }
    // `tput sgr0` ends a colour with this too.
    text.replace("\x1b(B", "")
}

fn without_quoting(mut line: &str) -> &str {
    while let Some(quoted) = line.trim_start().strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    line
}

/// People put the marks for code on the lines of a report, and not around them.
fn without_code_marks(mut line: &str) -> &str {
    for tag in ["<pre>", "<code>"] {
        line = line.strip_prefix(tag).unwrap_or(line);
    }
    for tag in ["<br>", "<br/>", "<br />", "</pre>", "</code>"] {
        line = line.strip_suffix(tag).unwrap_or(line);
    }
    if !line.contains('`') {
        return line;
    }
    let unopened = line.trim_start().strip_prefix('`').unwrap_or(line);
    let inner = unopened.trim_end().strip_suffix('`').unwrap_or(unopened).trim_matches('`');
    // A fence has one word at most, and `clinfo -l` draws its tree with a backtick.
    let is_marked = inner.trim().contains([' ', '\t']) && !inner.starts_with("--");
    if is_marked && !inner.contains('`') { inner } else { line }
}

/// Parts a row into what `find` makes of its label, and its value. The label ends at the first tab
/// or two spaces. Without `needs_gap` it may end at any space, as where a web page collapsed them.
pub fn split_row<T>(
    line: &str,
    needs_gap: bool,
    find: impl Fn(&str) -> Option<T>,
) -> Option<(T, &str)> {
    let line = line.trim_start();
    let bytes = line.as_bytes();
    let is_gap = |&at: &usize| match bytes.get(at) {
        Some(b' ') => matches!(bytes.get(at + 1), None | Some(b' ' | b'\t')),
        Some(b'\t') | None => true,
        _ => false,
    };
    let gap = (1..=bytes.len().min(LONGEST_LABEL)).find(is_gap);
    let last_space = if needs_gap { 0 } else { gap.unwrap_or(bytes.len().min(LONGEST_LABEL)) };
    let spaces = (0..last_space).rev().filter(|&at| bytes[at] == b' ');
    gap.into_iter().chain(spaces).find_map(|end| Some((find(&line[..end])?, line[end..].trim())))
}
