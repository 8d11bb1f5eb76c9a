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
    assert_eq!(
        common_row(&rig, "CL_RGBA CL_FLOAT CL_MEM_OBJECT_IMAGE2D"),
        json!({"value": false, "have": 2, "known": 3, "access": []})
    );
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
    let formats = ["", "--json", "--format markdown", "--format html"];
    for format in
        formats.iter().flat_map(|format| [format.to_string(), format!("--common {format}")])
    {
        let text = rig.run(&words(&format!("compare dumps {format}"))).exits(0);
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\t']), "{format}");
        assert!(!format.ends_with("html") || !text.contains("<b>"));
    }
}

/// The row of `compare --common --json` that has this key.
fn common_row(rig: &Rig, key: &str) -> Json {
    let table = rig.run(&words("compare dumps --common --json")).json(0);
    let row = table["rows"].as_array().unwrap().iter().find(|row| row["key"] == key);
    let mut row = row.cloned().unwrap_or_default();
    row.as_object_mut().map(|row| row.remove("key"));
    row
}

#[test]
fn what_is_common_is_the_weakest_of_each_kind_of_limit() {
    let first_second_and_common = [
        ("CL_DEVICE_LOCAL_MEM_SIZE", json!([65536, 32768, 32768])),
        ("CL_DEVICE_MEM_BASE_ADDR_ALIGN", json!([1024, 4096, 4096])),
        ("CL_DEVICE_IMAGE_SUPPORT", json!([true, false, false])),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES", json!([[8, 8, 2], [4, 8, 4], [4, 8, 2]])),
        ("CL_DEVICE_SUB_GROUP_SIZES_INTEL", json!([[8, 16], [32, 16], [16]])),
        ("CL_DEVICE_VERSION", json!(["OpenCL 1.2 Z", "OpenCL 3.0 A", "OpenCL 1.2 Z"])),
        ("CL_DEVICE_NUMERIC_VERSION", json!(["3.10.0", "3.9.0", "3.9.0"])),
        ("CL_DEVICE_SPIR_VERSIONS", json!(["1.2 2.0", "1.2", "1.2"])),
        (
            "CL_DEVICE_SINGLE_FP_CONFIG",
            json!([["CL_FP_DENORM", "CL_FP_FMA"], ["CL_FP_INF_NAN", "CL_FP_FMA"], ["CL_FP_FMA"]]),
        ),
    ];
    let side = |at: usize| {
        zephyr(
            first_second_and_common
                .iter()
                .map(|(key, values)| (*key, values[at].clone()))
                .collect(),
        )
    };
    for rig in [with_dumps(&[side(0), side(1)]), with_dumps(&[side(1), side(0)])] {
        for (key, values) in &first_second_and_common {
            assert_eq!(common_row(&rig, key)["value"], values[2], "{key}");
        }
        assert_eq!(common_row(&rig, "CL_DEVICE_MAX_CLOCK_FREQUENCY"), Json::Null);
    }
}

#[test]
fn nothing_is_common_that_rests_on_what_a_device_is_known_to_lack() {
    let offers = json!({
        "CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_FMA"],
        "CL_DEVICE_IMAGE_SUPPORT": true,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 4096,
        "CL_DEVICE_OPENCL_C_FEATURES": [{"name": "__opencl_c_fp64", "version": "3.0.0"}],
    });
    let lacks = json!({"CL_DEVICE_EXTENSIONS": "", "CL_DEVICE_IMAGE_SUPPORT": false});
    let devices = [offers, lacks].map(|keys| with(device("Zephyr 9", "GPU"), keys));
    let rig = Rig::new();
    rig.file("both", dump([platform("A", devices)]).to_string());
    let table = rig.run(&words("compare both --common --json")).json(0);
    for (key, value) in [
        ("CL_DEVICE_DOUBLE_FP_CONFIG", json!([])),
        ("CL_DEVICE_IMAGE2D_MAX_WIDTH", json!(null)),
        ("__opencl_c_fp64", json!(false)),
    ] {
        let row =
            table["rows"].as_array().unwrap().iter().find(|row| row["key"] == key).expect(key);
        assert_eq!((&row["value"], &row["have"], &row["known"]), (&value, &json!(1), &json!(2)));
    }
}

#[test]
fn what_is_common_counts_devices_and_keeps_unknown_apart() {
    let small = json!({"CL_DEVICE_NAME": "Gale 1", "CL_DEVICE_LOCAL_MEM_SIZE": 16383,
                       "CL_DEVICE_EXTENSIONS": "cl_khr_int64_base_atomics"});
    let silent = machine(json!({"info": {"CL_DEVICE_NAME": "Calm 3"}}));
    let rig = with_dumps(&[one_gpu(), one_gpu(), zephyr(small), silent]);
    let expected = json!({
        "CL_DEVICE_LOCAL_MEM_SIZE": {"value": 16383, "have": 3, "known": 3, "set_by": [2]},
        "cl_khr_fp64": {"value": false, "have": 2, "known": 3},
        "cl_khr_int64_base_atomics": {"value": true, "have": 3, "known": 3},
    });
    for (key, row) in expected.as_object().unwrap() {
        assert_eq!(common_row(&rig, key), *row, "{key}");
    }
    assert_snapshot!(rig.with("COLUMNS", "80").run(&words("compare dumps --common")));
}

#[test]
fn a_limit_that_one_driver_does_not_have_is_not_common() {
    let key = "CL_DEVICE_MAX_PIPE_ARGS";
    let failing_with = |error| machine(failing(device("Gale 1", "GPU"), &[key], error));
    let rig = with_dumps(&[zephyr(json!({key: 16})), failing_with("CL_INVALID_VALUE")]);
    assert_eq!(common_row(&rig, key), json!({"value": null, "have": 1, "known": 2, "set_by": [1]}));
    let rig = with_dumps(&[zephyr(json!({key: 16})), failing_with("CL_OUT_OF_HOST_MEMORY")]);
    assert_eq!(common_row(&rig, key), json!({"value": 16, "have": 1, "known": 1}));
}

#[test]
fn sets_of_numbers_are_written_as_runs_or_by_name() {
    let offering = |sizes: Vec<u32>, capabilities: &[u32]| {
        zephyr(json!({"CL_DEVICE_SUB_GROUP_SIZES_INTEL": sizes,
                      "CL_DEVICE_SPIRV_CAPABILITIES": capabilities}))
    };
    // In SPIR-V, 4 is Addresses, 6 is Kernel and 10 is Float64.
    let rig =
        with_dumps(&[offering((0..4096).collect(), &[4, 6, 10]), offering(vec![16, 8], &[6, 4])]);
    let text = rig.run(&words("compare dumps")).exits(0);
    assert_eq!(cells(&text, "Sub-group sizes (Intel)"), ["0..4095", "8, 16"]);
    assert_eq!(cells(&text, "  Float64"), ["yes", "no"]);
    let text = rig.run(&words("diff dumps")).exits(1);
    assert_has(&text, "- 0..7, 9..15, 17..4095\n");
    assert_has(&text, "- Float64\n");
}

#[test]
fn a_page_says_which_sources_are_reports_partial_or_unreadable() {
    let report = std::fs::read_to_string(repository().join("tests/fixtures/reports/clinfo.txt"));
    let (report, rig) = (report.unwrap(), with_dumps(&[one_gpu()]));
    rig.file("dumps/01.txt", &report);
    rig.file("dumps/02.txt", &report[..report.find("  Global memory size").unwrap()]);
    rig.file("dumps/03.json", "{");
    for options in ["--format html", "--format html --common"] {
        let page = rig.run(&words(&format!("compare dumps {options}"))).exits(2);
        assert_has(&page, "that are whole: file 2.");
        assert_has(&page, "that are partial: file 3.");
        assert_has(&page, "03.json could not be read");
        assert!(!page.contains("dumps/"), "{page}");
    }
    let markdown = rig.run(&words("compare dumps --format markdown")).exits(2);
    assert_has(&markdown, "file 4 could not be read");
    assert_has(
        &rig.run(&words("compare dumps --format html --file-names")).exits(2),
        "dumps/02.txt",
    );
}
