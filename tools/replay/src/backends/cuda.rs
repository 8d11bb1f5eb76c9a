//! CUDA on the H200 of `tests/fixtures/captures/nvidia-h200.txt`, with the numbers that driver 580
//! gives for that model. Each further GPU is on the next bus, and has another UUID.

use super::{gpu_count, serve};

const INVALID_VALUE: u32 = 1;
const PCI_BUS_ID: i32 = 33;

/// Each `CUdevice_attribute` with its value.
const ATTRIBUTES: [(i32, i32); 15] = [
    (1, 1024),
    (2, 1024),
    (3, 1024),
    (4, 64),
    (8, 49152),
    (10, 32),
    (13, 1_980_000),
    (16, 132),
    (18, 0),
    (32, 1),
    (PCI_BUS_ID, 0),
    (34, 6),
    (50, 0),
    (75, 9),
    (76, 0),
];

#[unsafe(no_mangle)]
extern "system" fn cuInit(_flags: u32) -> u32 {
    serve("cuInit", || {})
}

#[unsafe(no_mangle)]
extern "system" fn cuDriverGetVersion(version: &mut i32) -> u32 {
    serve("cuDriverGetVersion", || *version = 13000)
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceGetCount(count: &mut u32) -> u32 {
    serve("cuDeviceGetCount", || *count = gpu_count())
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceGet(device: &mut i32, ordinal: i32) -> u32 {
    serve("cuDeviceGet", || *device = ordinal)
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceGetName(name: &mut [u8; 12], _size: i32, _device: i32) -> u32 {
    serve("cuDeviceGetName", || *name = *b"NVIDIA H200\0")
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceGetAttribute(value: &mut i32, attribute: i32, device: i32) -> u32 {
    let Some(&(_, known)) = ATTRIBUTES.iter().find(|row| row.0 == attribute) else {
        return INVALID_VALUE;
    };
    serve("cuDeviceGetAttribute", || *value = if attribute == PCI_BUS_ID { device } else { known })
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceTotalMem_v2(bytes: &mut usize, _device: i32) -> u32 {
    let total = usize::try_from(150_109_880_320_u64).unwrap_or(usize::MAX);
    serve("cuDeviceTotalMem", || *bytes = total)
}

#[unsafe(no_mangle)]
extern "system" fn cuDeviceGetUuid_v2(uuid: &mut [u8; 16], device: i32) -> u32 {
    let first = 0x00112233_44556677_8899aabb_ccddeeff_u128;
    serve("cuDeviceGetUuid", || *uuid = (first + device as u128).to_be_bytes())
}
