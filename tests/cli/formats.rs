//! What each format prints.

#[cfg(target_os = "linux")]
mod browser;
mod compare;
mod layout;
mod redaction;

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::json;

/// The options of each format, and whether it prints JSON.
pub const FORMATS: [(&str, bool); 16] = [
    ("", false),
    ("--all", false),
    ("-l", false),
    ("--raw", false),
    ("--format summary", false),
    ("--format markdown", false),
    ("--format html", false),
    ("--format images", false),
    ("--format device-info", false),
    ("--format lsplatform --verbosity 2", false),
    ("--format urinfo -v", false),
    ("--format easycl", false),
    ("--format cts-list", false),
    ("--format cts-json", true),
    ("--format clinfo-json", true),
    ("--json", true),
];

fn on_each_machine(options: &str) -> String {
    let machines = [
        ("one device", one_gpu()),
        ("several platforms, one with no device", several()),
        ("no platform", dump([])),
        ("failed keys", with_failed_keys()),
        ("awkward names", with_awkward_names()),
    ];
    let runs = machines
        .map(|(title, machine)| format!("==== {title}\n{}", from(&machine, &words(options))));
    runs.concat()
}

#[test]
fn overview() {
    assert_snapshot!(from(&recorded(&["nvidia-h200", "mesa-clover"]), &[]));
}

#[test]
fn listing() {
    assert_snapshot!(from(&recorded(&["oclgrind"]), &["--all"]));
}

#[test]
fn listing_of_objects() {
    assert_snapshot!(
        Rig::new().run(&words("--sample --all --only queue,image_formats,pipe,program,profiling"))
    );
}

#[test]
fn short_formats() {
    for name in ["summary", "device-info", "lsplatform", "urinfo", "easycl", "cts-list", "cts-json"]
    {
        assert_snapshot!(name, on_each_machine(&format!("--format {name}")));
    }
    assert_snapshot!("lsplatform-2", on_each_machine("--format lsplatform -vv"));
    assert_snapshot!(
        "list",
        on_each_machine("-l") + &from(&several(), &words("-l --raw")).to_string()
    );
}

#[test]
fn short_formats_of_recorded_drivers() {
    let machine = recorded(&CAPTURES);
    let formats =
        ["summary", "device-info", "lsplatform", "urinfo", "cts-list", "cts-json", "easycl -d 0:0"];
    assert_snapshot!(
        formats.map(|name| from(&machine, &words(&format!("--format {name}"))).exits(0)).join("\n")
    );
}

#[test]
fn long_formats() {
    let mut machine = with_failed_keys();
    machine["loader"] = json!({"library": "libOpenCL.so.1", "status": "ok", "info": {"CL_ICDL_NAME": "OpenCL ICD Loader"}});
    machine["layers"] = json!([{"library": "a.so", "status": "ok", "info": {"CL_LAYER_NAME": "layer_a"}}, {"library": "b.so", "status": "ok"}]);
    assert_snapshot!("urinfo-v", from(&machine, &words("--format urinfo -v")));
    assert_snapshot!("raw", from(&machine, &words("--raw --all")));
    assert_snapshot!(
        "clinfo-json",
        from(
            &recorded(&["nvidia-h200"]),
            &words(
                "--format clinfo-json --prop type --prop pci --prop uid --prop numeric --prop c_all"
            )
        )
    );
    assert_snapshot!("markdown", from(&with_awkward_names(), &words("--format markdown")));
}

#[test]
fn lsplatform_has_three_verbosities() {
    let at = |level| from(&one_gpu(), &["--format", "lsplatform", "--verbosity", level]);
    assert_eq!(at("1").exits(0), at("2").exits(0).split("      # 0").next().unwrap());
    assert_has(&at("3").stderr, "using 0");
    assert_eq!(at("3").exits(0), at("0").exits(0));
}

#[test]
fn no_format_lets_a_drivers_text_steer_a_terminal() {
    for (options, is_json) in
        FORMATS.into_iter().chain([("get name", false), ("check", false), ("doctor", false)])
    {
        let text = from(&with_awkward_names(), &words(options)).exits(0);
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{options}"
        );
        assert!(!is_json || serde_json::from_str::<serde_json::Value>(&text).is_ok(), "{options}");
    }
}
