//! Sorting a report's rows into platforms and devices. Any part may be missing.

use super::labels::Label;
use super::layout::{Layout, Owner};
use super::report::{FIRST_HEADING, Report, Role};
use crate::pasted::evidence::Census;
use cl_dump::limits;
use std::ops::Range;

/// Everything is known by the indices of its rows.
#[derive(Default)]
pub struct Outline {
    pub platform_count: Option<usize>,
    pub descriptions: Vec<Range<usize>>,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub heading: Option<usize>,
    pub device_count: Option<usize>,
    pub devices: Vec<Range<usize>>,
}

impl Outline {
    pub fn new(report: &Report) -> Result<Self, String> {
        let mut outline = Self::default();
        let mut devices = 0;
        for (at, entry) in report.entries.iter().enumerate() {
            match entry.role {
                Role::PlatformCount => outline.platform_count = report.count(at),
                Role::Heading => {
                    outline.sections.push(Section { heading: Some(at), ..Section::default() });
                }
                Role::DeviceCount => {
                    let is_headed = |last: &Section| last.heading == at.checked_sub(1);
                    let is_new = !outline.sections.last().is_some_and(is_headed);
                    outline.section(is_new || !report.evidence.adjoins(at)).device_count =
                        report.count(at);
                }
                Role::Description => outline.add_to_description(report, at),
                Role::Device => devices += usize::from(outline.add_to_device(report, at)),
                Role::Detail => extend(outline.latest_device(), at),
                Role::Aside | Role::Loader => {}
            }
            limits::PLATFORMS.check(outline.sections.len().max(outline.descriptions.len()))?;
            limits::DEVICES.check(devices)?;
        }
        Ok(outline)
    }

    fn section(&mut self, is_new: bool) -> &mut Section {
        if is_new || self.sections.is_empty() {
            self.sections.push(Section::default());
        }
        self.sections.last_mut().expect("there is one by now")
    }

    fn latest_device(&mut self) -> Option<&mut Range<usize>> {
        self.sections.last_mut()?.devices.last_mut()
    }

    fn add_to_description(&mut self, report: &Report, at: usize) {
        let is_repeated = self.descriptions.last().is_some_and(|rows| repeats(report, rows, at));
        // The raw formats have no fixed first row.
        let opens_raw =
            report.layout == Layout::Raw && (is_repeated || report.evidence.follows_blank(at));
        if report.opens(at) || opens_raw || self.descriptions.is_empty() {
            self.descriptions.push(at..at + 1);
        } else if !is_repeated {
            extend(self.descriptions.last_mut(), at);
        }
    }

    /// Returns whether the row opens a device.
    fn add_to_device(&mut self, report: &Report, at: usize) -> bool {
        let latest = self.latest_device().cloned();
        let is_repeated = latest.as_ref().is_some_and(|rows| repeats(report, rows, at));
        let owner = report.entries[at].row.owner;
        let earlier = at.checked_sub(1).map(|before| report.entries[before].row.owner);
        // Two platforms may have one suffix. A name that was cut may also spell an earlier one.
        let starts_again =
            is_repeated && (report.layout == Layout::List || report.evidence.is_whole(at));
        let is_of_another = owner != Owner::Unstated && (starts_again || earlier != Some(owner));
        if latest.is_some() && !report.opens(at) && !is_of_another {
            if !is_repeated {
                extend(self.latest_device(), at);
            }
            return false;
        }
        // `--prop` and grep print no headings, so only the prefixes show where a platform ends.
        let is_of_next_platform = match (earlier, owner) {
            (Some(Owner::Heading { platform: before }), Owner::Device { platform, .. }) => {
                !platform.is_empty() && platform != before
            }
            (
                Some(Owner::Device { platform: before, number: previous }),
                Owner::Device { platform, number },
            ) => platform != before || number <= previous || is_last_branch(report, at - 1),
            _ => false,
        };
        self.section(is_of_next_platform).devices.push(at..at + 1);
        true
    }

    pub fn census(&self, report: &Report) -> Census {
        let is_full = |section: &Section| section.device_count == Some(section.devices.len());
        let is_short = |section: &Section| section.device_count > Some(section.devices.len());
        let lacks_some =
            self.platform_count > Some(self.sections.len()) || self.sections.iter().any(is_short);
        if self.platform_count == Some(self.sections.len()) && self.sections.iter().all(is_full) {
            Census::Complete
        } else if lacks_some && has_end(report) {
            Census::Thinned
        } else {
            Census::Open
        }
    }

    /// Takes each device out of its section unless it is proven to be that platform's.
    pub fn detach_strangers(&mut self, report: &Report, census: Census) {
        let has_every_section = self.platform_count == Some(self.sections.len());
        let has_counts = report.entries.iter().any(|entry| entry.role == Role::DeviceCount);
        let has_start =
            |section: &Section| section.devices.first().is_some_and(|it| report.opens(it.start));
        let has_starts = self.sections.iter().any(has_start);
        for mut section in std::mem::take(&mut self.sections) {
            let mut proven = section.device_count.unwrap_or(usize::MAX).min(section.devices.len());
            if !has_every_section && let Some(heading) = section.heading {
                // What grep kept of each device, it kept of each heading too.
                let is_uniform = report.evidence.is_grepped()
                    && section.devices.iter().all(|it| it.len() == section.devices[0].len());
                let joins = |&row: &usize| match is_uniform {
                    true => report.evidence.adjoins(row) && !report.evidence.is_clipped(row - 1),
                    false => report.evidence.belongs(row, census),
                };
                let end = section.devices.last().map_or(0, |rows| rows.start + 1);
                let first_break = (heading + 1..end).find(|row| !joins(row)).unwrap_or(end);
                proven = proven.min(section.devices.partition_point(|it| it.start < first_break));
                // What this section lacks and others have may have taken the next heading with it.
                if has_counts && section.device_count.is_none()
                    || has_starts && !has_start(&section)
                {
                    proven = 0;
                }
            }
            let strangers = section.devices.split_off(proven);
            self.sections.push(section);
            // With every section there, more devices than announced were pasted twice.
            if !strangers.is_empty() && !has_every_section {
                self.sections.push(Section { devices: strangers, ..Section::default() });
            }
        }
    }

    /// `clinfo -l` has no counts, but numbers that leave none out, and a last branch.
    pub fn is_whole_list(&self, report: &Report) -> bool {
        let owner = |at: usize| report.entries[at].row.owner;
        let is_whole = |(index, section): (usize, &Section)| {
            let has_number = |(index, rows): (usize, &Range<usize>)| matches!(owner(rows.start), Owner::Device { number, .. } if number == index);
            section.heading.map(owner) == Some(Owner::Heading { platform: &index.to_string() })
                && section.devices.iter().enumerate().all(has_number)
                && section.devices.last().is_none_or(|rows| branch(report, rows.start) != Some('+'))
        };
        owner(0) == FIRST_HEADING && self.sections.iter().enumerate().all(is_whole)
    }
}

pub fn has_end(report: &Report) -> bool {
    report.entries.last().is_some_and(|last| matches!(last.role, Role::Aside | Role::Loader))
}

/// The sign with which the tree of `clinfo -l` starts a device's line.
pub fn branch(report: &Report, at: usize) -> Option<char> {
    report.evidence.lines(at)[0].text.trim_start().chars().next()
}

fn is_last_branch(report: &Report, at: usize) -> bool {
    branch(report, at) == Some('`')
}

/// Adds the row, unless one was left out before it.
fn extend(rows: Option<&mut Range<usize>>, at: usize) {
    if let Some(rows) = rows.filter(|rows| rows.end == at) {
        rows.end += 1;
    }
}

/// Whether one of `rows` has the label of the row `at`, which a platform or device has once.
fn repeats(report: &Report, rows: &Range<usize>, at: usize) -> bool {
    let label = report.entries[at].row.label;
    let mut recent =
        report.entries[rows.clone()].iter().rev().take(report.layout.tool().c_names.len());
    !matches!(label, Label::Items { .. })
        && recent.any(|entry| std::ptr::eq(entry.row.label, label))
}
