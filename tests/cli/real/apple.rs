//! Apple's framework, as a mock and in the reports of real Macs.

use crate::rig::{Rig, assert_has, from, reference_data, repository, words};
use serde_json::Value as Json;

const FRAMEWORK: &str = "Frameworks/OpenCL.framework/OpenCL";

/// What a live run on the mock saves. `options` are the C compiler's.
fn dump_of_mock(options: &[&str]) -> Json {
    let rig = Rig::new();
    let framework = rig.file(FRAMEWORK, "");
    let mut compiler = rig.command("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&framework).args(options);
    let source = repository().join("tests/fixtures/apple_framework.c");
    assert!(compiler.arg(source).status().unwrap().success());
    rig.with("OPENCL_DYLIB_PATH", framework).run(&["--json"]).json(0)
}

#[track_caller]
fn assert_no_linux_advice(diagnosis: &str) {
    for word in ["apt ", "sudo", ".icd", "-icd", "LD_LIBRARY_PATH", "dmesg", "ldd"] {
        assert!(!diagnosis.contains(word), "{word} is in:\n{diagnosis}");
    }
}

#[test]
#[ignore = "needs a C compiler and the OpenCL headers"]
fn the_framework_is_its_own_driver_and_its_handles_are_never_followed() {
    let dump = dump_of_mock(&[]);
    assert_eq!(dump["drivers"].as_array().unwrap().len(), 1, "the host's drivers are listed");
    assert_eq!(dump["drivers"][0]["library"], FRAMEWORK);
    assert_eq!(from(&dump, &words("get name --filter cpu")).exits(0), "Mock CPU\n");
    assert_no_linux_advice(&from(&dump, &words("doctor -v")).exits(0));
}

#[test]
#[ignore = "needs a C compiler and the OpenCL headers"]
fn a_mac_with_no_device_gets_a_macs_advice() {
    let dump = dump_of_mock(&["-DNO_DEVICE"]);
    let diagnosis = from(&dump, &words("doctor -v")).exits(1);
    assert_has(&diagnosis, "the Console app");
    assert_no_linux_advice(&diagnosis);
}

#[test]
#[ignore = "needs clinfo's reports from other people's machines"]
fn reports_of_real_macs_are_healthy_and_get_no_linux_advice() {
    for file in
        ["public-reports/apple-intel-uhd630-radeon560x.txt", "public-dumps/apple-m1.clinfo.txt"]
    {
        let report = reference_data(file);
        let doctor = |more: &[&str]| {
            Rig::new().run(&[&["doctor", "-v", "--from", report.to_str().unwrap()], more].concat())
        };
        assert_no_linux_advice(&doctor(&[]).exits(0));
        assert_no_linux_advice(&doctor(&["--filter", "gpu:9"]).exits(1));
    }
}
