//! Which computer this is: its operating system, its kernel and its GPUs.

use super::Vendor;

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

    /// The one that a library with this path belongs to. A dump has no better sign.
    pub fn of_library(path: &str) -> Option<Self> {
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

#[derive(Debug, Clone)]
pub struct System {
    pub os: Os,
    /// Such as `Debian GNU/Linux 12 (bookworm)`.
    pub name: String,
    pub kernel: Option<String>,
    pub architecture: &'static str,
    /// `None` if there may be GPUs that we cannot see.
    pub gpus: Option<Vec<Gpu>>,
}

/// A GPU as the kernel sees it, whether or not OpenCL does.
#[derive(Debug, Clone)]
pub struct Gpu {
    pub vendor: Vendor,
    /// Such as `10de:2335` on the PCI bus, or `rockchip,rk3588-mali` in a device tree.
    pub model: String,
    /// Its name on its bus, such as `0000:03:00.0` or `fb000000.gpu`.
    pub address: String,
    pub pci_device_id: Option<u32>,
    /// The kernel driver that is bound to it.
    pub module: Option<String>,
    /// The path that its render node should have.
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
