//! Where a device sits on the bus, from whichever key has it.

use crate::Device;
use std::fmt;

/// `CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD`.
const TOPOLOGY_IS_PCIE: u32 = 1;

/// It prints as `0000:c1:00.0`, or as `c1:00.0` if the domain is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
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

impl Device {
    /// `None` for a device that is not on a PCI bus, or does not say where.
    pub fn pci_address(&self) -> Option<PciAddress> {
        let info = self.info();
        let khr = info.pci_bus_info_khr().ok();
        let khr = khr.map(|at| (Some(at.pci_domain), at.pci_bus, at.pci_device, at.pci_function));
        let nvidia = info.pci_bus_id_nv().ok().zip(info.pci_slot_id_nv().ok());
        let nvidia =
            nvidia.map(|(bus, slot)| (info.pci_domain_id_nv().ok(), bus, slot >> 3, slot & 7));
        let amd = info.topology_amd().ok().filter(|at| at.type_ == TOPOLOGY_IS_PCIE);
        let amd = amd.map(|at| (None, at.bus.into(), at.device.into(), at.function.into()));
        // All zeros is the host bridge, which is how PoCL's CPU says "none".
        let mut found = [khr, nvidia, amd].into_iter().flatten();
        let (domain, bus, device, function) =
            found.find(|at| !matches!(at, (None | Some(0), 0, 0, 0)))?;
        Some(PciAddress { domain, bus, device, function })
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let domain = self.domain.map(|domain| format!("{domain:04x}:")).unwrap_or_default();
        f.pad(&format!("{domain}{:02x}:{:02x}.{}", self.bus, self.device, self.function))
    }
}
