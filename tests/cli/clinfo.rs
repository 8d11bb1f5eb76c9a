//! Standing in for clinfo, and reading its files. `real::clinfo` holds both tools side by side.

use crate::machines::*;
use crate::rig::*;
use serde_json::json;

#[test]
#[cfg(unix)]
fn under_clinfos_name_its_flags_mean_what_they_mean_there() {
    let rig = Rig::replaying(&one_gpu(), "");
    for name in ["clinfo", "clinfo-raw"] {
        std::os::unix::fs::symlink(CLI, rig.path(name)).unwrap();
    }
    let run = |name, options| rig.run_program(rig.path(name), &words(options));
    for (theirs, ours) in [
        ("--json", "--format clinfo-json"),
        ("--raw --json --prop name", "--format clinfo-json --prop name"),
        ("-a", ""),
        ("-A", ""),
        ("--raw --human", ""),
        ("-A --raw", "--raw --all"),
        ("--list --raw --device 0:0", "-l --raw"),
        ("-v", "-V"),
    ] {
        assert_eq!(run("clinfo", theirs).exits(0), rig.run(&words(ours)).exits(0), "{theirs}");
    }
    assert_has(&run("clinfo-raw", "").exits(0), "#PLATFORMS");
    run("clinfo", "--offline").refuses("--offline is not supported");
}

#[test]
fn prop_takes_a_part_of_either_name() {
    let machine = recorded(&["nvidia-h200"]);
    let keys = |part| {
        let text = from(&machine, &["--prop", part]).exits(0);
        Vec::from_iter(text.lines().map(|line| line.split_whitespace().nth(1).unwrap().to_owned()))
    };
    assert_eq!(keys("device-uuid"), ["CL_DEVICE_UUID", "CL_DEVICE_UUID_KHR"]);
    assert_eq!(keys("CL_DEVICE_MAX_WORK_GROUP_SIZE"), ["CL_DEVICE_MAX_WORK_GROUP_SIZE"]);
    assert_eq!(keys("CL_DEVICE_MAX_WORK_GROUP_SIZES"), ["CL_DEVICE_MAX_WORK_GROUP_SIZES"]);
    assert_eq!(from(&machine, &words("--prop no_such_key")).exits(1), "");
}

#[test]
fn clinfos_json_reads_back_to_the_same_values() {
    let ours = recorded(&["pocl-3.1", "nvidia-h200", "mesa-clover"]);
    let rig = Rig::new();
    rig.file("clinfo.json", from(&ours, &words("--format clinfo-json")).exits(0));
    let run = rig.run(&words("--from clinfo.json --json"));
    assert_has(&run.stderr, "read as clinfo's JSON; whole; 0 rows not understood");
    let read = run.json(0);
    for place in ["/platforms/0/devices/0/info", "/platforms/1/devices/0/info", "/platforms/2/info"]
    {
        assert_eq!(read.pointer(place).unwrap(), ours.pointer(place).unwrap());
    }
}

#[test]
fn a_value_that_would_be_a_guess_is_reported() {
    let gpu = json!({
        "CL_DEVICE_TOPOLOGY_AMD": "PCI-E, 0000:ffffffc1:00.0",
        "CL_DEVICE_HALF_FP_CONFIG": "<printDeviceInfo:1: get CL_DEVICE_HALF_FP_CONFIG : error -30>",
        "CL_DEVICE_MAX_COMPUTE_UNITS": "many",
    });
    let file = json!({"platforms": [{}], "devices": [{"online": [gpu]}]});
    let run = from(&file, &["--json", "-v"]);
    assert_has(&run.stderr, "1 row not understood");
    assert_has(&run.stderr, "device 0:0: CL_DEVICE_MAX_COMPUTE_UNITS: \"many\"");
    let gpu = &run.json(0)["platforms"][0]["devices"][0];
    assert_eq!(
        gpu["info"],
        json!({"CL_DEVICE_TOPOLOGY_AMD": {"type": 1, "bus": 0xc1, "device": 0, "function": 0}})
    );
    assert_eq!(gpu["errors"], json!({"CL_DEVICE_HALF_FP_CONFIG": "CL_INVALID_VALUE"}));
}

#[test]
fn the_list_as_json_has_a_name_in_place_of_each_object() {
    let machine = cl_inventory::Inventory::read(several().to_string().as_bytes()).unwrap();
    let list = cl_inventory::format::clinfo_list_json(&machine).to_string();
    let expected = json!({
        "platforms": ["Acme CL", "Idle CL", "Other CL"],
        "devices": [
            {"online": ["Breeze 2", "Zephyr 9"]},
            {"online": []},
            {"online": ["Gale 1", "Calm 3", "Loom"]},
        ],
    });
    assert_eq!(list.parse::<serde_json::Value>().unwrap(), expected);
}

#[test]
#[ignore = "needs clinfo's files from other people's machines"]
fn files_that_people_saved_are_read() {
    let get = |file: &str, key| {
        let path = reference_data(&format!("public-dumps/{file}.clinfo.json"));
        Rig::new().run(&["get", key, "--from", path.to_str().unwrap()]).exits(0)
    };
    assert_eq!(get("intel-arc-a380", "sub_group_sizes_intel"), "{ 8, 16, 32 }\n");
    assert_eq!(get("intel-arc-a380", "opencl_c_all_versions").matches("OpenCL C").count(), 4);
    assert_eq!(get("amd-radeon890m-rocm-rusticl", "max_compute_units"), "12\n6\n");
}
