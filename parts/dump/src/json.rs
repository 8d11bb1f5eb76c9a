//! JSON as the tools write it, and objects whose order matters.

use cl_info::printable;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cmp::Ordering;
use std::fmt;

/// Indented, and ending in a newline.
pub fn pretty(value: &impl Serialize) -> String {
    for_terminal(serde_json::to_string_pretty(value).expect("all keys are strings")) + "\n"
}

pub fn string(text: &str) -> String {
    for_terminal(serde_json::Value::from(text).to_string())
}

/// JSON lets more control characters through than a terminal should get.
fn for_terminal(json: String) -> String {
    let steers = |c: char| c > '~' && printable(c.encode_utf8(&mut [0; 4])).starts_with('\\');
    if json.bytes().max() <= Some(b'~') {
        return json;
    }
    let spell = |c| if steers(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(spell).collect()
}

/// The fields of an object that only a later release knows, which are kept to be saved again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LaterFields(serde_json::Map<String, serde_json::Value>);

impl Ord for LaterFields {
    fn cmp(&self, other: &Self) -> Ordering {
        pretty(self).cmp(&pretty(other))
    }
}

impl PartialOrd for LaterFields {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A JSON object as it is written: in order, and with any name that comes twice.
#[derive(Debug, Clone, PartialEq)]
pub struct Pairs<T>(pub Vec<(String, T)>);

impl<T> Pairs<T> {
    pub fn push(&mut self, name: &str, value: T) {
        self.0.push((name.into(), value));
    }
}

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for Pairs<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Pairs<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
