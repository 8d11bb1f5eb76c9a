//! Reading values back from the text that they print as.

use crate::{Command, Names, Uuid, Version, printable};
use std::fmt;
use std::str::FromStr;

/// A text that is no value of the type that it was parsed as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    text: String,
    expected: String,
}

impl ParseError {
    fn new(text: &str, expected: impl Into<String>) -> Self {
        Self { text: text.to_owned(), expected: expected.into() }
    }

    pub(crate) fn no_key(text: &str, command: &Command) -> Self {
        Self::new(text, format!("a key of {}", command.name()))
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\" is not {}", printable(&self.text), self.expected)
    }
}

impl std::error::Error for ParseError {}

/// A constant's C name, or a number in decimal or hex.
pub(crate) fn constant<T: TryFrom<i128>>(text: &str, names: &Names) -> Result<T, ParseError> {
    let number =
        if let Some(constant) = names.by_name(text).or_else(|| names.holding(-1).by_name(text)) {
            Some(constant.value)
        } else if let Some(digits) = text.strip_prefix("0x") {
            u64::from_str_radix(digits, 16).ok().map(i128::from)
        } else {
            text.parse().ok()
        };
    let value = number.and_then(|number| T::try_from(number).ok());
    value.ok_or_else(|| ParseError::new(text, format!("a value of {}", names.c_type())))
}

/// Constants with `|` between them.
pub(crate) fn flags(text: &str, names: &Names) -> Result<u64, ParseError> {
    let mut bits = 0;
    for word in text.split('|') {
        bits |= constant::<u64>(word.trim(), names)?;
    }
    Ok(bits)
}

/// From `3.0.1`, `3.0` or `3`. A part that is too large for its bits is an error.
impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refusal = || ParseError::new(text, "a version such as 3.0 or 3.0.1");
        let mut parts = [0; 3];
        for (position, part) in text.splitn(parts.len(), '.').enumerate() {
            parts[position] = part.parse().map_err(|_| refusal())?;
        }
        let version = Version::new(parts[0], parts[1], parts[2]);
        if [version.major(), version.minor(), version.patch()] != parts {
            return Err(refusal());
        }
        Ok(version)
    }
}

/// From 32 hex digits, with or without dashes.
impl FromStr for Uuid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let digits = text.replace('-', "");
        if digits.len() == 32
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            && let Ok(number) = u128::from_str_radix(&digits, 16)
        {
            return Ok(Uuid(number.to_be_bytes()));
        }
        Err(ParseError::new(text, "a UUID of 32 hex digits"))
    }
}
