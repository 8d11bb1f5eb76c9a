//! Being a good process on machines as they really are: busy, suspended, or in a container.
//!
//! A driver's `run` fault starts a shell in the scratch folder, whose `$PPID` is the worker.
#![allow(unsafe_code)]

use crate::machines::*;
use crate::rig::*;
use std::ffi::{c_int, c_ulong};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::{fs, thread};

/// The CLI's process id, as the shell of a `run` fault finds it.
const PARENT: &str = "$(cut -d' ' -f4 /proc/$PPID/stat)";

#[test]
fn a_healthy_driver_passes_however_busy_the_machine_is() {
    let rig = Rig::replaying(&one_gpu(), "");
    thread::scope(|scope| {
        for _ in 0..60 {
            scope.spawn(|| rig.run(&["check"]).exits(0));
        }
    });
}

#[test]
fn time_spent_suspended_is_no_stall() {
    let suspend = format!("kill -STOP {PARENT}; sleep 4; kill -CONT {PARENT}; sleep 0.1");
    let rig = Rig::replaying(&one_gpu(), &format!("CL_DEVICE_MAX_COMPUTE_UNITS run {suspend}"));
    assert_eq!(rig.run(&words("get max_compute_units --timeout 3")).exits(0), "40\n");
}

#[test]
fn a_crash_is_seen_though_a_drivers_daemon_holds_the_pipes_open() {
    let faults = "CL_DEVICE_VENDOR run setsid sleep 20 &\nCL_DEVICE_VENDOR abort";
    let run = Rig::replaying(&one_gpu(), faults).run(&words("--json --timeout 10"));
    assert_has(&run.stderr, "SIGABRT in clGetDeviceInfo(CL_DEVICE_VENDOR)");
    run.exits(3);
}

/// The names of the children of a process, dead or alive.
fn children_of(parent: u32) -> Vec<String> {
    let mut names = Vec::new();
    for process in fs::read_dir("/proc").unwrap().flatten() {
        let stat = fs::read_to_string(process.path().join("stat")).unwrap_or_default();
        if let Some((start, rest)) = stat.rsplit_once(") ")
            && rest.split(' ').nth(1) == Some(&parent.to_string())
        {
            names.push(start.split_once('(').unwrap().1.to_owned());
        }
    }
    names
}

#[test]
fn nothing_is_left_to_a_parent_that_reaps_nothing() {
    unsafe extern "C" {
        fn prctl(option: c_int, ...) -> c_int;
    }
    const PR_SET_CHILD_SUBREAPER: c_int = 36;
    for faults in ["", "devices run sleep 20 &", "CL_DEVICE_VENDOR abort"] {
        let rig = Rig::replaying(&one_gpu(), faults);
        // `cat` stands in for the first process of a container.
        let mut command = rig.command("sh");
        command.arg("-c").arg(format!("('{CLI}' -l >/dev/null 2>&1; echo done) & exec cat"));
        let become_reaper = || {
            // SAFETY: the option takes one number.
            unsafe { prctl(PR_SET_CHILD_SUBREAPER, 1 as c_ulong) };
            Ok(())
        };
        // SAFETY: the closure makes one system call, which is safe after a fork.
        unsafe { command.pre_exec(become_reaper) };
        let mut first = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(first.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(children_of(first.id()), ["sh"], "{faults}");
        first.wait().unwrap();
    }
}

#[test]
fn an_ignored_sigchld_changes_nothing() {
    let run = |faults| {
        let arguments = ["--ignore-signal=CHLD", CLI, "-l"];
        Rig::replaying(&one_gpu(), faults).run_program("env", &arguments)
    };
    assert_has(&run("").exits(0), "Zephyr 9");
    assert_has(&run("CL_DEVICE_VENDOR segfault").stderr, "SIGSEGV in");
    assert_has(&run("CL_DEVICE_VENDOR exit").stderr, "exit(0) in");
}

#[test]
fn a_worker_is_restarted_though_the_program_was_removed() {
    let rig = Rig::replaying(&one_gpu(), "CL_DEVICE_VENDOR run rm program\nCL_DEVICE_VENDOR abort");
    // Copied by another process, as a file that any of our threads' children holds open cannot run.
    rig.run_program("cp", &[CLI, "program"]).exits(0);
    let found = rig.run_program(rig.path("program"), &["--json"]).json(3);
    assert!(!rig.path("program").exists());
    assert_eq!(found["platforms"][0]["devices"][0]["info"]["CL_DRIVER_VERSION"], "7.1.4");
}

#[test]
fn a_driver_may_do_as_it_likes_with_the_standard_streams() {
    for action in ["read-stdin", "close-stdin", "lock-stdout"] {
        let rig = Rig::replaying(&one_gpu(), &format!("devices {action}"));
        assert_has(&rig.run(&words("--all --timeout 10")).exits(0), "Zephyr 9");
    }
}

fn eight_gpus() -> serde_json::Value {
    dump([platform("Acme CL", vec![device("Zephyr 9", "GPU"); 8])])
}

#[test]
fn devices_are_worked_on_side_by_side() {
    // No context is made until all eight have been asked for.
    let meet = "mktemp in.XXXXXX >/dev/null; until [ $(ls in.* | wc -l) = 8 ]; do sleep 0.05; done";
    let rig = Rig::replaying(&eight_gpus(), &format!("context run {meet}"));
    let together = rig.run(&words("--all --json")).exits(0);
    assert_eq!(together, Rig::replaying(&eight_gpus(), "").run(&words("--all --json")).exits(0));
}

#[test]
fn the_blame_does_not_depend_on_which_device_crashes_first() {
    for _ in 0..3 {
        let run = Rig::replaying(&eight_gpus(), "context abort").run(&["--all"]);
        let expected = "clinfo-gen: libacme.so: SIGABRT in clCreateContext, on device 0\n\
                        clinfo-gen: libacme.so: SIGABRT in clCreateContext, on device 1\n\
                        clinfo-gen: libacme.so: SIGABRT in clCreateContext, on device 2\n";
        assert_eq!(run.stderr, expected);
    }
}

#[test]
fn a_driver_that_is_not_safe_in_threads_is_asked_one_device_at_a_time() {
    // 0 is the worker's group. The parent of a shell that starts late would be the program itself.
    let crash_if_busy = "mkdir busy 2>/dev/null || kill -KILL 0; sleep 0.1; rmdir busy";
    let faults = format!("load run rm -rf busy\ncontext run {crash_if_busy}");
    let run = Rig::replaying(&eight_gpus(), &faults).run(&["--all", "--json"]);
    assert_has(&run.stderr, "with devices side by side; a retry, one device at a time, worked");
    // The replay driver refuses each context, so this answer shows that the call came back.
    let dump = run.json(0);
    let devices = dump["platforms"][0]["devices"].as_array().unwrap();
    let errors = devices.iter().map(|it| &it["objects"]["context"]["failed_call"]["error"]);
    assert_eq!(Vec::from_iter(errors), ["CL_DEVICE_NOT_AVAILABLE"; 8]);
}

#[test]
fn a_device_that_was_never_tried_is_not_judged() {
    let rig = Rig::replaying(&eight_gpus(), "context hang");
    let diagnosis = rig.run(&words("doctor --all --json --timeout 1")).json(1);
    let tests =
        diagnosis["devices"].as_array().unwrap().iter().map(|it| it["test"].as_str().unwrap());
    assert_eq!(Vec::from_iter(tests), [vec!["failed"; 2], vec!["not-run"; 6]].concat());
    let findings = diagnosis["findings"].as_array().unwrap().iter();
    let mut failures = findings.filter(|finding| finding["id"] != "key-refused");
    assert!(failures.all(|it| !it.to_string().contains("opencl:gpu:7")), "{diagnosis:#}");
}
