//! The number of work-items that a device runs in step.

use crate::filter::DeviceClass;
use crate::vendor::Vendor;
use cl_dump::Answers;
use cl_info::{Value, device, kernel_work_group};

/// What a work-group's size should be a multiple of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct WorkGroupMultiple {
    /// The number of work-items, which is never 0.
    pub size: usize,
    /// Where it came from.
    pub basis: Basis,
}

/// Where a [`WorkGroupMultiple`] came from, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// `CL_DEVICE_WARP_SIZE_NV`.
    WarpSize,
    /// `CL_DEVICE_WAVEFRONT_WIDTH_AMD`.
    WavefrontWidth,
    /// `CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE`, which need not be the SIMD width.
    PreferredMultiple,
    /// `CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE` of a small kernel.
    KernelMultiple,
    /// No key says, so it is what the vendor's devices usually want.
    VendorCustom,
}

impl WorkGroupMultiple {
    pub fn from_keys(own: &Answers, of_kernel: Option<&Answers>) -> Option<Self> {
        let own = Some(own);
        let keys = [
            (own, device::WARP_SIZE_NV.info(), Basis::WarpSize),
            (own, device::WAVEFRONT_WIDTH_AMD.info(), Basis::WavefrontWidth),
            (own, device::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.info(), Basis::PreferredMultiple),
            (
                of_kernel,
                kernel_work_group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.info(),
                Basis::KernelMultiple,
            ),
        ];
        for (answers, key, basis) in keys {
            if let Some(&Value::Integer(size @ 1..)) =
                answers.and_then(|answers| answers.value(key))
                && let Ok(size) = size.try_into()
            {
                return Some(Self { size, basis });
            }
        }
        None
    }

    pub fn usual_for(vendor: Vendor, class: Option<DeviceClass>) -> Option<Self> {
        let size = match (vendor, class) {
            (Vendor::Nvidia, _) => 32,
            (Vendor::Amd, Some(DeviceClass::Gpu)) => 64,
            (Vendor::Intel, Some(DeviceClass::Cpu)) => 8,
            _ => return None,
        };
        Some(Self { size, basis: Basis::VendorCustom })
    }
}
