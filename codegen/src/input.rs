//! Input files, places in them, and errors that point at those places.

use std::fmt;
use std::rc::Rc;

/// A text file that the generator reads.
#[derive(Debug, Clone)]
pub struct Input {
    path: Rc<str>,
    pub(crate) text: String,
}

impl Input {
    /// Holds `text`; `path` is only for messages.
    pub fn new(path: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { path: path.into(), text }
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn place(&self, line: usize) -> Place {
        Place { path: self.path.clone(), line }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Place {
    path: Rc<str>,
    line: usize,
}

impl Place {
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(format!("{self}: {cause}"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// Why nothing was generated: `file:line: cause` wherever an input is at fault.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    /// Messages quote their inputs, so control characters are escaped.
    pub(crate) fn new(message: String) -> Self {
        let mut printable = String::new();
        for c in message.chars() {
            if c.is_control() && c != '\n' {
                printable.extend(c.escape_default());
            } else {
                printable.push(c);
            }
        }
        Self(printable)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;
