//! A document as text for a terminal or a pipe.

use super::grid;
use super::screen::{BOLD, Screen, Style, style_of, widest_word, width_of, wrap};
use crate::text::Text;
use crate::tree::{Block, Document, Row, Section};
use cl_info::printable;
use std::fmt;

const INDENT: usize = 2;
/// A value that needs more lines than this beside its label starts below the label instead.
const MAX_LINES_BESIDE: usize = 3;
/// Moving a value below its label must gain this many columns to be worth a line.
const LEAST_GAIN: usize = 20;

/// `{:#}` adds a terminal's escape codes, and `{:80}` wraps lines at 80 columns.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut screen = Screen::new(f.width().filter(|&width| width > 0), f.alternate());
        blocks(&mut screen, &self.blocks, Margins::default().inside(self));
        f.write_str(&screen.text)
    }
}

/// The columns at which labels and values start.
#[derive(Clone, Copy, Default)]
pub struct Margins {
    label: usize,
    value: usize,
    is_compact: bool,
}

impl Margins {
    /// Each value follows its label at once, which takes the fewest characters.
    pub const COMPACT: Self = Self { label: 0, value: 0, is_compact: true };

    /// These margins, with the value column that `section` asks for.
    pub fn inside(self, section: &Section) -> Self {
        match section.value_column {
            Some(value) if !self.is_compact => Self { value, ..self },
            _ => self,
        }
    }
}

pub fn blocks(screen: &mut Screen, blocks: &[Block], margins: Margins) {
    for block in blocks {
        match block {
            Block::Section(each) => section(screen, each, margins),
            Block::Row(each) => row(screen, each, margins),
            Block::Table(table) => grid::table(screen, table, margins.label),
            Block::Line(text) | Block::Paragraph(text) => {
                line(screen, margins.label, text, style_of(text.tone));
            }
            Block::Bullet(identifier, text) => {
                let item = Text::from(format!("- {}: {}", identifier.string, text.string));
                line(screen, margins.label, &item, style_of(text.tone));
            }
            Block::Blank => screen.end_line(),
        }
    }
}

fn section(screen: &mut Screen, section: &Section, margins: Margins) {
    if !section.title.is_empty() {
        if !screen.text.is_empty() {
            screen.end_line();
        }
        line(screen, margins.label, &section.title, BOLD);
    }
    let inner = Margins { label: margins.label + INDENT, ..margins };
    blocks(screen, &section.blocks, inner.inside(section));
}

fn line(screen: &mut Screen, column: usize, text: &Text, style: Style) {
    screen.put_wrapped(column, &printable(&text.string), text.shape, style);
}

fn row(screen: &mut Screen, row: &Row, margins: Margins) {
    let (label, value) = (printable(&row.label.string), printable(&row.value.string));
    // A narrow terminal keeps three eighths of a line for the value: 30 of 80 columns.
    let column = margins.value.min(screen.width / 8 * 5);
    let beside = column.max(margins.label + width_of(&label) + 2);
    let below = margins.label + 2 * INDENT;

    let room = screen.width.saturating_sub(beside);
    let goes_below = width_of(&value) > room && beside > below && {
        let is_long = wrap(&value, row.value.shape, room).len() > MAX_LINES_BESIDE;
        widest_word(&value) > room || (is_long && beside >= below + LEAST_GAIN)
    };
    if goes_below {
        line(screen, margins.label, &row.label, style_of(row.label.tone));
    } else {
        screen.put(margins.label, &label, style_of(row.label.tone));
    }
    let start = if goes_below { below } else { beside };
    screen.put_wrapped(start, &value, row.value.shape, style_of(row.value.tone));
}
