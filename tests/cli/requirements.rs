//! `check`: conditions, files of them, and which devices must qualify.

mod keys;
mod rules;

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

/// The conditions that the machine's first device does not meet, each with what it had instead.
fn unmet(machine: &Json, conditions: &[&str]) -> Vec<String> {
    let run = from(machine, &[&["check", "--json"], conditions].concat());
    let verdict: Json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run}"));
    let unmet = verdict["devices"][0]["unmet"].as_array().unwrap();
    assert_eq!(run.status, i32::from(!unmet.is_empty()));
    let text = |field: &Json| field.as_str().unwrap().to_owned();
    unmet.iter().map(|it| format!("{}: {}", text(&it["condition"]), text(&it["found"]))).collect()
}

fn sample() -> Json {
    Rig::new().run(&words("--sample --all --json")).json(0)
}

fn gpu_with(keys: Json) -> Json {
    dump([platform("Acme CL", [with(device("Zephyr 9", "GPU"), keys)])])
}

#[test]
fn what_a_device_lacks_is_never_a_yes() {
    let lacking = [
        "name !~ llvmpipe and global_mem_size >= 1TiB",
        "vendor != AMD and vendor != NVIDIA",
        "cl_khr_fp16 or cl_khr_fp64 and type == cpu",
        "svm_capabilities has 0x3",
        "svm_capabilities == 15",
        "single_fp_config == 6",
    ];
    assert_eq!(unmet(&sample(), &lacking).len(), lacking.len());
    let nameless = gpu_with(json!({"CL_DRIVER_VERSION": "unknown"}));
    assert_eq!(unmet(&nameless, &["not driver_version < 550", "driver_version != 470"]).len(), 2);
}

#[test]
fn a_condition_that_could_be_misread_is_refused() {
    let another = "looks like another condition";
    for (condition, cause) in [
        ("name != x && type == cpu", another),
        ("name ~ Radeon || name ~ Arc", another),
        ("name !~ llvmpipe global_mem_size >= 1TiB", another),
        ("name !~ llvmpipe; cl_khr_fp16", another),
        ("name !~ llvmpipe cl_khr_fp16", another),
        ("name !~ llvmpipe but fast", another),
        ("name !~ H200 # too new", another),
        ("vendor != AMD,NVIDIA", "looks like a list"),
        ("not vendor == AMD|NVIDIA", "looks like a list"),
        ("name !~ llvmpipe | NVIDIA", "looks like a list"),
        ("vendor != 'AMD', 'NVIDIA'", "expected and or or"),
        ("name != 'NVIDIA H200", "never closed"),
        ("extensions != cl_khr_fp64 cl_khr_icd", "expected commas"),
        ("name ~ ", "matches every text"),
        ("name ~ Radeon|", "matches every text"),
        ("name != ''", "the value is missing"),
        ("cl_khr_fp64 and", "starts with a key"),
        ("not cl_khr_fp46", "not extensions has cl_khr_fp46"),
        ("not cl-khr-fp64", "the nearest are cl_khr_fp64"),
        ("not CL_DEVICE_IMAGE_SUPORT", "the nearest are image_support"),
        ("not __opencl_c_image", "not opencl_c_features has __opencl_c_image"),
        ("not max_compute_units", "needs an operator"),
    ] {
        Rig::new().run(&["check", "--sample", condition]).refuses(cause);
    }
}

#[test]
fn an_unavailable_device_qualifies_only_if_a_condition_asks_about_that() {
    let machine = gpu_with(json!({"CL_DEVICE_AVAILABLE": false}));
    assert_eq!(unmet(&machine, &["type == gpu"]), ["available: CL_DEVICE_AVAILABLE is false"]);
    assert_eq!(unmet(&machine, &["available == false"]), [""; 0]);
}

#[test]
fn what_a_device_has_is_never_a_no() {
    let met = [
        "image_support",
        "CL_DEVICE_IMAGE_SUPPORT",
        "CL_KHR_FP64",
        "__OPENCL_C_FP64",
        "extensions HAS CL_KHR_FP64",
        "vendor == NVIDIA",
        "vendor == 'nvidia corporation'",
        "vendor != AMD",
        "not host_unified_memory",
        "not not cl_khr_fp64",
        "not board_name_amd == x",
        "not extensions has cl_acme_unheard_of",
        "cl_khr_fp64 and name !~ llvmpipe AND not cl_khr_fp16",
        "cl_khr_fp16 and type == cpu or cl_khr_fp64 and type == gpu",
        "name != 'a && b, c'",
        "name ~ H[0-9]{1,3}|A100",
        "svm_capabilities == 1 and svm_capabilities has 0x1 and single_fp_config has 0x6",
        "cl_khr_fp16 or cl_khr_fp64",
        "NOT cl_khr_fp64 OR type == cpu or version >= 3.0",
        "name != 'this or that'",
        "name !~ Bob's or name ~ Ann's",
        "name == “NVIDIA H200”",
        "image_format has RGBA,UNORM_INT8",
        "image_format has cl_float, CL_MEM_OBJECT_IMAGE2D, r, read_only",
        "not image_format has RGB,FLOAT",
    ];
    assert_eq!(unmet(&sample(), &met), [""; 0]);
    let radeon = gpu_with(json!({"CL_DEVICE_VENDOR": "Advanced Micro Devices, Inc."}));
    assert_eq!(unmet(&radeon, &["vendor == amd", "vendor ~ ^AMD$", "vendor ~ micro"]), [""; 0]);
}

#[test]
fn a_no_says_what_is_missing() {
    let conditions = [
        "extensions has cl_khr_fp64,cl_khr_fp16,cl_khr_gl_event_not",
        "extensions ~ fp16",
        "extensions != cl_khr_fp64",
        "single_fp_config has fma,soft_float",
        "host_unified_memory",
        "not image_support",
        "vendor != nvidia",
        "cl_khr_fp16 or local_mem_size > 1MiB",
        "cl_khr_fp61",
        "image_suport",
        "board_name_amd == x",
        "image_format has RGB,FLOAT",
    ];
    assert_snapshot!(unmet(&sample(), &conditions).join("\n"));
}

#[test]
fn what_is_unknown_meets_neither_a_condition_nor_its_opposite() {
    let conditions = ["not cl_khr_fp16", "not name == x", "not image_format has R"];
    assert_eq!(
        unmet(&with_failed_keys(), &conditions),
        [
            "not cl_khr_fp16: no answer: CL_OUT_OF_HOST_MEMORY",
            "not name == x: no answer: CL_OUT_OF_HOST_MEMORY",
            "not image_format has R: image formats were not recorded; \
             a dump has them only if it was saved with --all",
        ]
    );
    let report = json!({"platforms": [{}], "devices": [{"online": [{"CL_DEVICE_NAME": "x"}]}]});
    assert_eq!(
        unmet(&report, &["cl_khr_fp16", "not image_support", "image_support or name == x"]),
        ["cl_khr_fp16: not in this report", "not image_support: not in this report"]
    );
}

#[test]
fn the_parts_of_an_image_format_must_be_supported_together() {
    let row = |access, order| {
        json!({"image_types": ["CL_MEM_OBJECT_IMAGE2D"], "access": [access],
               "channel_orders": [order], "channel_types": ["CL_FLOAT"]})
    };
    let mut machine = one_gpu();
    let formats = [row("CL_MEM_READ_ONLY", "CL_RGBA"), row("CL_MEM_WRITE_ONLY", "CL_R")];
    machine["platforms"][0]["devices"][0]["objects"] =
        json!({"image_formats": {"formats": formats}});
    let conditions = ["image_format has RGBA,read_only", "image_format has RGBA,write_only"];
    assert_eq!(unmet(&machine, &conditions), ["image_format has RGBA,write_only: not listed"]);
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text =
        "# needs\n\n  version >= 3.0 # why\nname != \"no #1\"\ncl_khr_fp16\tor\ttype == cpu\n";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let rig = Rig::new();
    for bytes in [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.trim_end().replace('\n', "\r").into(),
        text.replace(' ', "\u{a0}").into(),
        Vec::from_iter(utf16),
    ] {
        rig.file("needs.txt", bytes);
        let verdict = rig.run(&words("check --sample --json --require needs.txt name==x")).json(1);
        let unmet = verdict["devices"][0]["unmet"].as_array().unwrap();
        let found: Vec<&Json> = unmet.iter().map(|it| &it["found"]).collect();
        assert_eq!(found, ["not listed; CL_DEVICE_TYPE_GPU", "NVIDIA H200"]);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let rig = Rig::new();
    let many = "cl_khr_fp64\n".repeat(1001);
    let large = "#".repeat(300_000);
    let files: [&[u8]; 11] = [
        b"# one\r\n\r\ncl_khr_fp64 or glbal_mem_size > 1 # three\r\n",
        b"cl_khr_fp64 or\n",
        b"not\n",
        b"cl_khr_fp64 && cl_khr_fp16\n",
        b"image_format has RGBA, FLAOT\n",
        b"image_format has RGBA, BGRA\n",
        b"image_format\n",
        b"# nothing\n",
        b"name == caf\xe9\n",
        many.as_bytes(),
        large.as_bytes(),
    ];
    let refusals = files.map(|bytes| {
        rig.file("needs.txt", bytes);
        rig.run(&words("check -q --sample --require needs.txt")).to_string()
    });
    assert_snapshot!(refusals.concat());
    rig.run(&words("check --sample --require absent.txt")).refuses("cannot read absent.txt");
}

#[test]
fn every_needs_all_devices_and_at_least_one_and_quiet_prints_nothing() {
    for (options, status) in [
        ("type==gpu", 0),
        ("--every type==gpu", 1),
        ("--every --filter gpu type==gpu", 0),
        ("--every --filter gpu --count 3", 1),
        ("--every --filter custom", 1),
    ] {
        let run = from(&several(), &words(&format!("check -q {options}")));
        assert_eq!(run.to_string(), format!("[exit {status}]\n"), "{options}");
    }
    from(&dump([]), &words("check --every")).exits(1);
}

#[test]
fn a_device_that_was_not_seen_to_compute_does_not_pass_run() {
    let text = from(&one_gpu(), &words("check --run")).exits(1);
    assert_has(&text, "test kernel: not tested: a kernel runs on a live device");

    let rig = Rig::replaying(&one_gpu(), "");
    rig.run(&["check"]).exits(0);
    for option in ["--run", "--all"] {
        let text = rig.run(&["check", option]).exits(1);
        assert_has(&text, "making a context: clCreateContext failed: CL_DEVICE_NOT_AVAILABLE");
    }
    let saved = rig.run(&words("--all --json")).json(0);
    from(&saved, &["check"]).exits(0);
    assert_has(&from(&saved, &words("check --all")).exits(1), "clCreateContext failed");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs PoCL"]
fn a_real_device_passes_only_while_it_can_build() {
    use crate::real::{POCL, alone};
    let broken = alone(POCL).with("POCL_EXTRA_BUILD_FLAGS", "-Dget_global_id=no_such_thing+");
    broken.run(&["check"]).exits(0);
    for option in ["--run", "--all"] {
        alone(POCL).run(&["check", option, "image_format has RGBA,UNORM_INT8"]).exits(0);
        assert_has(&broken.run(&["check", option]).exits(1), "stopped at building the kernel");
    }
}
