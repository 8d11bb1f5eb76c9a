//! CUDA's devices, as answers to OpenCL's keys. Names and versions are written as SYCL writes them.

use super::api::{
    Api, Group, NO_CALL, Result, Table, device_type, extensions, flag, number, numbers,
    pci_address, text, uuid,
};
use crate::ffi::backend::Opened;
use crate::ffi::cuda::{self, Cuda, Device};
use cl_info::types::DeviceType;
use cl_info::{DeviceInfo, PlatformInfo, Value};

// Values of `CUdevice_attribute`, without the `CU_DEVICE_ATTRIBUTE_` of their names.
const MAX_THREADS_PER_BLOCK: i32 = 1;
const MAX_BLOCK_DIM_X: i32 = 2;
const MAX_BLOCK_DIM_Y: i32 = 3;
const MAX_BLOCK_DIM_Z: i32 = 4;
const MAX_SHARED_MEMORY_PER_BLOCK: i32 = 8;
const WARP_SIZE: i32 = 10;
const CLOCK_RATE: i32 = 13;
const MULTIPROCESSOR_COUNT: i32 = 16;
const INTEGRATED: i32 = 18;
const ECC_ENABLED: i32 = 32;
const PCI_BUS_ID: i32 = 33;
const PCI_DEVICE_ID: i32 = 34;
const PCI_DOMAIN_ID: i32 = 50;
const COMPUTE_CAPABILITY_MAJOR: i32 = 75;
const COMPUTE_CAPABILITY_MINOR: i32 = 76;

const VENDOR: &str = "NVIDIA Corporation";
/// More devices than any machine has.
const MAX_DEVICES: i32 = 1024;

const PLATFORM_KEYS: Table<PlatformInfo, Cuda> = &[
    Group {
        function: NO_CALL,
        keys: &[
            (PlatformInfo::Name, |_| text("NVIDIA CUDA BACKEND")),
            (PlatformInfo::Vendor, |_| text(VENDOR)),
            (PlatformInfo::Profile, |_| text("FULL_PROFILE")),
        ],
    },
    Group { function: "cuDriverGetVersion", keys: &[(PlatformInfo::Version, driver_version)] },
];

const DEVICE_KEYS: Table<DeviceInfo, Device> = &[
    Group {
        function: NO_CALL,
        keys: &[
            (DeviceInfo::Type, |_| device_type(DeviceType::GPU)),
            (DeviceInfo::Vendor, |_| text(VENDOR)),
            (DeviceInfo::VendorId, |_| number(0x10de)),
            (DeviceInfo::Profile, |_| text("FULL_PROFILE")),
            (DeviceInfo::MaxWorkItemDimensions, |_| number(3)),
        ],
    },
    Group { function: "cuDeviceGetName", keys: &[(DeviceInfo::Name, |gpu| text(gpu.name()?))] },
    Group {
        function: "cuDriverGetVersion",
        keys: &[(DeviceInfo::DriverVersion, |gpu| driver_version(&gpu.cuda))],
    },
    Group {
        function: "cuDeviceTotalMem",
        keys: &[
            (DeviceInfo::GlobalMemSize, |gpu| number(gpu.total_memory()? as u64)),
            // CUDA has no limit of its own for one allocation.
            (DeviceInfo::MaxMemAllocSize, |gpu| number(gpu.total_memory()? as u64)),
        ],
    },
    Group { function: "cuDeviceGetUuid", keys: &[(DeviceInfo::Uuid, |gpu| uuid(gpu.uuid()?))] },
    Group {
        function: "cuDeviceGetAttribute",
        keys: &[
            (DeviceInfo::Version, device_version),
            (DeviceInfo::Extensions, aspects),
            (DeviceInfo::MaxComputeUnits, |gpu| number(gpu.attribute(MULTIPROCESSOR_COUNT)?)),
            // CUDA gives kHz, and OpenCL MHz.
            (DeviceInfo::MaxClockFrequency, |gpu| number(gpu.attribute(CLOCK_RATE)? / 1000)),
            (DeviceInfo::LocalMemSize, |gpu| number(gpu.attribute(MAX_SHARED_MEMORY_PER_BLOCK)?)),
            (DeviceInfo::ErrorCorrectionSupport, |gpu| flag(gpu.attribute(ECC_ENABLED)? != 0)),
            (DeviceInfo::HostUnifiedMemory, |gpu| flag(gpu.attribute(INTEGRATED)? != 0)),
            (DeviceInfo::MaxWorkGroupSize, |gpu| number(gpu.attribute(MAX_THREADS_PER_BLOCK)?)),
            (DeviceInfo::MaxWorkItemSizes, block_sizes),
            (DeviceInfo::WarpSizeNv, |gpu| number(gpu.attribute(WARP_SIZE)?)),
            (DeviceInfo::ComputeCapabilityMajorNv, |gpu| {
                number(gpu.attribute(COMPUTE_CAPABILITY_MAJOR)?)
            }),
            (DeviceInfo::ComputeCapabilityMinorNv, |gpu| {
                number(gpu.attribute(COMPUTE_CAPABILITY_MINOR)?)
            }),
            (DeviceInfo::PciBusInfoKhr, address),
        ],
    },
];

impl Api for Cuda {
    /// CUDA has no platforms, so the library stands for one.
    type Platform = Cuda;
    type Device = Device;

    const LIBRARY: &str = cuda::LIBRARY;
    const INIT: &str = "cuInit";
    const LIST_PLATFORMS: &str = "cuInit";
    const LIST_DEVICES: &str = "cuDeviceGet";
    const PLATFORM_KEYS: Table<PlatformInfo, Cuda> = PLATFORM_KEYS;
    const DEVICE_KEYS: Table<DeviceInfo, Device> = DEVICE_KEYS;

    fn load(library: Opened) -> std::result::Result<Self, libloading::Error> {
        Cuda::load(library)
    }

    fn init(&self) -> Result<()> {
        Cuda::init(self)
    }

    fn platforms(&self) -> Result<Vec<Cuda>> {
        Ok(vec![*self])
    }

    fn devices(cuda: &Cuda) -> Result<Vec<Device>> {
        let count = cuda.device_count()?.min(MAX_DEVICES);
        (0..count).map(|ordinal| cuda.device(ordinal)).collect()
    }
}

fn driver_version(cuda: &Cuda) -> Result<Value> {
    let version = cuda.driver_version()?;
    text(format!("CUDA {}.{}", version / 1000, version % 1000 / 10))
}

fn compute_capability(gpu: &Device) -> Result<(i32, i32)> {
    Ok((gpu.attribute(COMPUTE_CAPABILITY_MAJOR)?, gpu.attribute(COMPUTE_CAPABILITY_MINOR)?))
}

fn device_version(gpu: &Device) -> Result<Value> {
    let (major, minor) = compute_capability(gpu)?;
    text(format!("{major}.{minor}"))
}

fn aspects(gpu: &Device) -> Result<Value> {
    let capability = compute_capability(gpu)?;
    let (fp16, fp64, atomic64) = (capability >= (5, 3), true, capability >= (6, 0));
    extensions(fp16, fp64, atomic64)
}

fn block_sizes(gpu: &Device) -> Result<Value> {
    numbers(&[
        gpu.attribute(MAX_BLOCK_DIM_X)?,
        gpu.attribute(MAX_BLOCK_DIM_Y)?,
        gpu.attribute(MAX_BLOCK_DIM_Z)?,
    ])
}

fn address(gpu: &Device) -> Result<Value> {
    // The GPU is the first function of its card.
    let function = 0;
    pci_address([
        gpu.attribute(PCI_DOMAIN_ID)?,
        gpu.attribute(PCI_BUS_ID)?,
        gpu.attribute(PCI_DEVICE_ID)?,
        function,
    ])
}
