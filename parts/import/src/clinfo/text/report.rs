//! Finding each report in a text, and the part of it that each row is in.
//!
//! Both programs first describe each platform. Then each has a section, which repeats its name and
//! lists its devices. clinfo goes on to the NULL platform, and ends with the loader.

use super::labels::Label;
use super::layout::{Layout, Owner, Row, SURE};
use crate::pasted::evidence::{Evidence, Position, Span, Step};
use crate::pasted::lines::Line;
use cl_dump::Kind;
use cl_info::{ValueKind, device, platform};
use std::ops::Range;

/// How far from the start of its label a name's value starts. The names that clinfo repeats for
/// the NULL platform are indented more, and so padded less.
const LABEL_WIDTH: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    PlatformCount,
    Description,
    /// A platform's name above its devices.
    Heading,
    DeviceCount,
    Device,
    /// A title, or a row of a table.
    Detail,
    /// About the NULL platform, or about devices that the machine does not have.
    Aside,
    Loader,
}

pub struct Entry<'a> {
    pub row: Row<'a>,
    pub role: Role,
    lines: Range<usize>,
}

pub struct Report<'a> {
    pub layout: Layout,
    pub entries: Vec<Entry<'a>>,
    pub evidence: Evidence<'a>,
    /// From its first row to its last.
    pub lines: Range<usize>,
}

/// Each report, without the prose and the other programs' output around it.
pub fn reports<'a>(layout: Layout, lines: &'a [Line<'a>]) -> impl Iterator<Item = Report<'a>> {
    let mut entries = entries(layout, lines);
    assign_roles(layout, &mut entries, lines);
    let mut entries = entries.into_iter().peekable();
    std::iter::from_fn(move || {
        let mut own = vec![entries.next()?];
        let mut reached = stage(layout, &own[0]);
        while let Some(next) = entries.next_if(|next| goes_on(reached, stage(layout, next))) {
            reached = reached.max(stage(layout, &next));
            own.push(next);
        }
        let end = entries.peek().map_or(lines.len(), |next| next.lines.start);
        Some(Report::new(layout, own, &lines[..end]))
    })
    .flatten()
}

/// How far into a report a row stands. A row that goes back starts another report.
fn stage(layout: Layout, entry: &Entry) -> Option<u8> {
    match entry.role {
        Role::Heading if layout == Layout::List && entry.row.owner == FIRST_HEADING => Some(0),
        Role::PlatformCount => Some(0),
        Role::Description => Some(1),
        Role::Heading | Role::DeviceCount | Role::Device => Some(2),
        Role::Loader => Some(3),
        Role::Detail | Role::Aside => None,
    }
}

pub const FIRST_HEADING: Owner = Owner::Heading { platform: "0" };

fn goes_on(reached: Option<u8>, next: Option<u8>) -> bool {
    next.is_none() || next >= reached && next != Some(0)
}

fn entries<'a>(layout: Layout, lines: &'a [Line<'a>]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        // An error names its key, so the rest of a wrapped one can look like a raw row.
        let is_in_error =
            at > 0 && lines[at - 1].text.rsplit_once('<').is_some_and(|it| !it.1.contains('>'));
        let is_rest = is_in_error && layout == Layout::Raw && !line.text.trim().contains("  ");
        if let Some(row) = layout.row(&line.text).filter(|_| !is_rest) {
            entries.push(Entry { row, role: Role::Detail, lines: at..at + 1 });
        } else if let Some(list) = entries.last_mut()
            && list.lines.end == at
            && list
                .row
                .label
                .field()
                .is_some_and(|it| it.key.value_kind() == ValueKind::NameVersion)
            && is_versioned_item(&line.text)
        {
            list.lines.end += 1;
        }
    }
    entries
}

/// Such as `cl_khr_icd  0x400000 (1.0.0)`.
fn is_versioned_item(line: &str) -> bool {
    let mut words = line.split_whitespace().rev();
    words.next().is_some_and(|word| word.ends_with(')'))
        && words.next().is_some_and(|word| word.starts_with('0'))
}

pub fn is_name(row: &Row) -> bool {
    let names = [platform::NAME.info().id(), device::NAME.info().id()];
    row.label.field().is_some_and(|field| names.contains(&field.key.id()))
}

/// By the label alone, which does not tell a heading from a description.
fn plain_role(row: &Row) -> Role {
    match (row.label, row.label.field().map(|field| field.kind)) {
        (_, Some(Kind::Loader)) => Role::Loader,
        (_, Some(Kind::Platform)) if row.owner == Owner::Unstated => Role::Description,
        (_, Some(Kind::Platform)) => Role::Heading,
        (_, Some(_)) => Role::Device,
        (Label::PlatformCount, _) => Role::PlatformCount,
        (Label::DeviceCount, _) => Role::DeviceCount,
        (Label::Aside, _) => Role::Aside,
        _ => Role::Detail,
    }
}

fn assign_roles(layout: Layout, entries: &mut [Entry], lines: &[Line]) {
    let has_substance = |entry: &Entry| {
        matches!(plain_role(&entry.row), Role::Device | Role::DeviceCount) && !is_name(&entry.row)
    };
    let last_of_substance = entries.iter().rposition(has_substance);
    let (mut is_aside, mut has_sections, mut has_devices) = (false, false, false);
    let mut is_padded_in_full = false;
    for at in 0..entries.len() {
        let row = entries[at].row;
        let next = entries.get(at + 1).map(|next| (plain_role(&next.row), is_name(&next.row)));
        let mut role = plain_role(&row);
        if is_name(&row) && !layout.states_owners() {
            // Unless its padding says otherwise, a bare name at the end may be a repeated one.
            let padded = lines[entries[at].lines.start].text.trim().len() - row.value.len();
            let is_indented_more = is_padded_in_full && padded + 2 == LABEL_WIDTH;
            is_aside |= has_devices
                && (is_indented_more || Some(at) > last_of_substance && padded != LABEL_WIDTH);
            is_padded_in_full |= padded == LABEL_WIDTH && role == Role::Device;
            role = match (role, next) {
                (Role::Device, _) | (_, Some((Role::Description, false))) => role,
                (_, Some((Role::DeviceCount | Role::Device, _))) => Role::Heading,
                _ if has_sections => Role::Heading,
                _ => role,
            };
        }
        is_aside = match (role, next) {
            (Role::Aside, _) => true,
            (Role::Heading, Some((Role::DeviceCount, _))) => false,
            (Role::PlatformCount | Role::Loader, _) => false,
            (Role::Description, Some((Role::Description, false))) => false,
            _ => is_aside,
        };
        has_sections |= matches!(role, Role::Heading | Role::Device);
        has_devices |= role == Role::Device;
        entries[at].role = if is_aside { Role::Aside } else { role };
    }
}

impl<'a> Report<'a> {
    /// It spans from the first to the last run of rows that is surely clinfo's.
    fn new(layout: Layout, mut entries: Vec<Entry<'a>>, lines: &'a [Line<'a>]) -> Option<Self> {
        let (mut start, mut end, mut at) = (None, 0, 0);
        for run in entries.chunk_by(|a, b| a.lines.end == b.lines.start) {
            let certainty: usize = run.iter().map(|entry| usize::from(entry.row.certainty)).sum();
            // A wrapped list of extensions parts the last rows from the others.
            let goes_on =
                start.is_some() && run[0].row.label.field().is_some_and(|it| it.is_list());
            if certainty >= SURE.into() || goes_on {
                start.get_or_insert(at);
                end = at + run.len();
            }
            at += run.len();
        }
        entries.truncate(end);
        entries.drain(..start?);
        let span = |entry: &Entry| Span {
            lines: entry.lines.clone(),
            step: step(layout, entry),
            is_joined: entry.role != Role::Aside && layout.has_row_within(entry.row.value),
        };
        let evidence = Evidence::new(lines, entries.iter().map(span).collect(), false);
        let lines = entries.first()?.lines.start..entries.last()?.lines.end;
        Some(Self { layout, entries, evidence, lines })
    }

    /// Whether the row is the first that the program prints of a platform or a device.
    pub fn opens(&self, at: usize) -> bool {
        matches!(step(self.layout, &self.entries[at]), Step::Opens(_))
    }

    /// The count that the row states.
    pub fn count(&self, at: usize) -> Option<usize> {
        let count = self.entries[at].row.value.parse().ok();
        count.filter(|&count| count == 0 || self.evidence.is_whole(at))
    }
}

fn step(layout: Layout, entry: &Entry) -> Step {
    let is_first = entry.row.label.field().is_some_and(|field| layout.tool().is_first(field.key));
    match (entry.role, entry.row.position) {
        (Role::Description | Role::Device, Some(position)) if is_first => Step::Opens(position),
        (Role::Description | Role::Device | Role::Detail, position) => {
            position.map_or(Step::Anywhere, Step::Follows)
        }
        _ => Step::Opens(Position::CLOSED),
    }
}
