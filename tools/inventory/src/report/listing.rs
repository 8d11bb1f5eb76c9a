//! The exhaustive listing: each key by its C name, a failed one with its error.

use super::health;
use super::page::Page;
use crate::model::{Answers, ImageFormats, Inventory, Library, Object, Platform};
use std::fmt;

/// Everything in an inventory, a line for each key. With `{:#}` it has a terminal's escape codes.
pub fn listing(inventory: &Inventory) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let page = &mut Page { out, column: 60 };
        health::opening(page, inventory)?;
        library(page, "Loader", &inventory.loader)?;
        for (role, libraries) in [("Layer", &inventory.layers), ("Driver", &inventory.drivers)] {
            for (index, each) in libraries.iter().enumerate() {
                library(page, &format!("{role} {index}"), each)?;
            }
        }
        inventory.platforms.iter().try_for_each(|each| platform(page, each))?;
        health::closing(page, inventory)
    })
}

fn library(page: &mut Page, title: &str, library: &Library) -> fmt::Result {
    page.heading(0, &format!("{title}: {} ({})", library.name, health::outcome(library)))?;
    library.registered_by.iter().try_for_each(|source| page.row(2, "registered by", source))?;
    library.messages.iter().try_for_each(|line| page.row(2, "printed", line))?;
    keys(page, &library.answers, "")
}

fn platform(page: &mut Page, platform: &Platform) -> fmt::Result {
    let named = |name: cl_info::Result<String>| {
        name.map(|name| format!(": {}", name.trim())).unwrap_or_default()
    };
    let driver = platform.driver.map(|index| format!(" (driver {index})")).unwrap_or_default();
    page.heading(
        0,
        &format!("Platform {}{}{driver}", platform.index, named(platform.info().name())),
    )?;
    keys(page, &platform.answers, platform.answers.text(cl_info::platform::EXTENSIONS))?;
    match &platform.devices_error {
        Some(failure) => page.row(2, "devices", format!("error: {failure}"))?,
        None => page.row(2, "devices", platform.devices.len())?,
    }
    for device in &platform.devices {
        let title = format!("Device {}:{}", platform.index, device.index);
        page.heading(0, &format!("{title}{} ({})", named(device.info().name()), device.filter))?;
        keys(page, &device.answers, device.answers.text(cl_info::device::EXTENSIONS))?;
        let (made, not_made): (Vec<_>, Vec<_>) =
            device.objects.iter().partition(|o| o.not_made.is_none());
        for each in made {
            page.heading(0, &format!("{title}, {}", each.kind))?;
            object(page, each)?;
        }
        if !not_made.is_empty() {
            page.heading(0, &format!("{title}, not made"))?;
        }
        for each in not_made {
            let mut lines = each.not_made.iter().flat_map(|reason| reason.lines());
            page.row(2, &each.kind, lines.next().unwrap_or_default())?;
            lines.try_for_each(|line| page.line(4, line))?;
            object(page, each)?;
        }
    }
    Ok(())
}

fn object(page: &mut Page, object: &Object) -> fmt::Result {
    keys(page, &object.answers, "")?;
    let same_images = |a: &ImageFormats, b: &ImageFormats| {
        (&a.image_types, &a.access) == (&b.image_types, &b.access)
    };
    for rows in object.formats.chunk_by(same_images) {
        let (images, access) =
            (short(&rows[0].image_types, "CL_MEM_OBJECT_"), short(&rows[0].access, "CL_MEM_"));
        page.line(2, &format!("{}: {}", images.join(" "), access.join(" ")))?;
        for row in rows {
            page.list(
                4,
                &short(&row.channel_orders, "CL_").join(" "),
                &short(&row.channel_types, "CL_"),
                " ",
            )?;
        }
    }
    Ok(())
}

fn short(names: &[String], prefix: &str) -> Vec<String> {
    names.iter().map(|name| name.trim_start_matches(prefix).to_owned()).collect()
}

/// `extensions` are those that the object lists: refusing one of their keys is worth a remark.
fn keys(page: &mut Page, answers: &Answers, extensions: &str) -> fmt::Result {
    for (key, answer) in answers.iter() {
        let failure = match answer.value() {
            Ok(value) => {
                page.row(2, key.name(), value)?;
                continue;
            }
            Err(failure) => failure,
        };
        let listed = extensions.split_whitespace().find(|name| key.extensions().contains(name));
        let remark = match (answer.raw(), listed) {
            (Some(raw), _) => format!(" (raw: {:.128})", hex::encode(raw)),
            (None, Some(extension)) if failure.code().is_some() && key.is_registered() => {
                format!(" (though {extension} is listed)")
            }
            _ => String::new(),
        };
        page.row(2, key.name(), format!("error: {failure}{remark}"))?;
    }
    let foreign = &answers.foreign;
    foreign.info.0.iter().try_for_each(|(name, json)| page.row(2, name, json))?;
    foreign
        .errors
        .0
        .iter()
        .try_for_each(|(name, failure)| page.row(2, name, format!("error: {failure}")))?;
    foreign.raw.0.iter().try_for_each(|(name, hex)| page.row(2, name, format!("raw: {hex}")))
}
