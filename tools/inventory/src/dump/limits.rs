//! Limits that keep the memory for any file of up to 64 MiB under 1 GB.
//!
//! Two bytes of a file can become a hundred in memory, so its size alone is no bound. A real dump
//! or report of 64 MiB stays within all of these.

use crate::model::Answer;
use cl_info::{KeyInfo, Value};
use serde_json::Value as Json;
use std::cell::Cell;

const MOST_VALUES: usize = 3_000_000;
const MOST_JSON_OBJECTS: usize = 500_000;
/// How many values a library, platform, device or object counts for.
const COST_OF_HOLDER: usize = 40;
const COST_OF_UNKNOWN_KEY: usize = 5;

fn too_many_values() -> String {
    format!("it holds more than the limit of {} million values", MOST_VALUES / 1_000_000)
}

/// Refuses JSON that would be too large once parsed, by counting its punctuation.
pub fn check_json(text: &str) -> Result<(), String> {
    if text.len() <= MOST_JSON_OBJECTS {
        return Ok(());
    }
    // A control character counts too, as it is six times as long in print.
    let values = text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'\\' | 0x7f)).count();
    if values > MOST_VALUES {
        return Err(too_many_values());
    }
    if text.bytes().filter(|&byte| byte == b'{').count() > MOST_JSON_OBJECTS {
        return Err(format!("it holds more than the limit of {MOST_JSON_OBJECTS} JSON objects"));
    }
    Ok(())
}

/// Counts the values that one file gives.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, values: usize) -> Result<(), String> {
        self.spent.set(self.spent.get().saturating_add(values));
        if self.spent.get() > MOST_VALUES { Err(too_many_values()) } else { Ok(()) }
    }

    pub fn spend_on_holder(&self) -> Result<(), String> {
        self.spend(COST_OF_HOLDER)
    }

    pub fn spend_on_answer(&self, key: &KeyInfo, answer: &Answer) -> Result<(), String> {
        self.spend(answer.value().map_or(1, |value| cost(key, value)))
    }

    pub fn spend_on_unknown_key(&self) -> Result<(), String> {
        self.spend(COST_OF_UNKNOWN_KEY)
    }

    pub fn spend_on_json(&self, json: &Json) -> Result<(), String> {
        self.spend(cost_of_json(json, 1))
    }
}

/// What views print as items of their own counts as such: bits, and the words of a list.
fn cost(key: &KeyInfo, value: &Value) -> usize {
    1 + match value {
        Value::List(items) => items.iter().map(|item| cost(key, item)).sum(),
        Value::Struct(fields) => fields.iter().map(|(_, field)| cost(key, field)).sum(),
        Value::Flags(_, bits) => bits.count_ones() as usize,
        Value::Text(text) => key.split(text).map_or(0, Iterator::count),
        _ => 0,
    }
}

/// A deep value costs more, as it is written with more indentation.
fn cost_of_json(json: &Json, depth: usize) -> usize {
    let cost_of_child = |child| cost_of_json(child, depth + 1);
    match json {
        Json::Array(items) => depth + items.iter().map(cost_of_child).sum::<usize>(),
        Json::Object(fields) => 10 * depth + fields.values().map(cost_of_child).sum::<usize>(),
        _ => depth,
    }
}
