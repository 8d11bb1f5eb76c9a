//! Tests on real drivers and the real loader. `.ci/run` installs them.

mod apple;
mod backends;
mod build;
mod clinfo;
mod doctor;
pub mod intel_gpu;
mod kernel_test;
mod layer;
mod loader;
mod meanings;
mod objects;
mod windows;
mod wine;

use crate::rig::Rig;
use serde_json::Value as Json;

pub const POCL: &str = "libpocl.so.2.10.0";
pub const RUSTICL: &str = "libRusticlOpenCL.so.1";
pub const CLOVER: &str = "libMesaOpenCL.so.1";
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// A library in the prefix `name`, which `.ci/run` installs.
fn in_prefix(name: &str, library: &str) -> String {
    let prefixes = std::env::var("OPENCL_PREFIXES").expect("OPENCL_PREFIXES, as .ci/run sets it");
    format!("{prefixes}/{name}/lib/{library}")
}

pub fn pocl_7() -> String {
    in_prefix("pocl", "libpocl.so.2")
}

pub fn intel() -> String {
    in_prefix("intel", "intel-ocl-cpu/libintelocl.so")
}

/// Every driver that has a device.
pub fn drivers() -> [String; 5] {
    [POCL.into(), RUSTICL.into(), OCLGRIND.into(), pocl_7(), intel()]
}

/// With this one driver behind the system's loader.
pub fn alone(driver: &str) -> Rig {
    Rig::new().with("OCL_ICD_VENDORS", driver).with("RUSTICL_ENABLE", "llvmpipe")
}

/// With these drivers registered so that the loader takes them in this order.
pub fn in_order(rig: Rig, drivers: &[&str]) -> Rig {
    for index in 0..drivers.len() {
        rig.file(&format!("vendors/{index}.icd"), "");
    }
    for (file, driver) in rig.path("vendors").read_dir().unwrap().zip(drivers) {
        std::fs::write(file.unwrap().path(), format!("{driver}\n")).unwrap();
    }
    let folder = rig.path("vendors");
    rig.with("OCL_ICD_VENDORS", folder)
}

pub fn first_device(dump: &Json) -> &Json {
    let device = &dump["platforms"][0]["devices"][0];
    assert!(device.is_object(), "no device: {}", dump["drivers"]);
    device
}
