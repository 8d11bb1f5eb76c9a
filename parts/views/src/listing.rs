//! The exhaustive listing: each key by its C name, a failed one with its error.
//!
//! `cl_import` reads this layout back, so its headings and rows may only grow.

use crate::{health, values};
use cl_document::{Document, Section, Text, Tone};
use cl_info::KeyInfo;
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_machine::{
    Answer, Answers, Device, Failure, ImageFormats, Inventory, Library, Object, Platform,
};
use std::fmt::Display;

/// Most C names end before this column.
const VALUE_COLUMN: usize = 60;

/// Everything in an inventory, a line for each key. `{:#}` adds a terminal's escape codes, and a
/// width, as in `{:80}`, wraps the lines.
pub fn listing(inventory: &Inventory) -> impl Display {
    let mut document = Document::new("Every key");
    every_key(&mut document, inventory);
    document
}

pub fn every_key(page: &mut Section, inventory: &Inventory) {
    health::opening(page, inventory);
    health::problems(page, inventory);
    library(page, "Loader", &inventory.loader);
    for (index, layer) in inventory.layers.iter().enumerate() {
        library(page, &format!("Layer {index}"), layer);
    }
    for (index, driver) in inventory.drivers.iter().enumerate() {
        library(page, &format!("Driver {index}"), driver);
    }
    for each in inventory.all_platforms() {
        platform(page, each);
    }
    health::last_line(page);
    health::closing(page, inventory);
}

fn section(page: &mut Section, title: impl Into<Text>) -> &mut Section {
    let section = page.section(title);
    section.value_column(VALUE_COLUMN);
    section
}

fn library(page: &mut Section, role: &str, library: &Library) {
    let rows = section(page, format!("{role}: {} ({})", library.name, health::outcome(library)));
    if let Some(source) = &library.registered_by {
        rows.row("registered by", source.to_string());
    }
    for line in &library.messages {
        rows.row("printed", line.clone());
    }
    keys(rows, &library.answers);
}

fn platform(page: &mut Section, platform: &Platform) {
    let mut title = format!("Platform {}", platform.index);
    if let Ok(name) = platform.info().name() {
        title += &format!(": {}", name.trim());
    }
    if let Some(index) = platform.driver {
        title += &format!(" (driver {index})");
    }
    let rows = section(page, Text::public(title));
    keys(rows, &platform.answers);
    match &platform.devices_error {
        Some(failure) => rows.row("devices", failed(failure, "")),
        None => rows.row("devices", Text::public(platform.devices.len().to_string())),
    }
    for each in &platform.devices {
        device(page, &format!("Device {}:{}", platform.index, each.index), each);
    }
}

fn device(page: &mut Section, place: &str, device: &Device) {
    let title = match device.info().name() {
        Ok(name) => format!("{place}: {} ({})", name.trim(), device.id),
        Err(_) => format!("{place} ({})", device.id),
    };
    let rows = section(page, Text::public(title));
    keys(rows, &device.answers);

    for each in device.objects.iter().filter(|object| object.not_made.is_none()) {
        object(section(page, Text::public(format!("{place}, {}", each.kind))), each);
    }
    if device.objects.iter().any(|object| object.not_made.is_some()) {
        not_made(section(page, Text::public(format!("{place}, not made"))), device);
    }
}

/// Why each of a device's missing objects could not be made.
pub fn not_made(rows: &mut Section, device: &Device) {
    for each in &device.objects {
        let Some(reason) = &each.not_made else { continue };
        let reason = reason.to_string();
        let mut lines = reason.lines().map(str::to_owned);
        rows.row(Text::public(each.kind.to_string()), lines.next().unwrap_or_default());
        let log = rows.section("");
        for line in lines {
            log.line(line);
        }
        object(rows, each);
    }
}

fn object(rows: &mut Section, object: &Object) {
    keys(rows, &object.answers);
    let same_images =
        |a: &ImageFormats, b: &ImageFormats| a.image_types == b.image_types && a.access == b.access;
    for formats in object.formats.chunk_by(same_images) {
        let images = without_prefix(&formats[0].image_types, MemObjectType::NAMES);
        let access = without_prefix(&formats[0].access, MemFlags::NAMES);
        rows.line(Text::public(format!("{}: {}", images.string, access.string)));
        let channels = rows.section("");
        for each in formats {
            let orders = without_prefix(&each.channel_orders, ChannelOrder::NAMES);
            channels.row(orders, without_prefix(&each.channel_types, ChannelType::NAMES));
        }
    }
}

fn without_prefix(names: &[String], of: &cl_info::Names) -> Text {
    Text::list(names.iter().map(|name| name.trim_start_matches(of.prefix())), " ")
}

pub fn keys(rows: &mut Section, answers: &Answers) {
    for (key, answer) in answers.iter() {
        let text = match answer.value() {
            Ok(value) => values::exact(key, value),
            Err(failure) => failed(failure, &remark(key, answer, answers)),
        };
        rows.explained_row(values::glossary(key), key.name(), text);
    }
    let foreign = &answers.foreign;
    for (name, json) in &foreign.info.0 {
        rows.row(Text::public(name.clone()), json.to_string());
    }
    for (name, failure) in &foreign.errors.0 {
        rows.row(Text::public(name.clone()), failed(failure, ""));
    }
    for (name, hex) in &foreign.raw.0 {
        rows.row(Text::public(name.clone()), format!("raw: {hex}"));
    }
}

fn failed(failure: &Failure, remark: &str) -> Text {
    if failure.is_not_asked() {
        return Text::public(failure.text()).tone(Tone::Faint);
    }
    // Most keys belong to other vendors, so a plain refusal is no news.
    let is_routine = failure.is_unsupported() && remark.is_empty();
    let tone = if is_routine { Tone::Faint } else { Tone::Bad };
    let text = values::failure(failure);
    Text { string: format!("error: {}{remark}", text.string).into(), tone, ..text }
}

fn remark(key: &KeyInfo, answer: &Answer, answers: &Answers) -> String {
    if let Some(raw) = answer.raw() {
        return format!(" (raw: {:.128})", hex::encode(raw));
    }
    let has_code = answer.value().is_err_and(|failure| failure.code().is_some());
    match answers.listed_extension_of(key) {
        Some(extension) if has_code && key.is_registered() => {
            format!(" (though {extension} is listed)")
        }
        _ => String::new(),
    }
}
