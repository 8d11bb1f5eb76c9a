//! The name by which a device is selected, such as `opencl:gpu:0`.

use cl_info::types::DeviceType;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A device among all those of a machine. It prints as its filter string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DeviceId {
    pub backend: Backend,
    /// `None` if the device does not say what it is.
    pub class: Option<DeviceClass>,
    /// Its place among the backend's devices of its class or, with no class, among them all.
    pub number: usize,
}

/// The API through which a device is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    /// OpenCL, which is always asked.
    #[serde(rename = "opencl")]
    OpenCl,
    /// Intel's Level Zero.
    LevelZero,
    /// NVIDIA's CUDA.
    Cuda,
    /// AMD's HIP. Filters may name it, but its devices are never listed.
    Hip,
    /// SYCL's host device. Filters may name it, but it is never listed.
    Host,
}

/// What kind of processor a device is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DeviceClass {
    Cpu,
    Gpu,
    Accelerator,
    Custom,
}

impl Backend {
    const ALL: [Self; 5] = [Self::OpenCl, Self::LevelZero, Self::Cuda, Self::Hip, Self::Host];

    /// Those whose devices can be listed after OpenCL's, in the order that they then have.
    pub const OTHERS: &[Self] = &[Self::Cuda, Self::LevelZero];

    /// The only extensions that those backends speak of: SYCL's aspects fp16, fp64 and atomic64.
    pub(crate) const ASPECTS: [&str; 4] = [
        "cl_khr_fp16",
        "cl_khr_fp64",
        "cl_khr_int64_base_atomics",
        "cl_khr_int64_extended_atomics",
    ];

    /// From its word in filter strings, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|backend| name.eq_ignore_ascii_case(backend.name()))
    }

    /// Its name in a sentence, such as `Level Zero`.
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenCl => "OpenCL",
            Self::LevelZero => "Level Zero",
            Self::Cuda => "CUDA",
            Self::Hip => "HIP",
            Self::Host => "SYCL's host backend",
        }
    }

    /// Its word in filter strings.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCl => "opencl",
            Self::LevelZero => "level_zero",
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::Host => "host",
        }
    }
}

impl DeviceClass {
    pub const ALL: [Self; 4] = [Self::Cpu, Self::Gpu, Self::Accelerator, Self::Custom];

    /// The first class whose bit is set, as a simulator may set them all.
    pub fn of(bits: DeviceType) -> Option<Self> {
        Self::ALL.into_iter().find(|class| bits.contains(class.bit()))
    }

    /// Its word in filter strings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Accelerator => "accelerator",
            Self::Custom => "custom",
        }
    }

    fn bit(self) -> DeviceType {
        match self {
            Self::Cpu => DeviceType::CPU,
            Self::Gpu => DeviceType::GPU,
            Self::Accelerator => DeviceType::ACCELERATOR,
            Self::Custom => DeviceType::CUSTOM,
        }
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class {
            Some(class) => write!(f, "{}:{}:{}", self.backend.name(), class.name(), self.number),
            None => write!(f, "{}:{}", self.backend.name(), self.number),
        }
    }
}
