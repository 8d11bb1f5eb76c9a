//! Headings and two aligned columns. All text passes through here, and leaves safe for a terminal.

use cl_info::printable;
use std::fmt::{self, Display, Formatter};

/// Lists wrap at this column.
const WIDTH: usize = 110;

pub struct Page<'a, 'f> {
    pub out: &'a mut Formatter<'f>,
    /// Where values start.
    pub column: usize,
}

impl Page<'_, '_> {
    pub fn line(&mut self, indent: usize, text: &str) -> fmt::Result {
        writeln!(self.out, "{:indent$}{}", "", printable(text))
    }

    /// A line in bold, after an empty one.
    pub fn heading(&mut self, indent: usize, text: &str) -> fmt::Result {
        let (on, off) = if self.out.alternate() { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
        writeln!(self.out, "\n{:indent$}{on}{}{off}", "", printable(text))
    }

    pub fn row(&mut self, indent: usize, label: &str, value: impl Display) -> fmt::Result {
        let (label, value) = (printable(label), value.to_string());
        let width = self.column - indent - 2;
        match value.is_empty() {
            true => writeln!(self.out, "{:indent$}{label}", ""),
            false => writeln!(self.out, "{:indent$}{label:width$}  {}", "", printable(&value)),
        }
    }

    /// A row whose items run on over as many lines as they need.
    pub fn list(
        &mut self,
        indent: usize,
        mut label: &str,
        items: &[String],
        separator: &str,
    ) -> fmt::Result {
        let mut line = String::new();
        for (index, item) in items.iter().enumerate() {
            if !line.is_empty()
                && self.column + line.chars().count() + item.chars().count() >= WIDTH
            {
                self.row(indent, std::mem::take(&mut label), std::mem::take(&mut line).trim_end())?;
            }
            line += item;
            if index + 1 < items.len() {
                line += separator;
            }
        }
        self.row(indent, label, line)
    }
}
