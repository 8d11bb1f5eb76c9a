//! A program that gets its devices from other bindings, and asks them through cl-info.
//! `.ci/check-bindings` builds it beside each of them.

use std::ffi::c_void;

/// The first device, and its name as those bindings give it.
#[cfg(feature = "opencl3")]
fn first_device() -> (*mut c_void, String) {
    use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
    let id = get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0];
    (id, Device::new(id).name().unwrap())
}

#[cfg(feature = "ocl")]
fn first_device() -> (*mut c_void, String) {
    let device = ocl::Device::first(ocl::Platform::first().unwrap()).unwrap();
    (device.as_core().as_raw(), device.name().unwrap())
}

fn main() {
    let (id, name) = first_device();
    // SAFETY: it is a device.
    let info = unsafe { cl_info::raw::device(id) };
    assert_eq!(info.name().unwrap(), name);
    println!("{name} has {} compute units", info.max_compute_units().unwrap());
}
