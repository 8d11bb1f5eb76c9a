//! Each kind of damage, and each kind of log, on a small report.

use super::pasting::*;
use super::{CLINFO, run_on};
use crate::rig::*;
use cl_inventory::{Inventory, format};
use serde_json::{Value as Json, json};

const EXTENSIONS: &str = "cl_khr_icd cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics \
                          cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_fp64";

fn row(label: &str, value: &str) -> String {
    format!("{label:50}{value}\n")
}

fn versioned(label: &str, names: &str) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    let item = |(label, name)| row(label, &format!("{name:65}0xc00000 (3.0.0)"));
    labels.zip(words(names)).map(item).collect()
}

/// A report of which someone kept a few rows. The first device has 8 GiB and double precision.
fn report(names: &[&str]) -> String {
    let mut text = row("Number of platforms", "1") + &row("  Platform Name", "Acme");
    text += &(row("  Platform Vendor", "Acme") + "\n" + &row("  Platform Name", "Acme"));
    text += &row("Number of devices", &names.len().to_string());
    for (name, (memory, extensions)) in
        names.iter().zip([("8589934592", EXTENSIONS), ("1073741824", "cl_khr_icd")])
    {
        text.extend([
            row("  Device Name", name),
            row("  Device Vendor", "Acme"),
            row("  Device Version", "OpenCL 3.0 Acme"),
            row("  Driver Version", "550.54.14"),
            versioned("  Device OpenCL C features", "__opencl_c_fp64 __opencl_c_images"),
            row("  Device Type", "GPU"),
            row("  Max compute units", "128"),
            row("  Global memory size", memory),
            row("  Device Extensions", extensions),
            versioned("  Device Extensions with Version", extensions),
            "\n".into(),
        ]);
    }
    text + &row("  ICD loader Name", "Some Loader") + &row("  ICD loader Profile", "OpenCL 3.0")
}

fn lines_with(text: &str, is_kept: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n').filter(|line| is_kept(line)).collect()
}

fn before<'a>(text: &'a str, part: &str) -> &'a str {
    text.split_once(part).unwrap().0
}

/// The first device's value of a key, which is null if it is unknown.
fn value(text: &str, key: &str) -> Json {
    let dump: Json = read(text).to_json().parse().unwrap();
    dump["platforms"][0]["devices"][0]["info"][key].clone()
}

fn is_partial(text: &str) -> bool {
    read(text).import.unwrap().is_cut_short
}

fn has(text: &str, name: &str) -> Option<bool> {
    read(text).devices().next().unwrap().answers.supports(name)
}

#[test]
fn the_small_report_is_whole() {
    let text = report(&["Zephyr", "Breeze"]);
    assert!(!is_partial(&text));
    assert_eq!(value(&text, "CL_DEVICE_GLOBAL_MEM_SIZE"), 8_u64 << 30);
    assert_eq!(
        (has(&text, "__opencl_c_images"), has(&text, "cl_khr_fp16")),
        (Some(true), Some(false))
    );
}

#[test]
fn the_row_at_a_cut_is_unknown_whatever_follows_it() {
    let text = report(&["Zephyr"]);
    for (whole, kept, key) in [
        ("550.54.14", "55", "CL_DRIVER_VERSION"),
        ("128", "1", "CL_DEVICE_MAX_COMPUTE_UNITS"),
        ("8589934592", "858", "CL_DEVICE_GLOBAL_MEM_SIZE"),
        (EXTENSIONS, "cl_khr_icd cl_khr_glo", "CL_DEVICE_EXTENSIONS"),
        (EXTENSIONS, "cl_khr_icd", "CL_DEVICE_EXTENSIONS"),
    ] {
        for tail in ["", "\n", "\n```\n", "\n\nThanks\n"] {
            let cut = [before(&text, whole), kept, tail].concat();
            assert_eq!((value(&cut, key), is_partial(&cut)), (Json::Null, true), "{kept}{tail}");
            assert_eq!(value(&cut, "CL_DEVICE_NAME"), "Zephyr");
        }
    }
}

#[test]
fn a_size_that_agrees_with_its_rounded_form_needs_no_more_evidence() {
    let start = before(&report(&["Zephyr"]), "8589934592").to_owned();
    assert_eq!(
        value(&(start.clone() + "8589934592 (8GiB)"), "CL_DEVICE_GLOBAL_MEM_SIZE"),
        8_u64 << 30
    );
    assert_eq!(value(&(start + "858993 (8GiB)"), "CL_DEVICE_GLOBAL_MEM_SIZE"), Json::Null);
}

#[test]
fn rows_after_a_deletion_stay_with_a_device_only_if_no_other_could_have_them() {
    let deleted = |text: &str, mark: &str| {
        let (first, last) = (
            text.find("  Global memory size").unwrap(),
            text.rfind("  Global memory size").unwrap(),
        );
        [&text[..first], mark, &text[last..]].concat()
    };
    for mark in ["...\n", ""] {
        for text in [&report(&["Zephyr", "Breeze"]), CLINFO] {
            let cut = deleted(text, mark);
            assert_eq!(value(&cut, "CL_DEVICE_GLOBAL_MEM_SIZE"), Json::Null);
            assert_eq!((has(&cut, "cl_khr_fp64"), read(&cut).devices().count()), (None, 1));
        }
    }
    let alone = deleted(&report(&["Zephyr"]), "...\n");
    assert_eq!((has(&alone, "cl_khr_fp64"), is_partial(&alone)), (Some(true), true));
}

#[test]
fn a_list_that_grep_may_have_shortened_is_unknown() {
    let text = report(&["Zephyr"]);
    for pattern in ["Device", "Version", "e"] {
        let kept = lines_with(&text, |line| line.contains(pattern));
        assert_eq!(value(&kept, "CL_DEVICE_OPENCL_C_FEATURES"), Json::Null, "{pattern}");
        assert_eq!(value(&kept, "CL_DEVICE_EXTENSIONS_WITH_VERSION"), Json::Null, "{pattern}");
        let rig = Rig::new();
        rig.file("whole.txt", &text);
        rig.file("kept.txt", kept);
        rig.run(&words("diff whole.txt kept.txt --lost")).exits(0);
    }
}

#[test]
fn clipped_and_wrapped_lines_are_unknown_and_the_others_are_read() {
    let text = lines_with(&report(&["Zephyr"]), |line| !line.ends_with(")\n"));
    for width in [100, 120, 160] {
        let clipped = |mark: &str| {
            each_line(&text, |line| {
                if line.len() > width { line[..width].to_owned() + mark } else { line.into() }
            })
        };
        for text in [
            clipped(""),
            clipped(">"),
            clipped("$"),
            from_terminal(&text, width),
            from_mail(&text, width),
        ] {
            assert_eq!((has(&text, "cl_khr_fp64"), is_partial(&text)), (None, true), "{text}");
            assert_eq!(value(&text, "CL_DRIVER_VERSION"), "550.54.14");
        }
    }
}

#[test]
fn escaped_text_is_not_taken_for_the_drivers() {
    let text = report(&["Zephyr & Co"]);
    assert_eq!(value(&text.replace('\n', "<br />\n"), "CL_DEVICE_NAME"), "Zephyr & Co");
    assert_eq!(has(&text.replace('_', "\\_"), "cl_khr_fp64"), None);
    for escape in ["&amp;", "=26", "\\*"] {
        let text = text.replace('&', escape);
        assert_eq!((value(&text, "CL_DEVICE_NAME"), is_partial(&text)), (Json::Null, true));
    }
}

#[test]
fn no_value_swallows_the_row_after_it() {
    let text = report(&["Zephyr"]).replace("Zephyr\n", "Zephyr      ").replace("14\n", "14");
    assert_eq!(
        [value(&text, "CL_DEVICE_NAME"), value(&text, "CL_DRIVER_VERSION")],
        [Json::Null, Json::Null]
    );
    assert!(is_partial(&text));
}

#[test]
fn repeated_names_are_no_more_devices() {
    assert_eq!(read("Device Name Zephyr 9000\n".repeat(4)).devices().count(), 1);
    assert_eq!(read(row("  Device Name", "Zephyr 9000").repeat(4)).devices().count(), 4);
}

#[test]
fn marks_for_code_and_other_json_make_no_difference() {
    let text = report(&["Zephyr"]);
    let marked =
        each_line(
            &text,
            |line| if line.is_empty() { line.into() } else { format!("  `{line}`   ") },
        );
    for changed in
        [marked, format!("{{ \"registry\": \"local\" }}\n{text}"), format!("{{ oops\n{text}")]
    {
        assert_same_facts(&facts(&read(&changed)), &facts(&read(&text)), &changed);
    }
}

#[test]
fn the_lines_of_two_hosts_are_not_mixed() {
    let (one, other) = (report(&["Zephyr"]), report(&["Breeze"]).replace("128", "4"));
    let pairs = one.lines().zip(other.lines());
    let log = String::from_iter(pairs.map(|(a, b)| format!("n1: {a}\nkernel: hello\nn2: {b}\n")));
    assert_same_facts(&facts(&read(&log)), &facts(&read(&one)), "the first host");
    assert_eq!(read(&log).import.unwrap().other_reports, 1);
}

#[test]
fn no_second_dump_or_report_is_lost_in_silence() {
    let sample = Inventory::sample();
    let (dump, listing) = (sample.to_json(), format::listing(&sample).to_string());
    let list = format::clinfo_list(&sample, false).to_string();
    let pairs: [[&str; 2]; 7] = [
        [&dump, &dump],
        [dump.trim_end(), &dump],
        [&listing, &listing],
        [CLINFO, CLINFO],
        [&list, &list],
        [&list, CLINFO],
        [CLINFO, &dump],
    ];
    for pair in pairs {
        let run = run_on(&pair.concat(), "get name");
        assert_has(&run.stderr, "the file has another dump or report");
        assert_has(&run.exits(0), "NVIDIA H200");
    }
    run_on(&dump.repeat(2), "check --every cl_khr_fp64").exits(1);
}

#[test]
fn every_device_includes_those_that_were_cut_off() {
    let text = report(&["Zephyr", "Breeze"]);
    run_on(&text, "check --every cl_khr_icd").exits(0);
    let cut = before(&text, &row("  Device Name", "Breeze"));
    run_on(cut, "check cl_khr_fp64").exits(0);
    run_on(cut, "check --every cl_khr_fp64").exits(1);
}

#[test]
fn a_failed_build_and_an_abort_are_kept() {
    let error = "<getWGsizes:1954: build program : error -6>";
    let start = before(&report(&["Zephyr"]), "  Global memory").to_owned();
    let json = json!({"platforms": [{}], "devices": [{"online": [{"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": error}]}]});
    for text in [
        start.clone() + &row("  Preferred work group size multiple (kernel)", error),
        json.to_string(),
    ] {
        assert_eq!(read(text).import.unwrap().failed_build.as_deref(), Some(error));
    }
    let crash = "Memory access fault by GPU node-1 on address 0x1000.\nAborted (core dumped)";
    let aborted = |text: String| read(text).import.unwrap().aborted;
    assert_eq!(aborted(format!("{start}{crash}\n")).as_deref(), Some(crash));
    assert_eq!(aborted(format!("{CLINFO}$ ./my-program\n{crash}\n")), None);
}

#[test]
fn each_view_says_that_it_shows_a_report_and_keeps_a_partial_one_partial() {
    let cut = before(CLINFO, "  Platform Name                                   Clover\nNumber");
    for view in ["", "--all", "--format markdown", "--format html", "--format images", "doctor"] {
        assert_has(&run_on(CLINFO, view).stdout, "read from a whole report");
        assert_has(&run_on(cut, view).stdout, "read from a partial report");
    }
    for view in ["", "--all", "--format markdown"] {
        assert!(is_partial(&run_on(cut, view).stdout), "{view}");
    }
}

#[test]
fn files_that_were_read_whole_share_one_notice() {
    let (rig, text) = (Rig::new(), report(&["Zephyr"]));
    for (name, text) in [("a.txt", &*text), ("b.txt", &text), ("c.txt", before(&text, "128"))] {
        rig.file(name, text);
    }
    let notices = "clinfo-gen: c.txt: read as clinfo's report; cut short; 1 row not understood\n\
                   clinfo-gen: 2 reports were read whole; 0 rows not understood\n";
    assert_eq!(rig.run(&words("list a.txt b.txt c.txt")).stderr, notices);
}

fn is_cut_short(text: &str) -> bool {
    read(text).import.unwrap().is_cut_short
}

#[test]
fn rows_that_are_missing_leave_no_report_whole_and_no_list_known() {
    let lines = Vec::from_iter(CLINFO.split_inclusive('\n'));
    let start = lines.iter().position(|line| line.contains("Max compute units")).unwrap();
    for mark in ["", "[output truncated]\n", "<30 lines>\n"] {
        assert!(is_cut_short(&(lines[..start].concat() + mark + &lines[start + 30..].concat())));
    }
    let outer = String::from_iter(lines.iter().copied().filter(|line| !line.starts_with("    ")));
    assert_eq!(read(outer).devices().next().unwrap().supports("__opencl_c_images"), None);
}

#[test]
fn two_greps_in_one_paste_invent_no_device() {
    let text = row("  Device Name", "Zephyr") + &row("    Device Name", "Zephyr");
    let text = text + &row("    Device Name", "Zephyr") + &row("  Driver Version", "7.1");
    assert_eq!(read(text + &row("  Driver Version", "7.2")).devices().count(), 1);
}

#[test]
fn a_list_that_was_shortened_is_unknown() {
    let device = json!({"CL_DEVICE_NAME": "Zephyr", "CL_DEVICE_EXTENSIONS": "cl_khr_icd ..."});
    let text = json!({"platforms": [{}], "devices": [{"online": [device]}]}).to_string();
    assert!(is_cut_short(&text));
    let halved = report(&["Zephyr", "Gale"]).replace("cl_khr_fp64\n", "cl_khr_fp\n");
    for text in [text, halved] {
        assert!(read(text).devices().next().unwrap().info().extensions().is_err());
    }
}

#[test]
fn hosts_that_only_a_number_tells_apart_are_not_merged() {
    let other = CLINFO.replace("NVIDIA H200", "Zephyr");
    for names in [["[0]", "[1]"], ["[10.0.0.1]", "[10.0.0.2]"]] {
        let pairs = CLINFO.lines().zip(other.lines());
        let mixed =
            String::from_iter(pairs.map(|(a, b)| format!("{} {a}\n{} {b}\n", names[0], names[1])));
        assert_same_facts(&facts(&read(&mixed)), &facts(&read(CLINFO)), names[0]);
        assert!(is_cut_short(&mixed));
    }
    assert!(is_cut_short(&format!("{CLINFO}Platform #0: Acme\n `-- Device #0: Zephyr\n")));
}

#[test]
fn a_launchers_word_of_a_crash_is_kept() {
    let start = String::from_iter(CLINFO.lines().take(90).map(|line| format!("0: {line}\n")));
    let text = start + "srun: error: node1: task 0: Segmentation fault (core dumped)\n";
    assert_has(&read(text).import.unwrap().aborted.unwrap(), "Segmentation fault");
}
