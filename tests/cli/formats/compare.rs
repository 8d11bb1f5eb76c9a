//! `compare`: devices side by side.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

fn machine(device: Json) -> Json {
    dump([platform("Acme CL", [device])])
}

fn zephyr(info: Json) -> Json {
    machine(with(device("Zephyr 9", "GPU"), info))
}

/// A rig with the machines as `dumps/00.json` and so on.
fn with_dumps(machines: &[Json]) -> Rig {
    let rig = Rig::new();
    for (number, machine) in machines.iter().enumerate() {
        rig.file(&format!("dumps/{number:02}.json"), machine.to_string());
    }
    rig
}

/// Each row's values, by its key.
fn rows(table: &Json) -> Json {
    let rows = table["rows"].as_array().unwrap().iter();
    rows.map(|row| (row["key"].as_str().unwrap(), row["values"].clone())).collect()
}

/// The cells after the label of the line that starts with `label`.
fn cells<'a>(text: &'a str, label: &str) -> Vec<&'a str> {
    let rest = text.lines().find_map(|line| line.strip_prefix(&format!("{label}  ")));
    let rest = rest.unwrap_or_else(|| panic!("no {label} in:\n{text}"));
    rest.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

#[test]
fn two_real_devices_at_80_columns() {
    let rig = with_dumps(&[recorded(&["nvidia-h200"]), recorded(&["mesa-rusticl"])]);
    assert_snapshot!(rig.with("COLUMNS", "80").run(&words("compare dumps")));
}

#[test]
fn json_has_each_device_and_the_rows_that_differ() {
    let other = zephyr(json!({
        "CL_DEVICE_MAX_COMPUTE_UNITS": 80,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [64, 1024, 1024],
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2",
        "CL_DEVICE_EXTENSIONS": "cl_khr_fp16_not cl_khr_int64_extended_atomics cl_khr_int64_base_atomics",
    }));
    let rig = with_dumps(&[one_gpu(), other, one_gpu()]);
    let table = rig.run(&words("compare dumps --json")).json(0);
    assert_eq!(
        table["devices"][1],
        json!({"file": "dumps/01.json", "filter": "opencl:gpu:0", "name": "Zephyr 9"})
    );
    let expected = json!({
        "CL_DEVICE_MAX_COMPUTE_UNITS": [40, 80, 40],
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [[1024, 1024, 64], [64, 1024, 1024], [1024, 1024, 64]],
        "cl_khr_fp64": [true, false, true],
    });
    assert_eq!(rows(&table), expected);
    let every_row = rows(&rig.run(&words("compare dumps --json --all")).json(0));
    assert_eq!(every_row["CL_DEVICE_LOCAL_MEM_SIZE"], json!([49152, 49152, 49152]));
}

#[test]
fn unknown_is_no_difference_and_is_shown_apart_from_no() {
    let (key, label) = ("CL_DEVICE_WARP_SIZE_NV", "Warp size (NV)");
    let has_it = zephyr(json!({key: 32}));
    let unknown = machine(json!({"info": {"CL_DEVICE_NAME": "Zephyr 9"}}));
    let rig = with_dumps(&[has_it.clone(), unknown.clone()]);
    assert_eq!(rig.run(&words("compare dumps --json")).json(0)["rows"], json!([]));
    assert_has(&rig.run(&words("compare dumps")).exits(0), "No row differs");

    let lacks_it = with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_EXTENSIONS": ""}));
    let lacks_it = machine(failing(lacks_it, &[key], "CL_INVALID_VALUE"));
    let rig = with_dumps(&[has_it, unknown, lacks_it]);
    let text = rig.run(&words("compare dumps")).exits(0);
    assert_eq!(cells(&text, label), ["32", "?", "-"]);
    assert_eq!(cells(&text, "cl_khr_fp64"), ["yes", "?", "no"]);
    let table = rig.run(&words("compare dumps --json")).json(0);
    assert_eq!(rows(&table)["cl_khr_fp64"], json!([true, null, false]));
}

#[test]
fn sizes_are_rounded_unless_that_would_hide_a_difference() {
    let sized = |global: u64, local: u64| {
        zephyr(json!({"CL_DEVICE_GLOBAL_MEM_SIZE": global, "CL_DEVICE_LOCAL_MEM_SIZE": local}))
    };
    let rig = with_dumps(&[sized(1 << 33, 1 << 15), sized((1 << 33) + 1, 1 << 16)]);
    let text = rig.run(&words("compare dumps")).exits(0);
    assert_eq!(cells(&text, "Local memory size"), ["32 KiB", "64 KiB"]);
    assert_eq!(cells(&text, "Global memory size"), ["8589934592 (8 GiB)", "8589934593 (8 GiB)"]);
}

#[test]
fn cards_of_one_model_share_a_column() {
    let card = |bus: u32| zephyr(json!({"CL_DEVICE_PCI_BUS_ID_NV": bus}));
    let mut machines = Vec::from_iter((0..19).map(card));
    machines.push(machine(device("Gale 1", "GPU")));
    let rig = with_dumps(&machines);
    let text = rig.run(&words("compare dumps --all")).exits(0);
    assert_has(&text, "19 equal devices: ");
    assert_eq!(cells(&text, "Device Name"), ["Zephyr 9", "Gale 1"]);
    assert_eq!(cells(&text, "PCI bus ID (NV)"), ["(each its own)", "?"]);
    let table = rig.run(&words("compare dumps --all --json")).json(0);
    assert_eq!(rows(&table)["CL_DEVICE_PCI_BUS_ID_NV"][18], 18);
}

#[test]
fn twenty_columns_go_on_below() {
    let model = |units: u32| zephyr(json!({"CL_DEVICE_MAX_COMPUTE_UNITS": units}));
    let rig = with_dumps(&Vec::from_iter((1000..1020).map(model))).with("COLUMNS", "80");
    let text = rig.run(&words("compare dumps")).exits(0);
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
    let panels =
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("Max compute units")));
    assert!(panels.len() > 1);
    let shown = panels.iter().flat_map(|panel| panel.split_whitespace());
    assert!(shown.map(|units| units.parse::<u32>().unwrap()).eq(1000..1020), "{text}");
}

#[test]
fn a_panel_leaves_out_the_rows_that_none_of_its_devices_knows() {
    let named = |name: &str| machine(json!({"info": {"CL_DEVICE_NAME": name}}));
    let mut machines = vec![one_gpu(), zephyr(json!({"CL_DEVICE_MAX_COMPUTE_UNITS": 8}))];
    machines.extend((0..10).map(|number| named(&format!("Gale {number}"))));
    let text = with_dumps(&machines).with("COLUMNS", "60").run(&words("compare dumps")).exits(0);
    assert!(text.matches("\nDevice Name ").count() > 1, "{text}");
    assert_eq!(text.matches("\nCompute ").count(), 1, "{text}");
    assert_eq!(cells(&text, "Max compute units")[..3], ["40", "8", "?"]);
}

#[test]
fn image_formats_are_a_matrix() {
    let imaging = |image_types: &[&str], access: &[&str]| {
        let mut machine = one_gpu();
        machine["platforms"][0]["devices"][0]["objects"] = json!({"image_formats": {"formats": [{
            "image_types": image_types,
            "access": access,
            "channel_orders": ["CL_RGBA"],
            "channel_types": ["CL_FLOAT"],
        }]}});
        machine
    };
    let rig = with_dumps(&[
        imaging(&["CL_MEM_OBJECT_IMAGE2D", "CL_MEM_OBJECT_IMAGE3D"], &["CL_MEM_READ_ONLY"]),
        imaging(&["CL_MEM_OBJECT_IMAGE2D"], &["CL_MEM_WRITE_ONLY", "CL_MEM_READ_ONLY"]),
        zephyr(json!({"CL_DEVICE_IMAGE_SUPPORT": false})),
        one_gpu(),
    ]);
    let text = rig.run(&words("compare dumps")).exits(0);
    assert_eq!(cells(&text, "RGBA FLOAT (2D)"), ["r", "rw", "no", "?"]);
    assert_eq!(cells(&text, "RGBA FLOAT (3D)"), ["r", "no", "no", "?"]);
}

#[test]
fn this_machine_comes_alone_or_after_the_files() {
    let rig = Rig::replaying(&several(), "");
    rig.file("saved.json", one_gpu().to_string());
    let devices = |arguments| rig.run(&words(arguments)).json(0)["devices"].clone();
    assert_eq!(devices("compare --json").as_array().unwrap().len(), 5);
    let expected = json!([
        {"file": "saved.json", "filter": "opencl:gpu:0", "name": "Zephyr 9"},
        {"file": null, "filter": "opencl:gpu:0", "name": "Zephyr 9"},
        {"file": null, "filter": "opencl:gpu:1", "name": "Gale 1"},
    ]);
    assert_eq!(devices("compare saved.json --live --filter gpu --json"), expected);
}

#[test]
fn an_unreadable_file_costs_only_itself_and_no_match_is_a_no() {
    let rig = with_dumps(&[one_gpu(), machine(device("Gale 1", "GPU"))]);
    let run = rig.run(&words("compare gone.json dumps"));
    assert_has(&run.stderr, "gone.json");
    assert_eq!(cells(&run.exits(2), "Device Name"), ["Zephyr 9", "Gale 1"]);
    let run = rig.run(&words("compare dumps --filter cpu"));
    assert_has(&run.stderr, "no device matches");
    assert_eq!(run.exits(1), "");
}

#[test]
fn a_table_that_would_fill_the_memory_is_refused() {
    let unlike_all_others = |number: usize| {
        let names = Vec::from_iter((0..20).map(|name| format!("cl_{number}_{name}")));
        json!({"info": {"CL_DEVICE_EXTENSIONS": names.join(" ")}})
    };
    let rig = with_dumps(&[dump([platform("Acme CL", (0..300).map(unlike_all_others))])]);
    rig.run(&words("compare dumps")).refuses("too many to compare");

    // Each device repeats its platform's name.
    let devices = (0..100).map(|_| device("Zephyr 9", "GPU"));
    let rig = with_dumps(&[dump([platform(&"x".repeat(1 << 20), devices)])]);
    rig.run(&words("compare dumps")).refuses("too long to compare");
    let summary = rig.run(&words("--from dumps/00.json --format summary")).exits(0);
    assert!(summary.len() < 30_000);
}

#[test]
fn a_drivers_text_stays_text() {
    let rig = with_dumps(&[with_awkward_names(), one_gpu()]);
    for format in ["", "--json", "--format markdown", "--format html"] {
        let text = rig.run(&words(&format!("compare dumps {format}"))).exits(0);
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\t']), "{format}");
        assert!(!format.ends_with("html") || !text.contains("<b>"));
    }
}
