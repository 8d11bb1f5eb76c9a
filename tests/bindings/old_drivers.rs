//! The safe methods call no command that a driver may lack. A loader would jump to a null pointer.
#![allow(unsafe_code)]

use cl_info::opencl3::device::Device;
use cl_info::opencl3::kernel::Kernel;
use cl_info::{ContextInfo, DeviceInfo, ErrorKind, InfoExt, KernelInfo, LiveInfo, Query};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::from_ref;

/// A driver with one platform, device, context and kernel. Its address is the handle of each.
struct Driver {
    version: &'static CStr,
    sub_groups: u32,
    extensions: &'static CStr,
}

static OPENCL_1_1: Driver = Driver { version: c"OpenCL 1.1 Mesa", sub_groups: 0, extensions: c"" };
static OPENCL_2_0: Driver =
    Driver { version: c"OpenCL 2.0 ", sub_groups: 8, extensions: c"cl_khr_subgroups" };
static OPENCL_2_1: Driver = Driver { version: c"OpenCL 2.1", sub_groups: 8, extensions: c"" };
static NO_SUB_GROUPS: Driver = Driver { version: c"OpenCL 3.0", sub_groups: 0, extensions: c"" };
static NO_VERSION: Driver = Driver { version: c"", sub_groups: 8, extensions: c"" };

/// What the newer commands return, to show that they were called.
const CALLED: i32 = -9999;

unsafe extern "system" fn get_info(
    driver: &Driver,
    key: u32,
    offered: usize,
    value: *mut u8,
    size: &mut usize,
) -> i32 {
    let handle_keys =
        [KernelInfo::Context.id(), ContextInfo::Devices.id(), DeviceInfo::Platform.id()];
    let bytes = if handle_keys.contains(&key) {
        from_ref(driver).addr().to_ne_bytes().to_vec()
    } else if key == DeviceInfo::MaxNumSubGroups.id() {
        driver.sub_groups.to_ne_bytes().to_vec()
    } else if key == DeviceInfo::Extensions.id() {
        driver.extensions.to_bytes_with_nul().to_vec()
    } else {
        driver.version.to_bytes_with_nul().to_vec()
    };
    *size = bytes.len();
    if offered >= bytes.len() {
        // SAFETY: the buffer has as many bytes as were offered.
        unsafe { value.copy_from(bytes.as_ptr(), bytes.len()) };
    }
    0
}

extern "system" fn arg_info(_: usize, _: u32, _: u32, _: usize, _: usize, _: usize) -> i32 {
    CALLED
}

extern "system" fn sub_group_info(
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
) -> i32 {
    CALLED
}

extern "system" fn extension_function(_: usize, _: usize) -> *const c_void {
    sub_group_info as _
}

/// Like a loader, it has every function whatever the driver has.
fn loader(name: &CStr) -> *const c_void {
    match name.to_bytes() {
        b"clGetKernelArgInfo" => arg_info as _,
        b"clGetKernelSubGroupInfo" | b"clGetKernelSubGroupInfoKHR" => sub_group_info as _,
        b"clGetExtensionFunctionAddressForPlatform" => extension_function as _,
        b"clGetPlatformInfo" | b"clGetDeviceInfo" => get_info as _,
        b"clGetContextInfo" | b"clGetKernelInfo" => get_info as _,
        _ => std::ptr::null(),
    }
}

/// That this compiles shows that `Query` is the only bound that generic code needs.
fn is_called<Q: Query>(info: LiveInfo<Q>) -> bool {
    match info.value(Q::ALL[0]).unwrap_err().kind() {
        ErrorKind::Driver(code) if code.as_raw() == CALLED => true,
        ErrorKind::UnsupportedCommand => false,
        other => panic!("{other} from {info:?}"),
    }
}

/// Whether the queries of an argument, of sub-groups and of `cl_khr_subgroups` reach the driver.
fn calls(of_kernel: &'static Driver, of_device: &'static Driver) -> [bool; 3] {
    let kernel = ManuallyDrop::new(Kernel::new(from_ref(of_kernel).cast_mut().cast()));
    let device = Device::new(from_ref(of_device).cast_mut().cast());
    [
        is_called(kernel.arg_info(0)),
        is_called(kernel.sub_group_info(&device, &[1])),
        is_called(kernel.sub_group_info_khr(&device, &[1])),
    ]
}

#[test]
fn a_command_is_called_only_where_the_driver_has_it() {
    // SAFETY: each function has the signature of the command that it stands for.
    assert!(unsafe { cl_info::library::use_lookup(loader) });
    assert_eq!(calls(&OPENCL_1_1, &OPENCL_1_1), [false, false, false]);
    assert_eq!(calls(&NO_VERSION, &NO_VERSION), [false, false, false]);
    assert_eq!(calls(&OPENCL_2_0, &OPENCL_2_0), [true, false, true]);
    assert_eq!(calls(&OPENCL_2_1, &OPENCL_2_1), [true, true, false]);
    assert_eq!(calls(&NO_SUB_GROUPS, &NO_SUB_GROUPS), [true, false, false]);
    // A device of another driver says nothing of the kernel's.
    assert_eq!(calls(&NO_SUB_GROUPS, &OPENCL_2_1), [true, false, false]);
    assert_eq!(calls(&OPENCL_1_1, &OPENCL_2_0), [false, false, false]);
}
