//! How clinfo spells values. Writing its formats and reading them both go by this file.

use super::generated::{HIGH_FIRST, NAMES_UNDER, NEVER_EMPTY};
use crate::model::{Answer, Failure, PciAddress};
use cl_info::types::{DeviceTopologyAmd, ErrorCode};
use cl_info::{Abi, KeyInfo, Names, Unit, Value, ValueKind};
use serde_json::{Value as Json, json};

/// What it prints for an empty text, list or bitfield, but with `--raw`.
pub const NOTHING: &str = "(n/a)";
/// What it prints for an empty list of a type that is `is_never_empty`.
pub const NO_ITEM: &str = "CL_NONE";
const PCI: &str = "PCI-E, ";

/// The host that a report is taken to come from. It does not say, and nothing in it is bytes.
pub fn abi() -> Abi {
    Abi::new(64, false).expect("64 is a width")
}

/// What its JSON calls the list of a bitfield's names.
pub fn field_of_names(names: &Names) -> &'static str {
    NAMES_UNDER.iter().find(|(of, _)| *of == names).map_or("capabilities", |(_, field)| field)
}

pub fn is_never_empty(key: &KeyInfo) -> bool {
    matches!(key.value_kind(), ValueKind::Enum(names) if NEVER_EMPTY.contains(&names))
}

pub fn bit_names(names: &Names, bits: u64) -> Vec<String> {
    let mut spelt = names.spell(bits);
    if HIGH_FIRST.contains(&names) {
        spelt.reverse();
    }
    spelt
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
        Value::Struct(fields) => match (QueueFamily::of(fields), PciAddress::of_value(value)) {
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

/// A bitfield as a dump may spell it.
pub fn flags_in_dump(bits: u64) -> Json {
    json!([format!("{bits:#x}")])
}

/// From such as `<printDeviceInfo:1: get CL_DEVICE_NAME : error -30>`. The failure of another step,
/// such as building a kernel, is not the key's.
pub fn failure(text: &str) -> Option<Failure> {
    let (step, code) = text.strip_prefix('<')?.strip_suffix('>')?.rsplit_once(" : error ")?;
    let code = code.parse().ok().filter(|&code| code != 0 && step.contains("get "))?;
    Some(ErrorCode::from_raw(code).into())
}

/// Reads a UUID, a LUID or a PCI address.
pub fn bytes_or_address(key: &KeyInfo, text: &str) -> Option<Answer> {
    let Some(PciAddress { domain, bus, device, function }) = pci_address(text) else {
        let digits = text.replace('-', "");
        return Answer::from_json(key, &digits.into(), abi()).filter(|_| !text.is_empty());
    };
    let of_khronos = json!({"pci_domain": domain, "pci_bus": bus, "pci_device": device, "pci_function": function});
    let of_amd = json!({"type": DeviceTopologyAmd::TYPE_PCIE_AMD, "bus": bus, "device": device, "function": function});
    [of_khronos, of_amd].iter().find_map(|json| Answer::from_json(key, json, abi()))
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

/// From `PCI-E, 0000:c1:00.0`, the same with no domain, or AMD's `PCI[ B#193, D#0, F#0 ]`.
pub fn pci_address(text: &str) -> Option<PciAddress> {
    let mut numbers = Vec::new();
    if let Some(address) = text.strip_prefix(PCI).filter(|address| address.contains('.')) {
        for part in address.split([':', '.']) {
            numbers.push(u32::from_str_radix(part, 16).ok()?);
        }
    } else {
        for part in text.strip_prefix("PCI[")?.strip_suffix(']')?.split(',') {
            numbers.push(part.split_once('#')?.1.trim().parse::<i32>().ok()? as u32);
        }
    }
    let (domain, bus, device, function) = match numbers[..] {
        [domain, bus, device, function] => (Some(domain), bus, device, function),
        [bus, device, function] => (None, bus, device, function),
        _ => return None,
    };
    // Both programs take AMD's bus for a signed byte, so that c1 comes out as ffffffc1 or -63.
    let bus = if bus >= 0xffff_ff80 { bus & 0xff } else { bus };
    Some(PciAddress::new(domain, bus, device, function))
}

fn text_of_address(address: PciAddress) -> String {
    // clinfo always shows a domain.
    let domain = address.domain.or(Some(0));
    format!("{PCI}{}", PciAddress { domain, ..address })
}
