//! The little of C's syntax that the registry and the specification use.

use crate::input::{Place, Result};

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word)
}

/// Every name passes through here, so none can break out of generated code.
pub fn identifier(text: &str, at: &Place) -> Result<String> {
    if !is_identifier(text) {
        return Err(at.error(format!("{text:?} is not a C identifier")));
    }
    Ok(text.to_owned())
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

/// A number as both `spec/` and Rust read it.
pub fn to_literal(value: i128) -> String {
    if value < 10 { value.to_string() } else { format!("{value:#X}") }
}

/// A value's type as `spec/` spells it: one word, then `*` and `[N]`. Most pointers become `void*`.
pub fn type_spelling(text: &str) -> Option<String> {
    let (element, length) = text.split_at(text.find('[').unwrap_or(text.len()));
    let length: String = length.split_whitespace().collect();
    if !length.chars().all(|c| is_word(c) || c == '[' || c == ']') {
        return None;
    }
    let name = base_type(element)?;
    if !element.contains('*') {
        Some(format!("{name}{length}"))
    } else if matches!(name, "char" | "cl_uchar") && length == "[]" {
        Some(format!("{name}*[]"))
    } else {
        Some(format!("void*{length}"))
    }
}

/// A parameter's type as `spec/` spells it, such as `const char**`. A callback is a `const void*`.
pub fn parameter_spelling(text: &str) -> Option<String> {
    if text.contains('(') {
        return Some("const void*".into());
    }
    let name = base_type(text.split('[').next()?)?;
    // An array is passed as a pointer.
    let stars = "*".repeat(text.matches(['*', '[']).count());
    let is_const = !stars.is_empty() && words(text).any(|word| word == "const");
    Some(format!("{}{name}{stars}", if is_const { "const " } else { "" }))
}

/// The one word that names a type, without its qualifiers and stars.
fn base_type(text: &str) -> Option<&str> {
    if !text.chars().all(|c| is_word(c) || c.is_whitespace() || c == '*') {
        return None;
    }
    let words: Vec<_> = words(text).filter(|word| !matches!(*word, "const" | "struct")).collect();
    match words[..] {
        ["unsigned", "char"] | ["unsigned_char"] => Some("cl_uchar"),
        ["unsigned", "int"] => Some("cl_uint"),
        ["int"] => Some("cl_int"),
        [name] => Some(name),
        _ => None,
    }
}
