//! Choosing devices.

use crate::formats::FORMATS;
use crate::machines::*;
use crate::rig::*;

fn names(options: &[&str]) -> String {
    from(&several(), &[&["get", "name"], options].concat()).exits(0).trim().replace('\n', ", ")
}

#[test]
fn each_selector_takes_what_the_manual_says() {
    for (options, expected) in [
        ("--filter gpu", "Zephyr 9, Gale 1"),
        ("--filter opencl:gpu:1", "Gale 1"),
        ("--filter 1:GPU", "Gale 1"),
        ("--filter 1", "Zephyr 9"),
        ("--filter gpu:9,cpu", "Breeze 2, Calm 3"),
        ("--filter cuda:gpu,accelerator", "Loom"),
        ("--match ^Other.*/.(G|L)", "Gale 1, Loom"),
        ("-d 2:1 -d 0:0", "Breeze 2, Calm 3"),
        ("--match Other --filter gpu:1,cpu:0", "Gale 1"),
    ] {
        assert_eq!(names(&words(options)), expected, "{options}");
    }
}

#[test]
fn options_count_on_both_sides_of_a_subcommand() {
    assert_eq!(
        from(&several(), &words("--match get -d 0:0 --match e get name -d 0:1")).exits(0),
        "Breeze 2\nZephyr 9\n"
    );
    from(&several(), &words("--sample get name")).refuses("cannot be used with");
}

#[test]
fn selection_never_renumbers_even_through_a_dump() {
    let saved = from(&several(), &words("--json -d 2:1")).json(0);
    assert_eq!(
        (&saved["platforms"][0]["index"], &saved["platforms"][0]["devices"][0]["index"]),
        (&2.into(), &1.into())
    );
    assert_eq!(saved["platforms"][0]["devices"][0]["filter"], "opencl:cpu:1");
    assert_eq!(from(&saved, &words("get name --filter opencl:cpu:1 -d 2:1")).exits(0), "Calm 3\n");
    assert_eq!(from(&saved, &words("get name --filter 3")).exits(0), "Calm 3\n");
    from(&saved, &words("get name --filter cpu:0,0")).exits(1);
}

#[test]
fn every_printed_filter_string_selects_its_device() {
    let machine = recorded(&CAPTURES);
    for device in machine["platforms"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|platform| platform["devices"].as_array().unwrap())
    {
        let name = from(&machine, &["get", "name", "--filter", device["filter"].as_str().unwrap()])
            .exits(0);
        assert_eq!(name.trim_end_matches('\n'), device["info"]["CL_DEVICE_NAME"]);
    }
}

#[test]
fn every_format_takes_a_selector() {
    for (options, _) in FORMATS {
        let text = from(&several(), &words(&format!("{options} --filter gpu:1"))).exits(0);
        assert_has(&text, "Gale 1");
        assert_eq!(text.contains("Zephyr 9"), options.contains("cts-list"), "{options}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn objects_are_made_only_on_selected_devices() {
    let run = Rig::replaying(&several(), "context abort").run(&words("--all --filter gpu:1"));
    assert_eq!(run.stderr, "clinfo-gen: libacme.so: SIGABRT in clCreateContext, on device 0\n");
    assert_has(&run.exits(3), "Device 2:0, not made");
}

#[test]
fn one_device_is_a_gpu_by_default_and_the_first_match_of_a_pattern() {
    let picked = |options: &str| {
        from(&several(), &words(&format!("--format cts-json {options}"))).json(0)["device-name"]
            .clone()
    };
    assert_eq!(picked(""), "Zephyr 9");
    assert_eq!(picked("--filter accelerator,cpu:1"), "Calm 3");
    assert_eq!(picked("--match Acme"), "Breeze 2");
}

#[test]
fn bad_and_fruitless_selectors() {
    let selectors = [
        "--filter opencl:gpuu:0",
        "--filter cpu,gpu:cpu",
        "--filter gpu:",
        "--filter gpu:-1",
        "--match (",
        "--filter hip",
        "-d 1:0",
        "--filter cpu --format cts-list",
    ];
    insta::assert_snapshot!(
        selectors.map(|options| from(&one_gpu(), &words(options)).to_string()).concat()
    );
    from(&one_gpu(), &words("-d 0")).refuses("such as 0:1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_backend_is_asked_if_it_is_named_and_says_why_it_has_no_device() {
    let rig = Rig::replaying(&one_gpu(), "").with("LD_LIBRARY_PATH", "lib");
    // An empty file is found before any such library that this host has.
    rig.file("lib/libze_loader.so.1", "");
    std::fs::copy(replay_driver(), rig.path("lib/libcuda.so.1")).unwrap();
    let rows = |options: &str| {
        let run = rig.run(&words(&format!("get type {options}")));
        (run.stdout.lines().count(), run.stderr)
    };
    assert_eq!(rows(""), (1, "".into()));
    assert_eq!(rows("--backend opencl,CUDA"), (2, "".into()));
    assert_eq!(rows("--filter cuda:gpu"), (1, "".into()));
    let (count, stderr) = rows("--backend all");
    assert_eq!(count, 2);
    assert_has(&stderr, "Level Zero has no device: ");
    assert_has(&rows("--from acme.json --filter cuda").1, "was made without --backend cuda");
    rig.run(&words("--backend hip")).refuses("cuda, level_zero, all");

    let verdict = rig.run(&words("check --run --filter cuda")).exits(1);
    assert_has(&verdict, "the test kernel runs only on OpenCL's devices");

    rig.run(&words("--backend cuda --json -o with-cuda.json")).exits(0);
    rig.run(&words("diff with-cuda.json --live")).exits(0);
    rig.file("lib/libcuda.so.1.faults", "gpus 0");
    assert_has(&rig.run(&words("diff with-cuda.json --live --backend cuda")).exits(1), "removed");
}
