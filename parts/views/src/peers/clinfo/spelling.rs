//! How clinfo writes values.

use cl_import::clinfo::{HIGH_FIRST, NAMES_UNDER, PCI};
pub use cl_import::clinfo::{NO_ITEM, NOTHING, is_never_empty};
use cl_info::{Abi, KeyInfo, Names, Unit, Value};
use cl_machine::PciAddress;

/// What its JSON calls the list of a bitfield's names.
pub fn field_of_names(names: &Names) -> &'static str {
    NAMES_UNDER.iter().find(|(of, _)| *of == names).map_or("capabilities", |(_, field)| field)
}

pub fn bit_names(names: &Names, bits: u64) -> Vec<String> {
    let mut named = names.spell(bits);
    if HIGH_FIRST.contains(&names) {
        named.reverse();
    }
    named
}

/// A value as `--raw` has it.
pub fn text(key: &KeyInfo, value: &Value) -> String {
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
        Value::List(items) if items.is_empty() && is_never_empty(key) => NO_ITEM.into(),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| text(key, item)).collect();
            items.join(if is_never_empty(key) { " | " } else { " " })
        }
        Value::Struct(fields) => match (QueueFamily::of(fields), PciAddress::from_value(value)) {
            (Some(family), _) => text_of_family(key, &family),
            (_, Some(address)) => text_of_address(address),
            _ => value.to_string(),
        },
        _ => value.to_string(),
    }
}

fn text_of_family(key: &KeyInfo, family: &QueueFamily) -> String {
    let (properties, capabilities) = (text(key, family.properties), text(key, family.capabilities));
    format!("{}:{}:{properties}:{capabilities}", family.name, family.count)
}

/// Where a LUID is not valid, clinfo shows stale memory. We show this value, made of zeros.
pub fn blank(key: &KeyInfo) -> Option<Value> {
    let zeros = key.encode(&Value::Null, Abi::NATIVE, |_| None)?;
    key.decode(&zeros, Abi::NATIVE).ok().filter(|value| *value != Value::Null)
}

/// As C's `%#x`.
fn hex(number: i128) -> String {
    if number == 0 { "0".into() } else { format!("{number:#x}") }
}

/// One of Intel's families of queues.
pub struct QueueFamily<'a> {
    pub name: &'a str,
    pub count: &'a Value,
    pub properties: &'a Value,
    pub capabilities: &'a Value,
}

impl<'a> QueueFamily<'a> {
    pub fn of(fields: &'a [(&str, Value)]) -> Option<Self> {
        let [("properties", properties), (_, capabilities), (_, count), (_, Value::Text(name))] =
            fields
        else {
            return None;
        };
        Some(Self { name, count, properties, capabilities })
    }
}

fn text_of_address(address: PciAddress) -> String {
    // clinfo always shows a domain.
    let domain = address.domain.or(Some(0));
    format!("{PCI}{}", PciAddress { domain, ..address })
}
