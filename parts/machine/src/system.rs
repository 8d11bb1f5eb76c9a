//! Which computer this is: its operating system, its kernel and its GPUs.

use crate::inventory::Inventory;
use crate::vendor::Vendor;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Linux,
    Windows,
    Macos,
    Android,
    Other,
}

impl Os {
    /// The one that this program was built for.
    pub fn current() -> Self {
        match std::env::consts::OS {
            "linux" => Self::Linux,
            "windows" => Self::Windows,
            "macos" => Self::Macos,
            "android" => Self::Android,
            _ => Self::Other,
        }
    }

    /// How to get the OpenCL library.
    pub fn install_loader(self) -> &'static str {
        match self {
            Os::Windows => "install or reinstall your GPU's driver, which brings OpenCL.dll",
            Os::Macos => "the OpenCL framework is part of macOS, so update or reinstall that",
            Os::Android => "use a device whose maker ships OpenCL; it cannot be added afterwards",
            Os::Linux | Os::Other => "install an OpenCL ICD loader",
        }
    }

    /// How to get a driver for a GPU.
    pub fn install_gpu_driver(self) -> &'static str {
        match self {
            Os::Windows => "install your GPU's driver from its maker's site",
            Os::Macos => "use Apple's own OpenCL, on a Mac that is no virtual machine",
            Os::Android => {
                "in Termux, pkg install opencl-vendor-driver, unless the GPU is an Adreno"
            }
            Os::Linux | Os::Other => "install your GPU's OpenCL driver",
        }
    }

    /// How to get a driver for the CPU.
    pub fn install_cpu_driver(self) -> &'static str {
        match self {
            Os::Windows => "install Intel's CPU Runtime for OpenCL Applications",
            Os::Macos => "brew install pocl, and name its opencl-icd-loader in OPENCL_DYLIB_PATH",
            Os::Android => "install PoCL, which runs OpenCL on the CPU",
            Os::Linux | Os::Other => "install PoCL, which runs OpenCL on the CPU",
        }
    }

    /// A dump does not name its system, but its libraries' names show it, or else its devices do.
    pub fn from_inventory(machine: &Inventory) -> Os {
        if let Some(os) = machine.libraries().find_map(|library| Os::from_library(&library.name)) {
            os
        } else if machine.platforms.iter().any(|platform| platform.name() == "Apple") {
            Os::Macos
        } else if machine.devices().any(|device| device.has_extension("cl_khr_d3d11_sharing")) {
            Os::Windows
        } else {
            Os::Linux
        }
    }

    /// The one that a library with this path belongs to. A dump has no better sign.
    fn from_library(path: &str) -> Option<Self> {
        if path.to_ascii_lowercase().ends_with(".dll") {
            Some(Self::Windows)
        } else if path.contains(".framework/") || path.ends_with(".dylib") {
            Some(Self::Macos)
        } else if path.contains("/vendor/lib") || path.contains("/com.termux/") {
            Some(Self::Android)
        } else if path.contains(".so") {
            Some(Self::Linux)
        } else {
            None
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct System {
    #[serde(skip)]
    pub os: Os,
    /// Such as `Debian GNU/Linux 12 (bookworm)`.
    pub name: String,
    pub kernel: Option<String>,
    pub architecture: &'static str,
    /// `None` if there may be GPUs that we cannot see.
    pub gpus: Option<Vec<Gpu>>,
}

/// A GPU as the kernel sees it, whether or not OpenCL does.
#[derive(Debug, Clone, Serialize)]
pub struct Gpu {
    pub vendor: Vendor,
    /// Such as `10de:2335` on the PCI bus, or `rockchip,rk3588-mali` in a device tree.
    pub model: String,
    /// Its name on its bus, such as `0000:03:00.0` or `fb000000.gpu`.
    pub address: String,
    #[serde(skip)]
    pub pci_device_id: Option<u32>,
    /// The kernel driver that is bound to it.
    pub module: Option<String>,
    /// The path that its render node should have.
    #[serde(skip)]
    pub render_node: Option<String>,
}

impl System {
    /// What is known without asking the operating system.
    pub fn as_built() -> Self {
        Self {
            os: Os::current(),
            name: std::env::consts::OS.into(),
            kernel: None,
            architecture: std::env::consts::ARCH,
            gpus: None,
        }
    }

    /// False only if we can see all GPUs, and none is from one of these vendors.
    pub fn may_have_gpu_of(&self, vendors: &[Vendor]) -> bool {
        self.gpus.as_ref().is_none_or(|gpus| gpus.iter().any(|gpu| vendors.contains(&gpu.vendor)))
    }
}
