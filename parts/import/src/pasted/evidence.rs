//! What the lines around a row prove about it. Every reader of text asks here.
//!
//! Nothing is mended. A value counts if a row follows that may follow it, and rows belong to one
//! platform or device only while none is missing between them.

use super::lines::Line;
use super::marks;
use cl_dump::Import;
use std::ops::Range;

/// Wider than any window.
const WIDEST_WINDOW: usize = 400;
/// Narrower than any window, and than the labels of most reports.
const NARROWEST_WINDOW: usize = 48;

/// In no report does a value after a short label start further right.
const LAST_VALUE_COLUMN: usize = 60;

/// Fewer rows than this may have been picked by hand, each with all of its lines.
const MANY_ROWS: usize = 40;

/// A row's place in the order in which a program prints a platform or a device.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    rank: usize,
    /// The rank of the next row that is always printed.
    until: Option<usize>,
}

impl Position {
    /// After a heading or a count, which no key's row follows.
    pub const CLOSED: Self = Self::new(usize::MAX, None);

    pub const fn new(rank: usize, until: Option<usize>) -> Self {
        Self { rank, until }
    }

    fn leads_to(self, next: Self) -> bool {
        self.rank < next.rank && self.until.is_none_or(|until| next.rank <= until)
    }

    /// A title may also stand alone.
    fn may_be_last(self) -> bool {
        self.until.is_none() || self.rank == 0
    }
}

/// What a row does to the order.
#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// It ends one platform, device or other part, and starts the next.
    Opens(Position),
    Follows(Position),
    Anywhere,
}

/// A row, with the lines below it that hold the rest of its value.
pub struct Span {
    pub lines: Range<usize>,
    pub step: Step,
    /// Whether its value has swallowed another row, as when a newline was lost.
    pub is_joined: bool,
}

/// Whether a report has the platforms and devices that it announces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Census {
    Complete,
    /// Some are missing, though the report's end is there.
    Thinned,
    /// It has lost a count or its end.
    Open,
}

/// Rows are known by their index.
pub struct Evidence<'a> {
    lines: &'a [Line<'a>],
    spans: Vec<Span>,
    /// Whether rows are missing before each row, by the order.
    gaps: Vec<bool>,
    gap_count: usize,
    /// Whether each row goes back in the order, and so is about something else.
    reversals: Vec<bool>,
    /// Whether an elision, or a line of several rows, stands before each row.
    elisions: Vec<bool>,
    has_elisions: bool,
    /// Whether empty lines stand between some rows. grep leaves none.
    has_blanks: bool,
    /// The width of the widest row.
    margin: usize,
    is_clipped: bool,
}

impl<'a> Evidence<'a> {
    /// `is_filled` says that the program wrapped its own lines, so that many reach one margin.
    pub fn new(lines: &'a [Line<'a>], spans: Vec<Span>, is_filled: bool) -> Self {
        let (gaps, reversals, gap_count) = find_gaps(&spans);
        let mut elisions = vec![false];
        for (pair, &has_gap) in spans.windows(2).zip(gaps.iter().skip(1)) {
            let between = &lines[pair[0].lines.end..pair[1].lines.start];
            // Whatever stands in brackets where rows are missing says that they are.
            let is_mark = |line: &Line| {
                line.is_elision() || has_gap && line.text.trim_start().starts_with(['[', '<', '('])
            };
            elisions.push(pair[0].is_joined || between.iter().any(is_mark));
        }
        let after_blank = |span: &&Span| lines[span.lines.start].follows_blank;
        let blanks = spans.iter().skip(1).filter(after_blank).count();
        let rows = Vec::from_iter(spans.iter().flat_map(|span| &lines[span.lines.clone()]));
        let margin = rows.iter().map(|line| line.width()).max().unwrap_or_default();
        let body =
            spans.first().map_or(0, |it| it.lines.start)..spans.last().map_or(0, |it| it.lines.end);
        let is_clipped = if is_filled {
            // A clip would halve some extension's name, but a part of a report may have none.
            let widest = || rows.iter().filter(|line| line.width() + 1 >= margin);
            let has_end = rows.last().is_some_and(|line| line.text.trim() == Import::LAST_LINE);
            widest().any(|line| marks::ends_abruptly(&line.text))
                || !has_end && !widest().any(|line| line.text.contains("cl_"))
        } else {
            is_clipped(&lines[body], margin)
        };
        Self {
            is_clipped,
            reversals,
            has_elisions: elisions.contains(&true),
            has_blanks: 0 < blanks && blanks + 1 < spans.len(),
            lines,
            spans,
            gaps,
            gap_count,
            elisions,
            margin,
        }
    }

    pub fn lines(&self, row: usize) -> &'a [Line<'a>] {
        &self.lines[self.spans[row].lines.clone()]
    }

    /// The lines between a row and the next one, or the end of the text.
    pub fn strays(&self, row: usize) -> &'a [Line<'a>] {
        let end = self.spans.get(row + 1).map_or(self.lines.len(), |next| next.lines.start);
        &self.lines[self.spans[row].lines.end..end]
    }

    /// Whether an empty line parts a row from the one before it.
    pub fn follows_blank(&self, row: usize) -> bool {
        self.has_blanks && self.lines(row)[0].follows_blank
    }

    pub fn has_gaps(&self) -> bool {
        self.gap_count > 0
    }

    /// Whether the text shows that lines were left out.
    pub fn is_excerpt(&self) -> bool {
        self.has_elisions || self.is_grepped()
    }

    /// Whether rows are missing from what is otherwise a program's whole output.
    pub fn has_holes(&self) -> bool {
        self.has_gaps() && self.spans.len() >= MANY_ROWS && !self.is_picked()
    }

    pub fn has_blanks(&self) -> bool {
        self.has_blanks
    }

    pub fn is_joined(&self, row: usize) -> bool {
        self.spans[row].is_joined
    }

    pub fn is_grepped(&self) -> bool {
        self.has_gaps() && !self.has_blanks
    }

    /// Whether rows were picked one by one, by grep or by hand. That keeps each line whole, while
    /// a deletion may start within a row.
    fn is_picked(&self) -> bool {
        self.gap_count * 16 > self.spans.len() && (self.gap_count >= 2 || !self.has_blanks)
    }

    /// Whether no deletion stands between a row and the one before it.
    pub fn adjoins(&self, row: usize) -> bool {
        row < self.spans.len() && !self.elisions[row] && (!self.gaps[row] || self.is_picked())
    }

    /// Whether a row is about the same platform or device as the one before it.
    pub fn belongs(&self, row: usize, census: Census) -> bool {
        match census {
            // To run into another device, a deletion would have taken that one's first row.
            Census::Complete => true,
            // Nothing tells where the missing ones stood.
            Census::Thinned if !self.has_elisions => self.has_gaps() && !self.gaps[row],
            _ if self.reversals[row] || self.gaps[row] && self.is_grepped() => false,
            _ => self.adjoins(row),
        }
    }

    /// Whether a value that has one line is all there.
    pub fn is_whole(&self, row: usize) -> bool {
        self.adjoins(row + 1) && self.has_its_end(row)
    }

    /// Whether a value that may go on in the lines below it is all there.
    pub fn is_whole_list(&self, row: usize) -> bool {
        // A few rows that grep kept may well have no gap between them.
        let may_be_grepped = self.is_grepped() || !self.has_blanks && self.spans.len() < 30;
        self.is_whole(row) && !may_be_grepped && self.possible_rest(row).is_none()
    }

    /// Whether a row was neither clipped nor wrapped. It may still have been cut.
    pub fn has_its_end(&self, row: usize) -> bool {
        !self.is_clipped(row)
            && !self.possible_rest(row).is_some_and(Line::is_elision)
            && !self.is_wrapped(row)
    }

    pub fn has_wraps(&self) -> bool {
        (0..self.spans.len()).any(|row| self.is_wrapped(row))
    }

    /// Whether the line after a row would not have had room in it.
    fn is_wrapped(&self, row: usize) -> bool {
        let (Some(last), Some(rest)) = (self.lines(row).last(), self.possible_rest(row)) else {
            return false;
        };
        let reach = last.width() + rest.text.split_whitespace().next().map_or(0, str::len);
        reach >= NARROWEST_WINDOW && reach * 3 / 2 >= self.margin
    }

    /// Whether a row has no value because there is none, and not because it went elsewhere.
    pub fn may_be_empty(&self, row: usize) -> bool {
        let is_followed = self.strays(row).first().is_some_and(|stray| !stray.follows_blank);
        let had_room = self.margin > LAST_VALUE_COLUMN.max(self.lines(row)[0].width() + 12);
        !self.is_clipped && !is_followed && had_room
    }

    pub fn is_clipped(&self, row: usize) -> bool {
        self.is_clipped && self.is_at_margin(row)
    }

    /// Whether a window's edge could have ended a row, even within the spaces after it.
    pub fn is_at_margin(&self, row: usize) -> bool {
        self.lines(row)
            .iter()
            .any(|line| line.width().max(line.text.chars().count()) + 1 >= self.margin)
    }

    /// The line after a row, if it could be more of that row.
    fn possible_rest(&self, row: usize) -> Option<&'a Line<'a>> {
        let next = self.strays(row).iter().find(|line| !line.is_message())?;
        // Where every line follows an empty one, that parts nothing.
        (!next.follows_blank || self.lines(row)[0].follows_blank && !self.has_blanks)
            .then_some(next)
    }
}

/// Whether rows are missing before each row, whether it goes back, and how many gaps there are.
fn find_gaps(spans: &[Span]) -> (Vec<bool>, Vec<bool>, usize) {
    let (mut gaps, mut reversals, mut count) =
        (vec![false; spans.len()], vec![false; spans.len()], 0);
    let mut latest: Option<(usize, Position)> = None;
    for (row, span) in spans.iter().enumerate() {
        let (Step::Opens(position) | Step::Follows(position)) = span.step else { continue };
        if let Some((earlier, before)) = latest {
            let opens = matches!(span.step, Step::Opens(_));
            if !(if opens { before.may_be_last() } else { before.leads_to(position) }) {
                // Rows that may stand anywhere could be from either side of the gap.
                gaps[earlier + 1..=row].fill(true);
                reversals[earlier + 1..=row].fill(!opens && position.rank <= before.rank);
                count += 1;
            }
        }
        latest = Some((row, position));
    }
    (gaps, reversals, count)
}

/// A clip shows in a line that stops short at the margin, or in different rows that all reach it.
fn is_clipped(lines: &[Line], margin: usize) -> bool {
    // A clip that falls on a space leaves a line one shorter.
    let at_margin = lines.iter().filter(|line| (margin..=margin + 1).contains(&(line.width() + 1)));
    let (mut labels, mut endings) = (Vec::new(), Vec::new());
    for line in at_margin {
        if marks::ends_abruptly(&line.text) {
            return true;
        }
        // Each item of a list of versions is as long as the others.
        if !line.text.trim_end().ends_with(')') {
            labels
                .push(String::from_iter(line.text.chars().take(50).filter(|c| c.is_alphabetic())));
            endings.push(String::from_iter(line.text.trim_end().chars().rev().take(48)));
        }
    }
    let distinct = |mut texts: Vec<String>| {
        texts.sort_unstable();
        texts.dedup();
        texts.len()
    };
    let enough = if margin < 100 { 3 } else { 2 };
    margin <= WIDEST_WINDOW && distinct(labels).min(distinct(endings)) >= enough
}
