//! What Markdown and HTML hide, and what they must not touch.

use crate::machines::*;
use crate::rig::*;
use serde_json::{Value as Json, json};

const REDACTING: [&str; 5] = [
    "--from dump.json --format markdown",
    "--from dump.json --format html",
    "doctor --from dump.json --format markdown",
    "compare dump.json --all --format markdown",
    "compare dump.json --format html",
];

fn report(machine: &Json, command: &str, variables: &[(&str, &str)]) -> String {
    let mut rig = Rig::new();
    for (name, value) in variables {
        rig = rig.with(name, value);
    }
    rig.file("dump.json", machine.to_string());
    let run = rig.run(&words(command));
    assert!(matches!(run.status, 0 | 1), "{run}");
    run.stdout
}

/// An H200, beside a driver that fails and prints `message`.
fn with_message(library: &str, message: &str) -> Json {
    let mut machine = recorded(&["nvidia-h200"]);
    let failed = json!({"library": library, "status": "load-failed", "messages": [message]});
    machine["drivers"].as_array_mut().unwrap().push(failed);
    machine
}

#[test]
fn a_name_that_keys_and_devices_share_changes_nothing() {
    let machine = recorded(&["nvidia-h200"]);
    for command in REDACTING {
        let unrelated = report(&machine, command, &[("USER", "jsmith"), ("HOSTNAME", "node17")]);
        for (user, host) in [("max", "h200"), ("khr", "global"), ("device", "round")] {
            let alike = report(&machine, command, &[("USER", user), ("HOSTNAME", host)]);
            // The doctor's own sentences may lose a word, but no name.
            if command.starts_with("doctor") || command.ends_with("json --format html") {
                for name in ["NVIDIA H200", "CL_DEVICE_MAX_", "cl_khr_global_int32"] {
                    assert_eq!(alike.matches(name).count(), unrelated.matches(name).count());
                }
            } else {
                assert_eq!(alike, unrelated, "{command} as {user}@{host}");
            }
        }
    }
}

#[test]
fn no_card_user_or_host_is_named() {
    let message = "user:\tjsmith host:\tgpunode17 \u{1b}[1mJSmith\u{1b}[0m C:\\Users\\Ann Lee\\x.h";
    let machine = with_message("/home/someone/lib/libnv.so", message);
    let uuid = machine["platforms"][0]["devices"][0]["info"]["CL_DEVICE_UUID"].as_str().unwrap();
    let variables = [("USER", "jsmith"), ("HOSTNAME", "gpunode17.example")];
    for command in REDACTING {
        let text = report(&machine, command, &variables);
        assert_has(&text, "(UUID)");
        for private in [uuid, "someone", "jsmith", "JSmith", "gpunode17", "Ann", "Lee"] {
            assert!(!text.contains(private), "{command}: {private}");
        }
    }
    assert_has(
        &report(&machine, REDACTING[0], &variables),
        r"user:\t(name) host:\t(name) \u{1b}[1m(name)\u{1b}[0m C:\Users\(name)\x.h",
    );
}

#[test]
fn the_user_is_known_under_sudo() {
    let machine = with_message("/scratch/jsmith/libx.so", "");
    let text = report(&machine, REDACTING[0], &[("USER", "root"), ("SUDO_USER", "jsmith")]);
    assert_has(&text, "/scratch/(name)/libx.so");
    assert!(!text.contains("jsmith"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs root, to run as another user"]
fn the_user_is_known_without_any_variable() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let rig = Rig::new();
    std::fs::set_permissions(rig.path(""), std::fs::Permissions::from_mode(0o755)).unwrap();
    std::fs::copy(CLI, rig.path("clinfo-gen")).unwrap();
    rig.file("dump.json", with_message("/scratch/nobody/libx.so", "").to_string());
    let mut command = rig.command(rig.path("clinfo-gen"));
    command.args(words(REDACTING[0])).env_clear().uid(NOBODY);
    let text = rig.outcome(command.output().unwrap()).exits(0);
    assert_has(&text, "/scratch/(name)/libx.so");
    assert!(!text.contains("nobody"));
}

#[test]
fn compared_files_are_numbered_since_they_are_named_after_hosts() {
    let rig = Rig::new();
    rig.file("fleet/gpunode17.json", one_gpu().to_string());
    rig.file("fleet/gpunode18.json", one_gpu().to_string());
    for format in ["markdown", "html"] {
        let text = rig.run(&["compare", "fleet", "--format", format]).exits(0);
        assert_has(&text, "file 1 opencl:gpu:0, file 2 opencl:gpu:0");
        assert!(!text.contains("gpunode"), "{text}");
    }
}

#[test]
fn nested_homes_serial_numbers_addresses_and_secrets_are_hidden() {
    let message = "GPU-4b2c1a9f8d3e6f7a: 10.2.3.4 refused token=hunter2 of ann@example.org";
    let machine = with_message("/gpfs/users/physics/somebody/lib/libacme.so", message);
    for command in REDACTING {
        let text = report(&machine, command, &[]);
        for private in ["4b2c1a9f", "10.2.3.4", "hunter2", "ann@", "somebody"] {
            assert!(!text.contains(private), "{command}: {private}");
        }
    }
    assert_has(&report(&machine, REDACTING[0], &[]), "/gpfs/users/(name)/lib/libacme.so");
}

#[test]
fn a_drivers_backticks_do_not_end_the_fence() {
    let text = report(&with_message("libx.so", "``` <b>"), REDACTING[0], &[]);
    assert_has(&text, "````text");
}

#[test]
fn a_report_fits_a_comment_and_has_every_key() {
    let mut machine = Rig::new().run(&words("--sample --all --json")).json(0);
    // One GPU fits with room to spare. Its two drivers fit only without the padding.
    for drivers in 1..=2 {
        let text = report(&machine, REDACTING[0], &[]);
        assert!(text.chars().count() <= 65_536, "{drivers}: {}", text.len());
        let aligned = format!("  {:58}NVIDIA H200", "CL_DEVICE_NAME");
        assert_eq!(text.contains(&aligned), drivers == 1);
        let device = &machine["platforms"][0]["devices"][0];
        for holder in device["objects"].as_object().unwrap().values().chain([device]) {
            for key in holder["info"].as_object().into_iter().flat_map(|info| info.keys()) {
                let rows = text.lines().filter(|line| line.split_whitespace().next() == Some(key));
                assert!(rows.count() >= drivers, "{key}");
            }
        }
        let mut second = machine["platforms"][0].clone();
        second["index"] = 1.into();
        machine["platforms"].as_array_mut().unwrap().push(second);
    }
}
