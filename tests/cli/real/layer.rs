//! The replay layer, with PoCL standing in for a recorded device behind each loader.

use super::*;
use crate::machines::*;
use crate::rig::*;
use serde_json::json;
use std::ffi::OsStr;

/// PoCL behind ocl-icd, and behind Khronos's loader.
fn behind_each_loader(file: impl AsRef<OsStr>) -> [Rig; 2] {
    standing_in(POCL, file)
}

fn standing_in(driver: &str, file: impl AsRef<OsStr>) -> [Rig; 2] {
    let ocl_icd = alone(driver);
    let khronos = Rig::new().with("OCL_ICD_FILENAMES", driver).with("OCL_ICD_VENDORS", "nowhere");
    let khronos = khronos.with("LD_LIBRARY_PATH", in_prefix("khronos-with-layers", ""));
    [ocl_icd, khronos]
        .map(|rig| rig.with("OPENCL_LAYERS", replay_driver()).with("CL_REPLAY", &file))
}

/// A small GPU without doubles, which claims more compute units than any CPU has.
fn small_gpu() -> Json {
    let keys = json!({
        "CL_DEVICE_VERSION": "OpenCL 1.2 Zephyr",
        "CL_DEVICE_EXTENSIONS": "cl_khr_byte_addressable_store cl_acme_magic",
        "CL_DEVICE_COMPILER_AVAILABLE": true,
        "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES": ["CL_QUEUE_PROFILING_ENABLE"],
        "CL_DEVICE_MAX_COMPUTE_UNITS": 100_000,
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [256, 256, 16],
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1 << 20,
        "CL_DEVICE_MEM_BASE_ADDR_ALIGN": 4096,
        "CL_DEVICE_LOCAL_MEM_SIZE": 16384,
        "CL_DEVICE_IMAGE_SUPPORT": true,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 1024,
        "CL_DEVICE_IMAGE2D_MAX_HEIGHT": 512,
        "CL_DEVICE_IMAGE3D_MAX_DEPTH": 8,
        "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE": 4,
    });
    with(device("Zephyr 9", "GPU"), keys)
}

const SIZES: &str = "kernel void sizes(global uint *out, local uint *scratch) {
    for (int i = 0; i < 3; i++) { scratch[0] = get_local_size(i); out[i] = get_local_size(i); }
}";

/// Runs the steps of `layer_probe.c` behind each loader, and requires each step's outcome.
/// Returns what was said on stderr.
#[track_caller]
fn probe(machine: &Json, steps: &[(&str, &str)]) -> String {
    let expected = String::from_iter(steps.iter().map(|(step, end)| format!("{step}: {end}\n")));
    let steps = Vec::from_iter(steps.iter().map(|(step, _)| *step));
    let source = repository().join("tests/fixtures/layer_probe.c");
    let [said, _] = behind_each_loader("machine.json").map(|rig| {
        rig.file("machine.json", machine.to_string());
        rig.file("sizes.cl", SIZES);
        let arguments = ["-o", "probe", source.to_str().unwrap(), "-l:libOpenCL.so.1"];
        rig.run_program("cc", &arguments).exits(0);
        let run = rig.run_program(rig.path("probe"), &steps);
        assert_eq!(run.stdout, expected, "{}", run.stderr);
        run.stderr
    });
    said
}

fn machine_with(gpu: Json) -> Json {
    dump([platform("Acme CL", [device("Breeze 2", "CPU"), gpu])])
}

#[test]
#[ignore = "needs PoCL, both loaders and a C compiler"]
fn a_program_sees_the_recorded_device_but_never_more_than_the_real_one_can_do() {
    let units = alone(POCL).run(&words("get max_compute_units")).exits(0);
    let steps = [
        ("text 902", "Acme CL"),
        ("text 102b", "Zephyr 9"),
        ("text 102f", "OpenCL 1.2 Zephyr"),
        ("text 1030", "cl_khr_byte_addressable_store"),
        ("number 1004", "256"),
        ("number 1002", units.trim()),
        ("number 1002", units.trim()),
        ("devices 4", "listed 1, context 1, program 1"),
        ("devices 2", "listed -1, context -1"),
    ];
    let said = probe(&machine_with(small_gpu()), &steps);
    assert_eq!(said.matches("CL_DEVICE_MAX_COMPUTE_UNITS is lowered from 100000").count(), 1);
    assert_has(&said, "CL_DEVICE_EXTENSIONS loses cl_acme_magic");
}

#[test]
#[ignore = "needs PoCL, both loaders and a C compiler"]
fn launches_and_allocations_past_a_limit_get_the_specifications_errors() {
    let steps = [
        ("build sizes.cl", "0"),
        ("build sizes.cl -cl-std=CL3.0", "-43"),
        ("queue 2", "0 0"),
        ("queue 1", "-35 -35"),
        ("kernel 11b0", "256"),
        ("launch 512 1 1 by 256 1 1", "ran as 256 1 1"),
        ("launch 512 1 1 by 512 1 1", "-54"),
        ("launch 32 32 1 by 32 16 1", "-54"),
        ("launch 1 1 32 by 1 1 32", "-55"),
        ("launch 1024 1 1", "ran as 256 1 1"),
        ("local 16384", "ran as 1 1 1, task ran as 1 1 1"),
        ("local 16388", "-5, task -5"),
        ("buffer 1048576", "0 0, shared no"),
        ("buffer 1048577", "-61 -61, shared no"),
        ("sub-buffer 512", "0"),
        ("sub-buffer 256", "-13"),
        ("2d 1024 256", "0 0"),
        ("2d 1025 1", "-40 -40"),
        ("2d 1 513", "-40 -40"),
        ("2d 1024 512", "-4 -4"),
        ("3d 2 2 9", "-40 -40"),
        ("array 4", "0"),
        ("array 5", "-40"),
    ];
    assert_has(&probe(&machine_with(small_gpu()), &steps), "512 is over 256");
}

#[test]
#[ignore = "needs PoCL, both loaders and a C compiler"]
fn only_the_image_formats_of_both_devices_can_be_used() {
    let sample = Rig::new().run(&words("--sample --all --json")).json(0);
    // In turn: both have RGBA of floats, only PoCL has RGBA of SNORM_INT8, and only NVIDIA has RG.
    let steps =
        [("format 4 10b5 10de", "0"), ("format 4 10b5 10d0", "-10"), ("format 4 10b2 10de", "-10")];
    probe(&sample, &steps);
    let without_images = with(small_gpu(), json!({"CL_DEVICE_IMAGE_SUPPORT": false}));
    probe(&machine_with(without_images), &[("formats 4", "0"), ("2d 4 4", "-59 -59")]);
}

#[test]
#[ignore = "needs PoCL, both loaders and a C compiler"]
fn a_key_that_the_file_lacks_is_named_once() {
    let said = probe(&machine_with(small_gpu()), &[("number 4000", "-30"), ("number 4000", "-30")]);
    assert_eq!(said.matches("does not state CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV").count(), 1);
}

#[test]
#[ignore = "needs PoCL and both loaders"]
fn build_finds_a_kernel_that_needs_what_the_device_lacks() {
    for rig in behind_each_loader("machine.json") {
        rig.file("machine.json", machine_with(small_gpu()).to_string());
        rig.file("plain.cl", "kernel void f(global float *x) { *x *= 2.0f; }");
        rig.file("asks.cl", "#ifndef cl_khr_fp64\n#error no doubles\n#endif\n");
        rig.file("uses.cl", "\n\nkernel void f(global double *x) { *x *= 2; }");
        let run = rig.run(&words("build plain.cl asks.cl uses.cl --json"));
        assert_eq!(run.stderr.matches("stands in for Zephyr 9").count(), 1, "{run}");
        let report = run.json(1);
        let [plain, asks, uses] = &report["builds"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(plain["name"], "Zephyr 9");
        assert_eq!(plain["kernels"][0]["info"]["CL_KERNEL_WORK_GROUP_SIZE"], 256);
        assert_has(asks["log"].as_str().unwrap(), "asks.cl:2:2: error: no doubles");
        assert_has(uses["log"].as_str().unwrap(), "uses.cl:3:");
        assert_has(uses["log"].as_str().unwrap(), "cl_khr_fp64");
    }
}

#[test]
#[ignore = "needs PoCL"]
fn the_compiler_has_the_recorded_language_and_build_names_what_cannot_be_launched() {
    let keys =
        json!({"CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.1", "CL_DEVICE_IMAGE_SUPPORT": false});
    let [rig, _] = behind_each_loader("machine.json");
    rig.file("machine.json", machine_with(with(small_gpu(), keys)).to_string());
    rig.file("version.cl", "#if __OPENCL_C_VERSION__ != 110\n#error\n#endif\n");
    rig.run(&words("build version.cl")).exits(0);
    rig.file("image.cl", "kernel void f(read_only image2d_t image) {}");
    assert_has(&rig.run(&words("build image.cl")).exits(1), "image2d_t_needs_image_support");
    rig.file("wide.cl", "kernel __attribute__((reqd_work_group_size(32, 16, 1))) void f(void) {}");
    let text = rig.run(&words("build wide.cl")).exits(0);
    assert_has(&text, "wide.cl, f: it requires 512 work-items, and the device allows 256");
}

#[test]
#[ignore = "needs PoCL, and NVIDIA's build of Khronos's loader"]
fn build_says_when_the_loader_ignores_the_layer() {
    let [_, rig] = behind_each_loader("machine.json");
    let rig = rig.with("LD_LIBRARY_PATH", in_prefix("khronos", ""));
    rig.file("k.cl", SIZES);
    assert_has(&rig.run(&words("build k.cl")).stderr, "is not in use: the loader did not take it");
}

#[test]
#[ignore = "needs PoCL, both loaders and clinfo"]
fn the_variable_picks_the_device_and_a_bad_choice_shows_none() {
    for rig in behind_each_loader("machine.json") {
        rig.file("machine.json", machine_with(small_gpu()).to_string());
        let rig = rig.with("CL_REPLAY_DEVICE", "cpu");
        assert_has(&rig.run_program("clinfo", &["-l"]).exits(0), "Breeze 2");
        let run = rig.with("CL_REPLAY_DEVICE", "gpu:7").run_program("clinfo", &["-l"]);
        assert_has(&run.stderr, "matches no device; the file has opencl:cpu:0 (Breeze 2)");
        assert_eq!(run.stdout, "");
    }
}

#[test]
#[ignore = "needs ocl-icd, clinfo, and other people's reports in REFERENCE_DATA"]
fn as_a_driver_it_shows_apples_platform_with_no_special_variable() {
    let report = reference_data("public-dumps/apple-m1.clinfo.txt");
    let rig = alone(replay_driver().to_str().unwrap()).with("CL_REPLAY", report);
    assert_has(&rig.run_program("clinfo", &["-l"]).exits(0), "Device #0: Apple M1");
}

mod peers {
    use super::*;

    const RADEON: (&str, &str) = ("amd-orca-ellesmere-3-devices.txt", "Ellesmere");
    const MALI: (&str, &str) = ("mali-g610-rk1-indented.txt", "Mali-LODX");
    const GEFORCE: (&str, &str) = ("nvidia-gtx1650.txt", "GeForce GTX 1650");

    /// PoCL 3.1 cannot read the quoted folder in darktable's options.
    fn pasted(file: &str) -> [Rig; 2] {
        standing_in(&pocl_7(), reference_data("public-reports").join(file))
    }

    /// Runs a program as each pasted device, behind each loader. `judge` gets the device's name.
    fn as_each_device(command: &str, judge: impl Fn(Run, &str)) {
        let [program, arguments @ ..] = &words(command)[..] else { panic!() };
        for (file, name) in [RADEON, MALI, GEFORCE] {
            for rig in pasted(file) {
                let home = rig.path("");
                judge(rig.with("HOME", home).run_program(program, arguments), name);
            }
        }
    }

    #[test]
    #[ignore = "needs hashcat, and other people's reports in REFERENCE_DATA"]
    fn hashcat_lists_the_device() {
        as_each_device("hashcat -I", |run, name| {
            assert_has(&run.stderr, name);
            assert_has(&run.exits(0), "Type...........: GPU");
        });
    }

    #[test]
    #[ignore = "needs clpeak, and other people's reports in REFERENCE_DATA"]
    fn clpeak_launches_kernels() {
        as_each_device("clpeak --kernel-latency", |run, name| {
            let text = run.exits(0);
            assert_has(&text, name);
            assert_has(&text, " us\n");
        });
    }

    #[test]
    #[ignore = "needs ffmpeg, and other people's reports in REFERENCE_DATA"]
    fn ffmpeg_filters_a_frame() {
        let command = "ffmpeg -nostdin -v verbose -init_hw_device opencl=cl -filter_hw_device cl \
            -f lavfi -i color=red:size=64x64 -frames:v 1 \
            -vf format=rgba,hwupload,avgblur_opencl,hwdownload,format=rgba -f framecrc -";
        let [program, arguments @ ..] = &words(command)[..] else { panic!() };
        let on_pocl = alone(&pocl_7()).run_program(program, arguments).exits(0);
        as_each_device(command, |run, name| {
            assert_has(&run.stderr, name);
            assert_eq!(run.exits(0), on_pocl);
        });
    }

    /// Building all of its programs takes minutes, so it is stopped after the first.
    #[test]
    #[ignore = "needs darktable, and other people's reports in REFERENCE_DATA"]
    fn darktable_builds_a_program() {
        for (file, name) in [RADEON, MALI, GEFORCE] {
            for rig in pasted(file) {
                let home = rig.path("");
                let script = "darktable-cltest -d verbose | sed '/successfully built program/q'";
                let text = rig.with("HOME", home).run_program("sh", &["-c", script]).exits(0);
                assert_has(&text, name);
                assert_has(&text, "successfully built program");
            }
        }
    }

    #[test]
    #[ignore = "needs PoCL, a C compiler, and other people's reports in REFERENCE_DATA"]
    fn a_launch_that_is_too_large_for_the_radeon_fails() {
        let report = reference_data("public-reports").join(RADEON.0);
        let radeon = Rig::new().run(&["--json", report.to_str().unwrap()]).json(0);
        let steps = [
            ("build sizes.cl", "0"),
            ("launch 512 1 1 by 256 1 1", "ran as 256 1 1"),
            ("launch 512 1 1 by 512 1 1", "-54"),
        ];
        probe(&radeon, &steps);
    }
}
