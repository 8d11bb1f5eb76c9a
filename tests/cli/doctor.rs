//! `doctor` with no real driver. `real::doctor` reproduces causes through the real loader, and
//! `cl-inventory`'s own tests have the hosts that must be made up.

use crate::machines::*;
use crate::rig::*;
use serde_json::json;

/// The ids of its problems, once its exit status is seen to follow from them.
#[track_caller]
pub fn problems(rig: &Rig) -> Vec<String> {
    findings(rig, "problem")
}

#[track_caller]
pub fn findings(rig: &Rig, severity: &str) -> Vec<String> {
    let run = rig.run(&words("doctor --json --timeout 5"));
    let status = run.stdout.contains("\"severity\": \"problem\"").into();
    let diagnosis = run.json(status);
    let findings = diagnosis["findings"].as_array().unwrap().iter();
    findings
        .filter(|each| each["severity"] == severity)
        .map(|each| each["id"].as_str().unwrap().into())
        .collect()
}

#[test]
fn recorded_drivers_are_healthy_and_their_slips_are_notes() {
    let mut machine = recorded(&["nvidia-h200", "pocl-3.1", "mesa-clover"]);
    machine["loader"]["library"] = "libOpenCL.so.1".into();
    insta::assert_snapshot!(from(&machine, &["doctor"]));
}

#[test]
fn a_broken_machine_in_each_format() {
    let mut machine = dump([]);
    let detail = "libgone.so: cannot open shared object file: No such file or directory";
    machine["drivers"] = json!([{"library": "libgone.so", "registered_by": "/etc/OpenCL/vendors/it's.icd", "status": "load-failed", "detail": detail}]);
    insta::assert_snapshot!(transcript(
        &["doctor --json", "doctor --format markdown"],
        |arguments| from(&machine, arguments)
    ));
}

#[test]
fn only_selected_and_available_devices_are_usable() {
    from(&several(), &words("doctor --filter gpu")).exits(0);
    assert_has(&from(&several(), &words("doctor --filter custom")).exits(1), "PROBLEM: no-device");
    assert_has(
        &Rig::replaying(&one_gpu(), "").run(&words("doctor --all")).exits(1),
        "clCreateContext failed",
    );
    let busy = dump([platform(
        "Acme CL",
        [with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_AVAILABLE": false}))],
    )]);
    assert_has(&from(&busy, &["doctor"]).exits(1), "PROBLEM: device-unavailable");
}

#[test]
fn a_plain_run_with_no_device_ends_by_pointing_to_the_doctor() {
    for machine in [dump([]), dump([platform("Idle CL", [])])] {
        assert_has(from(&machine, &[]).exits(0).lines().last().unwrap(), "`clinfo-gen doctor`");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_library_is_named() {
    assert_eq!(problems(&Rig::without_opencl())[0], "no-library");
}
