//! The objects of `--all`, held against what was asked for.

use super::*;
use crate::rig::*;
use serde_json::json;
use std::collections::BTreeMap;

fn objects(rig: &Rig) -> Json {
    let dump = rig.run(&["--all", "--json"]).json(0);
    assert_fits_schema(&dump);
    first_device(&dump)["objects"].clone()
}

#[test]
#[ignore = "needs the drivers that .ci/run installs"]
fn objects_answer_with_what_they_were_made_from() {
    for driver in drivers() {
        let objects = objects(&alone(&driver));
        let format =
            json!({"image_channel_order": "CL_RGBA", "image_channel_data_type": "CL_UNORM_INT8"});
        for (kind, key, value) in [
            ("context", "CL_CONTEXT_DEVICES", json!(["device 0"])),
            ("queue", "CL_QUEUE_PROPERTIES", json!(["CL_QUEUE_PROFILING_ENABLE"])),
            ("buffer", "CL_MEM_SIZE", json!(1024)),
            ("buffer", "CL_MEM_CONTEXT", json!("context")),
            ("image", "CL_IMAGE_FORMAT", format),
            ("image", "CL_IMAGE_WIDTH", json!(16)),
            ("sampler", "CL_SAMPLER_ADDRESSING_MODE", json!("CL_ADDRESS_CLAMP")),
            ("event", "CL_EVENT_COMMAND_EXECUTION_STATUS", json!("CL_COMPLETE")),
            ("build", "CL_PROGRAM_BUILD_STATUS", json!("CL_BUILD_SUCCESS")),
            ("kernel", "CL_KERNEL_FUNCTION_NAME", json!("probe")),
            ("kernel_arg", "CL_KERNEL_ARG_NAME", json!("out")),
        ] {
            assert_eq!(objects[kind]["info"][key], value, "{driver}: {}", objects[kind]);
        }
        let program = &objects["program"]["info"];
        assert_eq!(
            program["CL_PROGRAM_BINARIES"][0],
            format!("{} bytes", program["CL_PROGRAM_BINARY_SIZES"][0])
        );
        let time = |stage| {
            objects["profiling"]["info"][format!("CL_PROFILING_COMMAND_{stage}")].as_u64().unwrap()
        };
        // Oclgrind leaves the time of submission at zero.
        assert!(["QUEUED", "START", "END"].map(time).is_sorted(), "{driver}");
        assert_has(&objects["image_formats"]["formats"].to_string(), "CL_UNORM_INT8");
    }
}

#[test]
#[ignore = "needs Intel's CPU runtime and PoCL 7"]
fn extensions_objects_are_made_where_they_are_offered() {
    let intel = objects(&alone(&intel()));
    assert_eq!(intel["pipe"]["info"]["CL_PIPE_MAX_PACKETS"], 16);
    assert_eq!(intel["usm"]["info"]["CL_MEM_ALLOC_SIZE_INTEL"], 256);
    assert!(intel["sub_group"]["info"]["CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE"].is_u64());
    let pocl = objects(&alone(&pocl_7()));
    assert_eq!(pocl["command_buffer"]["info"]["CL_COMMAND_BUFFER_QUEUES_KHR"], json!(["queue"]));
    assert_eq!(pocl["gl_texture"]["not_made"], "needs an OpenGL context");
}

#[test]
#[ignore = "needs the drivers that .ci/run installs"]
fn every_answer_fits_its_type_but_for_known_faults_of_drivers() {
    let mut malformed = Vec::new();
    for driver in drivers() {
        let text = alone(&driver).run(&["--all"]).exits(0);
        let lines = text.lines().filter(|line| line.contains("malformed"));
        malformed
            .extend(lines.filter_map(|line| line.split_whitespace().next()).map(str::to_owned));
    }
    assert_eq!(malformed, ["CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR"]);
}

#[test]
#[ignore = "needs PoCL"]
fn a_failed_build_shows_its_log_and_costs_only_the_kernel() {
    let objects = objects(&alone(POCL).with("POCL_EXTRA_BUILD_FLAGS", "-Dprobe=1"));
    assert_has(objects["kernel"]["not_made"].as_str().unwrap(), "error: ");
    assert_eq!(objects["build"]["info"]["CL_PROGRAM_BUILD_STATUS"], "CL_BUILD_ERROR");
    assert_eq!(objects["buffer"]["info"]["CL_MEM_SIZE"], 1024);
}

pub fn spied_on(driver: &str) -> Rig {
    let (rig, source) = (alone(driver), repository().join("tests/fixtures/spy_layer.c"));
    rig.run_program("cc", &["-shared", "-fPIC", "-o", "spy.so", source.to_str().unwrap()]).exits(0);
    let layer = rig.path("spy.so");
    rig.with("OPENCL_LAYERS", layer).with("SPY_LOG", "log")
}

#[test]
#[ignore = "needs Intel's CPU runtime, a C compiler and the OpenCL headers"]
fn all_that_is_made_is_released_and_the_layer_is_reported() {
    let rig = spied_on(&intel());
    let dump = rig.run(&["--all", "--json"]).json(0);
    assert_eq!(dump["layers"][0]["info"]["CL_LAYER_NAME"], "spy");
    let (log, mut alive) = (std::fs::read_to_string(rig.path("log")).unwrap(), BTreeMap::new());
    for (call, object) in log.lines().filter_map(|line| line.split_once(' ')) {
        *alive.entry(object).or_insert(0) += if call.starts_with("clRelease") { -1 } else { 1 };
    }
    assert_eq!(Vec::from_iter(alive.into_values()), [0; 9], "{log}");
    assert_eq!(log.matches("clCreateProgram").count(), 1);
}

#[test]
#[ignore = "needs PoCL, a C compiler and the OpenCL headers"]
fn an_old_device_gets_the_calls_of_its_version() {
    for (version, kernel_arg) in
        [("OpenCL 1.1 ", json!("needs OpenCL 1.2")), ("OpenCL 1.2 ", Json::Null)]
    {
        let objects = objects(&spied_on(POCL).with("SPY_VERSION", version));
        assert_eq!(objects["image"]["info"]["CL_IMAGE_HEIGHT"], 8);
        assert_eq!(objects["queue"]["info"]["CL_QUEUE_CONTEXT"], "context");
        assert_eq!(objects["pipe"]["not_made"], "needs OpenCL 2.0");
        assert_eq!(objects["kernel_arg"]["not_made"], kernel_arg);
    }
}

#[test]
#[ignore = "needs the drivers that .ci/run installs"]
fn the_examples_run_and_a_program_is_rebuilt_from_its_binary() {
    let example = |name| std::path::Path::new(CLI).with_file_name("examples").join(name);
    for driver in drivers() {
        assert_has(&alone(&driver).run_program(example("devices"), &[]).exits(0), "compute units");
        assert_has(
            &alone(&driver).run_program(example("pick"), &[]).exits(0),
            "999 squared is 998001",
        );
        let text = alone(&driver).run_program(example("kernel"), &[]).exits(0);
        assert_has(&text, "CL_BUILD_SUCCESS\nscale takes 2 arguments");
    }
}

#[test]
#[ignore = "needs PoCL"]
fn a_device_without_sub_groups_is_not_asked_about_them() {
    let objects = objects(&alone(POCL));
    assert_eq!(objects["sub_group"]["not_made"], "the device has no sub-groups");
}
