//! `doctor` with no real driver. `real::doctor` and `real::causes` go through the real loader, and
//! `cl-inventory`'s own tests have the hosts that must be made up.

use crate::machines::*;
use crate::rig::*;
use serde_json::json;

/// The ids of its problems, once its exit status is seen to follow from them.
#[cfg(target_os = "linux")]
#[track_caller]
pub fn problems(rig: &Rig) -> Vec<String> {
    findings(rig, "problem")
}

#[cfg(target_os = "linux")]
#[track_caller]
pub fn findings(rig: &Rig, severity: &str) -> Vec<String> {
    let run = rig.run(&words("doctor --no-run --json --timeout 10"));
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
    let commands = ["doctor", "doctor -v"];
    insta::assert_snapshot!(transcript(&commands, |arguments| from(&machine, arguments)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_broken_machine_in_each_format() {
    let crashed = Rig::replaying(&one_gpu(), "devices segfault").run(&["--json"]).json(3);
    let commands = ["doctor", "doctor --json", "doctor --format markdown"];
    insta::assert_snapshot!(transcript(&commands, |arguments| from(&crashed, arguments)));
}

#[test]
fn a_list_that_is_shorter_than_one_element_has_the_wrong_size() {
    let mut gpu = with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_PARTITION_PROPERTIES": []}));
    let mut report_with = |bytes: &str| {
        gpu["raw"] = json!({"CL_DEVICE_PARTITION_PROPERTIES": bytes});
        from(&dump([platform("Acme CL", [gpu.clone()])]), &words("doctor -v")).exits(0)
    };
    assert_has(&report_with("000000"), "CL_DEVICE_PARTITION_PROPERTIES (3 bytes, for elements of");
    assert!(!report_with(&"00".repeat(32)).contains("wrong-size"));
}

#[test]
fn a_pasted_report_with_no_platform_gets_what_can_be_said_of_it() {
    let rig = Rig::new();
    rig.file("report.txt", "$ clinfo\nNumber of platforms                               0\n");
    let diagnosis = rig.run(&words("doctor --json --from report.txt")).json(1);
    let [finding] = &diagnosis["findings"].as_array().unwrap()[..] else { panic!("{diagnosis}") };
    assert_eq!((&finding["id"], &finding["guess"]), (&json!("no-platform"), &json!(true)));
    assert_eq!(diagnosis["system"], json!(null));
}

#[test]
fn a_live_report_names_the_system_and_a_dumps_does_not() {
    let rig = Rig::replaying(&one_gpu(), "");
    let architecture = std::env::consts::ARCH;
    // The selection leaves out any real GPU of the machine that runs the tests.
    let diagnosis = rig.run(&words("doctor --no-run --json -d 0:0")).json(0);
    assert_eq!(diagnosis["system"]["architecture"], architecture);
    for command in ["doctor --no-run --format markdown -d 0:0", "--format markdown"] {
        assert_has(&rig.run(&words(command)).exits(0), architecture);
        assert!(!from(&one_gpu(), &words(command)).exits(0).contains(architecture));
    }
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
fn a_machine_on_which_no_kernel_ran_is_not_called_healthy() {
    let live = Rig::replaying(&one_gpu(), "").run(&words("doctor --no-run -d 0:0")).exits(0);
    assert_has(&live, "but no kernel ran, as the test was not asked for.");
    let diagnosis = from(&one_gpu(), &words("doctor --json")).json(0);
    assert_eq!((&diagnosis["healthy"], &diagnosis["tested_devices"]), (&json!(true), &json!(0)));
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

#[test]
fn a_file_or_a_folder_may_be_named_without_from() {
    let rig = Rig::new();
    rig.file("fleet/a.json", one_gpu().to_string());
    rig.file("fleet/b.json", dump([]).to_string());
    assert_eq!(
        rig.run(&words("doctor fleet/a.json")),
        rig.run(&words("doctor --from fleet/a.json"))
    );
    let all = rig.run(&words("doctor --json fleet")).json(1);
    assert_eq!(
        [&all["healthy"], &all["files"][0]["healthy"], &all["files"][1]["healthy"]],
        [false, true, false]
    );
    assert_has(&rig.run(&words("doctor fleet")).exits(1), "b.json\n");
    rig.run(&words("doctor fleet/a.json -- true")).refuses("cannot be used with");
}

#[test]
fn a_broken_rule_of_the_specification_is_one_note_for_equal_devices() {
    let gpu = with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_MAX_COMPUTE_UNITS": 0}));
    let machine = dump([platform("Acme CL", [gpu.clone(), gpu])]);
    let diagnosis = from(&machine, &words("doctor --json")).json(0);
    let findings = diagnosis["findings"].as_array().unwrap().iter();
    let notes = Vec::from_iter(findings.filter(|each| each["id"] == "spec-violated"));
    assert!(notes.len() == 1 && notes[0]["severity"] == "note", "{diagnosis:#}");
    assert_has(notes[0]["seen"].as_str().unwrap(), "CL_DEVICE_MAX_COMPUTE_UNITS");
}

#[test]
fn what_a_report_shows_of_its_own_failure_is_a_problem() {
    for (field, id) in [("failed_build", "build-failed"), ("aborted", "driver-crashed")] {
        let mut machine = one_gpu();
        machine["import"] = json!({"format": "clinfo", field: "its own words"});
        let finding = &from(&machine, &words("doctor --json")).json(1)["findings"][0];
        assert_eq!((&finding["id"], &finding["quotes"]), (&json!(id), &json!(["its own words"])));
    }
}

#[test]
fn what_a_report_does_not_tell_gets_no_verdict() {
    let rig = Rig::new();
    let rows =
        [("Number of platforms", "1"), ("  Platform Name", "Acme"), ("Number of devices", "2")];
    rig.file(
        "cut.txt",
        String::from_iter(rows.map(|(label, value)| format!("{label:50}{value}\n"))),
    );
    rig.file("list.txt", "Platform #0: NVIDIA CUDA\n `-- Device #0: NVIDIA Zephyr\n");
    for file in ["cut.txt", "list.txt"] {
        let report = rig.run(&["doctor", "--filter", "gpu", file]).exits(0);
        assert_has(&report, "No problem was found (0 notes), but no kernel ran");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_context_that_hangs_is_the_drivers_fault_and_not_an_unavailable_device() {
    let rig = Rig::replaying(&one_gpu(), "context hang");
    let diagnosis = rig.run(&words("doctor --all --json --timeout 1 -d 0:0")).json(1);
    assert!(!diagnosis.to_string().contains("device-unavailable"), "{diagnosis:#}");
    assert_has(&diagnosis["findings"][0].to_string(), "--timeout");
    assert_eq!(diagnosis["usable_devices"], 0);
}

#[test]
fn a_device_with_no_compiler_is_expected_to_fail_clinfos_build() {
    for (has_compiler, status) in [(false, 0), (true, 1)] {
        let fpga =
            with(device("Zephyr", "GPU"), json!({"CL_DEVICE_COMPILER_AVAILABLE": has_compiler}));
        let mut machine = dump([platform("Acme CL", [fpga])]);
        machine["import"] =
            json!({"format": "clinfo", "failed_build": "<build program : error -3>"});
        from(&machine, &["doctor"]).exits(status);
    }
}
