//! The replay driver.

use crate::machines::*;
use crate::rig::*;
use serde_json::json;

#[test]
fn dump_replay_dump_gives_the_same_platforms() {
    let first = recorded(&CAPTURES);
    let second = Rig::replaying(&first, "").run(&["--json"]).json(0);
    assert_eq!(first["platforms"].as_array().unwrap().len(), CAPTURES.len());
    assert_eq!(first["platforms"], second["platforms"]);
}

#[test]
fn handles_and_lists_of_pointers_are_mapped() {
    let pointers = json!({
        "CL_DEVICE_PLATFORM": "platform 1",
        "CL_DEVICE_NUM_P2P_DEVICES_AMD": 1,
        "CL_DEVICE_P2P_DEVICES_AMD": ["device 1"],
        "CL_DEVICE_SPIRV_EXTENSIONS": ["SPV_KHR_a", "SPV_b"],
    });
    let devices = [with(device("A", "GPU"), pointers.clone()), device("B", "GPU")];
    let machine = dump([platform("Idle CL", []), platform("Acme CL", devices)]);
    let found = Rig::replaying(&machine, "").run(&["--json"]).json(0);
    for (key, value) in pointers.as_object().unwrap() {
        assert_eq!(&found["platforms"][1]["devices"][0]["info"][key], value);
    }
}

#[test]
fn a_context_is_refused_and_a_crash_replays_as_an_error() {
    let gpu = failing(device("Zephyr 9", "GPU"), &["CL_DEVICE_VENDOR"], "crashed: SIGSEGV");
    let found =
        Rig::replaying(&dump([platform("Acme CL", [gpu])]), "").run(&["--all", "--json"]).json(0);
    let gpu = &found["platforms"][0]["devices"][0];
    assert_eq!(gpu["errors"]["CL_DEVICE_VENDOR"], "CL_OUT_OF_RESOURCES");
    assert_eq!(
        gpu["objects"]["context"]["not_made"],
        "clCreateContext failed: CL_DEVICE_NOT_AVAILABLE"
    );
    assert_has(gpu["objects"]["buffer"]["not_made"].as_str().unwrap(), "no context");
}

#[test]
fn a_key_that_the_file_lacks_is_named() {
    let rig = Rig::new().with("OPENCL_DYLIB_PATH", replay_driver()).with("CL_REPLAY", "gpu.json");
    rig.file("gpu.json", one_gpu().to_string());
    let messages = rig.run(&["--json"]).exits(0);
    assert_has(&messages, "cl-replay: the file does not state CL_PLATFORM_");
    assert!(!messages.contains("does not state CL_PLATFORM_NAME"), "{messages}");
}

#[test]
fn a_missing_or_bad_dump_gives_a_message_and_no_platform() {
    for (dump, message) in
        [("absent.json", "cannot read absent.json"), ("bad.json", "bad.json: truncated")]
    {
        let rig = Rig::new().with("OPENCL_DYLIB_PATH", replay_driver()).with("CL_REPLAY", dump);
        rig.file("bad.json", "{");
        let found = rig.run(&["--json"]).json(0);
        assert_eq!(found["platforms"], json!([]));
        assert_has(&found.to_string(), &format!("cl-replay: {message}"));
    }
}
