//! Intel's GPU driver, which simulates a GPU. Queries, objects and builds are the real driver's,
//! and kernels do not execute.

use super::*;
use crate::rig::*;

const FAMILIES: [&str; 5] = ["skl", "icllp", "tgllp", "dg1", "dg2"];

fn library() -> String {
    in_prefix("intel-gpu/usr", "x86_64-linux-gnu/intel-opencl/libigdrcl.so")
}

fn without_a_gpu() -> Rig {
    alone(&library()).with("LD_LIBRARY_PATH", in_prefix("intel-gpu/usr", "x86_64-linux-gnu"))
}

pub fn simulating(family: &str) -> Rig {
    let rig = without_a_gpu().with("NEOReadDebugKeys", "1").with("SetCommandStreamReceiver", "1");
    rig.with("ProductFamilyOverride", family)
}

#[test]
#[ignore = "needs Intel's GPU driver"]
fn all_is_whole_on_each_family() {
    for family in FAMILIES {
        let run = simulating(family).run(&["--all", "--json"]);
        assert_eq!(run.stderr, "", "{family}");
        let dump = run.json(0);
        assert_fits_schema(&dump);
        let gpu = first_device(&dump);
        assert_eq!(gpu["info"]["CL_DEVICE_VENDOR_ID"], 0x8086);

        let objects = &gpu["objects"];
        assert_eq!(objects["buffer"]["info"]["CL_MEM_SIZE"], 1024);
        assert_eq!(
            objects["buffer"]["not_asked"]["CL_MEM_VA_API_MEDIA_SURFACE_INTEL"],
            "needs a surface shared with VA-API"
        );
        assert_eq!(objects["kernel"]["info"]["CL_KERNEL_FUNCTION_NAME"], "probe");
        let sub_group = &objects["sub_group"]["info"]["CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE"];
        let sizes = gpu["info"]["CL_DEVICE_SUB_GROUP_SIZES_INTEL"].as_array().unwrap();
        assert!(sizes.contains(sub_group), "{family}: {sub_group}");
    }
}

#[test]
#[ignore = "needs Intel's GPU driver"]
fn an_accelerator_answers_with_the_descriptor_that_it_was_given() {
    let dump = simulating("skl").run(&words("--all --only accelerator --json")).json(0);
    let keys = &first_device(&dump)["objects"]["accelerator"]["info"];
    assert_eq!(keys["CL_ACCELERATOR_DESCRIPTOR_INTEL"], "00".repeat(16));
}

#[test]
#[ignore = "needs Intel's GPU driver"]
fn with_no_gpu_the_driver_has_no_platform_and_has_not_failed() {
    let dump = without_a_gpu().run(&["--json"]).json(0);
    assert_eq!(dump["drivers"][0]["causes"], serde_json::json!([{"cause": "no-platform"}]));
}
