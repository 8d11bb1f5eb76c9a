//! A machine as one web page: the summary, the findings, then a section for each device.

use crate::images::{ACCESS_LEGEND, ImageTables};
use crate::markdown::for_sharing;
use crate::{groups, health, listing, overview, summary, values};
use cl_document::{Block, Document, Section, Text, Tone};
use cl_machine::{Answers, Device, Inventory, Kind};
use std::collections::HashMap;

/// No browser could show more, and the meanings of their keys would fill the memory.
const MAX_SECTIONS: usize = 256;

/// One HTML file that needs no network and reads without scripts, redacted as Markdown is.
/// `add_findings` puts the doctor's findings below the summary.
pub fn web_page(inventory: &Inventory, add_findings: impl FnOnce(&mut Section)) -> String {
    let mut page = Document::new("OpenCL report");
    health::opening(&mut page, inventory);
    if let Some(host) = &inventory.system {
        health::system_rows(&mut page, host);
    }
    if inventory.devices().next().is_some() {
        page.table(summary::table(inventory.into()));
    }
    health::problems(&mut page, inventory);
    add_findings(&mut page);

    if inventory.devices().count().max(inventory.all_platforms().count()) > MAX_SECTIONS {
        page.paragraph(format!("Only the first {MAX_SECTIONS} devices and platforms follow."));
    }
    let first_device = page.blocks.len();
    let mut images = ImageTables::default();
    for each in inventory.devices().take(MAX_SECTIONS) {
        let name = each.marketing_name().unwrap_or(each.name());
        device(page.section(Text::public(format!("{name} ({})", each.id))), each, &mut images);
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
    for_sharing(page, inventory.devices().flat_map(Device::names)).to_html()
}

fn device<'a>(page: &mut Section, device: &'a Device, images: &mut ImageTables<'a>) {
    groups::of_device(page, device);
    failed_keys(page, &device.answers);
    for object in device.objects.iter().filter(|object| object.not_made.is_none()) {
        if object.kind.known() == Some(Kind::ImageFormats) {
            let section = page.section("Image formats");
            section.paragraph(ACCESS_LEGEND);
            images.add(section, device);
        } else {
            let section = page.section(Text::public(format!("Object: {}", object.kind)));
            listing::keys(section, &object.answers);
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
        section.explained_row(values::glossary(key), key.name(), values::failure(failure));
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
