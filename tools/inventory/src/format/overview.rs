//! The overview: each answer under a label, in sections, with units.

use super::health;
use super::page::Page;
use crate::{Answers, Inventory, Platform};
use cl_info::{KeyInfo, Unit, Value};
use std::fmt;

/// Every loader, platform and device key that has an answer, for a person to read.
#[derive(Debug, Clone, Copy)]
pub struct Overview<'a> {
    inventory: &'a Inventory,
    colour: bool,
}

impl<'a> Overview<'a> {
    /// The overview of a whole machine.
    pub fn new(inventory: &'a Inventory) -> Self {
        Self { inventory, colour: false }
    }

    /// Whether to use a terminal's escape codes.
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }
}

impl fmt::Display for Overview<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Scripts rely on clinfo's column.
        let page = &mut Page { out, colour: self.colour, column: 50 };
        health::opening(page, self.inventory)?;
        for each in &self.inventory.platforms {
            platform(page, self.inventory, each)?;
        }
        for layer in self.inventory.layers.iter().filter(|layer| !layer.answers.is_empty()) {
            page.heading(0, &format!("Layer {}", layer.name))?;
            sections(page, &layer.answers)?;
        }
        if !self.inventory.loader.answers.is_empty() {
            page.heading(0, &format!("Loader {}", self.inventory.loader.name))?;
            sections(page, &self.inventory.loader.answers)?;
        }
        Ok(())
    }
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

fn quantity(number: i128, unit: Option<Unit>) -> String {
    match unit {
        // Intel's CPU runtime means "no limit" by this, not 4 GiB.
        Some(Unit::Bytes) if number == u32::MAX.into() => number.to_string(),
        Some(Unit::Bytes) if number < 1024 => format!("{number} bytes"),
        Some(Unit::Bytes) => format!("{number} ({})", scaled(number)),
        Some(Unit::Kibibytes) => format!("{number} KiB ({})", scaled(number * 1024)),
        Some(Unit::Bits) => format!("{number} bits"),
        Some(Unit::Celsius) => format!("{number} °C"),
        Some(Unit::Hex) => format!("{number:#x}"),
        Some(Unit::Megahertz) => format!("{number} MHz"),
        Some(Unit::Nanoseconds) => format!("{number} ns"),
        Some(Unit::Pixels) => format!("{number} pixels"),
        _ => number.to_string(),
    }
}

/// Rounds down, so that a byte short of 16 GiB does not read as 16 GiB.
fn scaled(bytes: i128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let hundredths = (bytes * 100) >> (10 * power);
    format!("{} {}", hundredths as f64 / 100.0, UNITS[power])
}

#[test]
fn sizes_are_exact_and_never_rounded_up() {
    let bytes = |number| quantity(number, Some(Unit::Bytes));
    assert_eq!(bytes(1023), "1023 bytes");
    assert_eq!(bytes(49152), "49152 (48 KiB)");
    assert_eq!(bytes((16 << 30) - 1), "17179869183 (15.99 GiB)");
    assert_eq!(bytes(0xFFFF_FFFF), "4294967295");
    assert_eq!(bytes(u64::MAX.into()), "18446744073709551615 (15.99 EiB)");
    assert_eq!(quantity(1536, Some(Unit::Kibibytes)), "1536 KiB (1.5 MiB)");
}
