//! Level Zero's property structs, laid out as in ze_api.h.

use std::ffi::c_void;

/// A whole property struct: the two fields that each starts with, then `T`. They take a multiple
/// of eight bytes on every host, so the fields of `T` lie where C has them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tagged<T> {
    stype: u32,
    pub(super) next: *mut c_void,
    pub properties: T,
}

/// # Safety
/// The type must hold nothing but integers, laid out as C has the struct of that `STYPE`.
pub(super) unsafe trait Properties: Copy {
    /// Its `ze_structure_type_t`.
    const STYPE: u32;

    /// A struct for the driver to fill.
    fn blank() -> Tagged<Self> {
        // SAFETY: all zeros is a value of a struct of integers.
        let properties = unsafe { std::mem::zeroed() };
        Tagged { stype: Self::STYPE, next: std::ptr::null_mut(), properties }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DriverProperties {
    pub uuid: [u8; 16],
    pub driver_version: u32,
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for DriverProperties {
    const STYPE: u32 = 0x1;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DeviceProperties {
    pub device_type: u32,
    pub vendor_id: u32,
    pub device_id: u32,
    pub flags: u32,
    subdevice_id: u32,
    pub core_clock_rate: u32,
    pub max_mem_alloc_size: u64,
    max_hardware_contexts: u32,
    max_command_queue_priority: u32,
    num_threads_per_eu: u32,
    physical_eu_simd_width: u32,
    pub num_eus_per_subslice: u32,
    pub num_subslices_per_slice: u32,
    pub num_slices: u32,
    timer_resolution: u64,
    timestamp_valid_bits: u32,
    kernel_timestamp_valid_bits: u32,
    pub uuid: [u8; 16],
    pub name: [u8; 256],
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for DeviceProperties {
    const STYPE: u32 = 0x3;
}

/// An extension of [`DeviceProperties`].
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EuCount {
    pub total: u32,
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for EuCount {
    const STYPE: u32 = 0x10005;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ComputeProperties {
    pub max_total_group_size: u32,
    pub max_group_size: [u32; 3],
    max_group_count: [u32; 3],
    pub max_shared_local_memory: u32,
    pub num_sub_group_sizes: u32,
    pub sub_group_sizes: [u32; 8],
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for ComputeProperties {
    const STYPE: u32 = 0x4;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ModuleProperties {
    spirv_version_supported: u32,
    pub flags: u32,
    fp_flags: [u32; 3],
    max_arguments_size: u32,
    printf_buffer_size: u32,
    native_kernel_supported: [u8; 16],
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for ModuleProperties {
    const STYPE: u32 = 0x5;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MemoryProperties {
    flags: u32,
    max_clock_rate: u32,
    max_bus_width: u32,
    pub total_size: u64,
    name: [u8; 256],
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for MemoryProperties {
    const STYPE: u32 = 0x7;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PciProperties {
    /// The domain, bus, device and function.
    pub address: [u32; 4],
    generation: i32,
    width: i32,
    max_bandwidth: i64,
}

// SAFETY: it has only integers, in the order of ze_api.h.
unsafe impl Properties for PciProperties {
    const STYPE: u32 = 0x10008;
}
