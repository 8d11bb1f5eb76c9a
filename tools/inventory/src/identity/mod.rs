//! What follows from a device's answers: whose it is, where it sits, how to size its work.

mod pci;
mod vendor;

use crate::{Device, Platform};
use cl_info::{Value, Version, device, platform};

pub use pci::PciAddress;
pub use vendor::Vendor;

/// What a work-group's size should be a multiple of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkGroupMultiple {
    /// The number of work-items, which is never 0.
    pub size: usize,
    /// Where it came from.
    pub basis: Basis,
}

/// Where a [`WorkGroupMultiple`] came from, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// `CL_DEVICE_WARP_SIZE_NV`.
    WarpSize,
    /// `CL_DEVICE_WAVEFRONT_WIDTH_AMD`.
    WavefrontWidth,
    /// `CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE`, which need not be the SIMD width.
    PreferredMultiple,
    /// No key says, so it is what the vendor's devices usually want.
    VendorCustom,
}

/// Worked out once, as kernel authors ask in hot loops.
#[derive(Debug, Clone, Copy)]
pub struct Derived {
    vendor: Vendor,
    multiple: Option<WorkGroupMultiple>,
}

impl Platform {
    /// Its name, trimmed. It is empty if the key failed.
    pub fn name(&self) -> &str {
        self.answers.text(platform::NAME).trim()
    }
}

impl Device {
    /// Its name, trimmed. It is empty if the key failed.
    pub fn name(&self) -> &str {
        self.answers.text(device::NAME).trim()
    }

    /// Who made the device, which need not be who made its driver.
    pub fn vendor(&self) -> Vendor {
        self.derived().vendor
    }

    /// `None` if neither the device's keys nor its vendor's custom tell.
    pub fn work_group_multiple(&self) -> Option<WorkGroupMultiple> {
        self.derived().multiple
    }

    /// The major and minor version in `CL_DEVICE_VERSION`.
    pub fn opencl_version(&self) -> Option<Version> {
        opencl_version(self.answers.text(device::VERSION))
    }

    /// Whether it lists this extension, as a whole word.
    pub fn has_extension(&self, name: &str) -> bool {
        self.answers.text(device::EXTENSIONS).split_whitespace().any(|listed| listed == name)
    }

    /// Whether it has half-precision floats.
    pub fn has_fp16(&self) -> bool {
        self.has_extension("cl_khr_fp16")
    }

    /// Whether it has double-precision floats.
    pub fn has_fp64(&self) -> bool {
        self.has_extension("cl_khr_fp64")
    }

    /// Whether it has the base and the extended 64-bit atomics.
    pub fn has_atomic64(&self) -> bool {
        self.has_extension("cl_khr_int64_base_atomics")
            && self.has_extension("cl_khr_int64_extended_atomics")
    }

    fn derived(&self) -> &Derived {
        self.derived.get_or_init(|| {
            let vendor = vendor::of(self);
            Derived {
                vendor,
                multiple: self.stated_multiple().or_else(|| self.usual_multiple(vendor)),
            }
        })
    }

    fn stated_multiple(&self) -> Option<WorkGroupMultiple> {
        let keys = [
            (device::WARP_SIZE_NV.info(), Basis::WarpSize),
            (device::WAVEFRONT_WIDTH_AMD.info(), Basis::WavefrontWidth),
            (device::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.info(), Basis::PreferredMultiple),
        ];
        keys.into_iter().find_map(|(key, basis)| match self.answers.value(key)? {
            &Value::Integer(size @ 1..) => {
                Some(WorkGroupMultiple { size: size.try_into().ok()?, basis })
            }
            _ => None,
        })
    }

    fn usual_multiple(&self, vendor: Vendor) -> Option<WorkGroupMultiple> {
        let size = match (vendor, self.type_word()) {
            (Vendor::Nvidia, _) => 32,
            (Vendor::Amd, "gpu") => 64,
            (Vendor::Intel, "cpu") => 8,
            _ => return None,
        };
        Some(WorkGroupMultiple { size, basis: Basis::VendorCustom })
    }
}

/// From "OpenCL 1.2 anything".
pub fn opencl_version(text: &str) -> Option<Version> {
    let (major, rest) = text.trim_start().strip_prefix("OpenCL ")?.split_once('.')?;
    let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    Some(Version::new(major.parse::<u8>().ok()?.into(), minor.parse::<u8>().ok()?.into(), 0))
}

/// Whether a loader with this `CL_ICDL_VENDOR` is ocl-icd.
pub fn is_ocl_icd(vendor: &str) -> bool {
    vendor.starts_with("OCL Icd")
}
