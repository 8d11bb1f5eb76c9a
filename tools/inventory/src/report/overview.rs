//! The overview: each answer under a label, in sections, with units.

use super::document::{Document, Section};
use super::{health, values};
use crate::model::{Answers, Inventory, Platform};
use cl_info::KeyInfo;
use std::fmt::Display;

/// Every loader, platform and device key that has an answer, for a person to read. `{:#}` adds a
/// terminal's escape codes, and a width, as in `{:80}`, wraps the lines.
pub fn overview(inventory: &Inventory) -> impl Display {
    let mut page = Document::new("OpenCL report");
    health::opening(&mut page, inventory);
    health::problems(&mut page, inventory);
    for each in &inventory.platforms {
        platform(&mut page, inventory, each);
    }
    let layers = inventory.layers.iter().map(|layer| ("Layer", layer));
    for (role, library) in layers.chain([("Loader", &inventory.loader)]) {
        if library.answers.iter().any(|(_, answer)| answer.value().is_ok()) {
            groups(page.section(format!("{role} {}", library.name)), &library.answers);
        }
    }
    health::closing(&mut page, inventory);
    page
}

fn platform(page: &mut Section, inventory: &Inventory, platform: &Platform) {
    let title = match platform.driver.and_then(|index| inventory.drivers.get(index)) {
        Some(driver) => format!("Platform {} ({})", platform.index, driver.name),
        None => format!("Platform {}", platform.index),
    };
    groups(page.section(title), &platform.answers);
    page.blank();
    page.row("Number of devices", platform.devices.len().to_string());
    if let Some(failure) = &platform.devices_error {
        page.section("").row("Listing them failed", failure.text());
    }
    for device in &platform.devices {
        let title = format!("Device {}:{} ({})", platform.index, device.index, device.filter);
        groups(page.section(title), &device.answers);
    }
}

fn groups(page: &mut Section, answers: &Answers) {
    let place = |key: &KeyInfo| key.section().unwrap_or(("Other", usize::MAX));
    // A refusal says that the key does not apply, but a crash leaves a gap that should show.
    let mut shown: Vec<_> = answers.iter().collect();
    shown.retain(|(_, answer)| answer.value().err().is_none_or(|failure| failure.is_fault()));
    shown.sort_by_key(|(key, _)| place(key).1);
    for group in shown.chunk_by(|a, b| place(a.0).0 == place(b.0).0) {
        let title = place(group[0].0).0;
        let rows = if title.is_empty() { &mut *page } else { page.section(title) };
        for (key, answer) in group {
            match answer.value().map(|value| values::items(key, value)) {
                Ok((items, _)) if items.is_empty() => rows.row(key.label(), "(none)"),
                Ok((items, separator)) => {
                    let column = health::CLINFO_COLUMN;
                    values::wrapped_rows(rows, key.label().into(), &items, separator, column);
                }
                Err(failure) => rows.row(key.label(), failure.text()),
            }
        }
    }
    if !answers.foreign.info.0.is_empty() {
        let rows = page.section("Other");
        for (name, json) in &answers.foreign.info.0 {
            rows.row(name.clone(), json.to_string());
        }
    }
}
