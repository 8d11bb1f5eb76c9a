//! `doctor -- PROGRAM` on real programs. `.ci/install-release` installs them.

use super::causes::assert_says;
use crate::real::*;
use crate::rig::*;

fn list_platforms(rig: &Rig, prefix: &str) -> Run {
    let python = in_prefix(prefix, "../bin/python");
    rig.run(&["doctor", "--json", "--", &python, "-c", "import pyopencl; pyopencl.get_platforms()"])
}

#[test]
#[ignore = "needs pip's pyopencl and Intel's CPU runtime"]
fn pips_pyopencl_has_too_old_a_cpp_library_for_intels_runtime() {
    let diagnosis = list_platforms(&alone(&intel()), "pip-pyopencl").json(1);
    assert_eq!(diagnosis["findings"][0]["id"], "program-driver-failed");
    assert_says(&diagnosis["program"]["drivers"][0], "at_fault", "-linux-gnu/libstdc++.so.6");

    let (_, newer) = diagnosis["findings"][0]["fix"].as_str().unwrap().split_once('=').unwrap();
    let mended = alone(&intel()).with("LD_PRELOAD", newer.trim_matches('\''));
    let diagnosis = list_platforms(&mended, "pip-pyopencl").json(0);
    assert!(diagnosis["program"]["status"] == 0 && diagnosis["tested_devices"] == 1);
}

#[test]
#[ignore = "needs conda-forge's pyopencl and PoCL"]
fn condas_pyopencl_does_not_see_the_systems_drivers() {
    let diagnosis = list_platforms(&Rig::new(), "conda-pyopencl").json(1);
    assert_eq!(diagnosis["findings"][0]["id"], "prefix-hides-drivers");
    let mended = Rig::new().with("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/");
    assert_eq!(list_platforms(&mended, "conda-pyopencl").json(0)["program"]["status"], 0);
}

#[test]
#[ignore = "needs hashcat and PoCL"]
fn hashcat_is_healthy_although_the_first_name_that_it_tries_is_absent() {
    assert_has(
        &alone(POCL).run(&words("doctor -- hashcat --session doctor -I")).exits(0),
        "Healthy",
    );
}
