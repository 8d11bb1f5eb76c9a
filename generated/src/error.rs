//! Why a query has no value.

use crate::registry::meanings::UNNAMED_ERRORS;
use crate::types::ErrorCode;
use crate::{Command, Input, Need, printable};
use std::fmt;

/// The result of a query.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A query that failed: which key, and why.
#[derive(Clone, Copy)]
pub struct Error {
    pub(crate) command: &'static Command,
    pub(crate) id: u32,
    pub(crate) kind: ErrorKind,
}

/// Why a query failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The OpenCL library could not be loaded, for this reason.
    NoLibrary(&'static str),
    /// The driver does not know the key: it said `CL_INVALID_VALUE`, also when asked for the size.
    Unsupported,
    /// The library or the platform does not have the command.
    UnsupportedCommand,
    /// The driver returned this error.
    Driver(ErrorCode),
    /// The driver answered, but not with a value of the key's type.
    Malformed(Malformed),
    /// The driver was not asked, since the key needs a special object and may crash on another.
    /// The unsafe method `assume` of a live [`Info`](crate::Info) vouches for the object.
    Needs(Need),
    /// The driver was not asked, since the key reads this input and was given no valid one.
    NeedsInput(Input),
    /// The driver was not asked, since an argument is wrong, such as a device of another context.
    /// The code is the one that the specification gives for that mistake.
    InvalidArgument(ErrorCode),
    /// A recording does not have the key, as a pasted report often does not.
    NotRecorded,
    /// When the recording was made, the driver crashed, stalled or gave no usable answer.
    RecordedFailure,
}

/// What is wrong with an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Malformed {
    /// It has `got` bytes, where a value or an item of a list has `expected`.
    WrongSize {
        /// The size of the type.
        expected: usize,
        /// The size of the answer.
        got: usize,
    },
    /// The driver claims this many bytes, which is past the limit.
    TooLarge(u64),
    /// It is wider than its type, and the number does not fit.
    OutOfRange,
    /// It points to no readable string.
    BadPointer,
    /// The driver wrote past the end of the buffer.
    Overrun,
    /// It kept growing while it was being read.
    Unstable,
}

impl Error {
    /// Why it failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The key's C name, unless it was asked by a number that the registry lacks.
    pub fn key(&self) -> Option<&'static str> {
        self.command.key(self.id).map(|key| key.name())
    }

    /// The code that the driver returned, if it returned an error.
    pub fn code(&self) -> Option<ErrorCode> {
        match self.kind {
            ErrorKind::Unsupported => Some(ErrorCode::INVALID_VALUE),
            ErrorKind::Driver(code) => Some(code),
            _ => None,
        }
    }
}

/// For keys that a driver need not have.
pub trait Optional<T> {
    /// `Ok(None)` if the key or its command is unsupported, the driver has kept no information on
    /// a kernel's arguments, or a recording does not have the key. Other errors stay errors, such as
    /// that of an index past the last argument.
    fn optional(self) -> Result<Option<T>>;
}

impl<T> Optional<T> for Result<T> {
    fn optional(self) -> Result<Option<T>> {
        use ErrorKind::{NotRecorded, Unsupported, UnsupportedCommand};
        match self {
            Ok(value) => Ok(Some(value)),
            Err(Error { kind: Unsupported | UnsupportedCommand | NotRecorded, .. }) => Ok(None),
            Err(Error { kind: ErrorKind::Driver(code), command, .. })
                if command.absent == Some(code.as_raw()) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

impl From<Malformed> for ErrorKind {
    fn from(malformed: Malformed) -> Self {
        ErrorKind::Malformed(malformed)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (command, kind) = (self.command.name(), self.kind);
        match self.key() {
            Some(key) => write!(f, "{command}({key}): {kind}"),
            None => write!(f, "{command}({:#x}): {kind}", self.id),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoLibrary(why) => write!(f, "no OpenCL library: {}", printable(why)),
            Self::Unsupported => f.write_str("unsupported (CL_INVALID_VALUE)"),
            Self::UnsupportedCommand => f.write_str("unsupported (no such function)"),
            Self::Driver(code) => write!(f, "the driver returned {code}"),
            Self::Malformed(malformed) => malformed.fmt(f),
            Self::Needs(need) => write!(f, "not asked: needs {need}"),
            Self::NeedsInput(input) => write!(f, "not asked: needs {input}"),
            Self::InvalidArgument(code) => write!(f, "not asked: an argument is wrong ({code})"),
            Self::NotRecorded => f.write_str("not recorded"),
            Self::RecordedFailure => f.write_str("the driver failed when this was recorded"),
        }
    }
}

/// `{:#}` leaves out the leading "malformed: ".
impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !f.alternate() {
            f.write_str("malformed: ")?;
        }
        match self {
            Self::WrongSize { expected, got } => write!(f, "{got} bytes, for a type of {expected}"),
            Self::TooLarge(size) => write!(f, "{size} bytes is past the limit"),
            Self::OutOfRange => f.write_str("the number does not fit its type"),
            Self::BadPointer => f.write_str("a pointer to no readable string"),
            Self::Overrun => f.write_str("written past the end of the buffer"),
            Self::Unstable => f.write_str("its size keeps growing"),
        }
    }
}

/// Its source is the driver's [`ErrorCode`], or what was [`Malformed`].
impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.kind {
            ErrorKind::Unsupported => Some(&ErrorCode::INVALID_VALUE),
            ErrorKind::Driver(code) => Some(code),
            ErrorKind::Malformed(malformed) => Some(malformed),
            _ => None,
        }
    }
}

impl ErrorCode {
    /// The codes that drivers are known to return and that have no name, such as NVIDIA's -9999.
    /// Each has a [`meaning`](Self::meaning).
    pub fn unnamed() -> impl Iterator<Item = Self> {
        UNNAMED_ERRORS.iter().map(|&(code, _)| Self::from_raw(code))
    }
}

impl std::error::Error for ErrorCode {}
impl std::error::Error for Malformed {}
