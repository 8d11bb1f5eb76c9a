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
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let is_within_word = if self.breaks_words {
            is_full
        } else {
            let is_too_long = is_full && last_word.len() + first_word(after).len() > self.width;
            is_too_long || last_word.len() > 1 && last_word.ends_with('-')
        };
        let has_space = before.ends_with([' ', '\t']) || after.starts_with([' ', '\t']);
        if is_within_word || has_space { "" } else { " " }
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

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// Joins each line that is the rest of the one before it. `is_row` knows the lines that are not.
pub fn unwrap<'a>(lines: &[Line<'a>], is_row: impl Fn(&str) -> bool) -> Vec<Line<'a>> {
    let rows: Vec<bool> = lines.iter().map(|line| is_row(&line.text)).collect();
    let may_continue = |at: usize| {
        lines.get(at).is_some_and(|line| {
            !rows[at] && !line.follows_blank && !line.is_fence() && !line.is_elision()
        })
    };
    let (Some(first), Some(last)) = (rows.iter().position(|&r| r), rows.iter().rposition(|&r| r))
    else {
        return Vec::new();
    };
    let mut widest = 0;
    let mut indent = usize::MAX;
    let mut breaks = Vec::new();
    for (at, line) in lines.iter().enumerate().skip(first) {
        if rows[at] {
            widest = widest.max(line.text.trim_end().chars().count());
        }
        if at <= last {
            indent = indent.min(line.text.len() - line.text.trim_start_matches(' ').len());
        }
        // Each item of a list of versions has its own line, and ends in a bracket.
        if at <= last + 1 && may_continue(at + 1) && !line.text.trim_end().ends_with(')') {
            breaks.push((&*line.text, &*lines[at + 1].text));
        }
    }
    let margin = margin(widest, &breaks);

    let mut joined: Vec<Line> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let rest = line.text.strip_prefix(&*" ".repeat(indent.min(16))).unwrap_or(&line.text);
        if at > first
            && may_continue(at)
            && let Some(seam) = seam(margin, &lines[at - 1].text, rest)
            && let Some(whole) = joined.last_mut()
        {
            whole.text.to_mut().extend([seam, rest]);
            whole.end = line.end;
        } else {
            joined.push(line.clone());
        }
        let is_last = lines.get(at + 1).is_none_or(|next| next.is_fence() || next.is_elision());
        // Few names of extensions are longer.
        let may_go_on = margin.is_some_and(|margin| margin.is_reached(&line.text, 40));
        if is_last
            && may_go_on
            && let Some(whole) = joined.last_mut()
        {
            whole.end = End::AtMargin;
        }
    }
    if margin.is_none() {
        mark_clipped(&mut joined, widest);
    }
    joined
}

/// The margin, if enough lines that stray text follows end at the width of the widest row.
fn margin(widest: usize, breaks: &[(&str, &str)]) -> Option<Margin> {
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
    if let Some(margin) = margin
        && margin.is_reached(before, first_word(after).len())
    {
        return Some(margin.seam(before, after));
    }
    // A list of extensions can be told by its words, at whatever width it was broken.
    let has_only_names = after.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ' ');
    if before.contains("cl_") && has_only_names && after.contains("cl_") {
        return Some(if after.starts_with("cl_") { " " } else { "" });
    }
    None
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
