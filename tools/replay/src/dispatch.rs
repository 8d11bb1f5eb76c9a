//! The two ways into the driver: a loader's dispatch table, and exports for when there is no loader.

use crate::api;
use crate::protocol::{Id, Table};
use cl_info::sys;
use std::ffi::c_char;

/// `A | B` also serves `A` in the slot of its extension's name, `B`.
/// A slot that stays null takes an object that cannot be made.
/// Slots point at private functions, as an exported name may be bound to the real loader's.
macro_rules! entry_points {
    ($($export:ident $(| $older:ident)? = $function:ident($($name:ident: $type:ty),*) -> $returns:ty;)*) => {
        pub static TABLE: Table = {
            let mut table = Table::EMPTY;
            $(
                table.set(sys::$export.dispatch_slot(), api::$function as *const ());
                $(table.set(sys::$older.dispatch_slot(), api::$function as *const ());)?
            )*
            table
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
    clGetPlatformIDs = platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32;
    clIcdGetPlatformIDsKHR = platform_ids(room: u32, out: *mut Id, count: *mut u32) -> i32;
    clGetPlatformInfo = platform_info(id: Id, key: u32, room: usize, out: Id, size: *mut usize) -> i32;
    clGetDeviceIDs = device_ids(id: Id, bits: u64, room: u32, out: *mut Id, count: *mut u32) -> i32;
    clGetDeviceInfo = device_info(id: Id, key: u32, room: usize, out: Id, size: *mut usize) -> i32;
    clCreateContext = create_context(properties: Id, count: u32, devices: *const Id, notify: Id, data: Id, error: *mut i32) -> Id;
    clCreateContextFromType = create_context_from_type(properties: Id, bits: u64, notify: Id, data: Id, error: *mut i32) -> Id;
    clGetExtensionFunctionAddress = function(name: *const c_char) -> Id;
    clGetGLContextInfoKHR = gl_context_info(properties: Id, key: u32, room: usize, out: Id, size: Id) -> i32;
    clCreateSubDevices | clCreateSubDevicesEXT = create_sub_devices(id: Id, properties: Id, room: u32, out: Id, count: Id) -> i32;
    clRetainDevice | clRetainDeviceEXT = keep_device(id: Id) -> i32;
    clReleaseDevice | clReleaseDeviceEXT = keep_device(id: Id) -> i32;
    clUnloadPlatformCompiler = unload_compiler(id: Id) -> i32;
    clGetExtensionFunctionAddressForPlatform = platform_function(id: Id, name: *const c_char) -> Id;
    clGetDeviceAndHostTimer = device_and_host_timer(id: Id, device_time: Id, host_time: Id) -> i32;
    clGetHostTimer = host_timer(id: Id, host_time: Id) -> i32;
}
