//! The crate's one error.

use cl_info::printable;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

type Source = Box<dyn std::error::Error + Send + Sync>;

/// Why a dump, a selector, a condition or a handle cannot be used. Its text is whole, so it repeats
/// that of its source, and it is safe for a terminal.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The wrappers keep the error `Clone` and `UnwindSafe`.
    source: Option<Arc<AssertUnwindSafe<Source>>>,
}

/// What sort of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened or read. The source is the [`io::Error`].
    Io,
    /// What was read is empty, damaged, too large or too new.
    InvalidData,
    /// What was read is no dump or report at all.
    Unrecognized,
    /// A selector, a condition, a name or another argument is not valid.
    InvalidInput,
    /// This machine has no such platform or device.
    NotFound,
    /// A query of the driver failed. The source is the [`cl_info::Error`].
    Query,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// An error of the kind [`ErrorKind::InvalidInput`].
    pub fn new(message: impl fmt::Display) -> Self {
        Self::with_kind(ErrorKind::InvalidInput, message)
    }

    pub fn with_kind(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: printable(&message.to_string()).into(), source: None }
    }

    pub fn invalid_data(message: impl fmt::Display) -> Self {
        Self::with_kind(ErrorKind::InvalidData, message)
    }

    pub fn io(cause: io::Error) -> Self {
        Self::with_kind(ErrorKind::Io, &cause).caused_by(cause)
    }

    pub fn caused_by(self, cause: impl Into<Source>) -> Self {
        Self { source: Some(Arc::new(AssertUnwindSafe(cause.into()))), ..self }
    }

    /// Puts `context`, such as the name of a file, in front.
    pub fn after(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{}: {self}", printable(&context.to_string())), ..self }
    }

    /// Adds two lines that point at `token`, which must be a slice of `input`.
    pub fn at(self, input: &str, token: &str) -> Self {
        let width = |text| printable(text).chars().count();
        let before = input.get(..token.as_ptr().addr().wrapping_sub(input.as_ptr().addr()));
        let pointer = " ".repeat(before.map_or(0, width)) + &"^".repeat(width(token).max(1));
        Self { message: format!("{self}\n  {}\n  {pointer}", printable(input)), ..self }
    }
}

impl From<cl_info::Error> for Error {
    fn from(error: cl_info::Error) -> Self {
        Self::with_kind(ErrorKind::Query, error).caused_by(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let cause = self.source.as_ref()?;
        Some(cause.0.as_ref())
    }
}
