//! Joining the lines that a terminal or a mail program broke.

use super::lines::{End, Line};

/// Wider than any terminal.
const WIDEST_MARGIN: usize = 400;
/// Where the values of a report start. A label alone on its line was padded this far.
const VALUE_COLUMN: usize = 49;

/// How a text was wrapped.
#[derive(Debug, Clone, Copy)]
pub struct Margin {
    pub width: usize,
    /// A terminal breaks at the last column, even within a word. Mail breaks between words.
    pub breaks_words: bool,
}

impl Margin {
    /// What stood between two parts of one line.
    pub fn seam(self, before: &str, after: &str) -> &'static str {
        let is_full = width(before, self.width) >= self.width;
        let last_word = last_word(before);
        let is_within_word = if self.breaks_words {
            is_full
        } else {
            let is_too_long = is_full && last_word.len() + first_word(after).len() > self.width;
            is_too_long || last_word.len() > 1 && last_word.ends_with('-')
        };
        let has_space = before.ends_with([' ', '\t']) || after.starts_with([' ', '\t']);
        if is_within_word || has_space { "" } else { " " }
    }

    /// Whether the text may have been cut where this line was wrapped.
    fn may_have_lost_rest(self, line: &Line, next: Option<&Line>) -> bool {
        match next {
            // Few names of extensions are longer.
            Some(next) if next.is_elision() => self.is_reached(&line.text, 40),
            Some(next) if next.follows_blank || !next.is_fence() => false,
            _ => self.breaks_words && width(&line.text, self.width) >= self.width,
        }
    }

    /// Whether `before` ends where a longer line would have been broken.
    fn is_reached(self, before: &str, next_word: usize) -> bool {
        let width = width(before, self.width);
        if self.breaks_words {
            // A paste loses the spaces at the end of a line.
            width + 3 >= self.width || before.chars().count() == self.width
        } else {
            width.max(VALUE_COLUMN) + 1 + next_word >= self.width
        }
    }
}

/// The columns that a line fills. Programs disagree on a tab's width, so that may not pass `most`.
fn width(line: &str, most: usize) -> usize {
    let line = line.trim_end();
    let columns = line.chars().fold(0, |at, c| if c == '\t' { at / 8 * 8 + 8 } else { at + 1 });
    if line.contains('\t') { columns.min(most) } else { columns }
}

fn last_word(line: &str) -> &str {
    line.rsplit([' ', '\t']).next().unwrap_or_default()
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// What a reader takes a line for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Row,
    /// A row with no value, which may be on the next line.
    Label,
    /// The rest of the line before it, or text that is no part of the report.
    Other,
}

/// Joins each line that is the rest of the one before it.
pub fn unwrap<'a>(lines: &[Line<'a>], shape_of: impl Fn(&str) -> Shape) -> Vec<Line<'a>> {
    let shapes: Vec<Shape> = lines.iter().map(|line| shape_of(&line.text)).collect();
    let rows: Vec<bool> = shapes.iter().map(|&shape| shape != Shape::Other).collect();
    let may_continue = |at: usize| {
        lines.get(at).is_some_and(|line| {
            let stands_alone = line.is_fence() || line.is_elision() || line.is_complaint();
            !rows[at] && !line.follows_blank && !stands_alone
        })
    };
    let Some(first) = rows.iter().position(|&is_row| is_row) else { return Vec::new() };
    let last = rows.iter().rposition(|&is_row| is_row).unwrap_or(first);

    let (mut widest, mut indent, mut breaks) = (0, usize::MAX, Vec::new());
    for (at, line) in lines.iter().enumerate().take(last + 2).skip(first) {
        if rows[at] {
            widest = widest.max(line.text.trim_end().chars().count());
        }
        if at <= last {
            indent = indent.min(leading_spaces(&line.text));
        }
        // Each item of a list of versions has its own line, and ends in a bracket.
        if may_continue(at + 1) && !line.text.trim_end().ends_with(')') {
            breaks.push((&*line.text, &*lines[at + 1].text));
        }
    }
    let margin = margin(widest, breaks);

    let mut joined: Vec<Line> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let rest = &line.text[indent.min(leading_spaces(&line.text))..];
        let before = (at > first && may_continue(at)).then(|| &*lines[at - 1].text);
        let seam = match before {
            // A label is parted from its value by more than one space.
            Some(_) if margin.is_some() && shapes[at - 1] == Shape::Label => Some("  "),
            Some(before) => seam(margin, before, rest),
            None => None,
        };
        match (seam, joined.last_mut()) {
            (Some(seam), Some(whole)) => {
                whole.text.to_mut().extend([seam, rest]);
                whole.end = line.end;
            }
            (None, Some(open)) if before.is_some_and(|before| closes_bracket(before, rest)) => {
                open.end = End::AtMargin;
                joined.push(line.clone());
            }
            _ => joined.push(line.clone()),
        }
        if let (Some(margin), Some(whole)) = (margin, joined.last_mut())
            && margin.may_have_lost_rest(line, lines.get(at + 1))
        {
            whole.end = End::AtMargin;
        }
    }
    if margin.is_none() {
        mark_clipped(&mut joined, widest);
    }
    joined
}

fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn closes_bracket(before: &str, after: &str) -> bool {
    let open = |line: &str| line.matches('(').count().cmp(&line.matches(')').count());
    open(before).is_gt() && open(after).is_lt()
}

/// The margin, if enough lines that stray text follows end at the width of the widest row.
fn margin(widest: usize, mut breaks: Vec<(&str, &str)>) -> Option<Margin> {
    // Two devices of one model are no more evidence than one.
    breaks.sort_unstable_by_key(|&(before, after)| (after, before.len()));
    breaks.dedup_by_key(|&mut (before, after)| (after, before.len()));
    let between_words = Margin { width: widest, breaks_words: false };
    let (mut near, mut exact) = (0, 0);
    for (before, after) in breaks {
        near += usize::from(between_words.is_reached(before, first_word(after).len()));
        exact += usize::from(width(before, widest) == widest);
    }
    let is_usual_terminal = matches!(widest, 80 | 120);
    let is_wrapped = widest <= WIDEST_MARGIN && (near >= 2 || exact == 1 && is_usual_terminal);
    is_wrapped.then_some(Margin { width: widest, breaks_words: exact * 2 > near })
}

/// What to put between the two lines, if they are one.
fn seam(margin: Option<Margin>, before: &str, after: &str) -> Option<&'static str> {
    let margin = margin.filter(|margin| margin.is_reached(before, first_word(after).len()));
    // A list of extensions can be told by its words, at whatever width it was broken.
    let has_only_names = after.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ' ');
    if has_only_names && before.contains("cl_") && (margin.is_some() || after.contains("cl_")) {
        let name = last_word(before);
        let is_whole_name = name.starts_with("cl") && name.matches('_').count() >= 2;
        if is_whole_name && after.starts_with("cl_") {
            return Some(" ");
        }
        let is_broken_prefix = name.len() < 3 && [name, after].concat().starts_with("cl_");
        let is_broken_name = name.starts_with("cl_") && !after.starts_with(['c', '0']);
        if margin.is_none() || is_broken_prefix || is_broken_name {
            return Some("");
        }
    }
    if let Some(margin) = margin {
        return Some(margin.seam(before, after));
    }
    if !closes_bracket(before, after) {
        return None;
    }
    if after.starts_with(' ') { Some("") } else { before.ends_with(',').then_some(" ") }
}

/// A pager cuts long lines off. It shows in several different lines that are all the widest.
fn mark_clipped(lines: &mut [Line], widest: usize) {
    let is_at_margin = |line: &Line| {
        let text = line.text.trim_end();
        text.chars().count() + 1 >= widest && !text.ends_with(')')
    };
    let exact = lines.iter().filter(|line| line.text.chars().count() == widest);
    let mut labels: Vec<_> = exact.filter(|line| is_at_margin(line)).collect();
    labels.dedup_by_key(|line| first_word(&line.text).to_owned());
    if labels.len() >= 2 && matches!(widest, 79 | 80 | 119 | 120) {
        for line in lines.iter_mut().filter(|line| is_at_margin(line)) {
            line.end = End::AtMargin;
        }
    }
}
