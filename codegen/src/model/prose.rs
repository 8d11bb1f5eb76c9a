//! Sentences as Rust strings and doc comments, escaped, and wrapped to read well in a diff.

use serde::{Serialize, Serializer};

/// A text that templates see as a string literal of one line.
#[derive(Clone, Default)]
pub struct Literal(String);

impl From<String> for Literal {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{:?}", self.0))
    }
}

/// What is left of 100 columns after the indentation, less some room for a word that stays behind.
const LITERAL_WIDTH: usize = 68;
const DOC_WIDTH: usize = 86;

/// A string literal, continued over as many lines as it needs. rustfmt leaves those as they are.
pub fn literal(text: &str, indent: usize) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    let line_break = format!(" \\\n{}", " ".repeat(indent));
    format!("\"{}\"", wrap(&escaped, LITERAL_WIDTH).join(&line_break))
}

/// A doc comment: what an item means, if that is known, and then `summary`, which is Markdown.
pub fn item_doc(meaning: Option<&str>, summary: &str) -> String {
    let mut lines = Vec::new();
    if let Some(meaning) = meaning {
        lines.extend(wrap(&escape_markdown(meaning), DOC_WIDTH));
        lines.push(String::new());
    }
    lines.extend(wrap(summary, DOC_WIDTH));
    let lines: Vec<_> = lines.iter().map(|line| format!("/// {line}")).collect();
    lines.join("\n")
}

/// A doc comment of one paragraph, from sentences of `spec/`.
pub fn paragraph(text: &str) -> String {
    let lines = wrap(&escape_markdown(text), DOC_WIDTH);
    lines.iter().map(|line| format!("/// {line}")).collect::<Vec<_>>().join("\n")
}

/// In a sentence of `spec/`, only backticks are markup.
fn escape_markdown(text: &str) -> String {
    let mut markdown = String::new();
    let mut in_code = false;
    let mut previous = ' ';
    for c in text.chars() {
        in_code ^= c == '`';
        let starts_emphasis = c == '_' && !previous.is_alphanumeric();
        if !in_code && (starts_emphasis || "\\[]<>*#&~|".contains(c)) {
            markdown.push('\\');
        }
        markdown.push(c);
        previous = c;
    }
    markdown
}

/// Lines break only before a letter or a backtick, as anything else could start a Markdown list.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let may_start_line = word.starts_with(|c: char| c.is_alphabetic() || c == '`');
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width || !may_start_line => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
