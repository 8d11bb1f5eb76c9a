//! Causes of missing devices, reproduced through real loaders.

mod advice;
mod causes;
mod peers;
mod programs;
mod verdicts;
mod world;

use super::loader::beside_a_healthy_driver;
use super::*;
use crate::doctor::{findings, problems};
use crate::rig::*;

#[track_caller]
fn assert_names(found: Vec<String>, id: &str) {
    assert!(found.iter().any(|each| each == id), "{id} is not in {found:?}");
}

fn beside_pocl(registration: &str) -> Rig {
    in_order(Rig::new(), &[POCL, registration])
}

/// With the loader of this prefix in place of the system's.
fn with_loader_of(prefix: &str) -> Rig {
    Rig::new().with("OPENCL_DYLIB_PATH", in_prefix(prefix, "libOpenCL.so.1"))
}

#[test]
#[ignore = "needs the drivers that .ci/run installs"]
fn healthy_machines_get_a_clean_bill() {
    for rig in drivers().map(|driver| alone(&driver)).iter().chain([&Rig::new()]) {
        let report = rig.run(&["doctor"]).exits(0);
        assert_has(&report, "ran the test kernel and got the right result");
        assert!(report.lines().count() < 15, "{report}");
    }
    let notes = findings(&Rig::new(), "note");
    assert_names(notes.clone(), "platform-empty");
    assert_names(notes.clone(), "rusticl-not-enabled");
    // Oclgrind is installed, and registering it would put a simulator ahead of the GPU.
    assert!(!notes.contains(&"driver-not-registered".into()));
    assert_names(findings(&alone(POCL), "note"), "variable-hides-drivers");
}

#[test]
#[ignore = "needs PoCL"]
fn each_bad_registration_is_the_one_problem() {
    for (registration, id) in [
        ("", "icd-empty"),
        ("libpocl.so.2\r", "icd-stray-characters"),
        ("libpocl.so.2 ", "icd-stray-characters"),
        ("\u{feff}libpocl.so.2", "icd-stray-characters"),
        ("libgone.so", "library-missing"),
        ("/gone/libgone.so", "library-missing"),
        ("libm.so.6", "not-an-icd"),
        ("/etc/passwd", "load-failed"),
    ] {
        assert_eq!(problems(&beside_pocl(registration)), [id], "{registration:?}");
    }
    assert_names(findings(&beside_pocl(POCL), "note"), "icd-duplicate");
    let dangling = in_order(Rig::new(), &[POCL]);
    std::os::unix::fs::symlink("gone", dangling.path("vendors/link.icd")).unwrap();
    dangling.run_program("mkfifo", &["vendors/pipe.icd"]).exits(0);
    assert_eq!(problems(&dangling), ["icd-unreadable"; 2]);
}

#[test]
#[ignore = "needs PoCL and a C compiler"]
fn a_missing_dependency_is_named() {
    let rig = beside_pocl("./libneedy.so");
    let build = "cc -shared -o libgone.so -x c /dev/null && cc -shared -o libneedy.so -Wl,--no-as-needed -L. -lgone && rm libgone.so";
    rig.run_program("sh", &["-c", build]).exits(0);
    assert_eq!(problems(&rig), ["dependency-missing"]);
}

#[test]
#[ignore = "needs an ICD loader"]
fn a_driver_that_crashes_or_hangs_is_named() {
    for (faults, id) in [
        ("load segfault", "driver-crashed"),
        ("CL_DEVICE_NAME abort", "driver-crashed"),
        ("devices hang", "driver-hung"),
        ("unload segfault", "driver-fails-at-unload"),
    ] {
        assert_eq!(problems(&beside_a_healthy_driver(faults)), [id], "{faults}");
    }
}

#[test]
#[ignore = "needs Debian's and conda-forge's drivers"]
fn a_driver_that_another_hides_is_named() {
    assert_eq!(problems(&beside_pocl(&intel())), ["driver-hidden"]);
    assert_eq!(problems(&beside_pocl(&pocl_7())), ["driver-hidden"]);
    assert_eq!(problems(&in_order(Rig::new(), &[&pocl_7(), POCL])), ["drivers-conflict"]);
}

#[test]
#[ignore = "needs rusticl and conda-forge's PoCL"]
fn a_clash_of_compilers_is_found_in_every_run() {
    let rig = in_order(Rig::new(), &[RUSTICL, &pocl_7()]).with("RUSTICL_ENABLE", "llvmpipe");
    for _ in 0..2 {
        let diagnosis = rig.run(&words("doctor --json")).json(1);
        assert_eq!(diagnosis["findings"][0]["id"], "drivers-conflict", "{diagnosis:#}");
    }
}

#[test]
#[ignore = "needs PoCL, a C compiler and the OpenCL headers"]
fn a_layer_that_crashes_is_not_taken_for_the_driver() {
    // The spy crashes when it cannot open its log.
    let run = super::objects::spied_on(POCL)
        .with("SPY_LOG", "no/such/folder")
        .run(&words("doctor --all"));
    assert_has(&run.exits(1), "PROBLEM: layer-failed");
}

#[test]
#[ignore = "needs Debian's drivers"]
fn with_no_device_the_cause_is_a_problem() {
    let empty = Rig::new();
    empty.file("vendors/notes.txt", "");
    assert_names(problems(&in_order(empty, &[])), "no-icd-files");
    assert_names(problems(&alone("/no/such/folder")), "variable-points-nowhere");
    assert_names(
        problems(&Rig::new().with("OPENCL_VENDOR_PATH", "/no/such/folder")),
        "variable-points-nowhere",
    );
    assert_names(problems(&alone(CLOVER).with("OCL_ICD_FILENAMES", POCL)), "variable-ignored");
    assert_names(problems(&alone(RUSTICL).with("RUSTICL_ENABLE", "1")), "rusticl-not-enabled");
    assert_names(problems(&alone(replay_driver().to_str().unwrap())), "no-platform");
}

#[test]
#[ignore = "needs conda-forge's ocl-icd and NVIDIA's build of Khronos's loader"]
fn other_loaders_are_understood() {
    let conda = Rig::new().with("LD_LIBRARY_PATH", in_prefix("ocl-icd", ""));
    assert_names(problems(&conda), "prefix-hides-drivers");
    assert_names(findings(&conda, "note"), "library-shadowed");

    assert_names(
        problems(&with_loader_of("khronos").with("OCL_ICD_VENDORS", POCL)),
        "variable-misread",
    );
    let no_slash = with_loader_of("khronos").with("OCL_ICD_VENDORS", "/etc/OpenCL/vendors");
    assert_eq!(problems(&no_slash), ["variable-misread"]);
    let rig = with_loader_of("khronos").with("OCL_ICD_FILENAMES", format!("{POCL}:libgone.so"));
    assert_eq!(problems(&rig), ["library-missing"]);
}

#[test]
#[ignore = "needs PoCL"]
fn a_fix_can_be_pasted_into_a_shell() {
    let rig = beside_pocl("libgone.so");
    let awkward = rig.file("vendors/it's $HOME.icd", "libgone-too.so\n");
    let diagnosis = rig.run(&words("doctor --no-run --json")).json(1);
    for finding in &diagnosis["findings"].as_array().unwrap()[..2] {
        let (_, command) = finding["fix"].as_str().unwrap().split_once("sudo ").unwrap();
        rig.run_program("sh", &["-c", command]).exits(0);
    }
    assert!(!awkward.exists());
    rig.run(&words("doctor --no-run")).exits(0);
}

#[test]
#[ignore = "needs PoCL"]
fn the_list_in_opencl_dylib_path_is_judged_as_it_is_read() {
    let notes = |list: &str| findings(&beside_pocl(POCL).with("OPENCL_DYLIB_PATH", list), "note");
    let valid = notes("/gone/libOpenCL.so;libOpenCL.so.1");
    assert!(!valid.iter().any(|id| id.starts_with("variable-") && id != "variable-hides-drivers"));
    assert_names(notes("/etc/passwd"), "variable-ignored");
    assert_names(notes("/gone/libOpenCL.so"), "variable-points-nowhere");
}
