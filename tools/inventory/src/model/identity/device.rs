//! The answers that programs ask for most, in a form that is ready for use.

use super::multiple::WorkGroupMultiple;
use super::vendor::{self, Vendor};
use crate::model::{Device, Kind, Platform};
use cl_info::{Version, device, platform};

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
        *self.vendor.get_or_init(|| vendor::of(&self.answers, self.id.class))
    }

    /// `None` if neither the device's keys nor its vendor's custom tell.
    pub fn work_group_multiple(&self) -> Option<WorkGroupMultiple> {
        *self.multiple.get_or_init(|| {
            let of_kernel = self.object(Kind::WorkGroup).map(|object| &object.answers);
            WorkGroupMultiple::from_keys(&self.answers, of_kernel)
                .or_else(|| WorkGroupMultiple::usual_for(self.vendor(), self.id.class))
        })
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
