//! Reading reports. `evidence` has each kind of damage by example, and `properties` at random.
//! `real` has the real clinfo's, and those that people posted.

mod evidence;
mod pasting;
mod properties;
#[cfg(target_os = "linux")]
mod real;

use crate::machines::*;
use crate::rig::*;
use cl_inventory::{Inventory, ReportFormat, format};
use pasting::*;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

/// What clinfo 3.0.23 printed for the replay of these captures.
const MACHINE: [&str; 3] = ["nvidia-h200", "mesa-clover", "mesa-rusticl"];
const CLINFO: &str = include_str!("../../fixtures/reports/clinfo.txt");
const CLINFO_RAW: &str = include_str!("../../fixtures/reports/clinfo-raw.txt");
/// A made-up machine, in the layout of AMD's program.
const AMD: &str = include_str!("../../fixtures/reports/amd-clinfo.txt");

fn run_on(text: &str, options: &str) -> Run {
    let rig = Rig::new();
    rig.file("report.txt", text);
    rig.run(&[&words(options)[..], &["--from", "report.txt"]].concat())
}

fn device_info(text: &str) -> Json {
    run_on(text, "--json").json(0)["platforms"][0]["devices"][0]["info"].take()
}

/// One device of clinfo's report, with these rows.
fn device_with(rows: &[(&str, &str)]) -> String {
    let rows = [("Device Name", "Zephyr 9"), ("Device Vendor", "Acme")].iter().chain(rows);
    let rows = rows.chain(&[("Device Extensions", "cl_khr_icd")]);
    let rows = String::from_iter(rows.map(|(label, value)| format!("  {label:46}  {value}\n")));
    format!("Number of platforms  1\nNumber of devices  1\n{rows}NULL platform behavior\n")
}

/// Each with the name of its test in `properties`.
fn every_kind_of_report() -> Vec<(&'static str, ReportFormat, String)> {
    let sample = Inventory::sample();
    let machine = read(recorded(&MACHINE).to_string());
    let keys = format::ClinfoKeys::default();
    vec![
        ("clinfo", ReportFormat::Clinfo, CLINFO.into()),
        ("clinfo_raw", ReportFormat::ClinfoRaw, CLINFO_RAW.into()),
        ("amd_clinfo", ReportFormat::AmdClinfo, AMD.into()),
        ("clinfo_list", ReportFormat::ClinfoList, format::clinfo_list(&machine, false).to_string()),
        (
            "clinfo_raw_list",
            ReportFormat::ClinfoList,
            format::clinfo_list(&machine, true).to_string(),
        ),
        ("clinfo_json", ReportFormat::ClinfoJson, format::clinfo_json(&machine, &keys).to_string()),
        ("overview", ReportFormat::Overview, format::overview(&machine).to_string()),
        ("narrow_overview", ReportFormat::Overview, format!("{:80}", format::overview(&machine))),
        ("listing", ReportFormat::Listing, format::listing(&machine).to_string()),
        ("markdown", ReportFormat::Markdown, format::markdown(&sample).to_string()),
        ("dump", ReportFormat::Dump, sample.to_json()),
    ]
}

#[test]
fn clinfos_text_has_the_drivers_values() {
    let truth = facts(&read(recorded(&MACHINE).to_string()));
    for text in [CLINFO, CLINFO_RAW] {
        let report = read(text);
        assert!(!report.import.as_ref().unwrap().is_cut_short);
        let mut read = facts(&report);
        // The loader is the one that clinfo ran on, and the driver's malformed answers are errors.
        read.retain(|place, _| {
            !place.starts_with("loader") && truth.get(place).is_none_or(|v| !v.starts_with("malf"))
        });
        assert_eq!(invented(&read, &truth), [""; 0]);
        assert!(read.len() > 230, "{}", read.len());
        assert_eq!(report.devices().count(), 2);
    }
}

#[test]
fn a_table_of_which_clinfo_hides_a_bit_is_unknown_on_any_platform() {
    for text in [CLINFO, CLINFO_RAW] {
        let info = device_info(text);
        assert!(info["CL_DEVICE_SINGLE_FP_CONFIG"].is_array());
        assert_eq!(info.get("CL_DEVICE_DOUBLE_FP_CONFIG"), None);
        run_on(text, "check cl_khr_fp64").exits(0);
    }
}

#[test]
fn a_device_that_a_selection_cannot_decide_on_is_unknown() {
    let rig = Rig::new();
    rig.file("dump", one_gpu().to_string());
    rig.file("list", rig.run(&words("dump -l")).exits(0));
    let run = rig.run(&words("diff dump list --filter gpu"));
    assert_has(&run.stderr, "list: a device is left out");
    run.exits(0);
    let verdict = rig.run(&words("check dump list --filter gpu --json")).json(1);
    assert_eq!((&verdict["met"], &verdict["unknown"]), (&json!(1), &json!(1)));
    // No OpenCL device is CUDA's, whatever its type.
    assert_eq!(rig.run(&words("check dump list --filter cuda:gpu --json")).json(1)["unknown"], 0);

    let devices = " +-- Device #0: Radeon RX 580\n `-- Device #1: Ellesmere\n";
    rig.file("list", format!("Platform #0: Acme CL\n{devices}"));
    rig.run(&words("check list --filter amd name~Radeon")).exits(0);
    rig.run(&words("check list --filter amd --every name~Radeon")).exits(1);
}

#[test]
fn amds_report_has_its_values() {
    let dump = run_on(AMD, "--json").json(0);
    assert_fits_schema(&dump);
    let second = &dump["platforms"][1];
    assert_eq!(second["info"]["CL_PLATFORM_VERSION"], "OpenCL 2.1 Acme (3652.0)");
    assert_eq!(second["devices"][1]["filter"], "opencl:accelerator:0");
    let gpu = &second["devices"][0];
    let kernel = &gpu["objects"]["work_group"]["info"];
    assert_eq!(kernel["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"], 32);
    for (key, value) in [
        ("NAME", json!("zephyr7")),
        ("VENDOR_ID", json!(0x1002)),
        ("TOPOLOGY_AMD", json!({"type": 1, "bus": 0xc1, "device": 0, "function": 1})),
        ("MAX_WORK_ITEM_SIZES", json!([1024, 512, 64])),
        ("MAX_CLOCK_FREQUENCY", json!(2250)),
        ("LOCAL_MEM_TYPE", json!("CL_LOCAL")),
        ("ERROR_CORRECTION_SUPPORT", json!(false)),
        ("QUEUE_PROPERTIES", json!(["CL_QUEUE_PROFILING_ENABLE"])),
        ("SINGLE_FP_CONFIG", Json::Null),
    ] {
        assert_eq!(gpu["info"][format!("CL_DEVICE_{key}")], value, "{key}");
    }
}

#[test]
fn older_labels_and_compound_rows_give_their_keys() {
    let info = device_info(&device_with(&[
        ("Device Topology (NV)", "PCI-E, ffffffda:01.2"),
        ("Available core IDs", "0-2, 16"),
        ("Global Memory cache line", "64 bytes"),
        ("Supported partition types", "None, None"),
        ("Max planar YUV image size", "16384x16352 pixels"),
        ("Global free memory (AMD)", "2048 (2MiB) 1024 (1024KiB)"),
    ]));
    let expected = json!({
        "CL_DEVICE_NAME": "Zephyr 9",
        "CL_DEVICE_VENDOR": "Acme",
        "CL_DEVICE_EXTENSIONS": "cl_khr_icd",
        "CL_DEVICE_PCI_BUS_ID_NV": 0xda,
        "CL_DEVICE_PCI_SLOT_ID_NV": 10,
        "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM": 0x1_0007,
        "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE": 64,
        "CL_DEVICE_PARTITION_PROPERTIES": [],
        "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL": 16352,
        "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD": [2048, 1024],
    });
    assert_eq!(info, expected);
}

#[test]
fn what_is_not_stated_exactly_is_left_out_and_listed() {
    let text = device_with(&[
        ("Global memory size", "7.9GiB"),
        ("Device UUID", "<REDACTED_UUID>"),
        ("Driver Version", "[redacted]"),
        ("Device Version", "OpenCL 3.0 Ac..."),
        ("Max compute units", "99999999999"),
        ("Max size of tensors", "12"),
        (
            "Max work item sizes",
            "<printDeviceInfo:9: get CL_DEVICE_MAX_WORK_ITEM_SIZES : error -30>",
        ),
    ]);
    let run = run_on(&text, "--json -v");
    assert_has(&run.stderr, "read as clinfo's report; cut short; 6 rows not understood");
    assert_has(&run.stderr, "line 5: Global memory size");
    let dump = run.json(0);
    let device = &dump["platforms"][0]["devices"][0];
    assert_eq!(device["info"].as_object().unwrap().len(), 3);
    assert_eq!(device["errors"], json!({"CL_DEVICE_MAX_WORK_ITEM_SIZES": "CL_INVALID_VALUE"}));
    assert_fits_schema(&dump);
    assert_eq!(read(dump.to_string()).import, read(text).import);
}

#[test]
fn each_format_is_told_from_the_others_and_is_whole() {
    for (name, format, text) in every_kind_of_report() {
        let Some(import) = read(&text).import else { continue };
        assert_eq!(
            (import.format, import.is_cut_short, import.other_reports),
            (format, false, 0),
            "{name}"
        );
    }
    let names = format::clinfo_list_json(&Inventory::sample()).to_string();
    assert_eq!(read(format!("Mine:\n{names}")).devices().next().unwrap().name(), "NVIDIA H200");
}

#[test]
fn a_dump_that_lost_its_end_gives_its_first_keys() {
    let dump = Inventory::sample().to_json();
    let pasted = read(format!("Mine starts so:\n```\n{}\n```\n", &dump[..9000]));
    assert!(pasted.import.as_ref().unwrap().is_cut_short);
    assert_eq!(invented(&facts(&pasted), &facts(&Inventory::sample())), [""; 0]);
    assert_eq!(pasted.devices().count(), 1);
}

#[test]
fn a_report_whose_spaces_a_web_page_collapsed_is_read() {
    let collapsed: String = CLINFO.lines().map(|line| words(line).join(" ") + "\n").collect();
    assert_same_facts(&facts(&read(collapsed)), &facts(&read(CLINFO)), "collapsed");
}

#[test]
fn names_that_were_grepped_give_each_device_once() {
    let names = CLINFO.lines().filter(|line| line.contains(" Name") && !line.contains("ICD"));
    let report = read(Vec::from_iter(names).join("\n") + "\n");
    let counts = Vec::from_iter(report.platforms.iter().map(|platform| platform.devices.len()));
    assert_eq!(counts, [1, 0, 1]);
}

#[test]
fn our_listing_and_markdown_read_back() {
    let sample = Inventory::sample();
    let released = include_str!("../../fixtures/reports/listing-0.1.txt");
    let [listing, narrow] = [0, 72].map(|width| format!("{:width$}", format::listing(&sample)));
    for text in [&listing, &narrow] {
        let again = read(text);
        assert_eq!(again.import.as_ref().unwrap().unread_rows, [""; 0]);
        assert_same_facts(&facts(&again), &facts(&sample), "listing");
        assert_eq!(again.drivers[0].registered_by, sample.drivers[0].registered_by);
        let objects = |machine: &Inventory| {
            let objects = machine.devices().flat_map(|device| device.objects.clone());
            Vec::from_iter(objects.map(|object| (object.kind, object.not_made, object.formats)))
        };
        assert_eq!(objects(&again), objects(&sample));
    }
    let old = read(include_str!("../../fixtures/dump-format-1.json"));
    assert_same_facts(&facts(&read(released)), &facts(&old), "the first release's listing");

    let markdown = format::markdown(&sample).to_string();
    assert!(markdown.chars().count() <= 65_536);
    let mut expected = facts(&sample);
    expected.retain(|place, _| !place.ends_with("_UUID"));
    assert_same_facts(&facts(&read(markdown)), &expected, "Markdown");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_is_still_one_in_the_listing() {
    let listing = Rig::replaying(&one_gpu(), "CL_DEVICE_VENDOR segfault").run(&["--all"]).exits(3);
    let dump = run_on(&listing, "--json").json(3);
    assert_eq!(dump["drivers"][0]["status"], "crashed");
    assert_has(dump["drivers"][0]["detail"].as_str().unwrap(), "SIGSEGV");
}

#[test]
fn our_raw_output_is_read() {
    let machine = read(recorded(&MACHINE).to_string());
    let raw = format::clinfo_raw(&machine, &format::ClinfoKeys::default()).to_string();
    let read = facts(&read(raw));
    assert!(read.len() > 230);
    assert_eq!(invented(&read, &facts(&machine)), [""; 0]);

    let sample = Inventory::sample();
    let keys = format::ClinfoKeys::default().with_refused();
    let info = &run_on(&format::clinfo_raw(&sample, &keys).to_string(), "--json").json(0)["platforms"]
        [0]["devices"][0];
    assert_eq!(info["errors"]["CL_DEVICE_PARENT_DEVICE_EXT"], "CL_INVALID_VALUE");
    assert_eq!(info["info"].get("CL_DEVICE_PARENT_DEVICE"), Some(&Json::Null));
}

#[test]
fn our_overview_gives_its_texts_numbers_truths_and_extensions() {
    let machine = read(recorded(&["nvidia-h200", "pocl-3.1", "oclgrind"]).to_string());
    for width in [0, 60, 80, 120] {
        let report = read(format!("{:width$}", format::overview(&machine)));
        let import = report.import.as_ref().unwrap();
        assert_eq!((import.is_cut_short, &import.unread_rows[..]), (false, &[][..]), "{width}");
        let (read, truth) = (facts(&report), facts(&machine));
        assert_eq!(invented(&read, &truth), [""; 0]);
        for place in ["0:0", "1:0", "2:0"] {
            for key in words(
                "NAME TYPE EXTENSIONS GLOBAL_MEM_SIZE MAX_WORK_ITEM_SIZES NATIVE_VECTOR_WIDTH_INT AVAILABLE",
            ) {
                assert!(
                    read.contains_key(&format!("{place} CL_DEVICE_{key}")),
                    "{width}: {place} {key}"
                );
            }
        }
    }
}

#[test]
fn rows_that_clinfo_has_gained_give_their_keys() {
    let info = device_info(&device_with(&[
        ("Supported queue properties for command buffer", ""),
        ("Out-of-order execution", "No"),
        ("Profiling", "Yes"),
        ("SPIR-V extended instruction sets", "OpenCL.std"),
        ("SPIR-V extensions", "SPV_KHR_linkonce_odr, SPV_KHR_expect_assume"),
        ("SPIR-V capabilities", "Kernel (6), <unknown> (16), Int64 (11)"),
    ]));
    for (key, value) in [
        ("COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", json!(["CL_QUEUE_PROFILING_ENABLE"])),
        ("SPIRV_EXTENDED_INSTRUCTION_SETS", json!(["OpenCL.std"])),
        ("SPIRV_EXTENSIONS", json!(["SPV_KHR_linkonce_odr", "SPV_KHR_expect_assume"])),
        ("SPIRV_CAPABILITIES", json!([6, 16, 11])),
    ] {
        assert_eq!(info[format!("CL_DEVICE_{key}")], value, "{key}");
    }
    let device = json!({"CL_DEVICE_SPIRV_CAPABILITIES_KHR": ["Kernel", 6, "Int64", 11]});
    let file = json!({"platforms": [{}], "devices": [{"online": [device]}]});
    assert_eq!(device_info(&file.to_string())["CL_DEVICE_SPIRV_CAPABILITIES"], json!([6, 11]));
}

#[test]
fn a_report_with_no_platform_is_one() {
    for text in ["Number of platforms      0\n", "$ clinfo\nERROR: clGetPlatformIDs(-1001)\n"] {
        let run = run_on(text, "--json");
        assert_has(&run.stderr, "; whole; 0 rows");
        assert_eq!(run.json(0)["platforms"], json!([]));
    }
}

#[test]
fn text_that_is_no_report_is_refused() {
    for text in [
        "My card is not found.\nLocal builds fail.\nGlobal ones too.\n",
        "Name: numpy\nVersion: 2.1\n",
        "1: install the driver\n2: reboot\n",
        "\0\u{1}\u{2}",
    ] {
        run_on(text, "").refuses("not a dump or a report: expected");
    }
    run_on(&CLINFO.replace('\n', "\r"), "").refuses("its lines end in CR alone");
}

#[test]
fn a_property_that_fits_no_word_is_left_out() {
    let listing = format::listing(&Inventory::sample()).to_string();
    let sound = "{ CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE";
    assert_has(&listing, sound);
    let damaged = listing.replace(sound, &format!("{sound}, 99999999999999999999999"));
    let (read, whole) = (facts(&read(damaged)), facts(&read(listing)));
    assert_eq!((invented(&read, &whole).len(), read.len()), (0, whole.len() - 1));
}

static REPORTS: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
    every_kind_of_report().into_iter().map(|(_, _, text)| text).collect()
});

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_bytes_give_a_dump_or_a_refusal(
        which: prop::sample::Index,
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..400_usize, "[ -~\t\né…]{0,4}"),
            1..30,
        ),
    ) {
        let mut bytes = which.get(&REPORTS).clone().into_bytes();
        for (at, length, text) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        if let Ok(report) = Inventory::read(&bytes[..]) {
            prop_assert_eq!(facts(&read(report.to_json())), facts(&report));
        }
    }
}
