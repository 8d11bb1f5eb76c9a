//! The crate's one error.

use cl_info::printable;
use std::fmt;

/// Why a dump, a selector, a condition or a handle cannot be used. Its text is safe for a terminal.
#[derive(Debug, Clone)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(printable(&message.to_string()).into())
    }

    /// Adds two lines that point at `token`, which must be a slice of `input`.
    pub(crate) fn at(self, input: &str, token: &str) -> Self {
        let width = |text| printable(text).chars().count();
        let before = input.get(..token.as_ptr().addr().wrapping_sub(input.as_ptr().addr()));
        let pointer = " ".repeat(before.map_or(0, width)) + &"^".repeat(width(token).max(1));
        Self(format!("{self}\n  {}\n  {pointer}", printable(input)))
    }
}

impl From<cl_info::Error> for Error {
    fn from(error: cl_info::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
