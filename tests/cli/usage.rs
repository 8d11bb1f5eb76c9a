//! Sources, destinations and exit statuses.

use crate::machines::*;
use crate::rig::*;
use std::fs;
use std::process::Stdio;

#[test]
fn no_driver_is_a_complete_answer() {
    let text = Rig::replaying(&dump([]), "").run(&[]).exits(0);
    assert!(text.starts_with("Number of platforms                               0\n"), "{text}");
    assert_has(&text, "install PoCL");
    assert!(!text.contains("H200"));
}

#[test]
#[cfg(target_os = "linux")]
fn no_library_is_a_complete_answer() {
    let rig = Rig::without_opencl();
    let text = rig.run(&["--all"]).exits(0);
    assert_has(&text, "There is no usable OpenCL library.");
    assert_has(&text, "install an OpenCL ICD loader");
    let dump = rig.run(&["--json"]).json(0);
    assert_fits_schema(&dump);
    assert_eq!(dump["loader"]["status"], "load-failed");
}

#[test]
fn the_sample_is_shown_only_when_asked_for_and_says_so() {
    let run = Rig::replaying(&dump([]), "").run(&["--all", "--or-sample"]);
    assert_has(&run.stderr, "bundled sample");
    assert_has(&run.stdout, "bundled sample");
    assert_has(&run.exits(0), "NVIDIA H200");
    assert_eq!(Rig::new().run(&["--sample", "--json"]).json(0)["source"], "sample");

    let run = Rig::replaying(&one_gpu(), "").run(&["--or-sample"]);
    assert_eq!(run.stderr, "");
    assert_has(&run.exits(0), "Zephyr 9");
}

#[test]
fn only_all_makes_a_context() {
    let rig = Rig::replaying(&one_gpu(), "context abort");
    rig.run(&["--json"]).exits(0);
    let dump = rig.run(&["--all", "--only", "platform,device", "--json"]).json(0);
    assert_eq!(dump["platforms"][0]["devices"][0]["objects"], serde_json::json!({}));
    rig.run(&["--all", "--only", "queue"]).exits(3);
}

#[test]
fn output_goes_to_a_file_whole_or_not_at_all() {
    let rig = Rig::new();
    let file = rig.file("out.json", "old");
    rig.run(&["--from", "absent.json", "-o", "out.json"]).exits(2);
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(rig.run(&["--sample", "--json", "-o", "out.json"]).exits(0), "");
    assert_eq!(fs::read_to_string(&file).unwrap(), rig.run(&["--sample", "--json"]).exits(0));
    rig.run(&["--sample", "-o", "no/folder"]).refuses("cannot write no/folder");
}

#[test]
fn a_dump_can_come_from_standard_input() {
    let rig = Rig::new();
    let input = fs::File::open(rig.file("dump.json", one_gpu().to_string())).unwrap();
    let output = rig.command(CLI).args(["--from", "-"]).stdin(input).output().unwrap();
    assert_has(&rig.outcome(output).exits(0), "Zephyr 9");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let rig = Rig::replaying(&one_gpu(), "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = rig.command(CLI).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(rig.outcome(output).to_string(), "[exit 0]\n");
}

#[test]
fn the_version_the_man_page_and_the_completions_are_there() {
    let rig = Rig::new();
    assert_has(&rig.run(&["-V"]).exits(0), cl_inventory::cl_info::REGISTRY);
    assert_has(&rig.run(&["man"]).exits(0), "or\\-sample");
    for shell in ["bash", "zsh"] {
        assert_has(&rig.run(&["completions", shell]).exits(0), "global_mem_size");
    }
}

#[test]
fn bad_usage_is_refused() {
    let rig = Rig::new();
    rig.run(&["--only", "device"]).refuses("--all");
    rig.run(&["--all", "--only", "devise"]).refuses("'device'");
    rig.run(&words("--all --only pipe --format summary")).refuses("keys are fixed");
    rig.run(&["--timeout", "0"]).refuses("above 0");
    rig.run(&["--sample", "--from", "x"]).refuses("cannot be used with");
}

#[test]
fn a_file_is_shown_by_naming_it() {
    let rig = Rig::new();
    rig.file("dump", one_gpu().to_string());
    assert_eq!(rig.run(&["dump", "-l"]), rig.run(&["--from", "dump", "-l"]));
    assert_has(&rig.run(&["dump"]).exits(0), "Zephyr 9");
    rig.run(&["absent.json"]).refuses("cannot read absent.json");
    rig.run(&["docter"]).refuses("a similar subcommand exists: 'doctor'");
    rig.run(&["dump", "--sample"]).refuses("cannot be used with");
}

const SUBCOMMANDS: [&str; 8] =
    ["doctor", "compare", "get", "check", "diff", "explain", "completions", "man"];

#[test]
fn each_help_has_examples_and_fits_the_terminal() {
    for columns in [60, 80] {
        let rig = Rig::new().with("COLUMNS", columns.to_string());
        for subcommand in [""].into_iter().chain(SUBCOMMANDS) {
            let help = rig.run(&words(&format!("{subcommand} --help"))).exits(0);
            assert_has(&help, "Examples:");
            assert!(help.lines().all(|line| line.chars().count() <= columns), "{help}");
        }
    }
}

#[test]
fn a_subcommands_help_has_only_its_own_options() {
    let help = |subcommand| Rig::new().run(&[subcommand, "--help"]).exits(0);
    for subcommand in SUBCOMMANDS {
        assert!(!help(subcommand).contains("lsplatform"), "{subcommand}");
    }
    assert!(!help("explain").contains("--filter") && !help("diff").contains("--sample"));
    assert_has(&help("check"), "KEY has A,B");
    assert_has(&Rig::new().run(&["--help"]).exits(0), "Other tools' formats:\n  clinfo-json");
    assert_has(&Rig::new().run(&["man"]).exits(0), "\\-\\-require");
}

#[test]
fn options_that_every_subcommand_takes_are_accepted_on_either_side() {
    let rig = Rig::new();
    rig.file("a.json", one_gpu().to_string());
    let shared = "-a --format json --filter gpu --match . -d 0:0 --timeout 9 -o out";
    for (command, source) in [
        ("get name", "--sample"),
        ("check", "--from a.json"),
        ("doctor", "--sample"),
        ("diff a.json a.json", ""),
        ("explain name", "--from a.json"),
        ("completions fish", "--sample"),
        ("man", "--or-sample"),
    ] {
        rig.run(&words(&format!("{shared} {command} {source}"))).exits(0);
        rig.run(&words(&format!("{source} {command} {shared}"))).exits(0);
    }
}

#[test]
#[cfg(unix)]
fn clinfos_list_is_json_too() {
    let rig = Rig::replaying(&several(), "");
    std::os::unix::fs::symlink(CLI, rig.path("clinfo")).unwrap();
    assert_eq!(
        rig.run_program(rig.path("clinfo"), &["--list", "--json"]).json(0),
        serde_json::json!({
            "platforms": ["Acme CL", "Idle CL", "Other CL"],
            "devices": [
                {"online": ["Breeze 2", "Zephyr 9"]},
                {"online": []},
                {"online": ["Gale 1", "Calm 3", "Loom"]},
            ],
        })
    );
    rig.run(&["--list", "--json"]).refuses("--list goes only with");
}

#[test]
#[cfg(target_os = "linux")]
fn what_a_driver_with_no_device_printed_is_passed_on() {
    let empty = Rig::replaying(&dump([platform("Idle CL", [])]), "devices print");
    let working = Rig::replaying(&one_gpu(), "devices print");
    for options in ["", "-l"] {
        let stderr = empty.run(&words(options)).stderr;
        assert_has(&stderr, "libacme.so has no device, and printed: a warning on stderr");
        assert_eq!(working.run(&words(options)).stderr, "");
    }
}

#[test]
fn a_bug_report_names_the_system_only_if_it_is_of_this_machine() {
    let names_the_system = |options: &str| {
        let rig = Rig::replaying(&one_gpu(), "");
        let report = rig.run(&words(&format!("--format markdown {options}"))).exits(0);
        report.lines().any(|line| line.starts_with("System "))
    };
    assert_eq!(["", "--sample", "--from acme.json"].map(names_the_system), [true, false, false]);
}

#[test]
fn the_short_help_fits_a_screen_and_leaves_the_rest_to_the_long_one() {
    let short = Rig::new().run(&["-h"]).exits(0);
    assert!(short.lines().count() <= 45, "{short}");
    assert!(short.lines().all(|line| line.chars().count() <= 80), "{short}");
    let long = Rig::new().run(&["--help"]).exits(0);
    assert!(long.contains("cts-json") && !short.contains("cts-json"));
    for command in words("list doctor get check build compare diff explain") {
        assert!(Rig::new().run(&[command, "-h"]).exits(0).lines().count() <= 45, "{command}");
    }
}
