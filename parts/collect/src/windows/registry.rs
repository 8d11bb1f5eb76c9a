//! Reading what the loader reads: the registry, the devices and the compatibility pack.

use super::ffi::{adapters, devices, system};
use super::registrations::{Data, DeviceNode, DisplayDevice, Registrations, RegistryKey, Value};
use winreg::enums::{KEY_READ, KEY_WOW64_64KEY, RegType};
use winreg::types::FromRegValue;
use winreg::{HKCU, HKLM, RegKey, RegValue};

const OPENCL: &str = r"HKLM\SOFTWARE\Khronos\OpenCL";
const OPENCL_32: &str = r"HKLM\SOFTWARE\WOW6432Node\Khronos\OpenCL";
const OPENCL_OF_USER: &str = r"HKCU\SOFTWARE\Khronos\OpenCL";
const CLASSES: &str = r"HKLM\SYSTEM\CurrentControlSet\Control\Class";
const PACKAGE_FAMILY: &str = "Microsoft.D3DMappingLayers_8wekyb3d8bbwe";

pub fn registrations() -> Registrations {
    let value_name = if system::is_wow64() { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };
    Registrations {
        adapter_drivers: adapters::adapter_drivers(value_name),
        display_devices: display_devices(value_name),
        package_driver: package_driver(),
        ..keys()
    }
}

/// Only the keys `Vendors` and `Layers`, which are quick to read.
pub fn keys() -> Registrations {
    let opencl = if system::is_wow64() { OPENCL_32 } else { OPENCL };
    Registrations {
        is_elevated: system::is_elevated(),
        vendors: read_key(format!(r"{opencl}\Vendors")),
        layers: read_key(format!(r"{opencl}\Layers")),
        ..Registrations::default()
    }
}

/// The keys where people register a driver by mistake: the user's own, and the other width's.
pub fn unread_vendors() -> [RegistryKey; 2] {
    let other_width = if system::is_wow64() { OPENCL } else { OPENCL_32 };
    [OPENCL_OF_USER, other_width].map(|opencl| read_key(format!(r"{opencl}\Vendors")))
}

/// Opens a key as a 64-bit `reg.exe` would, so that our fixes name the key that we read.
pub fn open(path: &str) -> Option<RegKey> {
    let (root, rest) = path.split_once('\\')?;
    let root = if root == "HKCU" { HKCU } else { HKLM };
    root.open_subkey_with_flags(rest, KEY_READ | KEY_WOW64_64KEY).ok()
}

fn read_key(path: String) -> RegistryKey {
    let mut values = Vec::new();
    if let Some(key) = open(&path) {
        for (name, value) in key.enum_values().flatten() {
            values.push(Value { name, data: data(&value) });
        }
    }
    RegistryKey { path, values }
}

fn data(value: &RegValue) -> Data {
    let data = match value.vtype {
        RegType::REG_DWORD => u32::from_reg_value(value).map(Data::Dword),
        RegType::REG_SZ => String::from_reg_value(value).map(Data::Text),
        RegType::REG_MULTI_SZ => Vec::<String>::from_reg_value(value)
            .map(|texts| Data::Text(texts.into_iter().next().unwrap_or_default())),
        _ => return Data::Other(value.bytes.len()),
    };
    data.unwrap_or(Data::Other(value.bytes.len()))
}

/// Class keys outlive removed devices, so this starts from the devices that are present.
fn display_devices(value_name: &str) -> Vec<DisplayDevice> {
    let components = devices::software_components();
    let mut found = Vec::new();
    for device in devices::display_devices() {
        let children = components.iter().filter(|component| component.parent == device.id);
        found.push(DisplayDevice {
            name: device.name.clone().unwrap_or_else(|| "a display device".into()),
            pci_ids: device.hardware_id.as_deref().and_then(pci_ids),
            problem: device.problem,
            node: node(&device, value_name),
            components: children.map(|component| node(component, value_name)).collect(),
        });
    }
    found
}

fn node(device: &devices::Device, value_name: &str) -> DeviceNode {
    let key = format!(r"{CLASSES}\{}", device.software_key.as_deref().unwrap_or_default());
    let value = open(&key).and_then(|key| key.get_raw_value(value_name).ok());
    DeviceNode { key, driver_name: value.as_ref().map(data), awaits_restart: device.awaits_restart }
}

/// Reads `PCI\VEN_10DE&DEV_2684&…`.
fn pci_ids(hardware_id: &str) -> Option<(u32, u32)> {
    let (vendor, rest) = hardware_id.strip_prefix(r"PCI\VEN_")?.split_once("&DEV_")?;
    Some((u32::from_str_radix(vendor, 16).ok()?, u32::from_str_radix(rest.get(..4)?, 16).ok()?))
}

fn package_driver() -> Option<String> {
    let subfolder = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        same => same,
    };
    let folder = system::package_folder(PACKAGE_FAMILY)?.join(subfolder);
    Some(folder.join("OpenCLOn12.dll").display().to_string())
}
