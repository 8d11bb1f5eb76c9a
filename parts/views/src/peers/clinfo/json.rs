//! Writing `clinfo --json`.

use super::keys::ClinfoKeys;
use super::spelling::{self, NO_ITEM, QueueFamily};
use crate::scope::Scope;
use cl_info::{KeyInfo, Value, ValueKind, Version};
use cl_machine::{Answers, Origin, Pairs, PciAddress, Platform, json};
use serde::Serialize;
use std::fmt::Display;

#[derive(Serialize)]
struct File {
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Origin>,
    platforms: Vec<Field>,
    devices: Vec<Devices>,
    #[serde(skip_serializing_if = "Option::is_none")]
    icd_loader: Option<Field>,
}

#[derive(Serialize)]
struct Devices {
    online: Vec<Field>,
}

/// An object may have a name twice, as with each version of `OpenCL C`.
#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Object(Pairs<Field>),
    List(Vec<Field>),
    AsInDumps(Value),
}

/// `clinfo --json`. A key that failed is left out, so that no value has the wrong shape.
pub fn clinfo_json<'a>(scope: impl Into<Scope<'a>>, keys: &ClinfoKeys) -> impl Display {
    let scope = scope.into();
    let devices = |platform: &Platform| Devices {
        online: platform.devices.iter().map(|device| fields(keys, &device.answers)).collect(),
    };
    let origin = scope.machine.map(|machine| machine.origin);
    json::pretty(&File {
        source: origin.filter(|&origin| origin == Origin::Sample),
        platforms: scope.platforms.iter().map(|platform| fields(keys, &platform.answers)).collect(),
        devices: scope.platforms.iter().map(devices).collect(),
        icd_loader: scope.machine.map(|machine| fields(keys, &machine.loader.answers)),
    })
}

fn fields(keys: &ClinfoKeys, answers: &Answers) -> Field {
    let mut fields = Vec::new();
    for (name, key, answer) in keys.rows(answers) {
        if let Ok(value) = answer.value() {
            fields.push((name.to_owned(), field(key, value)));
        }
    }
    Field::Object(Pairs(fields))
}

fn field(key: &KeyInfo, value: &Value) -> Field {
    match value {
        Value::Null => match spelling::blank(key) {
            Some(blank) => field(key, &blank),
            None => Field::AsInDumps(Value::Null),
        },
        // The spaces are clinfo's, in a device's versions only.
        Value::Version(number) if key.name().starts_with("CL_DEVICE_") => version(" raw ", *number),
        Value::Version(number) => version("raw", *number),
        Value::Flags(names, _) => flags(value, spelling::field_of_names(names)),
        Value::List(items) => list(key, items),
        Value::Struct(_) if PciAddress::from_value(value).is_some() => {
            text(spelling::text(key, value))
        }
        Value::Bytes(_) => text(spelling::text(key, value)),
        _ => Field::AsInDumps(value.clone()),
    }
}

fn list(key: &KeyInfo, items: &[Value]) -> Field {
    if items.is_empty() && spelling::is_never_empty(key) {
        return Field::List(vec![text(NO_ITEM.into())]);
    }
    let has_names = !items.is_empty() || key.value_kind() == ValueKind::NameVersion;
    match items.iter().map(named_item).collect() {
        Some(pairs) if has_names => Field::Object(Pairs(pairs)),
        _ => Field::List(items.iter().map(|item| field(key, item)).collect()),
    }
}

/// A list of things that have names is an object.
fn named_item(item: &Value) -> Option<(String, Field)> {
    match item {
        Value::NameVersion(pair) => Some((pair.name.clone(), version("raw", pair.version))),
        Value::Struct(fields) => {
            let family = QueueFamily::of(fields)?;
            let fields = object([
                ("count", Field::AsInDumps(family.count.clone())),
                // The misspelling is clinfo's.
                ("proprerties", flags(family.properties, "properties")),
                ("capabilities", flags(family.capabilities, "capabilities")),
            ]);
            Some((family.name.into(), fields))
        }
        _ => None,
    }
}

fn version(name_of_raw: &str, version: Version) -> Field {
    let raw = Field::AsInDumps(version.as_raw().into());
    object([(name_of_raw, raw), ("version", text(version.to_string()))])
}

fn flags(value: &Value, field_of_names: &str) -> Field {
    let Value::Flags(names, bits) = *value else { return Field::AsInDumps(value.clone()) };
    let named = spelling::bit_names(names, bits).into_iter().map(text).collect();
    object([("raw", Field::AsInDumps(bits.into())), (field_of_names, Field::List(named))])
}

fn text(text: String) -> Field {
    Field::AsInDumps(Value::Text(text))
}

fn object<const N: usize>(fields: [(&str, Field); N]) -> Field {
    Field::Object(Pairs(fields.into_iter().map(|(name, field)| (name.into(), field)).collect()))
}
