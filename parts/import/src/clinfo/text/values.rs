//! Reading the value of a row. Each function gives `None` for what is not stated exactly.

use super::labels::Tool;
use crate::clinfo::spelling::{self, NOTHING, abi};
use crate::pasted::marks::{is_damaged, is_verbatim};
use cl_dump::Answer;
use cl_info::{KeyInfo, Unit, ValueKind, Version};
use serde_json::{Value as Json, json};

/// Those that leave the number as the driver gave it, unlike `GiB`.
const UNITS: [&str; 9] = ["bytes", "bits", "pixels", "images", "MHz", "Mhz", "ns", "°C", " C"];

pub fn answer(tool: &Tool, key: &KeyInfo, text: &str) -> Option<Answer> {
    let text = if text == NOTHING { "" } else { text };
    let json = match key.value_kind() {
        ValueKind::NameVersion => names_with_versions(text)?,
        _ if key.is_list() => list(tool, key, text)?,
        ValueKind::Other => return spelling::bytes_or_address(key, text),
        _ => scalar(tool, key, text)?,
    };
    Answer::from_json(key, &json, abi())
}

/// Whether the text would not have this form if it had been cut.
pub fn proves_itself(key: &KeyInfo, text: &str) -> bool {
    match key.value_kind() {
        _ if key.is_list() => false,
        ValueKind::Bool => !text.is_empty(),
        ValueKind::Number | ValueKind::Version => {
            text.ends_with(')') || UNITS.iter().any(|unit| text.ends_with(unit))
        }
        _ => false,
    }
}

/// From a number that was worked out of a row.
pub fn answer_from_number(key: &KeyInfo, number: u64) -> Option<Answer> {
    let is_flags = matches!(key.value_kind(), ValueKind::Flags(_));
    let json = if is_flags { spelling::flags_in_dump(number) } else { number.into() };
    Answer::from_json(key, &json, abi())
}

/// The values in such as `16384x16384 pixels`, `4 / 1 (cl_khr_fp16)` or `64, Little-Endian`.
pub fn parts(text: &str) -> Vec<&str> {
    let values = without_remark(text);
    let values = values.strip_suffix("pixels").unwrap_or(values);
    values.split(['x', '/', ',', '.']).map(str::trim).collect()
}

/// The mask that has the bits in such as `0-3, 8`.
pub fn mask(text: &str) -> Option<u64> {
    let mut mask = 0;
    for range in text.split(',').filter(|_| text != NOTHING) {
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        for bit in low.trim().parse().ok()?..=high.trim().parse().ok()? {
            mask |= 1_u64.checked_shl(bit)?;
        }
    }
    Some(mask)
}

pub fn truth(tool: &Tool, text: &str) -> Option<bool> {
    match tool.number_of_word(text, None)? {
        0 => Some(false),
        1 => Some(true),
        _ => None,
    }
}

fn scalar(tool: &Tool, key: &KeyInfo, text: &str) -> Option<Json> {
    let to_json = |number| serde_json::Number::from_i128(number).map(Json::Number);
    match key.value_kind() {
        ValueKind::Text => is_verbatim(key, text).then(|| text.into()),
        ValueKind::Bool => truth(tool, text).map(Json::Bool),
        ValueKind::Number => to_json(quantity(key, text)?),
        ValueKind::Version => version(without_remark(text)),
        ValueKind::Enum(names) => {
            let unnamed = text.split_once("<unknown> (").and_then(|(_, n)| n.strip_suffix(')'));
            to_json(tool.number_of_word(unnamed.unwrap_or(text), Some(names))?)
        }
        ValueKind::Flags(names) => {
            let mut bits = 0;
            for word in text.split([',', '|']).filter(|_| !text.is_empty()) {
                bits |= u64::try_from(tool.number_of_word(word.trim(), Some(names))?).ok()?;
            }
            Some(spelling::flags_in_dump(bits))
        }
        _ => None,
    }
}

fn list(tool: &Tool, key: &KeyInfo, text: &str) -> Option<Json> {
    let items: Vec<&str> = if text.is_empty() {
        Vec::new()
    } else if !key.number_names().is_empty() && text.ends_with(')') {
        // Such as `Kernel (6), Int64 (11)`.
        let numbers = text.split_terminator(')').map(|item| Some(item.split_once('(')?.1));
        numbers.collect::<Option<_>>()?
    } else if text.contains([',', '|']) {
        text.split([',', '|']).map(str::trim).collect()
    } else if key.value_kind() == ValueKind::Number && text.contains(' ') {
        text.split_whitespace().filter(|word| !is_remark(word)).collect()
    } else if key.value_kind() == ValueKind::Number && text.matches('x').count() > 1 {
        text.split('x').collect()
    } else if text.starts_with("CL_") || key.value_kind() == ValueKind::Text {
        text.split_whitespace().collect()
    } else {
        vec![text]
    };
    // clinfo prints the zero that ends a list too, as a word.
    let is_end = |item: &&str| *item != "0" && tool.number_of_word(item, None) == Some(0);
    let items = items.into_iter().take_while(|item| !is_end(item));
    items.map(|item| scalar(tool, key, item)).collect()
}

/// From lines such as `OpenCL C  0x402000 (1.2.0)` or, in `--raw`, `OpenCL C:0x402000` and so on.
fn names_with_versions(text: &str) -> Option<Json> {
    let mut pairs = Vec::new();
    if text.ends_with(')') {
        for line in text.lines() {
            pairs.push(line.rsplit_once('(')?.0.trim_end().rsplit_once([' ', '\t'])?);
        }
    } else {
        let mut rest = text;
        while !rest.is_empty() {
            let (name, after) = rest.split_once(':')?;
            let (number, after) = after.split_once(' ').unwrap_or((after, ""));
            pairs.push((name, number));
            rest = after;
        }
    }
    let item = |(name, number): (&str, &str)| {
        // The longest has two words, as in `OpenCL C`.
        let is_name = matches!(name.split_whitespace().count(), 1 | 2) && !is_damaged(name);
        let version = version(number).filter(|_| is_name && number.starts_with('0'))?;
        Some(json!({"name": name.trim(), "version": version}))
    };
    pairs.into_iter().map(item).collect()
}

fn version(text: &str) -> Option<Json> {
    Some(Version::from_raw(number(text)?.try_into().ok()?).to_string().into())
}

/// A number that agrees with its rounded form, as in `65536 (64KiB)`, or has a name.
fn quantity(key: &KeyInfo, text: &str) -> Option<i128> {
    if let Some(&(number, _)) = key.number_names().iter().find(|(_, name)| *name == text) {
        return Some(number.into());
    }
    let is_in_kib = key.unit() == Some(Unit::Kibibytes);
    let exact = without_remark(text);
    let number = number(exact.strip_suffix(" KiB").filter(|_| is_in_kib).unwrap_or(exact))?;
    let Some(rounded) = text[exact.len()..].trim().strip_suffix("iB)") else { return Some(number) };
    let power = "KMGTPE".find(rounded.chars().last()?)? + usize::from(!is_in_kib);
    let rounded: f64 = rounded.get(1..rounded.len() - 1)?.trim().parse().ok()?;
    let ratio = rounded * 1024_f64.powi(power as i32) / number as f64;
    (0.98..1.02).contains(&ratio).then_some(number)
}

/// From such as `1000MHz`, `0x10de` or AMD's `10deh`.
fn number(text: &str) -> Option<i128> {
    let text = without_remark(text);
    if let Some(hex) = text.strip_prefix("0x").or(text.strip_suffix('h')) {
        return i128::from_str_radix(hex, 16).ok();
    }
    let digits = UNITS.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    digits.trim_end().parse().ok()
}

fn is_remark(word: &str) -> bool {
    word.starts_with('(') && word.ends_with(')')
}

fn without_remark(text: &str) -> &str {
    match text.split_once('(') {
        Some((value, _)) if text.ends_with(')') => value.trim_end(),
        _ => text,
    }
}
