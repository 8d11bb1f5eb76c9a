//! Reading the values that all of clinfo's formats write alike.

use super::generated::NEVER_EMPTY;
use crate::pasted::marks::{is_damaged, is_verbatim};
use cl_dump::{Answer, Failure};
use cl_info::types::{DeviceTopologyAmd, ErrorCode};
use cl_info::{Abi, KeyInfo, ValueKind};
use serde_json::{Value as Json, json};

/// What it prints for an empty text, list or bitfield, but with `--raw`.
pub const NOTHING: &str = "(n/a)";
/// What it prints for an empty list of a type that is `is_never_empty`.
pub const NO_ITEM: &str = "CL_NONE";
/// What it prints before a PCI address.
pub const PCI: &str = "PCI-E, ";

/// The host that a report is taken to come from. It does not say, and nothing in it is bytes.
pub fn abi() -> Abi {
    Abi::new(64, false).expect("64 is a width")
}

pub fn is_never_empty(key: &KeyInfo) -> bool {
    matches!(key.value_kind(), ValueKind::Enum(names) if NEVER_EMPTY.contains(&names))
}

/// A bitfield as a dump may spell it.
pub fn flags_in_dump(bits: u64) -> Json {
    json!([format!("{bits:#x}")])
}

/// From such as `<printDeviceInfo:1: get CL_DEVICE_NAME : error -30>`, or our `<error: CL_…>`. The
/// failure of another step, such as building a kernel, is not the key's.
pub fn failure(text: &str) -> Option<Failure> {
    let text = text.strip_prefix('<')?.strip_suffix('>').filter(|text| !text.contains('<'))?;
    if let Some(failure) = text.strip_prefix("error: ") {
        return Failure::try_from(failure.to_owned()).ok().filter(|_| !is_damaged(failure));
    }
    let (step, code) = text.rsplit_once(" : error ")?;
    let code = code.parse().ok().filter(|&code| code != 0 && step.contains("get "))?;
    Some(ErrorCode::from_raw(code).into())
}

/// Whether the text is such as `<getWGsizes:1954: build program : error -6>`.
pub fn is_failed_build(text: &str) -> bool {
    text.starts_with('<')
        && text.ends_with('>')
        && ["build program : error ", "create kernel : error "]
            .iter()
            .any(|step| text.contains(step))
}

/// Reads a UUID, a LUID, a handle or a PCI address.
pub fn bytes_or_address(key: &KeyInfo, text: &str) -> Option<Answer> {
    let Some((domain, [bus, device, function])) = pci_address(text) else {
        let json = if text == "null" { Json::Null } else { text.replace('-', "").into() };
        return Answer::from_json(key, &json, abi())
            .filter(|_| !text.is_empty() && is_verbatim(key, text));
    };
    let of_khronos = json!({"pci_domain": domain, "pci_bus": bus, "pci_device": device, "pci_function": function});
    let of_amd = json!({"type": DeviceTopologyAmd::TYPE_PCIE_AMD, "bus": bus, "device": device, "function": function});
    [of_khronos, of_amd].iter().find_map(|json| Answer::from_json(key, json, abi()))
}

/// The domain, and the bus, device and function.
/// From `PCI-E, 0000:c1:00.0`, the same with no domain, or AMD's `PCI[ B#193, D#0, F#0 ]`.
pub fn pci_address(text: &str) -> Option<(Option<u32>, [u32; 3])> {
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
    Some((domain, [bus, device, function]))
}
