//! The values of some keys on each device.

use super::property::Property;
use crate::model::{Device, Failure, Inventory, Origin, Platform};
use cl_info::Value;
use std::borrow::Cow;

/// A row for each device, and a column for each key. `Display` parts the columns by tabs, and
/// leaves a field empty where there is no value.
///
/// ```
/// use cl_inventory::{Inventory, query::Values};
///
/// let keys = ["name".parse()?, "max_compute_units".parse()?];
/// let mut values = Values::new(&keys);
/// values.add(Some("node1"), &Inventory::sample());
/// assert_eq!(values.to_string(), "node1\tNVIDIA H200\t132\n");
/// # Ok::<(), cl_inventory::Error>(())
/// ```
#[derive(Debug)]
pub struct Values<'a> {
    pub(crate) properties: Cow<'a, [Property]>,
    /// `Sample` if any of the machines is.
    pub(crate) origin: Origin,
    /// Whether rows start with a file's name.
    pub(crate) has_files: bool,
    pub(crate) rows: Vec<ValueRow>,
}

#[derive(Debug)]
pub struct ValueRow {
    pub file: Option<String>,
    pub filter: String,
    pub values: Vec<Result<Value, Missing>>,
}

/// Why a key has no value.
#[derive(Debug, Clone)]
pub enum Missing {
    Failed(Failure),
    NotRecorded,
    /// The machine was read from another tool's report, which does not state the key.
    NotInReport,
}

/// What each device, or its platform, answered to one key.
pub fn get(inventory: &Inventory, property: Property) -> Values<'_> {
    let mut values = Values { properties: vec![property].into(), ..Values::new(&[]) };
    values.add(None, inventory);
    values
}

impl<'a> Values<'a> {
    /// A table of these keys, with no row yet.
    pub fn new(properties: &'a [Property]) -> Self {
        let properties = properties.into();
        Self { properties, origin: Origin::Live, has_files: false, rows: Vec::new() }
    }

    /// Adds a row for each device of `machine`. The rows start with `file`, if there is one.
    pub fn add(&mut self, file: Option<&str>, machine: &Inventory) {
        self.has_files |= file.is_some();
        if machine.origin == Origin::Sample {
            self.origin = Origin::Sample;
        }
        for (platform, device) in machine.pairs() {
            let mut values = Vec::new();
            for &property in self.properties.iter() {
                let value = value_of(property, platform, device);
                values.push(value.cloned().map_err(|missing| missing.on(machine)));
            }
            let file = file.map(str::to_owned);
            self.rows.push(ValueRow { file, filter: device.filter.clone(), values });
        }
    }
}

impl Values<'_> {
    /// Whether no device has a value.
    pub fn is_empty(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.values).all(Result::is_err)
    }
}

pub fn value_of<'a>(
    property: Property,
    platform: &'a Platform,
    device: &'a Device,
) -> Result<&'a Value, Missing> {
    let answer = property.of(platform, device).ok_or(Missing::NotRecorded)?;
    answer.value().map_err(|failure| Missing::Failed(failure.clone()))
}

impl Missing {
    /// The same, told more exactly for one who knows the machine.
    pub fn on(self, machine: &Inventory) -> Self {
        match self {
            Missing::NotRecorded if machine.import.is_some() => Missing::NotInReport,
            other => other,
        }
    }

    /// Whether the driver said that it has no such key. Otherwise the value is unknown.
    pub fn is_unsupported(&self) -> bool {
        matches!(self, Missing::Failed(failure) if failure.is_unsupported())
    }
}
