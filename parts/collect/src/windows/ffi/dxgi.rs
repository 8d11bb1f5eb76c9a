//! DXGI's order of the graphics adapters, which follows the user's choice of GPU.
//!
//! windows-sys has no COM interfaces, so the three methods that this needs are declared here.

use super::libraries::system_function;
use std::ffi::c_void;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{LUID, S_OK};
use windows_sys::core::{GUID, HRESULT};

const IID_FACTORY: GUID = GUID::from_u128(0x7b7166ec_21c7_44ae_b21a_c9ae321ae369);

#[derive(Clone, Copy, PartialEq)]
pub struct AdapterId(u32, i32);

impl From<LUID> for AdapterId {
    fn from(id: LUID) -> Self {
        Self(id.LowPart, id.HighPart)
    }
}

/// A COM object is a pointer to a pointer to its methods.
type Factory = *mut *const FactoryMethods;
type Adapter = *mut *const AdapterMethods;

/// The methods of `IDXGIObject`, with which both interfaces start.
#[repr(C)]
struct ObjectMethods {
    before: [usize; 2],
    release: unsafe extern "system" fn(*mut c_void) -> u32,
    after: [usize; 4],
}

#[repr(C)]
struct FactoryMethods {
    object: ObjectMethods,
    enum_adapters: unsafe extern "system" fn(Factory, u32, *mut Adapter) -> HRESULT,
}

#[repr(C)]
struct AdapterMethods {
    object: ObjectMethods,
    enum_outputs: usize,
    get_desc: unsafe extern "system" fn(Adapter, *mut Description) -> HRESULT,
}

/// `DXGI_ADAPTER_DESC`.
#[repr(C)]
struct Description {
    name: [u16; 128],
    pci_ids: [u32; 4],
    memory: [usize; 3],
    id: LUID,
}

pub fn adapter_order() -> Vec<AdapterId> {
    type Create = unsafe extern "system" fn(*const GUID, *mut Factory) -> HRESULT;
    // SAFETY: that is the function's signature.
    let Some(create) = (unsafe { system_function::<Create>("dxgi.dll", c"CreateDXGIFactory") })
    else {
        return Vec::new();
    };
    let mut order = Vec::new();
    // SAFETY: the tables above follow dxgi.h. Each object is used only once a call has stored it,
    // and is released once. A description is plain numbers, so zeroes are a valid one.
    unsafe {
        let mut factory = null_mut();
        if create(&IID_FACTORY, &mut factory) != S_OK {
            return Vec::new();
        }
        for index in 0.. {
            let mut adapter = null_mut();
            if ((**factory).enum_adapters)(factory, index, &mut adapter) != S_OK {
                break;
            }
            let mut description: Description = std::mem::zeroed();
            if ((**adapter).get_desc)(adapter, &mut description) == S_OK {
                order.push(description.id.into());
            }
            ((**adapter).object.release)(adapter.cast());
        }
        ((**factory).object.release)(factory.cast());
    }
    order
}
