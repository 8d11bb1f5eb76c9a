//! Where drivers and layers are registered on Windows, and which of them Khronos's loader takes.

use cl_machine::RegisteredBy;

/// The loader reads a value's name into 1,024 bytes, with its terminator, and its data into 4.
const LONGEST_NAME: usize = 1023;
const LONGEST_DATA: usize = 4;

/// All that the loader reads, but for its variables.
#[derive(Debug, Default)]
pub struct Registrations {
    /// Whether the process runs above medium integrity, as with "Run as administrator".
    pub is_elevated: bool,
    /// The DLLs that the kernel's graphics adapters name, the preferred adapter's first.
    pub adapter_drivers: Vec<String>,
    pub display_devices: Vec<DisplayDevice>,
    /// `OpenCLOn12.dll`, if Microsoft's compatibility pack is installed.
    pub package_driver: Option<String>,
    pub vendors: RegistryKey,
    pub layers: RegistryKey,
}

/// A library, and what tells the loader of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Registration {
    pub library: String,
    pub source: String,
}

#[derive(Debug, Default)]
pub struct RegistryKey {
    /// As `reg.exe` spells it.
    pub path: String,
    /// In the registry's own order.
    pub values: Vec<Value>,
}

#[derive(Debug, Clone)]
pub struct Value {
    pub name: String,
    pub data: Data,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Dword(u32),
    /// A `REG_SZ`, or the first string of a `REG_MULTI_SZ`.
    Text(String),
    /// Any other type, and the size of its data in bytes.
    Other(usize),
}

/// A device of the display class that is present.
#[derive(Debug, Default)]
pub struct DisplayDevice {
    pub name: String,
    /// The PCI vendor and device ids, if it is a PCI device.
    pub pci_ids: Option<(u32, u32)>,
    /// The code that Device Manager shows for a device that does not work.
    pub problem: Option<u32>,
    pub node: DeviceNode,
    /// Its children of the class SoftwareComponent, where some vendors register their driver.
    pub components: Vec<DeviceNode>,
}

#[derive(Debug, Default)]
pub struct DeviceNode {
    /// Its software key, as `reg.exe` spells it.
    pub key: String,
    /// That key's `OpenCLDriverName`, or `OpenCLDriverNameWow` for a 32-bit program.
    pub driver_name: Option<Data>,
    pub awaits_restart: bool,
}

impl Registrations {
    /// The drivers in the order of loading, given the value of `OCL_ICD_FILENAMES`.
    pub fn drivers(&self, variable: Option<&str>) -> Vec<Registration> {
        let mut drivers = self.listed_in("OCL_ICD_FILENAMES", variable);
        for library in &self.adapter_drivers {
            drivers.push(Registration::new(library, &RegisteredBy::Adapter.to_string()));
        }
        drivers.extend(self.display_devices.iter().filter_map(DisplayDevice::driver));
        if let Some(library) = &self.package_driver {
            drivers.push(Registration::new(library, &RegisteredBy::Package.to_string()));
        }
        for value in self.vendors.read_by_loader() {
            if value.data == Data::Dword(0) {
                drivers.push(Registration::new(&value.name, &self.vendors.path));
            }
        }
        without_repeats(drivers)
    }

    /// The layers in the order of loading, given the value of `OPENCL_LAYERS`.
    pub fn layers(&self, variable: Option<&str>) -> Vec<Registration> {
        let mut ranked = Vec::new();
        for value in self.layers.read_by_loader() {
            if let Data::Dword(rank) = value.data {
                ranked.push((rank, Registration::new(&value.name, &self.layers.path)));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut layers: Vec<_> = ranked.into_iter().map(|(_, layer)| layer).collect();
        layers.extend(self.listed_in("OPENCL_LAYERS", variable));
        without_repeats(layers)
    }

    fn listed_in(&self, name: &str, value: Option<&str>) -> Vec<Registration> {
        if self.is_elevated {
            return Vec::new();
        }
        let libraries = value.unwrap_or_default().split(';').filter(|library| !library.is_empty());
        libraries.map(|library| Registration::new(library, name)).collect()
    }
}

/// A GPU's driver is usually found twice, by its adapter and by its device, and is loaded once.
fn without_repeats(all: Vec<Registration>) -> Vec<Registration> {
    let mut kept: Vec<Registration> = Vec::new();
    for next in all {
        if !kept.iter().any(|earlier| earlier.library.eq_ignore_ascii_case(&next.library)) {
            kept.push(next);
        }
    }
    kept
}

impl Registration {
    pub fn new(library: &str, source: &str) -> Self {
        Self { library: library.into(), source: source.into() }
    }
}

impl RegistryKey {
    /// The loader stops at the first value that does not fit its buffers.
    pub fn read_by_loader(&self) -> &[Value] {
        let end = self.values.iter().position(Value::is_too_long);
        &self.values[..end.unwrap_or(self.values.len())]
    }
}

impl Value {
    pub fn is_too_long(&self) -> bool {
        let size = match &self.data {
            Data::Dword(_) => 4,
            Data::Text(text) => text.len() + 1,
            Data::Other(size) => *size,
        };
        size > LONGEST_DATA || self.name.len() > LONGEST_NAME
    }
}

impl DisplayDevice {
    /// The device's own driver, else that of its first component that has one.
    pub fn driver(&self) -> Option<Registration> {
        if self.node.awaits_restart {
            return None;
        }
        let mut ready = self.nodes().filter(|node| !node.awaits_restart);
        ready.find_map(|node| match &node.driver_name {
            Some(Data::Text(library)) => Some(Registration::new(library, &node.key)),
            _ => None,
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &DeviceNode> {
        std::iter::once(&self.node).chain(&self.components)
    }
}
