//! The two ways in: a loader's dispatch table, and exports for when there is no loader.

use crate::api;
use crate::machine::Id;
use std::ffi::c_char;

/// `cl_icd_dispatch`, with room to grow. A slot that is null takes an object that cannot be made.
#[repr(C)]
pub struct Table([*const (); 192]);

// SAFETY: it holds only addresses of functions.
unsafe impl Sync for Table {}

/// Slots point at private functions, as an exported name may be bound to the real loader's.
macro_rules! entry_points {
    ($($($slot:literal)|*: $export:ident = $function:ident($($name:ident: $type:ty),*) -> $returns:ty;)*) => {
        pub static TABLE: Table = {
            let mut slots = [std::ptr::null(); _];
            $($(slots[$slot] = api::$function as *const ();)*)*
            Table(slots)
        };

        $(
            #[unsafe(no_mangle)]
            #[allow(unused_unsafe)]
            unsafe extern "system" fn $export($($name: $type),*) -> $returns {
                // SAFETY: the caller keeps to the specification.
                unsafe { api::$function($($name),*) }
            }
        )*
    };
}

entry_points! {
    0: clGetPlatformIDs = platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32;
    : clIcdGetPlatformIDsKHR = platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32;
    1: clGetPlatformInfo = platform_info(id: Id, key: u32, room: usize, out: *mut u8, size: *mut usize) -> i32;
    2: clGetDeviceIDs = device_ids(id: Id, bits: u64, room: u32, out: *mut Id, count: *mut u32) -> i32;
    3: clGetDeviceInfo = device_info(id: Id, key: u32, room: usize, out: *mut u8, size: *mut usize) -> i32;
    4: clCreateContext = create_context(properties: Id, count: u32, devices: *const Id, notify: Id, data: Id, error: *mut i32) -> Id;
    5: clCreateContextFromType = create_context_from_type(properties: Id, bits: u64, notify: Id, data: Id, error: *mut i32) -> Id;
    65: clGetExtensionFunctionAddress = function(name: *const c_char) -> Id;
    74: clGetGLContextInfoKHR = gl_context_info(properties: Id, key: u32, room: usize, out: Id, size: Id) -> i32;
    89 | 93: clCreateSubDevices = create_sub_devices(id: Id, properties: Id, room: u32, out: Id, count: Id) -> i32;
    90 | 94: clRetainDevice = keep_device(id: Id) -> i32;
    91 | 95: clReleaseDevice = keep_device(id: Id) -> i32;
    100: clUnloadPlatformCompiler = unload_compiler(id: Id) -> i32;
    107: clGetExtensionFunctionAddressForPlatform = platform_function(id: Id, name: *const c_char) -> Id;
    140: clGetDeviceAndHostTimer = device_and_host_timer(id: Id, device_time: Id, host_time: Id) -> i32;
    141: clGetHostTimer = host_timer(id: Id, host_time: Id) -> i32;
}
