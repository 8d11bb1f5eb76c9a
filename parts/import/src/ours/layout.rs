//! Telling the headings and the rows of our listing and of our overview.

use super::labels::{self, Style};
use super::values;
use crate::pasted::evidence::{Position, Span, Step};
use crate::pasted::lines::{Line, split_row};
use cl_dump::{Import, Kind, Status};
use cl_info::KeyInfo;

/// How the listing has named each status since the first release.
const OUTCOMES: [(&str, Status); 4] = [
    ("works", Status::Ok),
    ("failed to load", Status::LoadFailed),
    ("crashed", Status::Crashed),
    ("stalled", Status::Timeout),
];
/// A value that starts below its label is indented this much more.
const BELOW: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Loader,
    Layer,
    Driver,
}

#[derive(Debug, Clone, Copy)]
pub enum Heading<'a> {
    /// The count of platforms.
    Start,
    /// What went wrong with a library, before any keys.
    Problem(Role, &'a str, Status),
    Library(Role, &'a str, Status),
    Platform {
        index: usize,
        driver: Option<usize>,
    },
    Device {
        platform: usize,
        index: usize,
        filter: &'a str,
    },
    Object {
        device: (usize, usize),
        kind: &'a str,
    },
    /// Each row below it is an object that could not be made.
    NotMade {
        device: (usize, usize),
    },
    /// One such row, with the reason for its value. Any keys of the object follow it.
    Unmade(Kind),
    End,
}

#[derive(Debug, Clone, Copy)]
pub enum Item<'a> {
    Heading(Heading<'a>),
    Key(&'static KeyInfo),
    /// A key of something else than what the latest heading names.
    Misplaced,
    /// A row of the overview's table, with a value for each of these keys.
    Cells(&'static [&'static KeyInfo]),
    /// Of a group of the overview, or of the columns of its table.
    Title,
    DeviceCount,
    DevicesError,
    RegisteredBy,
    Printed,
    ImageFormats,
}

pub struct Entry<'a> {
    pub item: Item<'a>,
    /// With the lines joined that we wrapped it over.
    pub value: String,
}

impl<'a> Heading<'a> {
    pub fn parse(line: &'a str, style: Style) -> Option<Self> {
        let line = line.trim();
        if line == Import::LAST_LINE {
            return Some(Self::End);
        }
        match line.split_once([' ', ':'])? {
            ("Number", rest) => {
                rest.strip_prefix("of platforms")?.trim().parse::<usize>().ok().map(|_| Self::Start)
            }
            ("Loader", rest) => library(Role::Loader, line, rest, style),
            ("Layer", rest) => library(Role::Layer, line, rest, style),
            ("Driver", rest) => library(Role::Driver, line, rest, style),
            ("Platform", rest) => platform(rest),
            ("Device", rest) => device(rest),
            _ => None,
        }
    }

    /// What answers the keys below it.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Library(Role::Loader, ..) => Some(Kind::Loader),
            Self::Library(Role::Layer, ..) => Some(Kind::Layer),
            Self::Platform { .. } => Some(Kind::Platform),
            Self::Device { .. } => Some(Kind::Device),
            Self::Object { kind, .. } => Kind::from_name(kind),
            Self::Unmade(kind) => Some(kind),
            _ => None,
        }
    }
}

/// `Driver 0: libx.so (crashed)`, `Driver libx.so crashed` or, in the overview, `Loader libx.so`.
fn library<'a>(
    role: Role,
    line: &'a str,
    after_role: &'a str,
    style: Style,
) -> Option<Heading<'a>> {
    for (outcome, status) in OUTCOMES {
        if let Some(title) = line.strip_suffix(')').and_then(|l| l.strip_suffix(outcome)) {
            let (_, name) = title.strip_suffix(" (")?.split_once(": ")?;
            return Some(Heading::Library(role, name, status));
        }
        if let Some(name) = after_role.strip_suffix(outcome).filter(|_| status != Status::Ok) {
            return Some(Heading::Problem(role, name.trim_end(), status));
        }
    }
    let is_title = style == Style::Overview && role != Role::Driver && !after_role.contains("  ");
    is_title.then_some(Heading::Library(role, after_role, Status::Ok))
}

/// `0: NAME (driver 1)`, with or without the name and the driver, or `0 (libx.so)`.
fn platform(text: &str) -> Option<Heading<'_>> {
    let driver = text.strip_suffix(')').and_then(|text| text.rsplit_once(" (driver "));
    let index = text.split([':', ' ']).next()?.parse().ok()?;
    Some(Heading::Platform { index, driver: driver.and_then(|(_, driver)| driver.parse().ok()) })
}

/// `0:1: NAME (opencl:gpu:0)`, with or without the name, `0:1, queue` or `0:1, not made`.
fn device(text: &str) -> Option<Heading<'_>> {
    let (platform, rest) = text.split_once(':')?;
    let (index, rest) = rest.split_at(rest.find([':', ',', ' '])?);
    let (platform, index) = (platform.parse().ok()?, index.parse().ok()?);
    Some(match rest.strip_prefix(',').map(str::trim) {
        Some("not made") => Heading::NotMade { device: (platform, index) },
        Some(kind) => Heading::Object { device: (platform, index), kind },
        None => {
            let last = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
            let filter = last.map(|(_, filter)| filter).filter(|it| it.matches(':').count() == 2);
            Heading::Device { platform, index, filter: filter.unwrap_or_default() }
        }
    })
}

/// Whether a text is surely a line of ours. The overview's first rows are also clinfo's.
pub fn is_row(text: &str) -> bool {
    labels::find(Style::Listing, text).is_some()
}

/// The style that explains the most of the lines, and how many.
pub fn likeliest(lines: &[Line]) -> (Style, usize) {
    let count = |style: Style| {
        let is_ours = |line: &&Line| {
            labels::find(style, &line.text).is_some()
                || Heading::parse(&line.text, Style::Listing).is_some()
        };
        (style, lines.iter().filter(is_ours).count())
    };
    let (listing, overview) = (count(Style::Listing), count(Style::Overview));
    if overview.1 > listing.1 { overview } else { listing }
}

/// The headings and rows among the lines, and where each stands. `heading` is taken to precede them.
pub fn entries<'a>(
    style: Style,
    lines: &'a [Line<'a>],
    mut heading: Option<Heading<'a>>,
) -> (Vec<Entry<'a>>, Vec<Span>) {
    let (mut entries, mut spans): (Vec<Entry>, Vec<Span>) = Default::default();
    // The column at which the latest row's value would go on.
    let mut column = None;
    for (at, line) in lines.iter().enumerate() {
        if let (Some(entry), Some(span)) = (entries.last_mut(), spans.last_mut())
            && span.lines.end == at
            && column == Some(line.indent())
            && !line.is_elision()
        {
            let is_unspaced = matches!(entry.item, Item::Key(key) if key.separator() == Some(';'));
            let seam = if entry.value.is_empty() || is_unspaced { "" } else { " " };
            entry.value.extend([seam, line.text.trim()]);
            span.lines.end += 1;
            span.is_joined |= labels::has_row_within(style, line.text.trim());
            continue;
        }
        let Some((item, step, value)) = row(style, heading, &line.text) else { continue };
        if let Item::Heading(next) = item {
            heading = Some(next);
        }
        column = match item {
            Item::Heading(Heading::Unmade(_))
            | Item::Key(_)
            | Item::Misplaced
            | Item::DevicesError
            | Item::RegisteredBy
            | Item::Printed => Some(value_column(line, value)),
            _ => None,
        };
        entries.push(Entry { item, value: value.into() });
        spans.push(Span {
            lines: at..at + 1,
            step,
            is_joined: labels::has_row_within(style, value),
        });
        if matches!(item, Item::Heading(Heading::End)) {
            break;
        }
    }
    (entries, spans)
}

fn value_column(line: &Line, value: &str) -> usize {
    if value.is_empty() { line.indent() + BELOW } else { line.text.trim_end().len() - value.len() }
}

/// What a line is below this heading, with its step in the order and its value.
fn row<'a>(
    style: Style,
    heading: Option<Heading>,
    line: &'a str,
) -> Option<(Item<'a>, Step, &'a str)> {
    let opens = |next: Heading<'a>, value| {
        let position = next.kind().map_or(Position::CLOSED, |kind| labels::start(style, kind));
        Some((Item::Heading(next), Step::Opens(position), value))
    };
    let kind = heading.and_then(Heading::kind);
    let is_prose = matches!(heading, Some(Heading::Problem(..)));
    if let Some((meanings, value)) = labels::find(style, line).filter(|_| !is_prose) {
        let own = meanings.iter().find(|meaning| meaning.is_of(kind));
        return Some(match own {
            Some(meaning) => (meaning.item, Step::Follows(meaning.position), value),
            None => (Item::Misplaced, Step::Follows(Position::CLOSED), value),
        });
    }
    if let Some(next) = Heading::parse(line, style) {
        let count = line.split_whitespace().next_back().filter(|_| matches!(next, Heading::Start));
        return opens(next, count.unwrap_or_default());
    }
    let (item, value) = split_row(line, false, |label| match (heading?, label) {
        (Heading::Platform { .. }, "devices" | "Number of devices") => Some(Item::DeviceCount),
        (Heading::Platform { .. }, "Listing them failed") => Some(Item::DevicesError),
        (Heading::Library(..), "registered by") => Some(Item::RegisteredBy),
        (Heading::Library(..), "printed") => Some(Item::Printed),
        (Heading::NotMade { .. } | Heading::Unmade(_), _) if line.contains("  ") => {
            Some(Item::Heading(Heading::Unmade(
                Kind::from_name(label).filter(|it| !Kind::BASIC.contains(it))?,
            )))
        }
        _ => None,
    })
    .or_else(|| (style == Style::Overview && labels::is_title(line)).then_some((Item::Title, "")))
    .or_else(|| {
        let is_table = kind == Some(Kind::ImageFormats) && values::is_of_formats(line);
        is_table.then_some((Item::ImageFormats, line.trim()))
    })?;
    match item {
        Item::Heading(next) => opens(next, value),
        _ => Some((item, Step::Anywhere, value)),
    }
}
