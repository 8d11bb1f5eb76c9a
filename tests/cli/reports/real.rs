//! The real clinfo's reports of real drivers, and the reports that people posted.

use super::pasting::*;
use super::properties::*;
use crate::real::{alone, drivers, intel_gpu};
use crate::rig::*;
use cl_inventory::Inventory;
use cl_inventory::cl_info::device;
use std::fs;

/// The devices of the reports that `expected.tsv` does not cover, with their compute units.
const MORE_REPORTS: [(&str, &[u32]); 5] = [
    ("adreno-fd643-rusticl.clinfo.txt", &[9999]),
    ("amd-gfx90c-nvidia-intel-windows.amd-clinfo.txt", &[8, 16, 16]),
    ("apple-m1.clinfo.txt", &[8]),
    ("intel-uhd-cpu-fpgaemu.clinfo.txt", &[8, 8, 24]),
    ("nvidia-rtx3050-intel-cpu-fpgaemu.clinfo.txt", &[12, 12, 20]),
];

fn posted(path: &str) -> String {
    fs::read_to_string(reference_data(path)).unwrap()
}

fn names_of_posted_reports() -> Vec<String> {
    let files = reference_data("public-reports").read_dir().unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".txt")).collect()
}

/// The lines that `expected.tsv` should have for a report.
fn rows_of(name: &str, report: &Inventory) -> Vec<String> {
    let facts = facts(report);
    let mut rows = Vec::new();
    for platform in &report.platforms {
        for each in &platform.devices {
            let fact = |key: &str| facts.get(&format!("{}:{} {key}", platform.index, each.index));
            let keys = [
                device::NAME.info(),
                device::DRIVER_VERSION.info(),
                device::MAX_COMPUTE_UNITS.info(),
                device::GLOBAL_MEM_SIZE.info(),
                device::MAX_WORK_GROUP_SIZE.info(),
            ];
            let values = keys.map(|key| fact(key.name()).cloned().unwrap_or_default()).join("\t");
            let list = each.info().extensions().ok();
            let extensions = list.map(|list| list.split_whitespace().count().to_string());
            let extensions = extensions.unwrap_or_default();
            rows.push(format!(
                "{name}\t{}\t{}\t{values}\t{extensions}",
                platform.index, each.index
            ));
        }
    }
    rows
}

#[test]
#[ignore = "needs reports from other people's machines"]
fn posted_reports_have_the_expected_devices_and_values() {
    let table = posted("public-reports/expected.tsv");
    let names = names_of_posted_reports();
    assert!(names.len() >= 38);
    for name in names {
        let expected = table.lines().filter(|row| row.starts_with(&format!("{name}\t")));
        let report = read(posted(&format!("public-reports/{name}")));
        let mut expected = Vec::from_iter(expected.map(str::to_owned));
        // The table takes the rows after its `...` for the first device's. They could be any of seven.
        if name == "amd-pal-gfx900-elided.txt" {
            expected = vec![format!("{name}\t0\t0\t\t\t56\t\t\t")];
        }
        assert_eq!(rows_of(&name, &report), expected);
    }
    for (name, units) in MORE_REPORTS {
        let report = read(posted(&format!("public-dumps/{name}")));
        let read = report.devices().map(|device| device.info().max_compute_units().unwrap());
        assert_eq!(Vec::from_iter(read), units, "{name}");
    }
}

#[test]
#[ignore = "needs reports from other people's machines"]
fn posted_reports_lose_nothing_to_harmless_changes_and_gain_nothing_from_damage() {
    let mut faults = Vec::new();
    for name in names_of_posted_reports() {
        let text = posted(&format!("public-reports/{name}")).replace('\r', "");
        // The changes start from what the program printed, without the post around it.
        let lines =
            text.split_inclusive('\n').filter(|line| !["```", "~~~"].contains(&line.trim()));
        let text = String::from_iter(lines.map(|line| line.trim_start_matches(['>', '`'])));
        faults.extend(faults_of_harmless_changes(&name, &text, seeds(10)));
        if !read(&text).import.unwrap().is_cut_short {
            faults.extend(faults_of_damage(&name, &text, &read(&text), seeds(20)));
        }
    }
    assert_none(&faults);
}

#[test]
#[ignore = "needs clinfo and the drivers that .ci/run installs"]
fn clinfos_text_has_nine_tenths_of_its_json_and_only_our_values() {
    for rig in drivers().iter().map(|driver| alone(driver)).chain([intel_gpu::simulating("dg2")]) {
        let clinfo = |options| read(rig.run_program("clinfo", &words(options)).exits(0));
        let live =
            read(rig.run(&words("--all --json --only loader,platform,device,work_group")).exits(0));
        let in_json = facts(&clinfo("--json"));
        for options in ["", "--raw"] {
            let in_text = facts(&clinfo(options));
            let covered = in_json.keys().filter(|place| in_text.contains_key(*place)).count();
            let name = &in_text["0:0 CL_DEVICE_NAME"];
            println!("{name} {options}: {covered} of {}", in_json.len());
            assert!(covered * 10 >= in_json.len() * 9 && covered > 70);
            assert_eq!(invented(&in_text, &facts(&live)), [""; 0]);
        }
    }
}

#[test]
#[ignore = "needs clinfo, its loader and reports from other people's machines"]
fn clinfo_lists_the_devices_of_posted_reports_through_the_replay_driver() {
    for (name, device) in [
        ("amd-rocm-fiji-quoted.txt", "gfx803"),
        ("amd-rocm-gfx1100-wsl.txt", "gfx1100"),
        ("amd-clover-orca-rx580-list.txt", "Ellesmere"),
        ("mali-g610-rk1-indented.txt", "Mali-LODX r0p0"),
    ] {
        let report = reference_data(&format!("public-reports/{name}"));
        let rig = alone(replay_driver().to_str().unwrap()).with("CL_REPLAY", report);
        assert_has(&rig.run_program("clinfo", &["-l"]).exits(0), &format!("Device #0: {device}\n"));
        let again = read(rig.run_program("clinfo", &[]).exits(0));
        assert!(again.devices().any(|each| each.info().name().unwrap() == device));
    }
}

#[test]
#[ignore = "needs other people's reports, in REFERENCE_DATA"]
fn a_kernel_that_clinfo_could_not_make_is_a_failed_build_with_its_log() {
    let report = reference_data("public-reports/amd-clover-rx7600-warnings.txt");
    let diagnosis = Rig::new().run(&["doctor", "--json", report.to_str().unwrap()]).json(1);
    assert_eq!(diagnosis["findings"][0]["id"], "build-failed");
    assert_has(diagnosis["findings"][0]["fix"].as_str().unwrap(), "libclc");
}
