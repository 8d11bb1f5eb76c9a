//! `doctor -- PROGRAM`, on a small program that can be made to go wrong in each way.

use super::advice::driver_with_a_versioned_part;
use super::causes::assert_says;
use super::world::{World, build_sick_driver};
use crate::real::in_prefix;
use crate::rig::*;
use serde_json::{Value as Json, json};

fn with_app(world: World) -> World {
    let source = repository().join("tests/fixtures/opencl_app.c");
    world.rig.run_program("cc", &[source.to_str().unwrap(), "-o", "app"]).exits(0);
    world
}

fn healthy() -> World {
    with_app(World::new().sick_driver("libsick.so", &["COMPUTES"]))
}

/// The diagnosis, once its first finding is seen to be `id`.
#[track_caller]
fn leads_with(world: &World, program: &str, id: &str, status: i32) -> Json {
    let diagnosis = world.run(&format!("doctor --json -- {program}")).json(status);
    assert_eq!(diagnosis["findings"][0]["id"], id, "{diagnosis:#}");
    diagnosis
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_program_is_followed_through_wrappers_and_into_the_background() {
    let world = healthy();
    for script in ["exec APP", "APP; true", "(sleep 0.2; APP) &"] {
        world.rig.file("wrapper", script.replace("APP", "./app libOpenCL.so.1 call"));
        let run = world.run("doctor --json -- sh wrapper");
        assert_eq!(run.stderr, "1 platforms\n");
        let diagnosis = run.json(0);
        let program = &diagnosis["program"];
        assert_eq!(
            (&program["command"], &program["status"]),
            (&json!(["sh", "wrapper"]), &json!(0))
        );
        assert_says(program, "loader", "/libOpenCL.so.1");
        let driver =
            json!({"library": "libsick.so", "loaded": true, "error": null, "at_fault": null});
        assert_eq!((&program["drivers"], &program["differences"]), (&json!([driver]), &json!([])));
        assert_eq!(diagnosis["tested_devices"], 1);
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_library_that_the_program_loaded_first_is_named_and_the_fix_works() {
    let world = with_app(World::new());
    let driver = driver_with_a_versioned_part(&world);
    let (world, program) = (world.registered(&driver), "./app old/libpart.so libOpenCL.so.1 call");
    world.run("doctor").exits(0);
    let diagnosis = leads_with(&world, program, "program-driver-failed", 1);
    assert_eq!(diagnosis["program"]["drivers"][0]["at_fault"], "old/libpart.so");
    assert_eq!(diagnosis["findings"][0]["fix"], "run the program with LD_PRELOAD=libpart.so");
    assert_eq!(diagnosis["usable_devices"], 0);

    let newer = world.rig.path("libpart.so");
    let mended = world.with("LD_PRELOAD", newer).run(&format!("doctor -- {program}"));
    assert_has(&mended.exits(0), "Healthy");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_driver_that_loads_only_in_the_program_is_neither_broken_nor_healthy() {
    let world = with_app(World::new());
    let (driver, old) = (driver_with_a_versioned_part(&world), world.rig.path("old"));
    let world = world.registered(&driver).with("LD_LIBRARY_PATH", old);
    world.run("doctor").exits(1);
    let report = world.run("doctor -- ./app ./libpart.so libOpenCL.so.1 call").exits(0);
    assert_has(&report, "but the program's own devices could not be tested");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_name_that_the_program_looks_for_in_vain_is_the_problem() {
    let world = healthy();
    let diagnosis = leads_with(&world, "./app libOpenCL.so call", "program-lacks-library", 1);
    assert_eq!(diagnosis["program"]["looked_for"], json!(["libOpenCL.so"]));
    assert_says(&diagnosis["findings"][0], "fix", "ln -s");
    world.run("doctor -- ./app libOpenCL.so libOpenCL.so.1 call").exits(0);
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn the_variables_of_a_wrapper_are_judged() {
    let world = healthy();
    let program = "env OCL_ICD_VENDORS=/absent ./app libOpenCL.so.1 call";
    let diagnosis = leads_with(&world, program, "variable-points-nowhere", 1);
    assert_says(&diagnosis["program"], "differences", "./app has OCL_ICD_VENDORS=/absent");

    for script in ["OCL_ICD_VENDORS=/absent APP; APP", "APP; OCL_ICD_VENDORS=/absent APP"] {
        world.rig.file("wrapper", script.replace("APP", "./app libOpenCL.so.1 call"));
        leads_with(&world, "sh wrapper", "variable-points-nowhere", 1);
    }
    leads_with(&world, &program.replace("env", "env -i"), "variable-points-nowhere", 1);
    let driver = world.rig.path("libsick.so");
    world.rig.file("sub/own/a.icd", format!("{}\n", driver.display()));
    world.rig.file("wrapper", "cd sub; OCL_ICD_VENDORS=./own ../app libOpenCL.so.1 call");
    assert_has(&world.run("doctor -- sh wrapper").exits(0), "Healthy");

    // No trace shows that a driver lists nothing, so this needs a run in the program's setting.
    let hides = r#"FAILS=(getenv("CUDA_VISIBLE_DEVICES") ? "clGetDeviceIDs" : "")"#;
    let world =
        World::new().sick_driver("libnvidia-opencl.so.1", &["VENDOR=0x10de", "COMPUTES", hides]);
    let world = with_app(world.pci_gpu("10de:2335", "nvidia").node("nvidiactl").node("nvidia-uvm"));
    world.run("doctor").exits(0);
    leads_with(&world, "env CUDA_VISIBLE_DEVICES= ./app libOpenCL.so.1 call", "gpu-masked", 1);
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_program_that_steers_its_loader_is_judged_by_the_drivers_that_it_tried() {
    let world = healthy();
    let cpu = build_sick_driver(&world.rig, "libcpu.so", &["TYPE=CL_DEVICE_TYPE_CPU", "COMPUTES"]);
    let program = format!("./app OCL_ICD_VENDORS={cpu} libOpenCL.so.1 call");
    let diagnosis = leads_with(&world, &program, "program-misses-device", 1);
    assert_eq!(diagnosis["devices"][0]["filter"], "opencl:cpu:0");
    world.run(&format!("doctor --filter cpu -- {program}")).exits(0);

    let program = "./app OCL_ICD_VENDORS=home libOpenCL.so.1 call";
    // The trace does not tell this program from one that fails before its first call.
    leads_with(&world, program, "program-tries-no-driver", 0);
    let report = world.run(&format!("doctor -- {program}")).exits(0);
    assert_has(&report, "but the program failed, and was not seen to use OpenCL");
}

#[test]
#[ignore = "needs Khronos's loader, a C compiler and a mount namespace"]
fn a_list_of_drivers_that_the_loader_splits_in_place_is_read_whole() {
    let world = healthy().with("LD_LIBRARY_PATH", in_prefix("khronos", ""));
    let [one, two] = ["libone.so", "libtwo.so"]
        .map(|file| build_sick_driver(&world.rig, file, &["TYPE=CL_DEVICE_TYPE_CPU", "COMPUTES"]));
    let world = world.with("OCL_ICD_FILENAMES", format!("{one}:{two}"));
    // The last library keeps the trace going after the loader has read the variable.
    let diagnosis = world.run("doctor --json -- ./app libOpenCL.so.1 call libm.so.6").json(0);
    assert_eq!(diagnosis["program"]["differences"], json!([]));
    assert_says(&diagnosis["findings"][0], "seen", "OCL_ICD_FILENAMES put it there");
}

#[test]
#[ignore = "needs Khronos's loader, a C compiler and a mount namespace"]
fn no_advice_rests_on_registrations_that_a_program_makes_for_itself() {
    let world = healthy().with("LD_LIBRARY_PATH", in_prefix("khronos", ""));
    let cpu =
        build_sick_driver(&world.rig, "libcpu.so.1", &["TYPE=CL_DEVICE_TYPE_CPU", "COMPUTES"]);
    std::os::unix::fs::symlink(&cpu, format!("{cpu}.0")).unwrap();
    let program = format!("./app OCL_ICD_FILENAMES={cpu}:{cpu}.0 libOpenCL.so.1 call");
    let diagnosis = world.run(&format!("doctor --json -- {program}")).json(0);
    assert_eq!(diagnosis["tested_devices"], 2);
    for finding in diagnosis["findings"].as_array().unwrap() {
        assert!(finding["id"] != "icd-duplicate" && finding["id"] != "first-platform-without-gpu");
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_confined_process_is_not_vouched_for() {
    let world = healthy();
    for (script, difference) in [
        ("ulimit -v 4000000; APP", "./app runs under `ulimit -v 4000000`"),
        ("(ulimit -v 4000000; APP); APP", "./app runs under `ulimit -v 4000000`"),
        ("unshare --mount APP", "./app runs in a mount namespace of its own"),
    ] {
        world.rig.file("wrapper", script.replace("APP", "./app libOpenCL.so.1 call"));
        let diagnosis = leads_with(&world, "sh wrapper", "program-not-seen", 0);
        assert_eq!(diagnosis["program"]["differences"], json!([difference]));
        assert_has(&world.run("doctor -- sh wrapper").exits(0), "No problem was found");
    }
    std::fs::copy("/bin/true", world.rig.path("setpriv")).unwrap();
    for script in ["APP; ./setpriv APP", "unshare --pid --fork APP"] {
        world.rig.file("wrapper", script.replace("APP", "./app libOpenCL.so.1 call"));
        assert_has(&world.run("doctor -- sh wrapper").exits(0), "No problem was found");
    }
    let alike = world.after("ulimit -v 4000000").run("doctor -- ./app libOpenCL.so.1 call");
    assert_has(&alike.exits(0), "Healthy");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn another_library_that_is_missing_is_not_blamed_on_opencl() {
    let world = healthy();
    world.rig.file("idle.c", "int main(void) { return 0; }");
    world.rig.run_program("cc", &words("-shared idle.c -o libgone.so")).exits(0);
    for libraries in ["-lgone -l:libOpenCL.so.1", "-l:libOpenCL.so.1 -lgone"] {
        let command = format!("idle.c -o needy -L. -Wl,--no-as-needed {libraries}");
        world.rig.run_program("cc", &words(&command)).exits(0);
        let diagnosis = leads_with(&world, "./needy", "program-failed", 0);
        assert_says(&diagnosis["findings"][0], "seen", "libgone.so");
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_program_that_shows_nothing_or_fails_is_not_called_healthy() {
    let world = healthy();
    world.rig.file("idle.c", "int main(void) { return 0; }");
    world.rig.run_program("cc", &words("-static idle.c -o static")).exits(0);
    world.rig.file("fails", "./app libOpenCL.so.1 call; exit 3");
    for (program, id) in [
        ("./app", "program-without-opencl"),
        ("./static", "program-not-seen"),
        ("./app libOpenCL.so.1", "program-tries-no-driver"),
        ("sh fails", "program-failed"),
    ] {
        leads_with(&world, program, id, 0);
        assert_has(&world.run(&format!("doctor -- {program}")).exits(0), "No problem was found");
    }
    world.run("doctor -- ./absent").refuses("cannot run ./absent");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_sandbox_gets_the_command_that_runs_the_doctor_inside() {
    let world = healthy();
    for (command, fix) in [
        (
            "flatpak run org.example.App",
            "/.var/app/org.example.App/clinfo-gen org.example.App doctor",
        ),
        ("snap run example", "snap run --shell example"),
        ("podman run image", "podman run --rm -v"),
        ("systemctl status boinc", "sudo systemctl edit --runtime boinc"),
        ("systemctl --user start boinc", "`systemctl --user edit --runtime boinc"),
        ("service boinc restart", "edit --runtime boinc"),
        ("ssh host clinfo", "&& ssh HOST ./clinfo-gen doctor"),
        ("runuser -u nobody clinfo", "runuser OPTIONS"),
    ] {
        std::fs::copy("/bin/true", world.rig.path(words(command)[0])).unwrap();
        let diagnosis = leads_with(&world, &format!("./{command}"), "program-not-seen", 0);
        assert_says(&diagnosis["findings"][0], "fix", fix);
    }
}

#[test]
#[ignore = "needs a loader and a C compiler"]
fn an_interrupt_ends_the_program_and_still_gives_the_report() {
    let world = healthy();
    let script = format!(
        "OCL_ICD_VENDORS=$PWD/libsick.so '{CLI}' doctor -d 0:0 --json -- ./app libOpenCL.so.1 call wait &
         until [ -e waiting ]; do sleep 0.05; done; kill -INT $!; wait $!"
    );
    let diagnosis = world.rig.run_program("sh", &["-c", &script]).json(0);
    let program = &diagnosis["program"];
    assert_eq!((&program["status"], &program["interrupted"]), (&json!(130), &json!(true)));
    assert_eq!(diagnosis["tested_devices"], 1);
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_program_that_dies_while_a_driver_loads_has_that_driver_named() {
    let world = with_app(World::new());
    let clash = r#"#include <stdlib.h>
        __attribute__((constructor)) static void clash(void) { if (getenv("OWN_LLVM")) abort(); }"#;
    world.rig.file("clash.h", clash);
    let fixture = repository().join("tests/fixtures/sick_driver.c");
    let build = words("-shared -fPIC -Wl,-Bsymbolic -DCOMPUTES -include clash.h -o libsick.so");
    world.rig.run_program("cc", &[&build[..], &[fixture.to_str().unwrap()]].concat()).exits(0);
    let world = world.registered("./libsick.so");
    let diagnosis =
        leads_with(&world, "./app OWN_LLVM=1 libOpenCL.so.1 call", "program-driver-failed", 1);
    assert_says(&diagnosis["findings"][0], "seen", "the program ended while");
    assert_eq!(diagnosis["program"]["status"], 134);
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_process_that_works_does_not_vouch_for_one_in_another_setting() {
    let world = healthy();
    let works = "./app libOpenCL.so.1 call";
    for script in
        ["WORKS; ./app /absent/libOpenCL.so.1; true", "./app /absent/libOpenCL.so.1; WORKS"]
    {
        world.rig.file("wrapper", script.replace("WORKS", works));
        leads_with(&world, "sh wrapper", "program-lacks-library", 1);
    }
    world.rig.file("wrapper", format!("POCL_DEVICES=a {works}; POCL_DEVICES=b {works}"));
    let report = world.run("doctor -- sh wrapper").exits(0);
    assert_has(&report, "but another process of the program was not judged");

    world.rig.file("wrapper", format!("{works}; ./app libOpenCL.so.1"));
    assert_has(&world.run("doctor -- sh wrapper").exits(0), "Healthy");
}

#[test]
#[ignore = "needs Linux's `script`"]
fn one_ctrl_c_leaves_the_program_time_to_save_its_work() {
    let rig = Rig::new();
    rig.file(
        "saves",
        "trap 'sleep 1.5 && touch saved; exit' INT; touch waiting; while sleep 0.1; do :; done",
    );
    let script = format!(
        "await() {{ until [ -e $1 ]; do sleep 0.05; done; }}
         (await waiting; printf '\\003'; await ended) |
         (script -qec \"exec '{CLI}' doctor --no-run -o report -- sh saves\" /dev/null; touch ended)"
    );
    rig.run_program("sh", &["-c", &script]).exits(0);
    assert_has(&std::fs::read_to_string(rig.path("report")).unwrap(), "was interrupted");
    assert!(rig.path("saved").exists());
}

#[test]
fn a_child_that_the_doctor_inherits_is_not_the_programs() {
    let rig = Rig::new();
    // The program interrupts the doctor, which then signals all that it takes for the program's.
    rig.file("program", "kill -TERM $PPID; exec sleep 99");
    let script =
        format!("sleep 99 >&- 2>&- & echo $! >helper; exec '{CLI}' doctor --no-run -- sh program");
    let report = rig.run_program("sh", &["-c", &script]).stdout;
    assert_has(&report, "was interrupted");
    let is_alive = "grep -q ') S ' /proc/$(cat helper)/stat && kill $(cat helper)";
    rig.run_program("sh", &["-c", is_alive]).exits(0);
}
