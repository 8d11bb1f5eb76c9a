//! What a value's own text shows of its way to us.

use cl_info::{Extension, KeyInfo};
use cl_keys::KeyPolicy;

/// No driver may answer with more, apart from a program's source, binary or log.
pub const LONGEST_VALUE: usize = 1 << 20;
/// What pagers and editors put where they clip or wrap a line.
const EDGE_MARKS: [char; 6] = ['>', '$', '…', '→', '\\', '='];

/// Whether a text can be taken for the driver's own.
pub fn is_verbatim(key: &KeyInfo, text: &str) -> bool {
    let is_name = |item: &str| {
        let is_plain = item.bytes().all(|c| c.is_ascii_alphanumeric() || b"_.+-".contains(&c));
        is_plain && (item.contains('_') || !key.has_own_rows())
    };
    // A wider gap than any name has is the indent of a line that was joined to this one.
    let is_joined = key.separator().is_none() && text.contains("                ");
    let is_cut = key.has_own_rows() && ends_abruptly(text);
    key.split(text).is_none_or(|mut items| items.all(is_name))
        && !is_joined
        && !is_cut
        && !is_replaced(text)
        && !is_damaged(text)
}

/// Whether someone hid the value, or an error or the next key stands in its place.
fn is_replaced(text: &str) -> bool {
    const MARKS: [&str; 8] =
        ["redacted", "(name)", "(uuid)", "(address)", "(secret)", "xxxx", "**", " : error "];
    let lower = text.to_ascii_lowercase();
    let is_within =
        |open, close| text.starts_with(open) && text.find(close) == Some(text.len() - 1);
    text.starts_with('<')
        || text.starts_with("error: ")
        || text.starts_with("CL_")
        || is_within('[', ']')
        || is_within('(', ')')
        || MARKS.iter().any(|mark| lower.contains(mark))
}

/// Whether a text was shortened, garbled or escaped.
pub fn is_damaged(text: &str) -> bool {
    const MARKS: [&str; 9] = ["...", "…", "\u{fffd}", "\x1b", "[0m", "</", "/>", "<-", "<br"];
    MARKS.iter().any(|mark| text.contains(mark))
        || text.trim_end_matches('b').ends_with('<')
        || has_edge_mark(text)
        || text.matches('(').count() != text.matches(')').count()
        || is_escaped(text)
}

/// Whether a text was escaped for Markdown, HTML or mail.
pub fn is_escaped(text: &str) -> bool {
    let after = |mark: char| text.split(mark).skip(1);
    let is_entity = |rest: &str| {
        rest.split_once(';').is_some_and(|(name, _)| name.len() < 8 && !name.contains(' '))
    };
    let is_byte = |rest: &str| rest.get(..2).is_some_and(|hex| u8::from_str_radix(hex, 16).is_ok());
    after('\\').any(|rest| rest.starts_with(|c| "_*()[].+-#".contains(c)))
        || after('&').any(is_entity)
        || after('=').any(is_byte)
}

fn has_edge_mark(text: &str) -> bool {
    text.ends_with(EDGE_MARKS) && !(text.ends_with('>') && text.contains('<'))
}

/// Whether a line ends in a pager's mark, or in the first half of an extension's name.
pub fn ends_abruptly(line: &str) -> bool {
    let line = line.trim_end();
    let word = line.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_half_name = line.contains("cl_")
        && Extension::named(word).is_none()
        && Extension::all().iter().any(|extension| extension.name().starts_with(word));
    is_half_name || has_edge_mark(line)
}
