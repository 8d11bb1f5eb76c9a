//! Lines of a terminal: their width, their colours, and where text breaks.

use crate::text::{Shape, Tone};
use unicode_width::UnicodeWidthStr;

/// The escape code that starts a style.
pub type Style = &'static str;

pub const PLAIN: Style = "";
pub const BOLD: Style = "\x1b[1m";
const RESET: &str = "\x1b[0m";

/// A line may end after these. Some keys separate their names by semicolons alone.
const BREAKS: [char; 2] = [' ', ';'];
const CONTINUATION: &str = " \\";

pub fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain | Tone::Absent => PLAIN,
        Tone::Good => "\x1b[32m",
        Tone::Bad => "\x1b[31m",
        Tone::Faint | Tone::Unknown => "\x1b[2m",
    }
}

/// Collects text that is already safe for a terminal.
pub struct Screen {
    pub text: String,
    /// How many columns a line may fill. It is `usize::MAX` in a pipe.
    pub width: usize,
    has_colour: bool,
    /// How many columns the last line fills so far.
    filled: usize,
}

impl Screen {
    pub fn new(width: Option<usize>, has_colour: bool) -> Self {
        Self { text: String::new(), width: width.unwrap_or(usize::MAX), has_colour, filled: 0 }
    }

    /// Writes `text` from `column` on, or two spaces after what the line has there already.
    pub fn put(&mut self, column: usize, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let start = if self.filled == 0 { column } else { column.max(self.filled + 2) };
        self.text.extend(std::iter::repeat_n(' ', start - self.filled));
        if self.has_colour && style != PLAIN {
            self.text.extend([style, text, RESET]);
        } else {
            self.text += text;
        }
        self.filled = start + width_of(text);
    }

    pub fn end_line(&mut self) {
        self.text.push('\n');
        self.filled = 0;
    }

    /// Writes `text` from `column` on, over as many lines as it needs, and ends the last.
    pub fn put_wrapped(&mut self, column: usize, text: &str, shape: Shape, style: Style) {
        let lines = wrap(text, shape, self.width.saturating_sub(column));
        for (position, line) in lines.iter().enumerate() {
            self.put(column, line, style);
            if shape == Shape::Command && position + 1 < lines.len() {
                self.text += CONTINUATION;
            }
            self.end_line();
        }
    }
}

pub fn width_of(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub fn widest_word(text: &str) -> usize {
    text.split_inclusive(BREAKS).map(|word| width_of(word.trim_end())).max().unwrap_or_default()
}

/// Breaks `text` into one or more lines of at most `room` columns. A longer word stays whole.
pub fn wrap(text: &str, shape: Shape, room: usize) -> Vec<&str> {
    // Within quotes, a backslash would not continue the line.
    let is_quoted_command = shape == Shape::Command && text.contains(['\'', '"']);
    if width_of(text) <= room || is_quoted_command {
        return vec![text];
    }
    let room = if shape == Shape::Command { room.saturating_sub(CONTINUATION.len()) } else { room };
    let mut lines = Vec::new();
    let (mut start, mut end, mut filled) = (0, 0, 0);
    let mut add = |piece: &str| {
        let needed = width_of(piece.trim_end());
        if filled > 0 && needed > 0 && filled + needed > room {
            lines.push(text[start..end].trim_end());
            (start, filled) = (end, 0);
        }
        end += piece.len();
        filled += width_of(piece);
    };
    for item in text.split_inclusive(", ") {
        if shape == Shape::Items && width_of(item.trim_end()) <= room {
            add(item);
            continue;
        }
        for word in item.split_inclusive(BREAKS) {
            add(word);
        }
    }
    lines.push(text[start..].trim_end());
    lines
}

#[test]
fn lines_break_between_items_and_never_inside_a_word() {
    let flags = "Denorm, Round to zero, FMA";
    assert_eq!(wrap(flags, Shape::Items, 19), ["Denorm,", "Round to zero, FMA"]);
    assert_eq!(wrap(flags, Shape::Prose, 19), ["Denorm, Round to", "zero, FMA"]);
    assert_eq!(wrap("a cl_khr_fp64 b", Shape::Names, 5), ["a", "cl_khr_fp64", "b"]);
    assert_eq!(wrap("显卡 显卡", Shape::Prose, 8), ["显卡", "显卡"]);
}

#[test]
fn a_wrapped_command_can_still_be_pasted() {
    let mut screen = Screen::new(Some(16), false);
    screen.put_wrapped(2, "echo a.so | tee a.icd", Shape::Command, PLAIN);
    screen.put_wrapped(2, "mv 'my drivers' b", Shape::Command, PLAIN);
    assert_eq!(screen.text, "  echo a.so | \\\n  tee a.icd\n  mv 'my drivers' b\n");
}
