//! Level Zero's devices, as answers to OpenCL's keys. Versions are written as SYCL writes them.

use super::api::{
    Api, Group, NO_CALL, Result, Table, device_type, extensions, flag, number, numbers,
    pci_address, text, uuid,
};
use crate::ffi::backend::Opened;
use crate::ffi::level_zero::{self, Device, Driver, LevelZero};
use cl_info::types::DeviceType;
use cl_info::{DeviceInfo, PlatformInfo, Value};

// Values of `ze_device_type_t`.
const TYPE_GPU: u32 = 1;
const TYPE_CPU: u32 = 2;

// Bits of `ze_device_property_flags_t`.
const INTEGRATED: u32 = 1 << 0;
const ECC: u32 = 1 << 2;

// Bits of `ze_device_module_flags_t`.
const FP16: u32 = 1 << 0;
const FP64: u32 = 1 << 1;
const INT64_ATOMICS: u32 = 1 << 2;

const INTEL: &str = "Intel(R) Corporation";
const INTEL_ID: u32 = 0x8086;

const PLATFORM_KEYS: Table<PlatformInfo, Driver> = &[
    Group {
        function: NO_CALL,
        keys: &[
            (PlatformInfo::Name, |_| text("Intel(R) Level-Zero")),
            (PlatformInfo::Vendor, |_| text(INTEL)),
            (PlatformInfo::Profile, |_| text("FULL_PROFILE")),
        ],
    },
    Group { function: "zeDriverGetApiVersion", keys: &[(PlatformInfo::Version, api_version)] },
];

const DEVICE_KEYS: Table<DeviceInfo, Device> = &[
    Group {
        function: NO_CALL,
        keys: &[
            (DeviceInfo::Profile, |_| text("FULL_PROFILE")),
            (DeviceInfo::MaxWorkItemDimensions, |_| number(3)),
        ],
    },
    Group {
        function: "zeDriverGetApiVersion",
        keys: &[(DeviceInfo::Version, |gpu| api_version(&gpu.driver))],
    },
    Group {
        function: "zeDriverGetProperties",
        keys: &[(DeviceInfo::DriverVersion, |gpu| driver_version(&gpu.driver))],
    },
    Group {
        function: "zeDeviceGetProperties",
        keys: &[
            (DeviceInfo::Type, type_bits),
            (DeviceInfo::Name, |gpu| text(gpu.name()?)),
            (DeviceInfo::Vendor, vendor),
            (DeviceInfo::VendorId, |gpu| number(gpu.properties()?.vendor_id)),
            (DeviceInfo::IdIntel, |gpu| number(gpu.properties()?.device_id)),
            (DeviceInfo::MaxComputeUnits, execution_units),
            (DeviceInfo::MaxClockFrequency, |gpu| number(gpu.properties()?.core_clock_rate)),
            (DeviceInfo::MaxMemAllocSize, |gpu| number(gpu.properties()?.max_mem_alloc_size)),
            (DeviceInfo::ErrorCorrectionSupport, |gpu| flag(gpu.properties()?.flags & ECC != 0)),
            (DeviceInfo::HostUnifiedMemory, |gpu| flag(gpu.properties()?.flags & INTEGRATED != 0)),
            (DeviceInfo::Uuid, |gpu| uuid(gpu.properties()?.uuid)),
        ],
    },
    Group {
        function: "zeDeviceGetComputeProperties",
        keys: &[
            (DeviceInfo::LocalMemSize, |gpu| number(gpu.compute()?.max_shared_local_memory)),
            (DeviceInfo::MaxWorkGroupSize, |gpu| number(gpu.compute()?.max_total_group_size)),
            (DeviceInfo::MaxWorkItemSizes, |gpu| numbers(&gpu.compute()?.max_group_size)),
            (DeviceInfo::SubGroupSizesIntel, sub_group_sizes),
        ],
    },
    Group { function: "zeDeviceGetModuleProperties", keys: &[(DeviceInfo::Extensions, aspects)] },
    Group {
        function: "zeDeviceGetMemoryProperties",
        keys: &[(DeviceInfo::GlobalMemSize, total_memory)],
    },
    Group {
        function: "zeDevicePciGetPropertiesExt",
        keys: &[(DeviceInfo::PciBusInfoKhr, |gpu| pci_address(gpu.pci()?.address))],
    },
];

impl Api for LevelZero {
    type Platform = Driver;
    type Device = Device;

    const LIBRARY: &str = level_zero::LIBRARY;
    const INIT: &str = "zeInit";
    const LIST_PLATFORMS: &str = "zeDriverGet";
    const LIST_DEVICES: &str = "zeDeviceGet";
    const PLATFORM_KEYS: Table<PlatformInfo, Driver> = PLATFORM_KEYS;
    const DEVICE_KEYS: Table<DeviceInfo, Device> = DEVICE_KEYS;

    fn load(library: Opened) -> std::result::Result<Self, libloading::Error> {
        LevelZero::load(library)
    }

    fn init(&self) -> Result<()> {
        LevelZero::init(self)
    }

    fn platforms(&self) -> Result<Vec<Driver>> {
        self.drivers()
    }

    fn devices(driver: &Driver) -> Result<Vec<Device>> {
        driver.devices()
    }
}

fn api_version(driver: &Driver) -> Result<Value> {
    let version = driver.api_version()?;
    text(format!("{}.{}", version >> 16, version & 0xffff))
}

fn driver_version(driver: &Driver) -> Result<Value> {
    if let Some(version) = driver.version_text() {
        return text(version);
    }
    let version = driver.properties()?.driver_version;
    text(format!("{}.{}.{}", version >> 24, (version >> 16) & 0xff, version & 0xffff))
}

fn type_bits(gpu: &Device) -> Result<Value> {
    device_type(match gpu.properties()?.device_type {
        TYPE_GPU => DeviceType::GPU,
        TYPE_CPU => DeviceType::CPU,
        _ => DeviceType::ACCELERATOR,
    })
}

/// Level Zero gives only the vendor's PCI id.
fn vendor(gpu: &Device) -> Result<Value> {
    match gpu.properties()?.vendor_id {
        INTEL_ID => text(INTEL),
        other => text(format!("{other:#06x}")),
    }
}

fn aspects(gpu: &Device) -> Result<Value> {
    let flags = gpu.module()?.flags;
    extensions(flags & FP16 != 0, flags & FP64 != 0, flags & INT64_ATOMICS != 0)
}

fn execution_units(gpu: &Device) -> Result<Value> {
    if let Some(count) = gpu.eu_count() {
        return number(count);
    }
    // The product also counts units that are fused off.
    let gpu = gpu.properties()?;
    let subslices = i128::from(gpu.num_slices) * i128::from(gpu.num_subslices_per_slice);
    number(subslices * i128::from(gpu.num_eus_per_subslice))
}

fn total_memory(gpu: &Device) -> Result<Value> {
    number(gpu.memories()?.iter().map(|memory| i128::from(memory.total_size)).sum::<i128>())
}

fn sub_group_sizes(gpu: &Device) -> Result<Value> {
    let compute = gpu.compute()?;
    let count = compute.sub_group_sizes.len().min(compute.num_sub_group_sizes as usize);
    numbers(&compute.sub_group_sizes[..count])
}
