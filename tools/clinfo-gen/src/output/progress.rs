//! A line on stderr that rewrites itself, if stderr is a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(100);

pub struct StatusLine {
    is_drawn: bool,
    /// How many columns are on the screen now.
    shown: usize,
}

impl StatusLine {
    pub fn new() -> Self {
        Self { is_drawn: io::stderr().is_terminal(), shown: 0 }
    }

    pub fn show(&mut self, message: &str) {
        if self.is_drawn {
            let line = format!("{:1$}", format!("clinfo-gen: {message}"), self.shown);
            let _ = write!(io::stderr(), "\r{line}");
            self.shown = line.len();
        }
    }

    /// Clears the line, so that something else can be printed on it.
    pub fn erase(&mut self) {
        if self.shown > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.shown));
            self.shown = 0;
        }
    }
}

/// A count of the files that were read.
pub struct Progress {
    done: usize,
    total: usize,
    /// `None` if nothing is to be drawn.
    last_drawn: Option<Instant>,
    line: StatusLine,
}

impl Progress {
    pub fn new(total: usize, is_wanted: bool) -> Self {
        Self { done: 0, total, last_drawn: is_wanted.then(Instant::now), line: StatusLine::new() }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.last_drawn.is_some_and(|time| time.elapsed() >= INTERVAL) {
            self.line.show(&format!("read {} of {} files", self.done, self.total));
            self.last_drawn = Some(Instant::now());
        }
    }

    pub fn erase(&mut self) {
        self.line.erase();
    }
}
