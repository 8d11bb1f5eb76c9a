//! Level Zero on an Arc A770. It writes each field at its offset in ze_api.h, so that it shares
//! no struct with the code under test.

use super::{gpu_count, serve};
use crate::faults;
use std::ffi::c_char;

type Handle = usize;
type GetVersionText = extern "C" fn(Handle, &mut [u8; 64], &mut usize) -> u32;

const DRIVER: Handle = 0x100;
/// The handle behind the loader's, which the driver's extensions take.
const OWN_DRIVER: Handle = 0x200;
const FIRST_DEVICE: Handle = 0x1000;
const INVALID_ARGUMENT: u32 = 0x7800_0004;

/// A property struct whose own fields take `N` bytes.
#[repr(C)]
struct Properties<const N: usize> {
    stype: u32,
    next: usize,
    fields: [u8; N],
}

impl<const N: usize> Properties<N> {
    fn fill(&mut self, stype: u32, fields: &[(usize, &[u8])]) {
        assert_eq!((self.stype, self.next), (stype, 0), "the struct's tag");
        for &(offset, bytes) in fields {
            self.fields[offset..][..bytes.len()].copy_from_slice(bytes);
        }
    }
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_ne_bytes()).collect()
}

#[unsafe(no_mangle)]
extern "C" fn zeInit(_flags: u32) -> u32 {
    serve("zeInit", || {})
}

#[unsafe(no_mangle)]
extern "C" fn zeDriverGet(count: &mut u32, driver: Option<&mut Handle>) -> u32 {
    serve("zeDriverGet", || {
        *count = 1;
        if let Some(driver) = driver {
            *driver = DRIVER;
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn zeDriverGetApiVersion(_driver: Handle, version: &mut u32) -> u32 {
    serve("zeDriverGetApiVersion", || *version = 0x0001_0003)
}

#[unsafe(no_mangle)]
extern "C" fn zeDriverGetProperties(_driver: Handle, out: &mut Properties<20>) -> u32 {
    serve("zeDriverGetProperties", || out.fill(0x1, &[(16, &words(&[0x0103_6013]))]))
}

/// The driver has the extension if the file of faults has `version-text TEXT`.
#[unsafe(no_mangle)]
extern "C" fn zeDriverGetExtensionFunctionAddress(
    _driver: Handle,
    _name: *const c_char,
    function: &mut Option<GetVersionText>,
) -> u32 {
    if faults::setting("version-text").is_none() {
        return INVALID_ARGUMENT;
    }
    *function = Some(version_text);
    0
}

extern "C" fn version_text(driver: Handle, out: &mut [u8; 64], _size: &mut usize) -> u32 {
    assert_eq!(driver, OWN_DRIVER);
    let text = faults::setting("version-text").unwrap_or_default();
    out[..text.len()].copy_from_slice(text.as_bytes());
    0
}

#[unsafe(no_mangle)]
extern "C" fn zelLoaderTranslateHandle(_kind: u32, _driver: Handle, own: &mut Handle) -> u32 {
    serve("zelLoaderTranslateHandle", || *own = OWN_DRIVER)
}

/// # Safety
/// `devices` must be null, or have room for `count` handles.
#[unsafe(no_mangle)]
unsafe extern "C" fn zeDeviceGet(_driver: Handle, count: &mut u32, devices: *mut Handle) -> u32 {
    serve("zeDeviceGet", || {
        if devices.is_null() {
            *count = gpu_count();
            return;
        }
        for index in 0..*count as usize {
            // SAFETY: the caller gave room for `count` handles.
            unsafe { devices.add(index).write(FIRST_DEVICE + index) };
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn zeDeviceGetProperties(device: Handle, out: &mut Properties<348>) -> u32 {
    let (gpu, vendor, model, clock) = (1, 0x8086, 0x56a0, 2400);
    let (eus_per_subslice, subslices_per_slice, slices) = (16, 4, 8);
    let mut uuid = [0x86; 16];
    uuid[15] = (device - FIRST_DEVICE) as u8;
    serve("zeDeviceGetProperties", || {
        let fields: [(usize, &[u8]); 6] = [
            (0, &words(&[gpu, vendor, model])),
            (20, &words(&[clock])),
            (24, &4_294_959_104_u64.to_ne_bytes()),
            (48, &words(&[eus_per_subslice, subslices_per_slice, slices])),
            // A 32-bit Unix does not pad before the 64-bit field that comes between.
            (72 + align_of::<u64>(), &uuid),
            (88 + align_of::<u64>(), b"Intel(R) Arc(TM) A770 Graphics"),
        ];
        // The driver knows `ze_eu_count_ext_t` if the file of faults has `eu-count NUMBER`.
        let extension = std::mem::take(&mut out.next) as *mut Properties<4>;
        // SAFETY: the caller passes null, or a struct with a tag and at least one number.
        if let Some(extension) = unsafe { extension.as_mut() }
            && let Some(Ok(count)) = faults::setting("eu-count").map(str::parse)
        {
            extension.fill(0x10005, &[(0, &words(&[count]))]);
        }
        out.fill(0x3, &fields);
    })
}

#[unsafe(no_mangle)]
extern "C" fn zeDeviceGetComputeProperties(_device: Handle, out: &mut Properties<68>) -> u32 {
    let (group_sizes, local_memory) = (words(&[1024, 1024, 512, 256]), words(&[65536]));
    let sub_group_sizes = words(&[3, 8, 16, 32]);
    serve("zeDeviceGetComputeProperties", || {
        out.fill(0x4, &[(0, &group_sizes), (28, &local_memory), (32, &sub_group_sizes)]);
    })
}

#[unsafe(no_mangle)]
extern "C" fn zeDeviceGetModuleProperties(_device: Handle, out: &mut Properties<44>) -> u32 {
    let fp16_and_atomics = words(&[0b101]);
    serve("zeDeviceGetModuleProperties", || out.fill(0x5, &[(4, &fp16_and_atomics)]))
}

#[unsafe(no_mangle)]
extern "C" fn zeDeviceGetMemoryProperties(
    _device: Handle,
    count: &mut u32,
    out: Option<&mut Properties<24>>,
) -> u32 {
    serve("zeDeviceGetMemoryProperties", || {
        *count = 1;
        if let Some(out) = out {
            out.fill(0x7, &[(8 + align_of::<u64>(), &(16_u64 << 30).to_ne_bytes())]);
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn zeDevicePciGetPropertiesExt(device: Handle, out: &mut Properties<16>) -> u32 {
    let bus = 3 + (device - FIRST_DEVICE) as u32;
    serve("zeDevicePciGetPropertiesExt", || out.fill(0x10008, &[(0, &words(&[0, bus, 0, 0]))]))
}
