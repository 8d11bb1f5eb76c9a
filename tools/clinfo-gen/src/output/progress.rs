//! A count of files on stderr that rewrites itself, if stderr is a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(100);

pub struct Progress {
    done: usize,
    total: usize,
    /// `None` if nothing is to be drawn.
    last_drawn: Option<Instant>,
    /// How many columns are on the screen now.
    shown: usize,
}

impl Progress {
    pub fn new(total: usize, is_wanted: bool) -> Self {
        let is_drawn = is_wanted && io::stderr().is_terminal();
        Self { done: 0, total, last_drawn: is_drawn.then(Instant::now), shown: 0 }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.last_drawn.is_some_and(|time| time.elapsed() >= INTERVAL) {
            let line = format!("clinfo-gen: read {} of {} files", self.done, self.total);
            let _ = write!(io::stderr(), "\r{line}");
            self.shown = line.len();
            self.last_drawn = Some(Instant::now());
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
