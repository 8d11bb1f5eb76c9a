//! Our values beside clinfo's, and scripts that were written for clinfo.

use super::*;
use crate::machines::recorded;
use crate::rig::*;
use std::collections::BTreeSet;

/// clinfo leaves out bits that it has no name for, or does not expect of doubles.
const SPELT_IN_PART: [&str; 3] = ["COMMAND_BUFFER_CAPABILITIES", "_FP_CONFIG", "MUTABLE_DISPATCH"];

/// Each real driver alone, and NVIDIA's recorded answers.
fn machines() -> impl Iterator<Item = Rig> {
    let nvidia = Rig::new();
    let replay = nvidia.driver("nvidia", &recorded(&["nvidia-h200"]), "");
    let real = drivers().into_iter().chain([CLOVER.into()]).map(|driver| alone(&driver));
    real.chain([nvidia.with("OCL_ICD_VENDORS", replay)])
}

#[test]
#[ignore = "needs clinfo and the drivers that .ci/run installs"]
fn every_value_in_clinfos_json_is_ours() {
    for rig in machines() {
        let theirs = rig.run_program("clinfo", &["--json"]).json(0);
        let ours = rig.run(&words("--format clinfo-json")).json(0);
        let mut compared = 0;
        for place in ["/platforms/0", "/devices/0/online/0", "/icd_loader"] {
            for (key, value) in
                theirs.pointer(place).and_then(Json::as_object).into_iter().flatten()
            {
                if key.starts_with("CL_")
                    && !key.starts_with("CL_KERNEL")
                    && !value.to_string().contains(": error")
                {
                    let part = if SPELT_IN_PART.iter().any(|part| key.contains(part)) {
                        "/raw"
                    } else {
                        ""
                    };
                    assert_eq!(
                        ours.pointer(&format!("{place}/{key}{part}")),
                        value.pointer(part),
                        "{key}"
                    );
                    compared += 1;
                }
            }
        }
        let least = if theirs["platforms"][0]["CL_PLATFORM_NAME"] == "Clover" { 8 } else { 70 };
        assert!(compared >= least, "{compared}");
    }
}

#[test]
#[ignore = "needs clinfo and the drivers that .ci/run installs"]
fn every_line_of_clinfos_raw_output_is_ours() {
    for rig in machines() {
        for options in ["--raw", "--prop name"].map(words) {
            let (theirs, ours) =
                (rig.run_program("clinfo", &options).exits(0), rig.run(&options).exits(0));
            let differs = |line: &&str| {
                SPELT_IN_PART
                    .iter()
                    .chain(&["CL_KERNEL_", ": error"])
                    .any(|part| line.contains(part))
            };
            let theirs = BTreeSet::from_iter(theirs.lines().filter(|line| !differs(line)));
            assert!(theirs.len() > 1);
            assert_eq!(&theirs - &BTreeSet::from_iter(ours.lines()), BTreeSet::new());
        }
    }
}

/// NVIDIA's recorded GPU, two devices of PoCL and an empty platform.
fn mixed() -> Rig {
    let rig = Rig::new().with("POCL_DEVICES", "pthread basic");
    let nvidia = rig.driver("nvidia", &recorded(&["nvidia-h200"]), "");
    in_order(rig, &[POCL, CLOVER, nvidia.to_str().unwrap()])
}

#[test]
#[ignore = "needs clinfo and Debian's drivers"]
fn the_list_is_clinfos_byte_for_byte() {
    let rig = mixed();
    for options in
        ["-l", "-l --raw", "-l -d 1:0", "-l -d 1:1", "-d 1:1 --prop device_name"].map(words)
    {
        assert_eq!(rig.run(&options).exits(0), rig.run_program("clinfo", &options).exits(0));
    }
    assert_eq!(alone("/dev/null").run(&["-l"]).to_string(), "[exit 0]\n");
}

#[test]
#[ignore = "needs clinfo, jq and Debian's drivers"]
fn pipelines_written_for_clinfo_give_the_same_answer() {
    let rig = mixed();
    std::os::unix::fs::symlink(CLI, rig.path("clinfo")).unwrap();
    for (pipeline, answer) in [
        ("| grep 'Device Name' | grep -o H200 | uniq", "H200"),
        ("| grep -c 'Device Type.*GPU'", "1"),
        ("| awk '/Driver Version/ && !seen++ {print $3 ~ /^580[.]/}'", "1"),
        (
            "| awk '/Platform Name/ {name = $3} /Number of devices/ && name == \"NVIDIA\" {print $4}'",
            "1",
        ),
        ("-l | grep -c Device", "3"),
        ("--raw | awk '/#PLATFORMS/ {print $2}'", "3"),
        (
            "--json | jq -r '[.devices[].online[] | select(.CL_DEVICE_TYPE.raw == 4)][0].CL_DEVICE_NAME'",
            "NVIDIA H200",
        ),
        (
            "--json | jq '.devices[].online[] | select(.CL_DEVICE_PCI_BUS_INFO_KHR // \"\" | startswith(\"PCI-E, 0000:\")) | .CL_DEVICE_GLOBAL_MEM_SIZE / 1e9 | floor'",
            "150",
        ),
    ] {
        for program in ["clinfo", "./clinfo"] {
            let script = format!("timeout 60 {program} {pipeline}");
            assert_eq!(rig.run_program("sh", &["-c", &script]).exits(0).trim(), answer, "{script}");
        }
    }
}
