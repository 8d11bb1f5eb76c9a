//! One driver that crashes, hangs or prints. `real::loader` has several side by side.

use crate::machines::*;
use crate::rig::*;
use cl_inventory::{Collector, Inventory};
use serde_json::{Value as Json, json};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

/// Each way to fail, the status that it earns and what names it.
pub const FAULTS: [(&str, &str, &str); 4] = [
    ("segfault", "crashed", "SIGSEGV"),
    ("abort", "crashed", "SIGABRT"),
    ("exit", "crashed", "exit(0)"),
    ("hang", "timeout", "no return"),
];

/// Each place to fail in, and the call that gets the blame.
pub const PLACES: [(&str, &str); 6] = [
    ("load", ""),
    ("platforms", "clGetPlatformIDs"),
    ("devices", "clGetDeviceIDs"),
    ("CL_PLATFORM_PROFILE", "clGetPlatformInfo(CL_PLATFORM_PROFILE)"),
    ("CL_DEVICE_VENDOR", "clGetDeviceInfo(CL_DEVICE_VENDOR)"),
    ("context", "clCreateContext"),
];

pub const ALL_AS_JSON: [&str; 4] = ["--all", "--json", "--timeout", "2"];

/// Runs `test` on every fault in every place, side by side, as a hang costs a timeout.
pub fn for_each_fault(test: impl Fn(&str, &str, [&str; 2]) + Sync) {
    for (place, call) in PLACES {
        thread::scope(|scope| {
            for (action, status, how) in FAULTS {
                let (faults, test) = (format!("{place} {action}"), &test);
                let named = thread::Builder::new().name(faults.clone());
                named.spawn_scoped(scope, move || test(&faults, status, [how, call])).unwrap();
            }
        });
    }
}

fn faulty(machine: &Json, faults: &str) -> Json {
    Rig::replaying(machine, faults).run(&ALL_AS_JSON).json(3)
}

#[test]
fn every_fault_in_every_place_is_named() {
    for_each_fault(|faults, status, words| {
        let run = Rig::replaying(&one_gpu(), faults).run(&ALL_AS_JSON);
        assert_has(&run.stderr, "libacme.so");
        words.iter().for_each(|word| assert_has(&run.stderr, word));
        let dump = run.json(3);
        assert_fits_schema(&dump);
        assert_eq!(dump["drivers"][0]["status"], status);
        assert_eq!(dump["drivers"][0]["library"], "libacme.so");
        assert_has(&from(&dump, &[]).exits(3), words[0]);
    });
}

#[test]
fn every_format_is_whole_after_a_fault() {
    for (place, has_device) in [("load", false), ("CL_DEVICE_VERSION", true)] {
        let rig = Rig::replaying(&one_gpu(), &format!("{place} segfault"));
        for (options, is_json) in crate::formats::FORMATS {
            let run = rig.run(&words(options));
            assert_has(&run.stderr, "libacme.so: SIGSEGV");
            let text = run.exits(3);
            assert_eq!(text.contains("Zephyr 9"), has_device, "{options}");
            assert!(!is_json || serde_json::from_str::<Json>(&text).is_ok(), "{options}");
        }
    }
}

#[test]
fn a_fault_in_one_key_costs_only_that_key() {
    let mut healthy = Rig::replaying(&one_gpu(), "").run(&ALL_AS_JSON).json(0);
    let gpu = &mut healthy["platforms"][0]["devices"][0];
    let failure = "crashed: SIGSEGV in clGetDeviceInfo(CL_DEVICE_PROFILE)";
    *gpu = failing(gpu.take(), &["CL_DEVICE_PROFILE"], failure);
    assert_eq!(faulty(&one_gpu(), "CL_DEVICE_PROFILE segfault")["platforms"], healthy["platforms"]);
}

#[test]
fn a_key_that_crashes_on_every_device_is_not_tried_on_all() {
    let machine = dump([platform("Acme CL", vec![device("Zephyr 9", "GPU"); 40])]);
    let last = &faulty(&machine, "CL_DEVICE_VENDOR abort")["platforms"][0]["devices"][39];
    assert_eq!(
        last["errors"]["CL_DEVICE_VENDOR"],
        "crashed: not asked, as it failed on two other devices"
    );
    assert_eq!(last["info"]["CL_DEVICE_NAME"], "Zephyr 9");
}

#[test]
fn a_driver_that_fails_on_every_key_is_given_up() {
    for (action, status) in [("segfault", "crashed"), ("hang", "timeout")] {
        let found = faulty(&one_gpu(), &format!("device-keys {action}"));
        assert_eq!(found["platforms"][0]["info"]["CL_PLATFORM_NAME"], "Acme CL");
        assert_eq!(
            found["platforms"][0]["devices"][0]["errors"]["CL_DEVICE_NAME"],
            format!("{status}: not asked, as the driver was abandoned after 3 faults")
        );
    }
}

#[test]
fn answers_are_kept_when_the_driver_does_not_load_again() {
    let found = faulty(&one_gpu(), "CL_DEVICE_PROFILE wedge\nCL_DEVICE_PROFILE abort");
    let gpu = &found["platforms"][0]["devices"][0];
    assert_eq!(gpu["info"]["CL_DEVICE_NAME"], "Zephyr 9");
    assert_eq!(
        gpu["errors"]["CL_DEVICE_VERSION"],
        "crashed: not asked, as the drivers did not load again"
    );
}

#[test]
fn a_crash_at_unload_does_no_harm() {
    assert_has(&Rig::replaying(&one_gpu(), "unload segfault").run(&["--all"]).exits(0), "Zephyr 9");
}

#[test]
fn an_error_in_listing_devices_stays_with_its_platform() {
    let mut machine = several();
    machine["platforms"][1]["devices_error"] = "CL_OUT_OF_HOST_MEMORY".into();
    let found = Rig::replaying(&machine, "").run(&["--json"]).json(0);
    assert_eq!(found["platforms"][1]["devices_error"], "CL_OUT_OF_HOST_MEMORY");
    assert_eq!(found["platforms"][2]["devices"].as_array().unwrap().len(), 3);
}

#[test]
fn what_a_driver_prints_is_kept_apart_up_to_a_limit() {
    let run = Rig::replaying(&one_gpu(), "load print\ndevice-keys print\nCL_DEVICE_NAME flood")
        .run(&["--json"]);
    assert_eq!(run.stderr, "");
    let found = run.json(0);
    let messages = found["drivers"][0]["messages"].as_array().unwrap();
    assert_eq!(messages[..3], ["a banner \u{1b}[31mon stdout", "a warning on stderr", "line 0"]);
    assert_eq!(messages[50..], [json!("(more was printed, and dropped)")]);
    assert!(!from(&found, &["--all"]).exits(0).contains('\u{1b}'));
}

/// The processes that have this library loaded.
fn users_of(library: &str) -> Vec<String> {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let users = processes.filter(|entry| {
        fs::read_to_string(entry.path().join("maps")).is_ok_and(|maps| maps.contains(library))
    });
    users.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..2000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        condition()
    })
}

#[test]
fn the_cli_loads_no_driver_and_takes_its_worker_with_it() {
    for place in ["load", "devices"].repeat(5) {
        let rig = Rig::replaying(&one_gpu(), &format!("{place} hang"));
        let library = rig.path("libacme.so").display().to_string();
        let mut cli = rig.command(CLI).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| !users_of(&library).is_empty()));
        assert!(!users_of(&library).contains(&cli.id().to_string()));
        cli.kill().unwrap();
        cli.wait().unwrap();
        assert!(eventually(|| users_of(&library).is_empty()));
    }
}

#[test]
fn a_library_user_can_name_the_cli_as_its_worker() {
    use std::os::unix::fs::PermissionsExt;
    let rig = Rig::new();
    let driver = rig.driver("acme", &one_gpu(), "CL_DEVICE_VENDOR hang");
    let script = format!("#!/bin/sh\nOPENCL_DYLIB_PATH='{}' exec '{CLI}'\n", driver.display());
    // Written by another process, as a file that any of our threads' children holds open cannot run.
    rig.file("script", script);
    rig.run_program("cp", &["script", "worker"]).exits(0);
    fs::set_permissions(rig.path("worker"), fs::Permissions::from_mode(0o755)).unwrap();

    let (sender, waits) = std::sync::mpsc::channel();
    let collector = Collector::new().isolated(rig.path("worker")).timeout(Duration::from_secs(3));
    let machine: Inventory =
        collector.on_wait(move |call| sender.send(call.to_owned()).unwrap()).collect().unwrap();
    assert!(machine.has_gaps());
    assert_eq!(machine.devices().next().unwrap().info().name().unwrap(), "Zephyr 9");
    assert_has(&waits.iter().collect::<String>(), "clGetDeviceInfo(CL_DEVICE_VENDOR) in ");

    let error = Collector::new().isolated("true").collect().unwrap_err();
    assert_has(&error.to_string(), "it is not a worker");
}
