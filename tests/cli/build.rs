//! What `build` does before any compiler runs. `real/build.rs` has the rest.

use crate::machines::*;
use crate::rig::*;
use serde_json::json;

fn with_a_kernel(machine: &serde_json::Value, faults: &str) -> Rig {
    let rig = Rig::replaying(machine, faults);
    rig.file("k.cl", "kernel void f(void) {}");
    rig
}

#[test]
fn a_file_or_a_check_that_cannot_be_used_is_refused_before_a_driver_loads() {
    let rig = with_a_kernel(&one_gpu(), "load abort");
    rig.file("large.cl", " ".repeat((8 << 20) + 1));
    rig.file("program.exe", "MZ\0\0");
    for (arguments, cause) in [
        ("k.cl absent.cl", "cannot read absent.cl"),
        ("large.cl", "larger than 8 MiB"),
        ("program.exe", "neither source text nor SPIR-V"),
        ("k.cl --check kernel_work_grop_size>1", "kernel_work_group_size"),
        (
            "k.cl --check local_mem_size<=1KiB",
            "CL_KERNEL_LOCAL_MEM_SIZE or CL_DEVICE_LOCAL_MEM_SIZE",
        ),
        ("k.cl --options -I", "-I needs a value"),
        ("k.cl -o ./k.cl", "-o would replace k.cl"),
        ("k.cl -D 1X", "expected NAME or NAME=VALUE"),
    ] {
        rig.run(&words(&format!("build {arguments}"))).refuses(cause);
    }
}

#[test]
fn with_no_device_nothing_passes() {
    let report = with_a_kernel(&dump([]), "").run(&words("build k.cl --json")).json(1);
    assert_eq!(report, json!({"passed": false, "builds": []}));
    with_a_kernel(&one_gpu(), "").run(&words("build k.cl --filter cpu")).exits(1);
}

#[test]
fn a_device_that_cannot_build_says_why() {
    let without =
        with(device("Loom", "ACCELERATOR"), json!({"CL_DEVICE_COMPILER_AVAILABLE": false}));
    let machine = dump([platform("Acme CL", [device("Zephyr 9", "GPU"), without])]);
    let text = with_a_kernel(&machine, "").run(&words("build k.cl")).exits(1);
    assert_has(&text, "failed: CL_DEVICE_NOT_AVAILABLE from clCreateContext");
    assert_has(&text, "unsupported: the device has no compiler");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_wins_over_a_failure() {
    let report =
        with_a_kernel(&one_gpu(), "context abort").run(&words("build k.cl --json")).json(3);
    assert_eq!(report["builds"][0]["status"], "crashed");
}
