//! `get`, `check`, `diff` and the summary, on many files at once.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

fn node(version: &str, extensions: &str) -> Json {
    let keys = json!({"CL_DRIVER_VERSION": version, "CL_DEVICE_EXTENSIONS": extensions});
    dump([platform("Acme CL", [with(device("Zephyr 9", "GPU"), keys)])])
}

fn fleet() -> Rig {
    let rig = Rig::new();
    rig.file("fleet/new.json", node("7.2", "cl_khr_fp16").to_string());
    rig.file("fleet/old.json", node("7.0", "cl_khr_fp64").to_string());
    rig.file("fleet/.gitkeep", "");
    rig.file("fleet/.DS_Store", "\0\0\0\u{1}Bud1");
    rig.file("empty-handed.json", dump([]).to_string());
    let names_only = json!({"online": [{"CL_DEVICE_NAME": "Gale 1"}]});
    rig.file("clinfo.json", json!({"platforms": [{}], "devices": [names_only]}).to_string());
    rig
}

#[test]
fn each_row_starts_with_its_file() {
    let commands = [
        "get name driver_version --from fleet --from empty-handed.json --from clinfo.json",
        "get driver_version --from fleet --json",
        "check cl_khr_fp16 --from fleet --from empty-handed.json --from clinfo.json",
        "check cl_khr_fp16 --from fleet/old.json --from clinfo.json --json",
        "check driver_version>=7 --from fleet",
        "--format summary fleet empty-handed.json",
        "--format summary --from fleet --filter cpu",
    ];
    let rig = fleet();
    assert_snapshot!(transcript(&commands, |arguments| rig.run(arguments)));
}

#[test]
fn a_file_that_cannot_be_read_costs_only_itself() {
    let rig = fleet();
    rig.file("fleet/dead.json", "");
    rig.file("fleet/killed.json", "{\"format\": 1, \"platforms\": [");
    for command in ["get name --from", "check --from", "--format summary --from", "diff"] {
        let run = rig.run(&words(&format!("{command} fleet")));
        assert_has(&run.stderr, "fleet/dead.json: the file is empty");
        assert_has(&run.stderr, "fleet/killed.json: truncated");
        let text = run.exits(2);
        assert_has(&text, "fleet/new.json");
        assert_has(&text, "fleet/old.json");
    }
}

#[test]
fn no_dump_in_a_folder_is_passed_over() {
    for name in ["node2/home/dump.json", ".hidden.json", "node2/.cache/dump"] {
        let rig = Rig::new();
        rig.file("fleet/node1.json", node("7.2", "").to_string());
        rig.file(&format!("fleet/{name}"), node("7.0", "").to_string());
        assert_has(
            &rig.run(&words("check driver_version>=7.1 --from fleet")).exits(1),
            "1 pass, 1 fail",
        );

        rig.file(&format!("fleet/{name}"), r#"{"format": 1, "regis"#);
        rig.file("fleet/node3.json", node("7.2", "").to_string());
        assert_has(&rig.run(&words("check --from fleet")).exits(2), "2 pass, 0 fail, 1 unknown");
        rig.run(&words("diff fleet")).exits(2);
    }
}

#[test]
#[cfg(unix)]
fn a_circle_of_links_is_read_once() {
    let rig = fleet();
    std::os::unix::fs::symlink(".", rig.path("fleet/again")).unwrap();
    assert_eq!(rig.run(&words("get name --from fleet")).exits(0).lines().count(), 2);
}

#[test]
fn the_counts_of_several_files_are_of_machines() {
    let rig = Rig::new();
    let gpu = || device("Zephyr 9", "GPU");
    let small = with(gpu(), json!({"CL_DEVICE_MAX_COMPUTE_UNITS": 2}));
    rig.file("f/two.json", dump([platform("A", [gpu(), gpu()])]).to_string());
    rig.file("f/small.json", dump([platform("A", [small])]).to_string());
    rig.file("f/list.txt", "Platform #0: Acme\n `-- Device #0: Zephyr\n");
    let counts = |status| {
        let verdict = rig.run(&words("check --json max_compute_units>8 --from f")).json(status);
        json!([verdict["needed"], verdict["met"], verdict["unknown"]])
    };
    assert_eq!(counts(1), json!([3, 1, 1]));
    rig.file("f/dead.json", "");
    assert_eq!(counts(2), json!([4, 1, 2]));
}

#[test]
fn a_machine_that_passes_on_another_device_is_not_shut_out() {
    let rig = Rig::new();
    let gpu =
        |extensions| with(device("Zephyr 9", "GPU"), json!({"CL_DEVICE_EXTENSIONS": extensions}));
    for (name, devices) in [
        ("mixed", vec![gpu(""), gpu("cl_khr_fp16 cl_khr_fp64")]),
        ("split", vec![gpu("cl_khr_fp16"), gpu("cl_khr_fp64")]),
        ("doubles", vec![gpu("cl_khr_fp64")]),
        ("bare", vec![gpu("")]),
        ("empty", vec![]),
    ] {
        rig.file(&format!("f/{name}"), dump([platform("A", devices)]).to_string());
    }
    rig.file("f/list", "Platform #0: Acme\n `-- Device #0: Zephyr\n");
    let text = rig.run(&words("check --failing cl_khr_fp64 cl_khr_fp16 f")).exits(1);
    assert!(!text.contains("mixed") && !text.contains("list "), "{text}");
    let ending = "\
Machines shut out by
  2  cl_khr_fp16 (1 unknown)
  1  cl_khr_fp64 (1 unknown)
  1  the conditions together, and none of them alone
  1  having too few devices
failed: of 6 machines, 1 pass, 4 fail, 1 unknown
";
    assert!(text.ends_with(ending), "{text}");
}

#[test]
fn a_natural_guess_works_or_names_what_does() {
    let rig = fleet();
    rig.file("needs.txt", "cl_khr_fp64\n");
    let commands = [
        "get filter cl_khr_fp64 fleet",
        "get name --sample --filter nvidia",
        "get name --sample --filter amd",
        "get name --sample --filter h200",
        "get vram --sample",
        "get fp64 --sample",
        "get cl_khr_fp46 --sample",
        "get gpu --sample",
        "get fleet",
        "check fleet/new.json",
        "check needs.txt",
        "check cl_khr_fp64 absent/",
        "check gpu --sample",
    ];
    // Each system has its own words for a missing file.
    let missing = std::io::Error::from_raw_os_error(2).to_string();
    let said = transcript(&commands, |arguments| rig.run(arguments));
    assert_snapshot!(said.replace(&missing, "[no such file]"));
}

#[test]
fn only_diff_passes_over_a_note_among_dumps() {
    let rig = fleet();
    rig.file("fleet/notes.txt", "racked in May");
    let run = rig.run(&words("diff fleet"));
    assert_has(&run.stderr, "fleet/notes.txt: skipped");
    run.exits(1);
    rig.run(&words("check --from fleet")).exits(2);
}

#[test]
fn the_order_is_that_of_the_names_however_long_each_file_takes() {
    let rig = Rig::new();
    let mut expected = String::new();
    for number in 100..200 {
        let padding = " ".repeat(if number % 7 == 0 { 200_000 } else { 0 });
        rig.file(&format!("fleet/{number}"), format!("{}{padding}", node(&number.to_string(), "")));
        expected += &format!("fleet/{number}\t{number}\n");
    }
    let text = rig.run(&words("get driver_version --from fleet")).exits(0);
    assert_eq!(text.replace('\\', "/"), expected);
}

#[test]
fn a_second_file_is_refused_where_only_one_can_be_shown() {
    let rig = fleet();
    for command in ["", "--json", "-l"] {
        for from in ["--from fleet", "--from fleet/new.json --from fleet/old.json"] {
            rig.run(&words(&format!("{command} {from}"))).refuses("no second --from");
        }
    }
    std::fs::create_dir(rig.path("nothing")).unwrap();
    rig.run(&words("check --from nothing")).refuses("the folder nothing has no file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_in_one_dump_is_named_with_its_file() {
    let rig = fleet();
    let crashed = Rig::replaying(&one_gpu(), "CL_DEVICE_VENDOR abort").run(&["--json"]).exits(3);
    rig.file("fleet/crashed.json", crashed);
    let run = rig.run(&words("get name --from fleet"));
    assert_has(&run.stderr, "fleet/crashed.json: libacme.so: SIGABRT");
    assert_eq!(run.exits(3).lines().count(), 3);
}
