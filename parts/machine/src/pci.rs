//! Where a device sits on the bus, from whichever key has it.

use cl_dump::{Answers, Error};
use cl_info::types::DeviceTopologyAmd;
use cl_info::{DeviceInfo, Info, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

type DeviceAnswers<'a> = Info<DeviceInfo, &'a Answers>;

/// It prints as `0000:c1:00.0`, or as `c1:00.0` if the domain is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PciAddress {
    /// AMD's key and NVIDIA's older drivers do not tell it.
    pub domain: Option<u32>,
    /// The bus.
    pub bus: u32,
    /// The device on that bus.
    pub device: u32,
    /// The function of that device.
    pub function: u32,
}

impl PciAddress {
    /// An address from its parts.
    pub const fn new(domain: Option<u32>, bus: u32, device: u32, function: u32) -> Self {
        Self { domain, bus, device, function }
    }

    /// `None` for a device that is not on a PCI bus, or does not say where.
    pub(crate) fn from_answers(info: &DeviceAnswers) -> Option<Self> {
        let candidates =
            [Self::khronos_address(info), Self::nvidia_address(info), Self::amd_address(info)];
        // All zeros is the host bridge, which is how PoCL's CPU says "none".
        let is_host_bridge = |at: &PciAddress| {
            (at.domain.unwrap_or(0), at.bus, at.device, at.function) == (0, 0, 0, 0)
        };
        candidates.into_iter().flatten().find(|address| !is_host_bridge(address))
    }

    fn khronos_address(info: &DeviceAnswers) -> Option<Self> {
        let at = info.pci_bus_info_khr().ok()?;
        Some(PciAddress {
            domain: Some(at.pci_domain),
            bus: at.pci_bus,
            device: at.pci_device,
            function: at.pci_function,
        })
    }

    /// NVIDIA's slot is the device number. No key has the function, which is 0 for a GPU.
    fn nvidia_address(info: &DeviceAnswers) -> Option<Self> {
        Some(PciAddress {
            domain: info.pci_domain_id_nv().ok(),
            bus: info.pci_bus_id_nv().ok()?,
            device: info.pci_slot_id_nv().ok()?,
            function: 0,
        })
    }

    fn amd_address(info: &DeviceAnswers) -> Option<Self> {
        let at =
            info.topology_amd().ok().filter(|at| at.type_ == DeviceTopologyAmd::TYPE_PCIE_AMD)?;
        Some(PciAddress {
            domain: None,
            bus: at.bus.into(),
            device: at.device.into(),
            function: at.function.into(),
        })
    }

    /// From a struct that has the fields of one: Khronos's, or AMD's, which has no domain.
    pub fn from_value(value: &Value) -> Option<Self> {
        let Value::Struct(fields) = value else { return None };
        let field = |wanted: &str| {
            let (_, value) =
                fields.iter().find(|(name, _)| name.trim_start_matches("pci_") == wanted)?;
            let Value::Integer(number) = value else { return None };
            u32::try_from(*number).ok()
        };
        Some(Self::new(field("domain"), field("bus")?, field("device")?, field("function")?))
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let domain = self.domain.map(|domain| format!("{domain:04x}:")).unwrap_or_default();
        f.pad(&format!("{domain}{:02x}:{:02x}.{}", self.bus, self.device, self.function))
    }
}

/// From the text that it prints as, which is also how lspci, sysfs and nvidia-smi spell it.
impl FromStr for PciAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text)
            .ok_or_else(|| Error::new(format!("{text:?} is no PCI address such as 0000:c1:00.0")))
    }
}

fn parse(text: &str) -> Option<PciAddress> {
    let hex = |digits| u32::from_str_radix(digits, 16).ok();
    let (rest, function) = text.rsplit_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = match rest.split_once(':') {
        Some((domain, bus)) => (Some(hex(domain)?), bus),
        None => (None, rest),
    };
    Some(PciAddress::new(domain, hex(bus)?, hex(device)?, function.parse().ok()?))
}

impl Serialize for PciAddress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for PciAddress {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
