//! How clinfo spells a value of each type, as text and as JSON.

use crate::json::Pairs;
use cl_info::{Abi, KeyInfo, Names, Unit, Value, ValueKind, Version};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

/// What clinfo calls the names of a bitfield, by the start of its type; else `capabilities`.
const NAMES_FIELD: [(&str, &str); 9] = [
    ("cl_device_type", "type"),
    ("cl_device_exec_capabilities", "type"),
    ("cl_device_fp_config", "config"),
    ("cl_device_affinity_domain", "domain"),
    ("cl_command_queue_properties", "queue_prop"),
    ("cl_device_feature_capabilities_intel", "features_intel"),
    ("cl_device_terminate_capability", "terminate"),
    ("cl_device_controlled_termination", "terminate"),
    ("cl_device_scheduling_controls", "scheduling controls"),
];
/// What clinfo has for an empty list of ways to partition.
pub const NO_PARTITION: &str = "CL_NONE";
pub const PCI: &str = "PCI-E, ";

/// A value in clinfo's JSON. Its objects may have a name twice, as "OpenCL C" with each version.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Field {
    Object(Pairs<Json>),
    Plain(Json),
}

pub fn is_partition(key: &KeyInfo) -> bool {
    key.c_type().is_some_and(|c_type| c_type.starts_with("cl_device_partition_property"))
}

pub fn text(key: &KeyInfo, value: &Value) -> String {
    let join = |items: &[Value], separator| {
        Vec::from_iter(items.iter().map(|item| text(key, item))).join(separator)
    };
    match value {
        Value::Null => blank(key).map_or_else(|| value.to_string(), |blank| text(key, &blank)),
        Value::Bool(true) => "CL_TRUE".into(),
        Value::Bool(false) => "CL_FALSE".into(),
        Value::Integer(number) if key.unit() == Some(Unit::Hex) => hex(*number),
        Value::Text(text) => text.clone(),
        Value::Version(version) => hex(version.as_raw().into()),
        Value::NameVersion(pair) => format!("{}:{}", pair.name, hex(pair.version.as_raw().into())),
        Value::Flags(names, bits) => bit_names(names, *bits).join(" | "),
        Value::Bytes(luid) if luid.len() == 8 => {
            format!("{}-{}", hex::encode(&luid[..2]), hex::encode(&luid[2..]))
        }
        Value::List(items) if is_partition(key) && items.is_empty() => NO_PARTITION.into(),
        Value::List(items) if is_partition(key) => join(items, " | "),
        Value::List(items) => join(items, " "),
        Value::Struct(fields) => match &Vec::from_iter(fields.iter().map(|(_, field)| field))[..] {
            [properties @ Value::Flags(..), capabilities, count, Value::Text(name)] => {
                format!("{name}:{count}:{}:{}", text(key, properties), text(key, capabilities))
            }
            _ => pci_address(fields).unwrap_or_else(|| value.to_string()),
        },
        _ => value.to_string(),
    }
}

pub fn field(key: &KeyInfo, value: &Value) -> Field {
    let named = |item: &Value| match item {
        Value::NameVersion(pair) => Some((pair.name.clone(), version(pair.version))),
        Value::Struct(fields) => queue_family(fields),
        _ => None,
    };
    match value {
        Value::List(items) if !items.is_empty() || key.value_kind() == ValueKind::NameVersion => {
            let pairs = items.iter().map(named).collect::<Option<_>>().map(Pairs);
            pairs.map_or_else(|| Field::Plain(plain(key, value)), Field::Object)
        }
        _ => Field::Plain(plain(key, value)),
    }
}

fn plain(key: &KeyInfo, value: &Value) -> Json {
    match value {
        Value::Null => blank(key).map_or(Json::Null, |blank| plain(key, &blank)),
        // The spaces are clinfo's, in a device's versions only.
        Value::Version(number) if key.name().starts_with("CL_DEVICE_") => {
            json!({" raw ": number.as_raw(), "version": number.to_string()})
        }
        Value::Version(number) => version(*number),
        Value::Flags(names, bits) => {
            let found = NAMES_FIELD.iter().find(|(start, _)| names.c_type().starts_with(start));
            flags(names, *bits, found.map_or("capabilities", |(_, field)| field))
        }
        Value::List(items) if is_partition(key) && items.is_empty() => json!([NO_PARTITION]),
        Value::List(items) => items.iter().map(|item| plain(key, item)).collect(),
        Value::Struct(fields) => pci_address(fields).map_or_else(|| value.to_json(), Json::from),
        Value::Bytes(_) => text(key, value).into(),
        _ => value.to_json(),
    }
}

/// Where a LUID is not valid clinfo shows stale memory, and we zeros.
fn blank(key: &KeyInfo) -> Option<Value> {
    let zeros = key.encode(&Value::Null, Abi::NATIVE, |_| None)?;
    key.decode(&zeros, Abi::NATIVE).ok().filter(|value| *value != Value::Null)
}

/// As C's `%#x`.
fn hex(number: i128) -> String {
    if number == 0 { "0".into() } else { format!("{number:#x}") }
}

fn version(version: Version) -> Json {
    json!({"raw": version.as_raw(), "version": version.to_string()})
}

fn bit_names(names: &Names, bits: u64) -> Vec<String> {
    let mut spelt = names.spell(bits);
    // Only here does clinfo start from the high bit.
    if names.c_type() == "cl_device_type" {
        spelt.reverse();
    }
    spelt
}

fn flags(names: &Names, bits: u64, field: &str) -> Json {
    json!({"raw": bits, field: bit_names(names, bits)})
}

/// From Khronos's struct, or from AMD's, which has no domain.
fn pci_address(fields: &[(&str, Value)]) -> Option<String> {
    let number =
        |name| match fields.iter().find(|(field, _)| field.trim_start_matches("pci_") == name)? {
            (_, Value::Integer(number)) => Some(*number),
            _ => None,
        };
    let (bus, device, function) = (number("bus")?, number("device")?, number("function")?);
    Some(format!("{PCI}{:04x}:{bus:02x}:{device:02x}.{function}", number("domain").unwrap_or(0)))
}

fn queue_family(fields: &[(&str, Value)]) -> Option<(String, Json)> {
    let [
        (_, Value::Flags(properties, set)),
        (_, Value::Flags(capabilities, had)),
        (_, count),
        (_, Value::Text(name)),
    ] = fields
    else {
        return None;
    };
    // The misspelling is clinfo's.
    let family = json!({
        "count": count.to_json(),
        "proprerties": flags(properties, *set, "properties"),
        "capabilities": flags(capabilities, *had, "capabilities"),
    });
    Some((name.clone(), family))
}
