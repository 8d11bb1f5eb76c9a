//! How text for people is laid out: in a pipe, and in terminals of several widths.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

fn at_width(machine: &Json, arguments: &str, width: usize) -> String {
    let rig = Rig::new().with("COLUMNS", width.to_string());
    rig.file("dump.json", machine.to_string());
    rig.run(&words(arguments)).exits(0)
}

/// The values of the rows with this label.
fn values<'a>(text: &'a str, label: &str) -> Vec<&'a str> {
    let rows = text.lines().filter_map(|line| line.trim_start().strip_prefix(label));
    rows.filter(|rest| rest.starts_with("  ")).map(str::trim).collect()
}

fn distinct_words(text: &str) -> BTreeSet<&str> {
    text.split([' ', '\n', ';']).collect()
}

fn radeon() -> Json {
    let info = json!({
        "CL_DEVICE_BOARD_NAME_AMD": "Radeon RX 7900 XTX",
        "CL_DEVICE_TOPOLOGY_AMD": {"type": 1, "bus": 193, "device": 0, "function": 0},
    });
    with(device("gfx1100", "GPU"), info)
}

#[test]
fn the_overview_at_80_columns() {
    assert_snapshot!(at_width(&recorded(&["nvidia-h200"]), "--from dump.json", 80));
}

#[test]
fn every_view_fits_the_terminal_and_breaks_no_word() {
    let machine = recorded(&CAPTURES);
    let views = [
        "--from dump.json",
        "--from dump.json --all",
        "--sample --format images",
        "compare dump.json",
        "compare dump.json --all",
    ];
    for view in views {
        // A width of 0 is none, as in a pipe.
        let piped = at_width(&machine, view, 0);
        let whole_words = distinct_words(below_the_summary(&piped));
        for width in [60, 80, 120] {
            let text = at_width(&machine, view, width);
            for line in text.lines().filter(|line| line.chars().count() > width) {
                assert!(width < 80 && !line.trim().contains(' '), "{view} at {width}: {line}");
            }
            assert_eq!(distinct_words(below_the_summary(&text)), whole_words, "{view} at {width}");
        }
    }
}

/// The summary is the one table that is cut to fit.
fn below_the_summary(text: &str) -> &str {
    text.split_once("\nPlatform 0").map_or(text, |(_, rest)| rest)
}

#[test]
fn on_a_terminal_the_list_has_a_line_for_each_kind_of_device() {
    let mut twelve = recorded(&["nvidia-h200"]);
    let card = twelve["platforms"][0]["devices"][0].clone();
    let copy = |index: usize| {
        let mut card = card.clone();
        (card["index"], card["filter"]) = (index.into(), format!("opencl:gpu:{index}").into());
        card
    };
    twelve["platforms"][0]["devices"] = (0..12).map(copy).collect();
    let list = |width: usize| {
        let rig = Rig::new().with("COLUMNS", width.to_string());
        rig.file("node.json", twelve.to_string());
        rig.file("desk.json", recorded(&CAPTURES).to_string());
        rig.run(&words("list node.json desk.json")).exits(0)
    };
    assert_snapshot!(list(80) + "\n" + &list(120));

    let piped = list(0);
    assert_eq!(piped.lines().filter(|line| line.starts_with("node.json ")).count(), 12);
    assert!(!piped.contains(['×', '…']), "{piped}");
}

#[test]
fn the_list_is_the_summary() {
    let machine = recorded(&CAPTURES);
    for width in [0, 20, 60, 80] {
        let list = at_width(&machine, "list dump.json", width);
        assert_eq!(list, at_width(&machine, "--from dump.json --format summary", width));
        assert_eq!(list.lines().count(), 5, "a head and four devices: {list}");
        assert!(width == 0 || list.lines().all(|line| line.chars().count() <= width), "{list}");
    }
}

#[test]
fn in_a_pipe_each_of_clinfos_labels_has_its_whole_value_once() {
    let machine = recorded(&["nvidia-h200"]);
    let text = from(&machine, &[]).exits(0);
    assert!(text.starts_with("Number of platforms "));
    assert_eq!(values(&text, "Device Name"), ["NVIDIA H200"]);
    assert_eq!(values(&text, "Platform Name"), ["NVIDIA CUDA"]);
    assert_eq!(values(&text, "Device Type"), ["GPU"]);

    let listed = machine["platforms"][0]["devices"][0]["info"]["CL_DEVICE_EXTENSIONS"].as_str();
    let sorted = Vec::from_iter(BTreeSet::from_iter(listed.unwrap().split_whitespace()));
    assert_eq!(values(&text, "Device Extensions"), [sorted.join(" ")]);
    assert_eq!(text.matches("cl_khr_fp64").count(), 1);
}

#[test]
fn a_platform_lists_only_what_a_device_lacks_and_versions_only_where_not_the_first() {
    let versions = json!({"CL_DEVICE_EXTENSIONS": "cl_b cl_a", "CL_DEVICE_EXTENSIONS_WITH_VERSION": [
        {"name": "cl_b", "version": "0.9.0"}, {"name": "cl_a", "version": "1.0.0"},
    ]});
    let owner = platform("Acme CL", [with(device("Zephyr 9", "GPU"), versions)]);
    let owner = with(owner, json!({"CL_PLATFORM_EXTENSIONS": "cl_khr_icd cl_a"}));
    let text = from(&dump([owner]), &[]).exits(0);
    assert_eq!(values(&text, "Platform Extensions"), ["cl_khr_icd"]);
    assert_eq!(values(&text, "Device Extensions"), ["cl_a cl_b"]);
    assert_eq!(values(&text, "Extension versions"), ["cl_b 0.9.0"]);
}

#[test]
fn what_is_unsupported_is_said_and_what_is_unknown_is_not() {
    let keys = ["CL_DEVICE_PIPE_SUPPORT", "CL_DEVICE_HALF_FP_CONFIG"];
    let gpu = failing(device("Zephyr 9", "GPU"), &keys, "CL_INVALID_VALUE");
    let gpu = with(gpu, json!({"CL_DEVICE_IMAGE_SUPPORT": false, "CL_DEVICE_MAX_SAMPLERS": 0}));
    let text = from(&dump([platform("Acme CL", [gpu])]), &[]).exits(0);
    assert_has(&text, "  Images: no\n\n  Pipes: no\n");
    assert_eq!(values(&text, "Half-precision floating point"), ["No"]);
    for absent in ["Max samplers", "Double-precision", "On-device queues"] {
        assert!(!text.contains(absent), "{absent}");
    }
}

#[test]
fn a_cards_marketing_name_is_shown_and_can_be_matched() {
    let machine = dump([platform("Acme CL", [device("Zephyr 9", "GPU"), radeon()])]);
    let text = from(&machine, &["--match", "7900 XTX$"]).exits(0);
    assert_has(&text, "opencl:gpu:1  gfx1100 (Radeon RX 7900 XTX)  ");
    assert_eq!(values(&text, "Device Name"), ["gfx1100"]);
    assert_eq!(values(&text, "Topology (AMD)"), ["c1:00.0"]);
}

#[test]
fn a_layered_driver_is_marked() {
    let layered = platform("OpenCLOn12", [device("Zephyr 9", "GPU")]);
    let machine = dump([platform("Acme CL", [device("Zephyr 9", "GPU")]), layered]);
    let text = from(&machine, &words("--format summary")).exits(0);
    let rows = Vec::from_iter(text.lines().skip(1));
    assert!(rows[0].ends_with("Acme CL"), "{text}");
    assert!(rows[1].ends_with("OpenCLOn12  layered on Direct3D 12"), "{text}");
}

#[test]
fn a_card_with_no_pci_address_is_known_again_by_its_uuid() {
    let card = |uuid: &str| with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_UUID": uuid}));
    let first = "00112233-4455-6677-8899-aabbccddeeff";
    let other = "ff112233-4455-6677-8899-aabbccddeeff";
    let machine = dump([platform("A", [card(first)]), platform("B", [card(other), card(first)])]);
    let text = from(&machine, &words("--format summary")).exits(0);
    assert_eq!(text.matches("same card").count(), 1);
    assert!(text.ends_with("same card as opencl:gpu:0\n"), "{text}");
}

#[test]
fn image_formats_are_a_table() {
    assert_snapshot!(Rig::new().with("COLUMNS", "80").run(&words("--sample --format images")));
    assert_has(&from(&one_gpu(), &words("--format images")).exits(0), "were not recorded");
}

#[test]
fn a_key_that_was_left_out_says_why() {
    let mut machine = one_gpu();
    machine["platforms"][0]["devices"][0]["not_asked"] =
        json!({"CL_DEVICE_PIPE_SUPPORT": "it needs a surface"});
    let text = from(&machine, &["--all"]).exits(0);
    assert_eq!(values(&text, "CL_DEVICE_PIPE_SUPPORT"), ["not asked: it needs a surface"]);
}

#[test]
fn a_machines_page_has_problems_then_cards_then_groups_and_last_notes() {
    let mut machine = recorded(&["pocl-3.1", "nvidia-h200"]);
    let crashed = json!({"library": "libgone.so", "status": "crashed"});
    machine["drivers"].as_array_mut().unwrap().push(crashed);
    let page = from(&machine, &words("--format html")).stdout;
    assert_has(&page, "<title>OpenCL on NVIDIA H200 and pthread");
    assert_eq!(page.matches("Problem: ").count(), 1);
    let parts = ["Problem: ", "<dt>Fix", "class=\"card\"", "<nav>", "Global memory size", "Note: "];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted());
}
