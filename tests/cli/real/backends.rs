//! Intel's real Level Zero driver on a simulated GPU, beside dpctl and beside OpenCL.

use super::in_prefix;
use super::intel_gpu::simulating;
use crate::rig::{assert_has, words};

#[test]
#[ignore = "needs Intel's GPU drivers and dpctl"]
fn level_zeros_device_is_described_as_dpctl_describes_it() {
    for family in ["tgllp", "dg2"] {
        // dpctl crashes on Debian's old loader, so a newer one comes first.
        let drivers = in_prefix("intel-gpu/usr", "x86_64-linux-gnu");
        let path = [in_prefix("level-zero", ""), in_prefix("dpctl", ""), drivers].join(":");
        let rig = simulating(family).with("LD_LIBRARY_PATH", path);
        let python = in_prefix("dpctl", "../bin/python");
        let script = "import dpctl; dpctl.SyclDevice('level_zero:gpu:0').print_device_info()";
        let theirs = rig.run_program(python, &["-c", script]).exits(0);
        assert_has(&theirs, "Filter string   level_zero:gpu:0");

        let ours = rig.run(&words("--filter level_zero:gpu:0 --format device-info")).exits(0);
        // dpctl has dropped that line.
        let ours = ours.replace("    Profile         FULL_PROFILE\n", "");
        assert_eq!(ours.trim_end(), theirs.trim_end());
    }
}

#[test]
#[ignore = "needs Intel's GPU drivers"]
fn level_zeros_answers_are_those_of_opencl_on_the_same_card() {
    let in_the_manual = ["CL_DEVICE_EXTENSIONS", "CL_DEVICE_VERSION", "CL_DRIVER_VERSION"];
    for family in ["skl", "icllp", "tgllp", "dg1", "dg2"] {
        let rig = simulating(family);
        let dump = rig.run(&words("--backend level_zero --json")).json(0);
        let opencl = &dump["platforms"][0]["devices"][0]["info"];
        let level_zero = &dump["backends"][0]["platforms"][0]["devices"][0]["info"];
        // A simulated GPU has no PCI address.
        assert_eq!(level_zero.as_object().unwrap().len(), 21, "{level_zero:#}");
        for (key, value) in level_zero.as_object().unwrap() {
            assert!(
                opencl[key] == *value || in_the_manual.contains(&key.as_str()),
                "{family}: {key} is {value}, and in OpenCL {}",
                opencl[key]
            );
        }
    }
}

#[test]
#[ignore = "needs Intel's GPU drivers"]
fn level_zero_testifies_to_a_gpu_whose_opencl_driver_is_not_registered() {
    let rig = simulating("tgllp");
    rig.file("vendors/README", "");
    let folder = rig.path("vendors");
    let report = rig.with("OCL_ICD_VENDORS", folder).run(&["doctor"]).exits(1);
    assert_has(&report, "Level Zero lists level_zero:gpu:0");
}
