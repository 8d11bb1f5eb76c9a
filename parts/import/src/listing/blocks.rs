//! Parting a listing into its headings and the rows below each.

use crate::pasted::lines::Line;
use crate::pasted::wrapping::{Shape, unwrap};
use cl_dump::{Kind, Status};

/// How the listing has named each status since the first release.
const OUTCOMES: [(&str, Status); 4] = [
    ("works", Status::Ok),
    ("failed to load", Status::LoadFailed),
    ("crashed", Status::Crashed),
    ("stalled", Status::Timeout),
];
/// A value that we wrapped goes on at least this far in.
const CONTINUATION_INDENT: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Loader,
    Layer,
    Driver,
}

#[derive(Debug, Clone, Copy)]
pub enum Heading<'a> {
    /// Its count of platforms.
    Start(usize),
    /// What went wrong with a library, before any keys.
    Problem(Role, &'a str),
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
    NotMade {
        device: (usize, usize),
    },
}

pub struct Block<'a> {
    /// `None` above the first heading.
    pub heading: Option<Heading<'a>>,
    pub rows: &'a [Line<'a>],
}

impl<'a> Heading<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim();
        if let Some(count) = line.strip_prefix("Number of platforms ") {
            return count.trim().parse().ok().map(Self::Start);
        }
        match line.split_once([' ', ':'])? {
            ("Loader", rest) => library(Role::Loader, line, rest),
            ("Layer", rest) => library(Role::Layer, line, rest),
            ("Driver", rest) => library(Role::Driver, line, rest),
            ("Platform", rest) => platform(rest),
            ("Device", rest) => device(rest),
            _ => None,
        }
    }
}

/// `Driver 0: libx.so (crashed)`, or `Driver libx.so crashed`.
fn library<'a>(role: Role, line: &'a str, after_role: &'a str) -> Option<Heading<'a>> {
    for (outcome, status) in OUTCOMES {
        if let Some(title) = line.strip_suffix(')').and_then(|l| l.strip_suffix(outcome)) {
            let (_, name) = title.strip_suffix(" (")?.split_once(": ")?;
            return Some(Heading::Library(role, name, status));
        }
        if let Some(name) = after_role.strip_suffix(outcome).filter(|_| status != Status::Ok) {
            return Some(Heading::Problem(role, name.trim_end()));
        }
    }
    None
}

/// `0: NAME (driver 1)`, with or without the name and the driver.
fn platform(text: &str) -> Option<Heading<'_>> {
    let (text, driver) = match text.strip_suffix(')').and_then(|t| t.rsplit_once(" (driver ")) {
        Some((start, driver)) => (start, driver.parse().ok()),
        None => (text, None),
    };
    let index = text.split(':').next()?.parse().ok()?;
    Some(Heading::Platform { index, driver })
}

/// `0:1: NAME (opencl:gpu:0)`, `0:1, queue` or `0:1, not made`.
fn device(text: &str) -> Option<Heading<'_>> {
    let (platform, rest) = text.split_once(':')?;
    let (index, rest) = rest.split_at(rest.find([':', ',', ' '])?);
    let (platform, index) = (platform.parse().ok()?, index.parse().ok()?);
    Some(match rest.strip_prefix(", ") {
        Some("not made") => Heading::NotMade { device: (platform, index) },
        Some(kind) => Heading::Object { device: (platform, index), kind },
        None => {
            let (_, filter) = rest.strip_suffix(')')?.rsplit_once('(')?;
            let (_, number) = filter.rsplit_once(':')?;
            number.parse::<usize>().ok()?;
            Heading::Device { platform, index, filter }
        }
    })
}

/// A row's label and its value.
pub fn split_row(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (label, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (label, value.trim_start())
}

/// Whether the line is a key's. The rest of a wrapped value may start with a constant's name.
pub fn is_key_row(line: &str) -> bool {
    let (name, _) = split_row(line);
    let mut commands = Kind::ALL.iter().filter_map(|kind| kind.command());
    name.starts_with("CL_") && commands.any(|command| command.key_named(name).is_some())
}

/// How many of the lines are a listing's.
pub fn count_rows(lines: &[Line]) -> usize {
    let is_ours = |line: &&Line| is_key_row(&line.text) || Heading::parse(&line.text).is_some();
    lines.iter().filter(is_ours).count()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines, with each wrapped one whole again.
pub fn whole_lines<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let starts = lines.iter().filter(|line| Heading::parse(&line.text).is_some());
    let margin = starts.map(|line| indent(&line.text)).min().unwrap_or(0);
    let is_continued = |line: &str| indent(line) >= margin + CONTINUATION_INDENT;
    let shape_of = |line: &str| {
        let (label, value) = split_row(line);
        let is_label = ["devices", "printed", "registered"].contains(&label)
            || Kind::from_name(label).is_some();
        let has_label = is_label && !value.is_empty() && line.trim().contains("  ");
        // Too long a value stands below its label.
        let is_label_alone = is_label && value.is_empty() && indent(line) > margin;
        if is_key_row(line) || is_label_alone {
            if value.is_empty() { Shape::Label } else { Shape::Row }
        } else if has_label || is_continued(line) || Heading::parse(line).is_some() {
            Shape::Row
        } else {
            Shape::Other
        }
    };
    let mut joined: Vec<Line> = Vec::new();
    for line in unwrap(lines, shape_of) {
        match joined.last_mut() {
            Some(row) if is_continued(&line.text) && !line.follows_blank => {
                let length = row.text.trim_end().len();
                row.text.to_mut().truncate(length);
                let seam = if row.text.ends_with(';') { "" } else { " " };
                row.text.to_mut().extend([seam, line.text.trim_start()]);
                row.end = line.end;
            }
            _ => joined.push(line),
        }
    }
    joined
}

/// The longest listing in the text.
pub fn blocks<'a>(lines: &'a [Line<'a>]) -> Vec<Block<'a>> {
    let is_start = |line: &Line| matches!(Heading::parse(&line.text), Some(Heading::Start(_)));
    let listings = lines.chunk_by(|_, next| !is_start(next) && !next.is_fence());
    let longest = listings.max_by_key(|listing| count_rows(listing)).unwrap_or_default();
    let mut blocks = Vec::new();
    for lines in longest.chunk_by(|_, next| Heading::parse(&next.text).is_none()) {
        let heading = Heading::parse(&lines[0].text);
        blocks.push(Block { heading, rows: &lines[usize::from(heading.is_some())..] });
    }
    blocks
}
