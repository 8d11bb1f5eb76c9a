//! The lines of a pasted text, without their quoting.

use cl_dump::limits;
use std::borrow::Cow;

/// No driver may answer with more, apart from a program's source, binary or log.
const LONGEST_VALUE: usize = 1 << 20;

/// A line that is not blank.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: u32,
    pub text: Cow<'a, str>,
    pub follows_blank: bool,
    pub end: End,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Whole,
    /// The file ends here with no newline, so it may have been cut within the line.
    NoNewline,
    /// The line fills the width at which the text was wrapped or clipped, and no rest follows.
    AtMargin,
}

impl Line<'_> {
    /// As `-v` names it.
    pub fn place(&self) -> String {
        format!("line {}", self.number)
    }

    /// Whether someone put it in place of lines that they left out.
    pub fn is_elision(&self) -> bool {
        let text = self.text.trim_matches(|c: char| c.is_whitespace() || "[]()<>".contains(c));
        let is_dots = text.chars().all(|c| ".…⋮ ".contains(c));
        !text.is_empty() && is_dots || text.starts_with("...") || text.eq_ignore_ascii_case("snip")
    }

    /// Whether a driver printed it between the rows of a report.
    pub fn is_complaint(&self) -> bool {
        let text = self.text.to_ascii_lowercase();
        // This is how our listing has a refused key, whose label may be on the line before.
        let is_a_value = self.text.trim_start().starts_with("error: CL_");
        !is_a_value && ["failed:", "error:", "warning:"].iter().any(|word| text.contains(word))
    }

    /// Whether a shell, a C library or a driver says here that the program died.
    pub fn is_crash(&self) -> bool {
        let words = ["Aborted", "core dumped", "Segmentation fault", "Memory access fault"];
        words.iter().any(|word| self.text.contains(word))
    }

    pub fn is_fence(&self) -> bool {
        let text = self.text.trim_start();
        text.starts_with("```") || text.starts_with("~~~")
    }
}

pub fn split(text: &str) -> Result<Vec<Line<'_>>, String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' || c == 'x');
    limits::WORDS.check(words.filter(|word| !word.is_empty()).count())?;
    let mut lines = Vec::new();
    let mut follows_blank = false;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let bare = line.trim_end_matches(['\n', '\r']);
        let text = without_code_marks(without_quoting(bare));
        if text.trim().is_empty() {
            follows_blank = true;
            continue;
        }
        limits::LINES.check(lines.len() + 1)?;
        // A closing mark for code ends a line as surely as a newline does.
        let is_closed = bare.len() < line.len() || !bare.ends_with(text);
        let end = if is_closed { End::Whole } else { End::NoNewline };
        lines.push(Line { number, text: text.into(), follows_blank, end });
        follows_blank = false;
    }
    Ok(lines)
}

fn without_quoting(mut line: &str) -> &str {
    while let Some(quoted) = line.trim_start().strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    line
}

/// People put the marks for code on the first and last lines of a report, and not around them.
fn without_code_marks(mut line: &str) -> &str {
    for tag in ["<pre>", "<code>"] {
        line = line.strip_prefix(tag).unwrap_or(line);
    }
    for tag in ["<br>", "</pre>", "</code>"] {
        line = line.strip_suffix(tag).unwrap_or(line);
    }
    let unopened = line.trim_start().strip_prefix('`').unwrap_or(line);
    let inner = unopened.trim_matches('`');
    // A fence has one word at most, and `clinfo -l` draws its tree with a backtick.
    let is_marked = inner.trim().contains([' ', '\t']) && !inner.starts_with("--");
    if is_marked && !inner.contains('`') { inner } else { line }
}

/// Whether a text can be taken for a driver's own, and was not shortened, redacted or garbled.
pub fn is_verbatim(text: &str) -> bool {
    const MARKS: [&str; 11] = [
        "redacted",
        "(name)",
        "(uuid)",
        "(address)",
        "(secret)",
        "xxxx",
        "***",
        "...",
        "…",
        "\u{fffd}",
        " : error ",
    ];
    if text.len() > LONGEST_VALUE {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let is_within =
        |open, close| text.starts_with(open) && text.find(close) == Some(text.len() - 1);
    let is_placeholder = text.starts_with('<') || is_within('[', ']') || is_within('(', ')');
    // A word in a list of extensions that is no name comes from a line that strayed into it.
    let has_stray_word =
        text.starts_with("cl_") && text.split_whitespace().any(|word| !word.contains('_'));
    !is_placeholder && !has_stray_word && !MARKS.iter().any(|mark| lower.contains(mark))
}

/// Whether a value is small enough to be parsed.
pub fn is_of_sane_length(text: &str) -> bool {
    text.len() <= LONGEST_VALUE
}
