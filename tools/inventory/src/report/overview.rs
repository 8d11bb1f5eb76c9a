//! The overview: each answer under a label, in sections, with units.

use super::health;
use super::page::Page;
use crate::model::units::quantity;
use crate::model::{Answers, Inventory, Platform};
use cl_info::{KeyInfo, Value};
use std::fmt;

/// Every loader, platform and device key that has an answer, for a person to read.
/// With `{:#}` it has a terminal's escape codes.
pub fn overview(inventory: &Inventory) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        // Scripts rely on clinfo's column.
        let page = &mut Page { out, column: 50 };
        health::opening(page, inventory)?;
        inventory.platforms.iter().try_for_each(|each| platform(page, inventory, each))?;
        let layers = inventory.layers.iter().map(|layer| ("Layer", layer));
        for (role, library) in layers.chain([("Loader", &inventory.loader)]) {
            if library.answers.iter().any(|(_, answer)| answer.value().is_ok()) {
                page.heading(0, &format!("{role} {}", library.name))?;
                sections(page, &library.answers)?;
            }
        }
        health::closing(page, inventory)
    })
}

fn platform(page: &mut Page, inventory: &Inventory, platform: &Platform) -> fmt::Result {
    let driver = platform.driver.and_then(|index| inventory.drivers.get(index));
    let driver = driver.map(|driver| format!(" ({})", driver.name));
    page.heading(0, &format!("Platform {}{}", platform.index, driver.unwrap_or_default()))?;
    sections(page, &platform.answers)?;
    writeln!(page.out)?;
    page.row(0, "Number of devices", platform.devices.len())?;
    if let Some(failure) = &platform.devices_error {
        page.row(2, "Listing them failed", failure)?;
    }
    for device in &platform.devices {
        page.heading(
            0,
            &format!("Device {}:{} ({})", platform.index, device.index, device.filter),
        )?;
        sections(page, &device.answers)?;
    }
    Ok(())
}

fn sections(page: &mut Page, answers: &Answers) -> fmt::Result {
    const OTHER: (&str, usize) = ("Other", usize::MAX);
    // A refusal says that the key does not apply, but a crash leaves a gap that should show.
    let mut rows: Vec<_> = answers.iter().collect();
    rows.retain(|(_, answer)| answer.value().err().is_none_or(|failure| failure.is_fault()));
    rows.sort_by_key(|(key, _)| key.section().unwrap_or(OTHER).1);
    let mut current = "";
    let mut enter = |page: &mut Page, title| match std::mem::replace(&mut current, title) == title {
        true => Ok(()),
        false => page.heading(2, title),
    };
    for (key, answer) in rows {
        let title = key.section().unwrap_or(OTHER).0;
        enter(page, title)?;
        let indent = if title.is_empty() { 2 } else { 4 };
        match answer.value() {
            Ok(value) => {
                let (items, separator) = items(key, value);
                let none = ["(none)".to_owned()];
                page.list(
                    indent,
                    key.label(),
                    if items.is_empty() { &none } else { &items },
                    separator,
                )?;
            }
            Err(failure) => page.row(indent, key.label(), failure)?,
        }
    }
    for (name, json) in &answers.foreign.info.0 {
        enter(page, OTHER.0)?;
        page.row(4, name, json)?;
    }
    Ok(())
}

/// A value as pieces between which a line may break, and what parts them.
fn items(key: &KeyInfo, value: &Value) -> (Vec<String>, &'static str) {
    let items = match value {
        Value::Null => Vec::new(),
        Value::Text(text) => match key.split(text) {
            Some(words) => return (words.map(str::to_owned).collect(), " "),
            None if text.trim().is_empty() => Vec::new(),
            None => vec![text.trim().to_owned()],
        },
        Value::Flags(names, bits) => {
            let (named, left) = names.split(*bits);
            let labels = named.iter().map(|bit| bit.label.to_owned());
            labels.chain((left != 0).then(|| format!("{left:#x}"))).collect()
        }
        Value::List(values) => values.iter().map(|value| piece(key, value)).collect(),
        Value::Struct(fields) => {
            let field = |(name, value): &(&str, Value)| {
                format!("{}: {}", name.replace('_', " "), piece(key, value))
            };
            fields.iter().map(field).collect()
        }
        _ => vec![piece(key, value)],
    };
    (items, ", ")
}

fn piece(key: &KeyInfo, value: &Value) -> String {
    match value {
        Value::Bool(true) => "Yes".into(),
        Value::Bool(false) => "No".into(),
        Value::Integer(number) => quantity(*number, key.unit()),
        Value::Enum(names, number) => {
            names.by_value(*number).map_or_else(|| value.to_string(), |found| found.label.into())
        }
        Value::Flags(..) | Value::List(_) | Value::Struct(_) => {
            format!("({})", items(key, value).0.join(", "))
        }
        _ => value.to_string(),
    }
}
