//! `diff`.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

fn card(name: &str, number: u8) -> Json {
    let keys = json!({
        "CL_DEVICE_UUID": format!("{number:032x}"),
        "CL_DEVICE_PCI_BUS_ID_NV": number,
        "CL_DEVICE_CORE_TEMPERATURE_ALTERA": number,
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_DENORM", "CL_FP_FMA"],
    });
    with(device(name, "GPU"), keys)
}

fn holding(dumps: &[(&str, Json)]) -> Rig {
    let rig = Rig::new();
    for (name, dump) in dumps {
        rig.file(name, dump.to_string());
    }
    rig
}

#[test]
fn two_dumps() {
    let update = json!({
        "CL_DRIVER_VERSION": "7.2.0",
        "CL_DEVICE_EXTENSIONS": "cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_fp64 cl_khr_int64_base_atomics",
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_DENORM", "CL_FP_INF_NAN"],
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [64, 1024, 1024],
        "CL_DEVICE_WARP_SIZE_NV": 32,
        "CL_DEVICE_LOCAL_MEM_SIZE": 65536,
        "CL_DEVICE_BOARD_NAME_AMD": "never asked before",
    });
    let small = |number| with(card("Zephyr 9", number), json!({"CL_DEVICE_MAX_COMPUTE_UNITS": 20}));
    let refusing = failing(small(2), &["CL_DEVICE_WARP_SIZE_NV"], "CL_INVALID_VALUE");
    let rig = holding(&[
        (
            "a.json",
            dump([platform("Acme CL", [card("Zephyr 9", 1), refusing, device("Breeze 2", "CPU")])]),
        ),
        (
            "b.json",
            dump([
                platform("New CL", []),
                platform("Acme CL", [with(small(2), update), card("Zephyr 9", 1)]),
            ]),
        ),
    ]);
    rig.file("cut.json", "{");
    let commands = [
        "diff a.json b.json",
        "diff a.json b.json --filter cpu --json",
        "diff a.json a.json",
        "diff a.json b.json --filter custom",
        "diff a.json",
        "diff a.json cut.json",
    ];
    assert_snapshot!(transcript(&commands, |arguments| rig.run(arguments)));
}

#[test]
fn order_identity_and_what_varies_make_no_difference_unless_asked() {
    let (first, second) =
        (platform("A", [card("X", 1), card("Y", 2)]), platform("A", [card("Y", 3), card("X", 4)]));
    let mut with_objects = second.clone();
    with_objects["devices"][0]["objects"] = json!({"buffer": {"info": {"CL_MEM_SIZE": 1}}});
    let rig = holding(&[
        ("a.json", dump([first, platform("B", [])])),
        ("b.json", dump([platform("B", []), with_objects])),
    ]);
    rig.run(&words("diff a.json b.json")).exits(0);
    assert_has(
        &rig.run(&words("diff a.json b.json --all")).exits(1),
        "CL_DEVICE_PCI_BUS_ID_NV: 1 -> 4",
    );
}

#[test]
fn a_dump_without_objects_hides_no_difference_between_others() {
    let with_buffer = |size| {
        let mut machine = one_gpu();
        machine["platforms"][0]["devices"][0]["objects"] =
            json!({"buffer": {"info": {"CL_MEM_SIZE": size}}});
        machine
    };
    let rig =
        holding(&[("a.json", one_gpu()), ("b.json", with_buffer(1)), ("c.json", with_buffer(2))]);
    assert_has(
        &rig.run(&words("diff a.json b.json c.json")).exits(1),
        "buffer: CL_MEM_SIZE: 1 bytes -> 2 bytes",
    );
}

#[test]
fn a_fleet_is_grouped() {
    let node = |number, version| {
        dump([platform(
            "Acme CL",
            [with(card("Zephyr 9", number), json!({"CL_DRIVER_VERSION": version}))],
        )])
    };
    let rig = holding(&[
        ("fleet/1.json", node(1, "7.0")),
        ("fleet/2.json", node(2, "7.1")),
        ("fleet/3.json", node(3, "7.1")),
        ("fleet/4.json", dump([platform("Acme CL", [])])),
        ("fleet/5.json", node(5, "7.0")),
        ("fleet/6.json", node(6, "7.1")),
        ("fleet/notes.txt", json!("no dump")),
    ]);
    assert_snapshot!(rig.run(&words("diff fleet")));
}

/// What `diff` with these options makes of a GPU whose keys change.
fn diff_of(before: Json, after: Json, options: &str) -> Run {
    let machine = |keys| dump([platform("Acme CL", [with(device("Zephyr 9", "GPU"), keys)])]);
    let rig = holding(&[("a.json", machine(before)), ("b.json", machine(after))]);
    rig.run(&words(&format!("diff a.json b.json {options}")))
}

#[test]
fn a_property_list_keeps_its_order() {
    let with_queue = |properties: Json| {
        let mut machine = one_gpu();
        machine["platforms"][0]["devices"][0]["objects"] =
            json!({"queue": {"info": {"CL_QUEUE_PROPERTIES_ARRAY": properties}}});
        machine
    };
    let rig = holding(&[
        ("a.json", with_queue(json!(["CL_QUEUE_SIZE", 2, 0]))),
        ("b.json", with_queue(json!(["CL_QUEUE_SIZE", 4, 0]))),
    ]);
    let change = &rig.run(&words("diff a.json b.json --json")).json(1)["groups"][1]["changes"][0];
    assert_eq!(change["before"], "{ CL_QUEUE_SIZE, 2, 0 }");
    assert_eq!(change["after"], "{ CL_QUEUE_SIZE, 4, 0 }");
}

#[test]
fn an_ignored_key_is_no_difference() {
    let after = || json!({"CL_DRIVER_VERSION": "8", "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1200});
    let text = diff_of(json!({}), after(), "--ignore driver_version").exits(1);
    assert!(text.ends_with("9\n  CL_DEVICE_MAX_CLOCK_FREQUENCY: 1500 MHz -> 1200 MHz\n"), "{text}");
    let both = "--ignore CL_DRIVER_VERSION --ignore max_clock_frequency,cl_mem_size";
    diff_of(json!({}), after(), both).exits(0);
    diff_of(json!({}), after(), "--ignore driver_verson").refuses("nearest are driver_version");
}

#[test]
fn what_a_file_never_asked_is_no_difference() {
    let whole = recorded(&["nvidia-h200", "pocl-3.1"]);
    let rig = holding(&[("ours.json", whole.clone())]);
    rig.file("clinfo.json", from(&whole, &words("--format clinfo-json")).exits(0));
    rig.file("names.json", from(&whole, &words("--format clinfo-json --prop name")).exits(0));
    assert_eq!(
        rig.run(&words("diff ours.json clinfo.json names.json")).exits(0),
        "no differences between 3 dumps\n"
    );
}

#[test]
fn only_a_change_for_the_worse_is_a_loss() {
    let versioned = |version| json!([{"name": "cl_khr_x", "version": version}]);
    let more_and_less = [
        ("CL_DEVICE_GLOBAL_MEM_SIZE", json!(2000), json!(1999)),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES", json!([8, 8, 8]), json!([8, 8, 4])),
        ("CL_DEVICE_IMAGE_SUPPORT", json!(true), json!(false)),
        ("CL_DEVICE_VERSION", json!("OpenCL 3.0 A"), json!("OpenCL 1.2 B")),
        ("CL_DEVICE_EXTENSIONS", json!("cl_a cl_b"), json!("cl_b")),
        ("CL_DEVICE_EXTENSIONS_WITH_VERSION", versioned("1.1.0"), versioned("1.0.0")),
        ("CL_DEVICE_SINGLE_FP_CONFIG", json!(["CL_FP_FMA"]), json!([])),
        ("CL_DEVICE_MEM_BASE_ADDR_ALIGN", json!(1024), json!(4096)),
    ];
    for (key, more, less) in more_and_less {
        assert_has(&diff_of(json!({key: more}), json!({key: less}), "--lost").exits(1), key);
        let gained = diff_of(json!({key: less}), json!({key: more}), "--lost").exits(0);
        assert_eq!(gained, "nothing was lost between 2 dumps\n");
    }
    let older = json!({"CL_DRIVER_VERSION": "6.0", "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1200});
    diff_of(json!({}), older, "--lost").exits(0);
}

#[test]
fn a_later_version_of_a_language_does_not_make_up_for_an_earlier_one() {
    for (key, name) in
        [("CL_DEVICE_OPENCL_C_ALL_VERSIONS", "OpenCL C"), ("CL_DEVICE_ILS_WITH_VERSION", "SPIR-V")]
    {
        let [early, late] = ["1.1.0", "1.2.0"].map(|it| json!({"name": name, "version": it}));
        let (both, one) = (json!({key: [early, late]}), json!({key: [late]}));
        assert_has(
            &diff_of(both.clone(), one.clone(), "--lost").exits(1),
            &format!("{name} 1.1.0"),
        );
        diff_of(one, both, "--lost").exits(0);
    }
}

#[test]
fn losses_count_from_the_first_machine_even_if_it_is_alone() {
    let two = dump([platform("Acme CL", [card("X", 1), card("Y", 2)])]);
    let one = || dump([platform("Acme CL", [card("X", 1)])]);
    let rig = holding(&[("two", two), ("one", one()), ("same", one())]);
    assert_eq!(
        rig.run(&words("diff --lost two one same")).exits(1),
        "--- two\n+++ 2 dumps: one, same\ndevice opencl:gpu:1, Y\n  removed\n"
    );
    rig.run(&words("diff --lost one two same")).exits(0);
}

#[test]
fn image_formats_are_compared_one_by_one() {
    let with_formats = |rows: &[(&[&str], &[&str])]| {
        let rows = rows.iter().map(|(orders, types)| {
            json!({"image_types": ["CL_MEM_OBJECT_IMAGE2D"], "access": ["CL_MEM_READ_ONLY"],
                   "channel_orders": orders, "channel_types": types})
        });
        let mut machine = one_gpu();
        machine["platforms"][0]["devices"][0]["objects"] =
            json!({"image_formats": {"formats": Vec::from_iter(rows)}});
        machine
    };
    let types: &[&str] = &["CL_FLOAT", "CL_UNORM_INT8"];
    let rig = holding(&[
        ("all", with_formats(&[(&["CL_R", "CL_RG"], types)])),
        ("regrouped", with_formats(&[(&["CL_RG"], types), (&["CL_R"], types)])),
        ("fewer", with_formats(&[(&["CL_R"], types), (&["CL_RG"], &["CL_FLOAT"])])),
    ]);
    rig.run(&words("diff all regrouped")).exits(0);
    rig.run(&words("diff fewer all --lost")).exits(0);
    let text = rig.run(&words("diff all fewer --lost")).exits(1);
    assert!(text.ends_with("formats:\n    - IMAGE2D: READ_ONLY: RG: UNORM_INT8\n"), "{text}");
}

#[test]
fn a_list_of_structs_takes_a_line_for_each() {
    let families = |names: &[&str]| {
        let family = |name| json!({"properties": [], "capabilities": [], "count": 1, "name": name});
        json!({"CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": Vec::from_iter(names.iter().map(family))})
    };
    let text = diff_of(families(&["ccs", "bcs"]), families(&["bcs", "ccs"]), "").exits(1);
    let signs_and_names: Vec<String> = (text.lines().skip(4))
        .map(|line| format!("{}{}", words(line)[0], line.split_once("name: ").unwrap().1))
        .collect();
    assert_eq!(signs_and_names, ["-ccs }", "-bcs }", "+bcs }", "+ccs }"]);
}

#[test]
fn a_long_change_takes_a_line_for_each_side() {
    let version = |word: &str| json!({"CL_DEVICE_VERSION": word.repeat(45)});
    let text = diff_of(version("a"), version("b"), "").exits(1);
    let [old, new] = ["a", "b"].map(|word| word.repeat(45));
    assert!(text.ends_with(&format!("  CL_DEVICE_VERSION:\n    - {old}\n    + {new}\n")), "{text}");
}

#[test]
fn one_failure_in_the_words_of_two_releases_is_no_difference() {
    let failed_build = |text: &str| {
        let mut card = card("Zephyr 9", 1);
        card["objects"] = json!({"program": {"not_made": text}});
        dump([platform("Acme CL", [card])])
    };
    let rig = holding(&[
        ("old.json", failed_build("the build failed: CL_BUILD_PROGRAM_FAILURE")),
        ("new.json", failed_build("clBuildProgram failed: CL_BUILD_PROGRAM_FAILURE")),
        ("other.json", failed_build("clBuildProgram failed: CL_OUT_OF_RESOURCES")),
    ]);
    rig.run(&["diff", "old.json", "new.json"]).exits(0);
    rig.run(&["diff", "old.json", "other.json"]).exits(1);
}

/// The bundled sample, with its device's keys edited.
fn sample_with(edit: impl FnOnce(&mut Json)) -> Json {
    let mut machine = Rig::new().run(&words("--sample --json")).json(0);
    edit(&mut machine["platforms"][0]["devices"][0]["info"]);
    machine
}

#[test]
fn diff_and_compare_agree_on_what_is_equal() {
    for (vendor, differences) in [("NVIDIA Corporation ", 0), ("NVIDIA Corp", 1)] {
        let other = sample_with(|info| info["CL_DEVICE_VENDOR"] = vendor.into());
        let rig = holding(&[("a.json", sample_with(|_| {})), ("b.json", other)]);
        rig.run(&words("diff a.json b.json")).exits(differences);
        let table = rig.run(&words("compare a.json b.json --json")).json(0);
        assert_eq!(table["rows"].as_array().unwrap().len(), differences as usize);
    }
}

#[test]
fn every_command_counts_an_extension_that_only_the_versioned_list_has() {
    let machine = sample_with(|info| {
        let names = info["CL_DEVICE_EXTENSIONS"].as_str().unwrap();
        assert_has(names, "cl_khr_fp64 ");
        info["CL_DEVICE_EXTENSIONS"] = names.replace("cl_khr_fp64 ", "").into();
    });
    from(&machine, &words("check -q cl_khr_fp64")).exits(0);
    assert_eq!(from(&machine, &words("--format cts-json")).json(0)["device-fp64"], "Supported");
    let rig = holding(&[("a.json", sample_with(|_| {})), ("b.json", machine)]);
    assert_eq!(rig.run(&words("compare a.json b.json --json")).json(0)["rows"], json!([]));
}

#[test]
fn reports_that_each_lack_other_rows_are_one_group() {
    let rig = Rig::new();
    let report = rig.run(&words("--sample --raw")).exits(0);
    let limits = Vec::from_iter(report.lines().filter(|line| line.contains("CL_DEVICE_MAX_")));
    assert!(limits.len() > 10);
    for (number, gone) in limits.iter().enumerate() {
        rig.file(&format!("reports/{number:02}.txt"), report.replace(&format!("{gone}\n"), ""));
    }
    let text = rig.run(&words("diff reports")).exits(0);
    assert_eq!(text, format!("no differences between {} dumps\n", limits.len()));
}

#[test]
fn a_difference_that_only_two_members_can_show_is_found() {
    let key = "CL_DEVICE_MAX_SAMPLERS";
    let stating = |samplers: u32| sample_with(|info| info[key] = samplers.into());
    let silent = sample_with(|info| drop(info.as_object_mut().unwrap().remove(key).unwrap()));
    let rig = holding(&[("silent", silent), ("few", stating(16)), ("many", stating(32))]);
    for order in ["silent silent few many", "few silent silent many", "few many silent silent"] {
        let text = rig.run(&words(&format!("diff {order}"))).exits(1);
        assert!(text.ends_with(&format!("{key}: 16 -> 32\n")), "{text}");
    }
}

#[test]
fn it_matters_which_driver_failed() {
    let with_crash_of = |library: &str| {
        let mut machine = one_gpu();
        let detail = "SIGSEGV in clGetPlatformIDs";
        machine["drivers"] = json!([{"library": library, "status": "crashed", "detail": detail}]);
        machine
    };
    let rig = holding(&[("a", with_crash_of("libamd.so")), ("b", with_crash_of("libintel.so"))]);
    let text = rig.run(&words("diff a b")).exits(1);
    assert_has(&text, "failed driver libamd.so\n  removed");
    assert_has(&text, "failed driver libintel.so\n  added");
}

#[test]
fn losses_are_shown_without_the_gains_beside_them() {
    let listing = |names: [(&str, &str); 2]| {
        let versioned = names.map(|(name, version)| json!({"name": name, "version": version}));
        json!({
            "CL_DEVICE_EXTENSIONS": names.map(|(name, _)| name).join(" "),
            "CL_DEVICE_EXTENSIONS_WITH_VERSION": versioned,
        })
    };
    let before = listing([("cl_dropped", "1.0.0"), ("cl_raised", "1.0.0")]);
    let after = listing([("cl_added", "1.0.0"), ("cl_raised", "1.1.0")]);
    let text = diff_of(before, after, "--lost").exits(1);
    assert_has(&text, "- cl_dropped");
    assert!(!text.contains("cl_added") && !text.contains("cl_raised"), "{text}");
}

#[test]
fn a_dump_does_not_differ_from_a_part_of_itself() {
    let rig = Rig::new();
    rig.run(&words("--sample --all --json -o whole.json")).exits(0);
    rig.run(&words("--sample --all --only kernel --json -o part.json")).exits(0);
    rig.run(&words("diff whole.json part.json")).exits(0);
    rig.run(&words("diff part.json whole.json")).exits(0);
}

#[test]
fn a_list_that_failed_differs_in_diff_and_in_compare_and_loses_no_item() {
    let stalled = failing(device("Zephyr 9", "GPU"), &["CL_DEVICE_EXTENSIONS"], "timeout");
    let rig = Rig::new();
    rig.file("old", one_gpu().to_string());
    rig.file("stalled", dump([platform("Acme CL", [stalled])]).to_string());
    assert_has(&rig.run(&words("diff --lost old stalled")).stdout, "a list of 4 -> error: timeout");
    assert_has(&rig.run(&words("compare old stalled")).stdout, "timeout");
}
