//! CUDA and Level Zero, with the replay driver standing in for their libraries.

use crate::machines::{captured, dump, one_gpu, several};
use crate::rig::{Rig, assert_fits_schema, assert_has, from, replay_driver, transcript, words};
use serde_json::{Value as Json, json};

const CUDA: &str = "lib/libcuda.so.1";
const LEVEL_ZERO: &str = "lib/libze_loader.so.1";

/// OpenCL serves `opencl`. Each backend has these lines of faults, or is absent.
fn machine(opencl: &Json, cuda: Option<&str>, level_zero: Option<&str>) -> Rig {
    let rig = Rig::replaying(opencl, "");
    for (library, faults) in [(CUDA, cuda), (LEVEL_ZERO, level_zero)] {
        // An empty file is found before any such library that this host has.
        let path = rig.file(library, "");
        if let Some(faults) = faults {
            std::fs::copy(replay_driver(), path).unwrap();
            rig.file(&format!("{library}.faults"), faults);
        }
    }
    let folder = rig.path("lib");
    rig.with("LD_LIBRARY_PATH", folder)
}

fn backend_device(dump: &Json) -> &Json {
    &dump["backends"][0]["platforms"][0]["devices"][0]
}

#[test]
fn other_tools_formats_have_each_backends_names_and_numbers() {
    let rig = machine(&one_gpu(), Some("gpus 2"), Some(""));
    let commands = [
        "--backend all --format lsplatform",
        "--backend level_zero --format lsplatform -vv",
        "--backend level_zero,cuda --format urinfo",
        "--backend all --format urinfo --filter level_zero:gpu -v",
        "--filter cuda:gpu:1 --format device-info",
        "--backend all --format cts-list --filter cuda",
        "--filter level_zero --format cts-json",
    ];
    insta::assert_snapshot!(transcript(&commands, |arguments| rig.run(arguments)));
}

#[test]
fn cudas_answers_are_those_of_opencl_on_the_same_card() {
    let rig = machine(&captured(&["nvidia-h200"]), Some(""), None);
    let dump = rig.run(&words("--backend cuda --json")).json(0);
    assert_fits_schema(&dump);
    let opencl = &dump["platforms"][0]["devices"][0]["info"];
    let cuda = backend_device(&dump)["info"].as_object().unwrap();
    let mut differing = Vec::new();
    for (key, value) in cuda {
        if opencl[key] != *value {
            differing.push(key.as_str());
        }
    }
    differing.sort();
    let in_the_manual = [
        "CL_DEVICE_EXTENSIONS",
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
        "CL_DEVICE_VERSION",
        "CL_DRIVER_VERSION",
    ];
    if cfg!(target_pointer_width = "32") {
        // CUDA gives the size of its memory as a `size_t`.
        differing.retain(|&key| key != "CL_DEVICE_GLOBAL_MEM_SIZE");
    }
    assert_eq!((cuda.len(), differing), (23, in_the_manual.to_vec()));

    let summary = rig.run(&words("--backend cuda --format summary")).exits(0);
    assert_has(summary.lines().last().unwrap(), "same card as opencl:gpu:0");
}

#[test]
fn nothing_is_loaded_unless_it_is_asked_for() {
    let rig = machine(&one_gpu(), Some("load abort"), Some("load abort"));
    assert_eq!(rig.run(&["--json"]).json(0)["backends"], Json::Null);

    let dump: Json =
        serde_json::from_str(&rig.run(&words("--backend cuda --json")).stdout).unwrap();
    let backends = dump["backends"].as_array().unwrap();
    assert_eq!((backends.len(), &backends[0]["status"]), (1, &json!("crashed")));
}

#[test]
fn a_backend_that_is_absent_or_refuses_to_start_is_no_fault() {
    let rig = machine(&one_gpu(), Some("cuInit-returns 803"), None);
    let dump = rig.run(&words("--backend all --json")).json(0);
    assert_fits_schema(&dump);
    let [cuda, level_zero] = [0, 1].map(|index| &dump["backends"][index]);
    assert_eq!(cuda["detail"], "cuInit failed: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
    assert_eq!([&cuda["status"], &level_zero["status"]], ["load-failed"; 2]);
    assert_eq!(from(&dump, &["--json"]).json(0), dump);

    // Only a backend that started is one of urinfo's adapters.
    let rig = machine(&one_gpu(), None, Some(""));
    let listed = rig.run(&words("--backend all --format urinfo")).exits(0);
    assert_has(&listed, "[adapter(1,level_zero):platform(0):device(0,gpu)]");
}

#[test]
fn a_crash_a_hang_or_an_error_costs_only_the_keys_of_that_function() {
    let faults = "cuDeviceGetAttribute segfault\ncuDeviceGetUuid-returns 12345";
    let rig = machine(&one_gpu(), Some(faults), Some("zeInit hang"));
    let run = rig.run(&words("--backend all --json --timeout 3"));
    let dump: Json = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(run.status, 3, "{run}");
    assert_fits_schema(&dump);

    let gpu = backend_device(&dump);
    assert_eq!(gpu["info"]["CL_DEVICE_NAME"], "NVIDIA H200");
    assert_eq!(gpu["errors"]["CL_DEVICE_UUID"], "CUDA_ERROR_12345");
    assert_eq!(gpu["errors"]["CL_DEVICE_WARP_SIZE_NV"], "crashed: SIGSEGV in cuDeviceGetAttribute");
    assert_eq!(dump["backends"][1]["detail"], "no return from zeInit in 3 s");
    assert_eq!(dump["platforms"][0]["devices"][0]["info"]["CL_DEVICE_NAME"], "Zephyr 9");
}

#[test]
fn a_number_counts_the_devices_that_pass_the_other_tokens_even_in_a_selection() {
    // OpenCL has five devices, of which two are GPUs.
    let rig = machine(&several(), Some("gpus 2"), Some(""));
    let whole = rig.run(&words("--backend all --json")).json(0);
    let part = from(&whole, &words("--json --filter cuda:1,level_zero")).json(0);
    let selected = |dump, selection: &str| {
        let text = from(dump, &words(&format!("--format device-info {selection}"))).exits(0);
        Vec::from_iter(text.split_whitespace().filter(|word| word.contains(':')).map(String::from))
    };
    assert_eq!(selected(&whole, "--filter gpu:0"), ["opencl:gpu:0"]);
    assert_eq!(selected(&whole, "--filter opencl:1,gpu:2"), ["opencl:gpu:0", "cuda:gpu:0"]);
    for dump in [&whole, &part] {
        for selection in ["--filter gpu:3", "--filter 6", "--filter cuda:1", "--device 3:1"] {
            assert_eq!(selected(dump, selection), ["cuda:gpu:1"], "{selection}");
        }
        assert_eq!(selected(dump, "--filter gpu:4"), ["level_zero:gpu:0"]);
    }
}

#[test]
fn get_check_and_compare_work_on_their_devices() {
    let rig = machine(&one_gpu(), Some(""), Some("version-text 1.6.31294+20"));
    let run = |line| rig.run(&words(line));
    assert_eq!(run("get driver_version --filter level_zero").exits(0), "1.6.31294+20\n");
    run("check max_compute_units>=512 --backend all").exits(0);
    run("check max_compute_units>=512").exits(1);
    assert_has(&run("check --run --filter cuda").exits(1), "runs only on OpenCL's devices");

    let compared = run("compare --backend all --json").json(0);
    let rows = compared["rows"].as_array().unwrap();
    let units = rows.iter().find(|row| row["key"] == "CL_DEVICE_MAX_COMPUTE_UNITS").unwrap();
    assert_eq!(units["values"], json!([40, 132, 512]));
    // Only the aspects are known of their extensions, so any other is no difference.
    let has_row = |key: &str| rows.iter().any(|row| row["key"] == key);
    assert!(has_row("cl_khr_fp16") && !has_row("cl_khr_fp16_not"));
    assert_has(&run("--backend all --format html").exits(0), "Intel(R) Arc(TM) A770 Graphics");
}

#[test]
fn the_doctor_calls_a_witness_when_opencl_has_no_gpu() {
    let finding = |faults, id: &str| {
        let diagnosis = machine(&dump([]), Some(faults), None).run(&words("doctor --json")).json(1);
        let findings = diagnosis["findings"].as_array().unwrap();
        let found = findings.iter().find(|finding| finding["id"] == id);
        found.unwrap_or_else(|| panic!("no {id} in {diagnosis:#}")).to_string()
    };
    assert_has(&finding("", "gpu-seen-by-backend"), "CUDA lists cuda:gpu:0 (NVIDIA H200)");
    assert_has(&finding("cuInit-returns 802", "backend-failed"), "nvidia-fabricmanager");
    assert_has(&finding("cuInit segfault", "backend-failed"), "SIGSEGV in cuInit");
}

#[test]
fn level_zeros_compute_units_are_the_true_count_where_the_driver_gives_it() {
    let units = |faults| {
        let dump =
            machine(&one_gpu(), None, Some(faults)).run(&words("--backend level_zero --json"));
        backend_device(&dump.json(0))["info"]["CL_DEVICE_MAX_COMPUTE_UNITS"].clone()
    };
    assert_eq!([units(""), units("eu-count 448")], [512, 448]);
}
