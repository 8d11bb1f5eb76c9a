//! What a test found on a device.

use crate::model::{Inventory, Vendor};
use crate::query::get::Missing;
use cl_info::{Unit, Value};

pub struct Outcome {
    /// `None` if the device's answers do not tell.
    pub holds: Option<bool>,
    pub found: Found,
}

/// What a device had, whether or not that meets the test.
#[derive(Debug, Clone)]
pub enum Found {
    Value(Value, Option<Unit>),
    /// The vendor's text, and the maker that the summary shows.
    Vendor(Value, Vendor),
    /// All that was asked for is in the list.
    Listed,
    NotListed,
    /// These of the items that were asked for are not in the list.
    Lacks(Vec<String>),
    /// A word that the device does not list and nothing else knows, with the names nearest to it.
    UnknownWord(String),
    Missing(Missing),
    /// The image formats were not asked.
    NoFormatsRecorded,
    /// Why the image formats could not be listed.
    FormatsNotListed(String),
}

impl Outcome {
    pub fn known(holds: bool, found: Found) -> Self {
        Self { holds: Some(holds), found }
    }

    pub fn unknown(found: Found) -> Self {
        Self { holds: None, found }
    }

    /// A key that the device does not have meets no test. One that failed tells nothing.
    pub fn without_value(missing: Missing) -> Self {
        Self { holds: missing.is_unsupported().then_some(false), found: Found::Missing(missing) }
    }
}

impl Found {
    /// The same, told more exactly for one who knows the machine.
    pub fn on(self, machine: &Inventory) -> Self {
        match self {
            Found::Missing(missing) => Found::Missing(missing.on(machine)),
            Found::NoFormatsRecorded if machine.import.is_some() => {
                Found::Missing(Missing::NotInReport)
            }
            other => other,
        }
    }
}
