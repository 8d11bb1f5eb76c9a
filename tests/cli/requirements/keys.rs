//! Conditions that compare two keys, and those on a kernel's keys.

use super::{gpu_with, sample, unmet};
use crate::rig::*;
use cl_inventory::{Inventory, Kind};
use cl_query::Condition;
use serde_json::json;

#[test]
fn two_keys_compare_as_numbers_as_versions_or_as_lists_of_names() {
    let conditions = [
        "max_mem_alloc_size < global_mem_size",
        "max_work_item_sizes <= CL_DEVICE_MAX_WORK_GROUP_SIZE",
        "max_work_group_size >= max_work_item_sizes",
        "numeric_version == version and version == platform_numeric_version",
        "opencl_c_all_versions == opencl_c_version",
        "opencl_c_version < version and opencl_c_version != version",
        "extensions has extensions_with_version and extensions_with_version has extensions",
        "extensions has built_in_kernels",
        "max_mem_alloc_size == global_mem_size/4 and extensions is unique",
        "max_mem_alloc_size > global_mem_size/5 and max_mem_alloc_size < global_mem_size/3",
        "local_mem_size >= max_constant_buffer_size",
        "max_work_item_sizes == max_work_group_size",
        "opencl_c_version >= version",
        "max_compute_units != simd_width_amd",
    ];
    assert_eq!(
        unmet(&sample(), &conditions),
        [
            "local_mem_size >= max_constant_buffer_size: \
             49152 (48 KiB), and CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is 65536 (64 KiB)",
            "max_work_item_sizes == max_work_group_size: \
             { 1024, 1024, 64 }, and CL_DEVICE_MAX_WORK_GROUP_SIZE is 1024",
            "opencl_c_version >= version: OpenCL C 1.2, and CL_DEVICE_VERSION is OpenCL 3.0 CUDA",
            "max_compute_units != simd_width_amd: \
             CL_DEVICE_SIMD_WIDTH_AMD: no answer: CL_INVALID_VALUE",
        ]
    );
    let listed = json!([{"name": "cl_khr_fp16", "version": "1.0.0"}]);
    let machine = gpu_with(json!({"CL_DEVICE_EXTENSIONS_WITH_VERSION": listed}));
    assert_has(
        &unmet(&machine, &["extensions has extensions_with_version"])[0],
        "lacks cl_khr_fp16",
    );
}

#[test]
fn a_list_that_repeats_a_name_is_not_unique() {
    let machine = gpu_with(json!({"CL_DEVICE_EXTENSIONS": "cl_a cl_b cl_a"}));
    assert_eq!(unmet(&machine, &["extensions is unique"]), ["extensions is unique: repeats cl_a"]);
}

#[test]
fn what_is_unknown_on_either_side_meets_nothing() {
    let machine = gpu_with(json!({"CL_DRIVER_VERSION": "new"}));
    let conditions = [
        "version != driver_version",
        "driver_version != platform_version",
        "not max_compute_units < max_samplers",
    ];
    assert_eq!(unmet(&machine, &conditions).len(), conditions.len());
}

#[test]
fn a_text_that_is_spelt_like_a_key_stays_a_text_or_is_refused() {
    let machine = gpu_with(json!({"CL_DEVICE_NAME": "Profile", "CL_DEVICE_VENDOR": "vendor_id"}));
    let met = ["name == profile", "vendor == 'vendor_id'", "vendor ~ vendor_id", "name != name"];
    assert_eq!(unmet(&machine, &met), [""; 0]);
    for (condition, cause) in [
        ("vendor != platform_vendor", "for a text, put it in quotes"),
        ("mem_base_addr_align >= global_mem_cacheline_size", "have different units"),
        ("max_compute_units > name", "expected a number"),
        ("local_mem_size < global_mem_size/0", "expected a whole number above 0"),
        ("name is unique", "is no list"),
        ("kernel_work_group_size > 1", "build --check tests those"),
    ] {
        Rig::new().run(&["check", "--sample", condition]).refuses(cause);
    }
}

#[test]
fn a_kernels_keys_stand_beside_its_devices() {
    let machine = Inventory::sample();
    let (platform, device) = machine.pairs().next().unwrap();
    let kinds = [Kind::WorkGroup, Kind::Program, Kind::Build, Kind::Kernel];
    let answers = kinds.map(|kind| &device.object(kind).unwrap().answers);
    let unmet = |text| {
        Condition::parse_for_kernel(text).unwrap().unmet_by_kernel(platform, device, &answers)
    };
    for met in [
        "CL_KERNEL_WORK_GROUP_SIZE >= 256",
        "kernel_local_mem_size <= local_mem_size and cl_khr_fp64",
        "kernel_num_args == 1 and program_num_kernels == 1",
        "program_build_status == success",
    ] {
        assert!(unmet(met).is_none(), "{:?}", unmet(met));
    }
    let too_small = unmet("kernel_work_group_size > max_work_group_size").unwrap();
    assert!(!too_small.unknown && too_small.found.ends_with("MAX_WORK_GROUP_SIZE is 1024"));
    assert!(unmet("not kernel_max_num_sub_groups > 0").unwrap().unknown);
    let misspelt = Condition::parse_for_kernel("private_mem_size == 0").unwrap_err();
    assert_has(&misspelt.to_string(), "the nearest is kernel_private_mem_size");
}
