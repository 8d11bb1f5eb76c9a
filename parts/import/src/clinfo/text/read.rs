//! From a report's rows to the dump that it describes.

use super::labels::Label;
use super::layout::Layout;
use super::outline::{Outline, Section, has_end};
use super::report::{Report, Role, is_name, reports};
use super::rows::{self, Reading};
use crate::Found;
use crate::clinfo::spelling::{abi, is_failed_build};
use crate::pasted::evidence::Census;
use crate::pasted::lines::Line;
use cl_dump::schema::{Device, Dump, Library, Object, Platform};
use cl_dump::{Answers, Import, Kind, ReportFormat};
use cl_info::{device, platform};
use std::collections::HashMap;
use std::ops::Range;

const MOST_LINES_OF_LOG: usize = 10;

/// Each report among the lines.
pub fn read(layout: Layout, lines: &[Line]) -> Result<Vec<Found>, String> {
    let mut found = Vec::new();
    for report in reports(layout, lines) {
        let mut reader = Reader {
            report: &report,
            import: Import::new(layout.format()),
            is_read: vec![false; report.entries.len()],
            has_answers: false,
        };
        let outline = Outline::new(&report)?;
        let is_counted = outline.platform_count.is_some();
        let dump = reader.dump(outline);
        // Otherwise the rows were only words that look like labels.
        if reader.has_answers || is_counted {
            found.push(Found { dump, lines: report.lines.clone(), has_end: has_end(&report) });
            crate::check_count(found.len())?;
        }
    }
    Ok(found)
}

struct Reader<'a> {
    report: &'a Report<'a>,
    import: Import,
    /// Whether each row has been accounted for.
    is_read: Vec<bool>,
    has_answers: bool,
}

fn new_answers(kind: Kind) -> Answers {
    Answers::new(Some(kind), abi())
}

fn name(platform: &Answers) -> &str {
    platform.text(platform::NAME)
}

impl Reader<'_> {
    fn dump(&mut self, mut outline: Outline) -> Dump {
        let report = self.report;
        let census = outline.census(report);
        let is_listed_whole = report.layout == Layout::List && outline.is_whole_list(report);
        // Raw rows have no order that would show where one platform's end.
        let is_intact = |rows: &Range<usize>| {
            report.entries[rows.clone()].iter().any(|entry| is_name(&entry.row))
                && rows.clone().all(|row| report.evidence.adjoins(row))
        };
        let has_every_description = outline.platform_count == Some(outline.descriptions.len())
            && (report.layout != Layout::Raw || outline.descriptions.iter().all(is_intact));
        outline.detach_strangers(report, census);

        let mut dump = Dump::empty();
        let is_unbroken = !report.evidence.has_gaps() && !report.evidence.is_excerpt();
        // One that is missing from the middle may have left its last rows to the one before it.
        let is_only_cut = is_unbroken
            && report.layout != Layout::Raw
            && (outline.platform_count.is_none() || outline.sections.is_empty());
        let mut descriptions = Vec::new();
        for mut rows in outline.descriptions {
            if !has_every_description && !is_only_cut {
                rows.end = rows.start + 1;
            }
            let census = if has_every_description { Census::Complete } else { Census::Open };
            descriptions.push(self.answers(Kind::Platform, rows, census).0);
        }
        let sections = outline.sections.into_iter().map(|section| self.section(section, census));
        let mut sections = Vec::from_iter(sections);
        sections.retain(|it| {
            census == Census::Complete || !it.answers.is_empty() || !it.devices.is_empty()
        });
        let has_every_heading = sections.iter().all(|it| !name(&it.answers).is_empty());
        let pairing = if has_every_description
            && (census == Census::Complete
                || is_unbroken && census == Census::Open && has_every_heading)
        {
            Pairing::InOrder
        } else if has_every_description || is_unbroken && has_end(report) {
            Pairing::ByName
        } else {
            Pairing::None
        };
        dump.platforms = pair_up(descriptions, sections, pairing);

        if let Some(start) = report.entries.iter().position(|entry| entry.role == Role::Loader) {
            let (answers, _) =
                self.answers(Kind::Loader, start..report.entries.len(), Census::Complete);
            dump.loader = Some(Library::new("unknown", answers));
        }
        self.pass_over_the_rest();
        // Both programs end a device with its extensions.
        let has_its_end = |it: &Device| it.answers.get(device::EXTENSIONS.info().id()).is_some();
        let mut devices = dump.platforms.iter().flat_map(|platform| &platform.devices);
        let is_whole = is_listed_whole || census == Census::Complete && devices.all(has_its_end);
        self.import.is_cut_short |=
            !is_whole || report.evidence.is_excerpt() || report.evidence.has_holes();
        dump.import = Some(self.import.clone());
        dump
    }

    fn section(&mut self, section: Section, census: Census) -> Platform {
        let heading = section.heading.map_or(0..0, |at| at..at + 1);
        let (answers, _) = self.answers(Kind::Platform, heading, census);
        let mut devices = Vec::new();
        for rows in section.devices {
            let is_announced = self.report.opens(rows.start) || self.report.layout.states_owners();
            let (mut own, of_kernel) = self.answers(Kind::Device, rows, census);
            own.hide_what_is_not_valid();
            // The rest of a wrapped row can look like a device's label.
            if own.is_empty() && !is_announced && census != Census::Complete {
                continue;
            }
            let mut device = Device::new(devices.len(), own);
            if !of_kernel.is_empty() {
                device.objects.push(Kind::WorkGroup.name(), Object::new(of_kernel));
            }
            devices.push(device);
        }
        Platform::new(0, answers, devices)
    }

    /// What the rows say of one platform, device or loader, and what they say of a kernel.
    fn answers(&mut self, kind: Kind, rows: Range<usize>, census: Census) -> (Answers, Answers) {
        let report = self.report;
        let (mut own, mut of_kernel) = (new_answers(kind), new_answers(Kind::WorkGroup));
        let end = rows.clone().skip(1).find(|&row| !report.evidence.belongs(row, census));
        let (mut at, end) = (rows.start, end.unwrap_or(rows.end));
        while at < end {
            let row = report.entries[at].row;
            let (reading, length) = rows::read(report, at..end, &own);
            match reading {
                _ if is_failed_build(row.value) => {
                    // clinfo prints the compiler's log just before the row.
                    let before = at.checked_sub(1).map_or(&[][..], |it| report.evidence.strays(it));
                    let log =
                        before.iter().skip_while(|line| !line.text.contains("BUILD_LOG")).skip(1);
                    let log = log
                        .take(MOST_LINES_OF_LOG)
                        .map(|line| format!("{:.300}\n", line.text.trim()));
                    self.import.failed_build = Some(String::from_iter(log) + row.value);
                }
                Reading::Answers(answers) => {
                    for (field, answer) in answers {
                        if report.layout.tool().is_unclear(field.key) {
                            continue;
                        }
                        // A LUID is stale memory, unless another key says that it is valid.
                        let may_be_stale =
                            field.key.prerequisite().is_some_and(|id| own.get(id).is_none());
                        // Our overview has this label for the device's key, and grep hides whose it is.
                        let may_be_ours = field.kind == Kind::WorkGroup
                            && report.evidence.is_grepped()
                            && report.layout.format() == ReportFormat::Clinfo;
                        if may_be_stale || may_be_ours {
                            self.pass_over(&report.evidence.lines(at)[0]);
                            continue;
                        }
                        let answers = if field.kind == kind { &mut own } else { &mut of_kernel };
                        answers.insert(field.key.id(), answer);
                        self.has_answers = true;
                    }
                }
                Reading::Inexact | Reading::Damaged => {
                    // Our raw output may end with any key, so its last row is no sign of a cut.
                    let may_be_last = report.layout == Layout::Raw
                        && at + 1 == report.entries.len()
                        && row.label.field().is_some_and(|field| !field.key.is_list());
                    self.import.is_cut_short |= matches!(reading, Reading::Damaged) && !may_be_last;
                    self.pass_over(&report.evidence.lines(at)[0]);
                }
            }
            self.is_read[at..at + length].fill(true);
            at += length;
        }
        (own, of_kernel)
    }

    fn pass_over(&mut self, line: &Line) {
        self.import.pass_over(&line.place(), line.text.trim());
    }

    /// Lists the rows that could be any platform's or device's, and the lines that are no rows.
    fn pass_over_the_rest(&mut self) {
        let Report { entries, evidence, .. } = self.report;
        for (at, entry) in entries.iter().enumerate() {
            let has_keys =
                entry.row.label.field().is_some() || matches!(entry.row.label, Label::Bit(_));
            if has_keys && !self.is_read[at] && entry.role != Role::Aside {
                self.import.is_cut_short = true;
                self.pass_over(&evidence.lines(at)[0]);
            }
            if at + 1 < entries.len() {
                for line in evidence.strays(at) {
                    self.pass_over(line);
                }
            }
        }
    }
}

/// What proves which description is a section's. Two platforms may have one name.
#[derive(PartialEq)]
enum Pairing {
    InOrder,
    ByName,
    None,
}

/// Gives each section its platform's description, and adds the platforms that have no section.
fn pair_up(
    descriptions: Vec<Answers>,
    mut sections: Vec<Platform>,
    pairing: Pairing,
) -> Vec<Platform> {
    let mut pairs = descriptions.iter().zip(&sections);
    let agree = |a: &str, b: &str| a == b || a.is_empty() || b.is_empty();
    if pairing == Pairing::InOrder && pairs.all(|(a, b)| agree(name(a), name(&b.answers))) {
        sections.resize_with(sections.len().max(descriptions.len()), Platform::default);
        for (section, description) in sections.iter_mut().zip(descriptions) {
            section.answers = description;
        }
    } else {
        // Each name's first description, and how many have it.
        let mut described: HashMap<&str, (usize, usize)> = HashMap::new();
        for (index, description) in descriptions.iter().enumerate() {
            described.entry(name(description)).or_insert((index, 0)).1 += 1;
        }
        let has_every_name = described.remove("").is_none();
        let mut headed: HashMap<String, usize> = HashMap::new();
        for section in &sections {
            *headed.entry(name(&section.answers).into()).or_default() += 1;
        }
        for section in &mut sections {
            let title = name(&section.answers);
            if let (Some(&(index, 1)), Some(1)) = (described.get(title), headed.get(title))
                && has_every_name
                && pairing != Pairing::None
            {
                section.answers = descriptions[index].clone();
            }
        }
        // A section that has lost its name could be that of any description.
        if !headed.contains_key("") {
            for (index, description) in descriptions.iter().enumerate() {
                let title = name(description);
                if described.get(title).is_some_and(|it| it.0 == index)
                    && !headed.contains_key(title)
                {
                    sections.push(Platform::new(0, description.clone(), Vec::new()));
                }
            }
            if headed.iter().all(|(title, &count)| count == 1 && described.contains_key(&**title)) {
                sections.sort_by_key(|it| described.get(name(&it.answers)).map(|it| it.0));
            }
        }
    }
    for (index, platform) in sections.iter_mut().enumerate() {
        platform.index = index;
    }
    sections
}
