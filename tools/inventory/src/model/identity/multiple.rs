//! The number of work-items that a device runs in step.

use super::vendor::Vendor;
use crate::model::{Answers, DeviceClass};
use cl_info::{Value, device};

/// What a work-group's size should be a multiple of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WorkGroupMultiple {
    /// The number of work-items, which is never 0.
    pub size: usize,
    /// Where it came from.
    pub basis: Basis,
}

/// Where a [`WorkGroupMultiple`] came from, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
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

impl WorkGroupMultiple {
    pub(super) fn from_keys(answers: &Answers) -> Option<Self> {
        let keys = [
            (device::WARP_SIZE_NV.info(), Basis::WarpSize),
            (device::WAVEFRONT_WIDTH_AMD.info(), Basis::WavefrontWidth),
            (device::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.info(), Basis::PreferredMultiple),
        ];
        for (key, basis) in keys {
            if let Some(&Value::Integer(size @ 1..)) = answers.value(key)
                && let Ok(size) = size.try_into()
            {
                return Some(Self { size, basis });
            }
        }
        None
    }

    pub(super) fn usual_for(vendor: Vendor, class: Option<DeviceClass>) -> Option<Self> {
        let size = match (vendor, class) {
            (Vendor::Nvidia, _) => 32,
            (Vendor::Amd, Some(DeviceClass::Gpu)) => 64,
            (Vendor::Intel, Some(DeviceClass::Cpu)) => 8,
            _ => return None,
        };
        Some(Self { size, basis: Basis::VendorCustom })
    }
}
