//! The little of C's syntax that the registry and the specification use.

use crate::input::{Place, Result};

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// Every name passes through here, so none can break out of generated code.
pub fn identifier(text: &str, at: &Place) -> Result<String> {
    let starts_well = text.starts_with(|c: char| !c.is_ascii_digit());
    match starts_well && text.chars().all(is_word) {
        true => Ok(text.to_owned()),
        false => Err(at.error(format!("{text:?} is not a C identifier"))),
    }
}

/// A decimal or hexadecimal literal, or one shifted by another: `(0x1 << 24)`.
pub fn integer(text: &str) -> Option<i128> {
    let text = text.trim().trim_matches(['(', ')']);
    if let Some((value, shift)) = text.split_once("<<") {
        let shift = literal(shift).filter(|shift| (0..64).contains(shift))?;
        return literal(value)?.checked_mul(1 << shift);
    }
    literal(text)
}

fn literal(text: &str) -> Option<i128> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

pub fn number(text: &str, at: &Place) -> Result<i128> {
    integer(text).ok_or_else(|| at.error(format!("{text:?} is not an integer")))
}

/// A type as `spec/` spells it: one word, then `*` and `[N]`. Most pointers become `void*`.
pub fn type_spelling(text: &str) -> Option<String> {
    let (element, length) = text.split_at(text.find('[').unwrap_or(text.len()));
    let length: String = length.split_whitespace().collect();
    let is_plain = |text: &str, marks: &str| text.chars().all(|c| is_word(c) || marks.contains(c));
    let element: String = element.split_whitespace().collect::<Vec<_>>().join(" ");
    if !is_plain(&element, " *") || !is_plain(&length, "[]") {
        return None;
    }
    let words = words(&element).filter(|word| !matches!(*word, "const" | "struct"));
    let name = match words.collect::<Vec<_>>()[..] {
        ["unsigned", "char"] | ["unsigned_char"] => "cl_uchar",
        ["unsigned", "int"] => "cl_uint",
        ["int"] => "cl_int",
        [name] => name,
        _ => return None,
    };
    Some(match (element.contains('*'), name, length.as_str()) {
        (false, ..) => format!("{name}{length}"),
        (true, "char" | "cl_uchar", "[]") => format!("{name}*[]"),
        (true, ..) => format!("void*{length}"),
    })
}
