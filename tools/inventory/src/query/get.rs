//! One key's value on each device.

use super::Property;
use crate::json;
use crate::model::{Answer, Device, Inventory};
use cl_info::Value;
use std::fmt;

/// The outcome of [`get`]. `Display` gives a line for each device, empty where it has no value.
#[derive(Debug)]
pub struct Values<'a> {
    inventory: &'a Inventory,
    property: Property,
}

/// What each device, or its platform, answered.
pub fn get(inventory: &Inventory, property: Property) -> Values<'_> {
    Values { inventory, property }
}

impl Values<'_> {
    /// Whether no device has a value.
    pub fn is_empty(&self) -> bool {
        self.each().all(|(_, value)| value.is_err())
    }

    /// A message for each device that has no value.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let key = self.property.key().name();
        self.each().filter_map(move |(device, value)| {
            Some(format!("{}: {key}: {}", device.filter, value.err()?))
        })
    }

    /// As `clinfo-gen get --json` prints it.
    pub fn to_json(&self) -> String {
        let devices = Vec::from_iter(self.each().map(|(device, value)| match value {
            Ok(value) => serde_json::json!({"filter": device.filter, "value": value.to_json()}),
            Err(cause) => serde_json::json!({"filter": device.filter, "error": cause}),
        }));
        json::pretty(
            &serde_json::json!({"source": self.inventory.origin, "key": self.property.key().name(), "devices": devices}),
        )
    }

    fn each(&self) -> impl Iterator<Item = (&Device, Result<&Value, String>)> {
        self.inventory.pairs().map(|(platform, device)| {
            match self.property.of(platform, device).map(Answer::value) {
                Some(outcome) => (device, outcome.map_err(ToString::to_string)),
                None => (device, Err("not recorded".into())),
            }
        })
    }
}

impl fmt::Display for Values<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.each().try_for_each(|(_, value)| {
            writeln!(f, "{}", value.map(Value::to_string).unwrap_or_default())
        })
    }
}
