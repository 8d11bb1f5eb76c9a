//! A machine as one web page: the summary, the findings, then a section for each device.

use super::document::{Block, Document, Section};
use super::images::{ACCESS_LEGEND, ImageTables};
use super::private_names::private_names;
use super::text::{Text, Tone};
use super::{groups, health, listing, overview, summary, system, values};
use crate::doctor::Diagnosis;
use crate::model::{Answers, Device, Inventory, Kind, Selector};
use std::collections::HashMap;
use std::fmt::Display;

/// No browser could show more, and the meanings of their keys would fill the memory.
const MAX_SECTIONS: usize = 256;

/// One HTML file that needs no network and reads without scripts. It leaves out what
/// [`markdown`](crate::format::markdown) does.
pub fn html(inventory: &Inventory) -> impl Display {
    let mut page = Document::new("OpenCL report");
    page.keep_device_names(inventory);
    health::opening(&mut page, inventory);
    if let Some(host) = &inventory.system {
        system::add_rows(&mut page, host);
    }
    if inventory.devices().next().is_some() {
        page.table(summary::table(inventory.into()));
    }
    health::problems(&mut page, inventory);
    findings(&mut page, inventory);

    if inventory.devices().count().max(inventory.all_platforms().count()) > MAX_SECTIONS {
        page.paragraph(format!("Only the first {MAX_SECTIONS} devices and platforms follow."));
    }
    let first_device = page.blocks.len();
    let mut images = ImageTables::default();
    for each in inventory.devices().take(MAX_SECTIONS) {
        let name = each.marketing_name().unwrap_or(each.name());
        device(page.section(Text::public(format!("{name} ({})", each.filter))), each, &mut images);
    }
    mark_what_all_share(&mut page.blocks[first_device..]);

    for platform in inventory.all_platforms().take(MAX_SECTIONS) {
        let section = page.section(overview::platform_title(inventory, platform));
        if let Some(failure) = &platform.devices_error {
            section.row("Listing its devices failed", values::failure(failure));
        }
        groups::of_platform(section, platform);
        failed_keys(section, &platform.answers);
    }
    overview::libraries(&mut page, inventory);
    health::closing(&mut page, inventory);
    page.redacted(&private_names()).to_html()
}

fn findings(page: &mut Section, inventory: &Inventory) {
    let diagnosis = Diagnosis::of_dump(inventory.clone(), &Selector::new());
    if diagnosis.findings().is_empty() {
        return;
    }
    let section = page.section("Findings");
    let (weighty, harmless): (Vec<_>, Vec<_>) =
        diagnosis.findings().iter().partition(|finding| finding.is_problem() || finding.needs_fix);
    for finding in weighty {
        let (word, tone) =
            if finding.is_problem() { ("Problem", Tone::Bad) } else { ("Note", Tone::Plain) };
        let rows = section.section(Text::public(format!("{word}: {}", finding.id)).tone(tone));
        rows.row("Seen", finding.seen.clone());
        rows.row(if finding.guess { "May mean" } else { "Means" }, finding.means.clone());
        rows.row("Fix", finding.fix.clone());
    }
    if !harmless.is_empty() {
        let rows = section.section("Notes that need no fix");
        for finding in harmless {
            rows.row(finding.id, finding.seen.clone());
        }
    }
}

fn device<'a>(page: &mut Section, device: &'a Device, images: &mut ImageTables<'a>) {
    groups::of_device(page, device);
    failed_keys(page, &device.answers);
    for object in device.objects.iter().filter(|object| object.not_made.is_none()) {
        if object.kind == Kind::ImageFormats.name() {
            let section = page.section("Image formats");
            section.paragraph(ACCESS_LEGEND);
            images.add(section, device);
        } else {
            let section = page.section(Text::public(format!("Object: {}", object.kind)));
            listing::keys(section, &object.answers, "");
        }
    }
    if device.objects.iter().any(|object| object.not_made.is_some()) {
        listing::not_made(page.section("Objects that were not made"), device);
    }
}

/// A row for each key that failed, and one list of those that the driver does not have.
fn failed_keys(page: &mut Section, answers: &Answers) {
    let (mut failed, mut refused) = (Vec::new(), Vec::new());
    for (key, answer) in answers.iter() {
        match answer.value() {
            Ok(_) => {}
            Err(failure) if failure.is_unsupported() => refused.push(key.name()),
            Err(failure) => failed.push((key, failure)),
        }
    }
    let foreign = &answers.foreign.errors.0;
    if failed.is_empty() && refused.is_empty() && foreign.is_empty() {
        return;
    }
    let section = page.section("Failed keys");
    for (key, failure) in failed {
        section.key_row(key, key.name(), values::failure(failure));
    }
    for (name, failure) in foreign {
        section.row(Text::public(name.clone()), values::failure(failure));
    }
    if !refused.is_empty() {
        refused.sort_unstable();
        section.row("Not supported (CL_INVALID_VALUE)", Text::list(refused, " ").tone(Tone::Faint));
    }
}

/// Marks the rows that are the same in every one of `devices`, if there are several.
fn mark_what_all_share(devices: &mut [Block]) {
    let count = devices.len();
    if count < 2 {
        return;
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    for_each_row(devices, "", &mut |text, _| *seen.entry(text).or_default() += 1);
    for_each_row(devices, "", &mut |text, is_same| *is_same = seen[&text] == count);
}

/// Calls `visit` with the whole text of each row, its group's title included, and with its mark.
fn for_each_row(blocks: &mut [Block], group: &str, visit: &mut impl FnMut(String, &mut bool)) {
    for block in blocks {
        match block {
            Block::Section(section) => {
                // A device's own title would make every row differ.
                let title = if group.is_empty() { "device" } else { &section.title.string };
                for_each_row(&mut section.blocks, &format!("{group}/{title}"), visit);
            }
            Block::Row(row) => {
                let text = [group, &row.label.string, &row.value.string].join("\n");
                visit(text, &mut row.is_same);
            }
            Block::Table(table) => {
                for row in &mut table.rows {
                    let cells = Vec::from_iter(row.cells.iter().map(|cell| &*cell.string));
                    visit(format!("{group}\n{}", cells.join("\n")), &mut row.is_same);
                }
            }
            _ => {}
        }
    }
}
