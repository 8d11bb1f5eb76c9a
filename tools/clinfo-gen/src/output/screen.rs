//! How wide text for people may be, and whether it has colour.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal};

#[derive(Clone, Copy)]
pub struct Screen {
    /// `None` in a pipe or a file, unless `COLUMNS` is set: then no value is wrapped.
    pub width: Option<usize>,
    pub has_colour: bool,
}

impl Screen {
    pub fn stdout() -> Self {
        let terminal = terminal_size::terminal_size_of(io::stdout());
        Self {
            width: columns().or(terminal.map(|(width, _)| width.0.into())),
            has_colour: io::stdout().is_terminal()
                && !anstyle_query::no_color()
                // A Windows console prints escape codes as text until it is told otherwise.
                && anstyle_query::windows::enable_ansi_colors().unwrap_or(true),
        }
    }

    pub fn file() -> Self {
        Self { width: columns(), has_colour: false }
    }

    /// The text of a view for people. Views take their width and colour from the formatter.
    pub fn render(self, view: impl Display) -> String {
        let width = self.width.unwrap_or(0);
        if self.has_colour { format!("{view:#width$}") } else { format!("{view:width$}") }
    }
}

fn columns() -> Option<usize> {
    let columns: u16 = env::var("COLUMNS").ok()?.trim().parse().ok()?;
    (columns > 0).then_some(columns.into())
}
