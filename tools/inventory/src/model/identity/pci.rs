//! Where a device sits on the bus, from whichever key has it.

use crate::model::Device;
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
        let candidates = [self.khronos_address(), self.nvidia_address(), self.amd_address()];
        // All zeros is the host bridge, which is how PoCL's CPU says "none".
        let is_host_bridge = |at: &PciAddress| {
            (at.domain.unwrap_or(0), at.bus, at.device, at.function) == (0, 0, 0, 0)
        };
        candidates.into_iter().flatten().find(|address| !is_host_bridge(address))
    }

    fn khronos_address(&self) -> Option<PciAddress> {
        let at = self.info().pci_bus_info_khr().ok()?;
        Some(PciAddress {
            domain: Some(at.pci_domain),
            bus: at.pci_bus,
            device: at.pci_device,
            function: at.pci_function,
        })
    }

    /// NVIDIA's slot is the device number. No key has the function, which is 0 for a GPU.
    fn nvidia_address(&self) -> Option<PciAddress> {
        let info = self.info();
        Some(PciAddress {
            domain: info.pci_domain_id_nv().ok(),
            bus: info.pci_bus_id_nv().ok()?,
            device: info.pci_slot_id_nv().ok()?,
            function: 0,
        })
    }

    fn amd_address(&self) -> Option<PciAddress> {
        let at = self.info().topology_amd().ok().filter(|at| at.type_ == TOPOLOGY_IS_PCIE)?;
        Some(PciAddress {
            domain: None,
            bus: at.bus.into(),
            device: at.device.into(),
            function: at.function.into(),
        })
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let domain = self.domain.map(|domain| format!("{domain:04x}:")).unwrap_or_default();
        f.pad(&format!("{domain}{:02x}:{:02x}.{}", self.bus, self.device, self.function))
    }
}
