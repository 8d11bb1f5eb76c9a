//! Results and messages, and where they go.

mod destination;
mod file;
mod progress;
mod screen;

use cl_info::printable;
use cl_machine::{Inventory, Origin};
pub use destination::Destination;
pub use progress::{Progress, StatusLine};
pub use screen::Screen;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    No = 1,
    Unusable = 2,
    HasGaps = 3,
}

impl Status {
    /// Gaps come first, since what was not found may be in them.
    pub fn of_listing(has_gaps: bool, has_match: bool) -> Self {
        if has_gaps {
            Status::HasGaps
        } else if has_match {
            Status::Done
        } else {
            Status::No
        }
    }
}

/// What a command prints, and how it exits.
pub struct Output {
    pub text: String,
    pub status: Status,
    /// False if the run failed or its selection matched nothing. The text then replaces no file.
    pub is_result: bool,
}

impl Output {
    pub fn new(text: String, status: Status) -> Self {
        Self { text, status, is_result: true }
    }

    pub fn done(text: String) -> Self {
        Self::new(text, Status::Done)
    }

    pub fn answer(is_yes: bool, text: String) -> Self {
        Self::new(text, if is_yes { Status::Done } else { Status::No })
    }

    /// Only an exit status.
    pub fn nothing(status: Status) -> Self {
        Self { text: String::new(), status, is_result: false }
    }
}

/// Why there is no result.
pub struct Stop {
    message: String,
    pub status: Status,
}

impl Stop {
    pub fn unusable(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: Status::Unusable }
    }

    pub fn no(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: Status::No }
    }

    pub fn say(&self) {
        say_error(&self.message);
    }
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::unusable(error.to_string())
    }
}

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// From now on, `say` and `say_lines` print nothing.
pub fn say_only_errors() {
    IS_QUIET.store(true, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    IS_QUIET.load(Ordering::Relaxed)
}

/// Writes one line to stderr.
pub fn say(message: &str) {
    say_lines(&printable(message));
}

pub fn say_lines(message: &str) {
    if !is_quiet() {
        say_error(message);
    }
}

/// Unlike `eprintln!`, this does not panic when stderr is closed.
pub fn say_error(message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    let _ = io::stderr().write_all(format!("clinfo-gen: {}\n", lines.join("\n")).as_bytes());
}

/// For a format that has no place of its own to say that it shows the sample.
pub fn labelled(inventory: &Inventory, text: impl Display) -> String {
    if inventory.origin == Origin::Sample {
        return format!("{}\n{text}", Origin::SAMPLE_NOTICE);
    }
    text.to_string()
}
