//! The APIs through which devices are listed, and the result codes of CUDA and Level Zero.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The API through which a device is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

impl Backend {
    const ALL: [Self; 5] = [Self::OpenCl, Self::LevelZero, Self::Cuda, Self::Hip, Self::Host];

    /// Those whose devices can be listed after OpenCL's, in the order that they then have.
    pub const OTHERS: &[Self] = &[Self::Cuda, Self::LevelZero];

    /// The only extensions that those backends speak of: SYCL's aspects fp16, fp64 and atomic64.
    pub const ASPECTS: [&str; 4] = [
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

/// A `CUresult` or a `ze_result_t` other than success. It prints as its C name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackendError {
    backend: Backend,
    code: u32,
}

/// Gives each error a constant, and a row in `NAMES`.
macro_rules! errors {
    ($($name:ident = $backend:ident $code:literal,)*) => {
        impl BackendError {
            $(pub const $name: Self = Self { backend: Backend::$backend, code: $code };)*
        }

        const NAMES: &[(BackendError, &str)] = &[$((BackendError::$name, stringify!($name))),*];
    };
}

// Those that starting the library or describing a device can give. CUDA's own function for names
// is no help, as it fails too in the stub library.
errors! {
    CUDA_ERROR_INVALID_VALUE = Cuda 1,
    CUDA_ERROR_OUT_OF_MEMORY = Cuda 2,
    CUDA_ERROR_NOT_INITIALIZED = Cuda 3,
    CUDA_ERROR_STUB_LIBRARY = Cuda 34,
    CUDA_ERROR_DEVICE_UNAVAILABLE = Cuda 46,
    CUDA_ERROR_NO_DEVICE = Cuda 100,
    CUDA_ERROR_INVALID_DEVICE = Cuda 101,
    CUDA_ERROR_DEVICE_NOT_LICENSED = Cuda 102,
    CUDA_ERROR_OPERATING_SYSTEM = Cuda 304,
    CUDA_ERROR_NOT_PERMITTED = Cuda 800,
    CUDA_ERROR_NOT_SUPPORTED = Cuda 801,
    CUDA_ERROR_SYSTEM_NOT_READY = Cuda 802,
    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = Cuda 803,
    CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = Cuda 804,
    CUDA_ERROR_MPS_CONNECTION_FAILED = Cuda 805,
    CUDA_ERROR_UNKNOWN = Cuda 999,
    ZE_RESULT_ERROR_DEVICE_LOST = LevelZero 0x7000_0001,
    ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY = LevelZero 0x7000_0002,
    ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY = LevelZero 0x7000_0003,
    ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET = LevelZero 0x7000_0006,
    ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE = LevelZero 0x7000_0007,
    ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS = LevelZero 0x7001_0000,
    ZE_RESULT_ERROR_NOT_AVAILABLE = LevelZero 0x7001_0001,
    ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE = LevelZero 0x7002_0000,
    ZE_RESULT_ERROR_UNINITIALIZED = LevelZero 0x7800_0001,
    ZE_RESULT_ERROR_UNSUPPORTED_VERSION = LevelZero 0x7800_0002,
    ZE_RESULT_ERROR_UNSUPPORTED_FEATURE = LevelZero 0x7800_0003,
    ZE_RESULT_ERROR_INVALID_ARGUMENT = LevelZero 0x7800_0004,
    ZE_RESULT_ERROR_UNKNOWN = LevelZero 0x7fff_fffe,
}

const CUDA_PREFIX: &str = "CUDA_ERROR_";
const LEVEL_ZERO_PREFIX: &str = "ZE_RESULT_ERROR_0x";

impl BackendError {
    /// From the result of a call. Both backends return 0 for success.
    pub fn check(backend: Backend, code: u32) -> Result<(), Self> {
        if code == 0 { Ok(()) } else { Err(Self { backend, code }) }
    }

    /// The reverse of printing it.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(&(error, _)) = NAMES.iter().find(|row| row.1 == name) {
            return Some(error);
        }
        if let Some(digits) = name.strip_prefix(CUDA_PREFIX) {
            return Self::check(Backend::Cuda, digits.parse().ok()?).err();
        }
        let code = u32::from_str_radix(name.strip_prefix(LEVEL_ZERO_PREFIX)?, 16).ok()?;
        Self::check(Backend::LevelZero, code).err()
    }
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match NAMES.iter().find(|row| row.0 == *self) {
            Some((_, name)) => f.write_str(name),
            None if self.backend == Backend::Cuda => write!(f, "{CUDA_PREFIX}{}", self.code),
            None => write!(f, "{LEVEL_ZERO_PREFIX}{:x}", self.code),
        }
    }
}
