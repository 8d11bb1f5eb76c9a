//! The verdict says what was seen: no more, and no less.

use super::world::World;
use crate::real::POCL;
use crate::rig::*;
use serde_json::Value as Json;

/// Eight GPUs that compute, unless this statement in their launch keeps them from it.
fn eight_gpus(at_launch: &str) -> World {
    World::new()
        .sick_driver("libsick.so", &["DEVICES=8", "COMPUTES", &format!("AT_LAUNCH={at_launch}")])
}

fn tests(diagnosis: &Json) -> Vec<&str> {
    let devices = diagnosis["devices"].as_array().unwrap().iter();
    devices.map(|device| device["test"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs an ICD loader, a C compiler and mount namespaces"]
fn a_failure_that_was_seen_once_is_not_replaced_by_a_retry() {
    assert_has(&eight_gpus("").run("doctor").exits(0), "Healthy: 8 usable devices");
    for (statement, id) in [
        ("return CL_SUCCESS", "wrong-result"),
        ("return puts(\"ECC error\"), CL_SUCCESS", "wrong-result"),
        ("return CL_OUT_OF_RESOURCES", "launch-failed"),
        ("abort()", "driver-crashed"),
    ] {
        let flaky = || eight_gpus(&format!("if (gpu == 5 && once()) {statement}"));
        assert_eq!(flaky().run("doctor --json").json(1)["findings"][0]["id"], id, "{statement}");
        assert_ne!(flaky().run("check --run --every").status, 0, "{statement}");
    }
}

#[test]
#[ignore = "needs an ICD loader, a C compiler and mount namespaces"]
fn a_gpu_that_crashes_costs_only_itself() {
    let world = eight_gpus("if (gpu >= 1 && gpu <= 4) abort()");
    let diagnosis = world.run("doctor --json").json(1);
    assert_eq!(tests(&diagnosis), [&["passed"][..], &["failed"; 4], &["passed"; 3]].concat());
    assert_eq!(diagnosis["tested_devices"], 4);
    assert_has(&world.run("check --run --count 4").exits(0), "4 of 8 devices qualify");
}

#[test]
#[ignore = "needs PoCL, a C compiler and mount namespaces"]
fn a_busy_gpu_is_not_called_healthy() {
    let busy = ["FAILS=\"clCreateContext\"", "ERROR=CL_DEVICE_NOT_AVAILABLE"];
    let world = World::new().sick_driver("libsick.so", &busy);
    assert_has(&world.run("doctor").exits(0), "but no kernel ran, as a device is busy.");
    assert_has(&world.registered(POCL).run("doctor").exits(0), "no kernel ran on 1 of 2 devices");
}

#[test]
#[ignore = "needs PoCL, a C compiler and mount namespaces"]
fn a_working_cpu_does_not_hide_a_missing_gpu() {
    let world = World::new().registered(POCL).pci_gpu("1002:744c", "amdgpu").node("kfd");
    let world = world.sick_driver("libamdocl64.so", &["FAILS=\"clGetDeviceIDs\""]);
    assert_eq!(world.run("doctor --no-run --json").json(1)["findings"][0]["id"], "gpu-not-listed");
    world.run("doctor --no-run --filter cpu").exits(0);
}

#[test]
#[ignore = "needs an ICD loader and mount namespaces"]
fn the_home_folder_is_shortened_only_at_the_start_of_a_path() {
    let world =
        World::new().with("HOME", "/root").with("OCL_ICD_VENDORS", "/opt/toolset/root/vendors");
    assert_has(&world.run("doctor").exits(1), "OCL_ICD_VENDORS is \"/opt/toolset/root/vendors\"");
}
