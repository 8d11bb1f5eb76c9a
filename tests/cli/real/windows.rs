//! The Windows build under Wine, behind Khronos's loader, with Intel's driver and the replay driver.
//! The hosts that Wine cannot be are made up in `doctor/rules/windows/tests.rs`.

use super::wine::*;
use crate::machines::one_gpu;
use crate::rig::{assert_has, words};
use serde_json::{Value as Json, json};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

/// The doctor's findings that need a fix of their own, each as its id and that fix.
fn causes(wine: &Wine) -> Vec<(String, String)> {
    let run = wine.run(&words("doctor --json --no-run"));
    for word in ["apt ", "sudo", ".icd", "LD_LIBRARY_PATH=", "export ", "dmesg"] {
        assert!(!run.stdout.contains(word), "{word} is Linux's:\n{run}");
    }
    let diagnosis: Json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run}"));
    let mut causes = Vec::new();
    for finding in diagnosis["findings"].as_array().unwrap() {
        let [id, fix] = ["id", "fix"].map(|field| finding[field].as_str().unwrap().to_owned());
        if finding["explained_by"].is_null() && !fix.starts_with("nothing") {
            causes.push((id, fix));
        }
    }
    causes
}

/// Checks that `id` is the one cause, and returns its fix.
#[track_caller]
fn only_cause(wine: &Wine, id: &str) -> String {
    let mut causes = causes(wine);
    assert!(causes.len() == 1 && causes[0].0 == id, "expected {id}: {causes:#?}");
    causes.remove(0).1
}

/// Checks that `id` is the one cause, and that the command in its fix cures it.
#[track_caller]
fn cure(wine: &Wine, id: &str) {
    let fix = only_cause(wine, id);
    wine.paste(fix.rsplit_once(": ").unwrap().1);
    assert_eq!(causes(wine), [], "after {fix}");
}

/// Each platform's name and DLL.
fn platforms(dump: &Json) -> Vec<(&str, &str)> {
    let platforms = dump["platforms"].as_array().unwrap().iter();
    let library = |platform: &Json| &dump["drivers"][platform["driver"].as_u64().unwrap() as usize];
    let pairs =
        platforms.map(|each| (&each["info"]["CL_PLATFORM_NAME"], &library(each)["library"]));
    pairs.map(|(name, library)| (name.as_str().unwrap(), library.as_str().unwrap())).collect()
}

fn driver<'a>(dump: &'a Json, library: &str) -> &'a Json {
    let mut drivers = dump["drivers"].as_array().unwrap().iter();
    drivers.find(|driver| driver["library"] == library).unwrap_or_else(|| panic!("{dump:#}"))
}

/// The DLL with another machine type in its header, that of 32-bit x86.
fn for_x86(mut dll: Vec<u8>) -> Vec<u8> {
    let header = u32::from_le_bytes(dll[0x3c..0x40].try_into().unwrap()) as usize;
    dll[header + 4..header + 6].copy_from_slice(&0x14c_u16.to_le_bytes());
    dll
}

#[test]
#[ignore = "needs Wine and Intel's Windows driver"]
fn intels_driver_makes_every_object_and_passes_the_test_kernel() {
    let wine = Wine::new();
    wine.set(VENDORS, &[(&intel(), ON)]);
    let dump = wine.run(&words("--all --json --timeout 100")).json(0);
    assert_eq!(platforms(&dump), [("Intel(R) OpenCL", intel().as_str())]);
    assert_eq!(dump["drivers"][0]["registered_by"], r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors");
    assert_eq!(dump["loader"]["info"]["CL_ICDL_VENDOR"], "Khronos Group");
    assert_has(&dump.to_string(), r#""CL_KERNEL_FUNCTION_NAME":"probe""#);

    let diagnosis = wine.run(&words("doctor --json --timeout 100")).json(0);
    assert_eq!(diagnosis["devices"][0]["test"], "passed");
    assert_has(diagnosis["system"]["name"].as_str().unwrap(), "Windows");
}

#[test]
#[ignore = "needs Wine and Intel's Windows driver"]
fn intels_driver_computes_beside_a_dll_that_crashes_the_loader() {
    let wine = Wine::new();
    let broken = wine.driver("broken", &one_gpu(), "platforms segfault");
    wine.set(VENDORS, &[(&broken, ON), (&intel(), ON)]);
    let diagnosis = wine.run(&words("doctor --json --timeout 100")).json(1);
    assert_eq!(diagnosis["devices"][0]["test"], "passed");
    assert_eq!(diagnosis["findings"][0]["id"], "driver-crashed");
    assert_has(diagnosis["findings"][0]["seen"].as_str().unwrap(), &broken);
}

#[test]
#[ignore = "needs Wine"]
fn a_faulty_dll_costs_only_itself() {
    let wine = Wine::new();
    for (fault, exit, status, detail) in [
        ("platforms segfault", 3, "crashed", "STATUS_ACCESS_VIOLATION"),
        ("load abort", 3, "crashed", "STATUS_STACK_BUFFER_OVERRUN"),
        ("platforms exit", 3, "crashed", "exit(0)"),
        ("platforms hang", 3, "timeout", ""),
        ("device-keys segfault", 3, "crashed", "STATUS_ACCESS_VIOLATION"),
        // Windows catches an exception in DllMain, and the load only fails.
        ("load segfault", 0, "load-failed", "os error 998"),
        ("unload abort", 0, "ok", ""),
    ] {
        let broken = wine.driver("broken", &one_gpu(), fault);
        let sound = wine.driver("sound", &one_gpu(), "devices print");
        wine.set(VENDORS, &[(&broken, ON), (&sound, ON)]);
        let dump = wine.run(&words("--json --timeout 8")).json(exit);
        assert_eq!(driver(&dump, &broken)["status"], status, "{fault}");
        assert_has(driver(&dump, &broken)["detail"].as_str().unwrap_or_default(), detail);
        assert_eq!(driver(&dump, &sound)["status"], "ok", "{fault}");
        assert_has(&driver(&dump, &sound)["messages"].to_string(), "a warning on stderr");
        assert_eq!(platforms(&dump).last(), Some(&("Acme CL", sound.as_str())), "{fault}");
        let last = dump["platforms"].as_array().unwrap().last().unwrap();
        assert_eq!(last["devices"][0]["info"]["CL_DEVICE_NAME"], "Zephyr 9", "{fault}");
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_hung_worker_dies_with_its_parent() {
    let wine = Wine::new();
    let hung = wine.driver("hung", &one_gpu(), "load hang");
    wine.set(VENDORS, &[(&hung, ON)]);
    let dll = wine.rig.path("hung.dll").display().to_string();
    let is_loaded = || {
        let mut processes = fs::read_dir("/proc").unwrap().flatten();
        processes.any(|process| {
            fs::read_to_string(process.path().join("maps")).is_ok_and(|maps| maps.contains(&dll))
        })
    };
    let becomes = |expected| {
        (0..600).any(|_| {
            thread::sleep(Duration::from_millis(100));
            is_loaded() == expected
        })
    };
    let mut command = wine.rig.command("wine");
    command.args(words("clinfo-gen.exe --timeout 600")).stdout(Stdio::null());
    let mut parent = command.spawn().unwrap();
    let has_started = becomes(true);
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert!(has_started && becomes(false));
}

#[test]
#[ignore = "needs Wine"]
fn each_fault_in_the_registry_gets_its_finding_and_a_fix_that_works() {
    let wine = Wine::new();
    let acme = wine.driver("R&D acme", &one_gpu(), "");
    let gone = acme.replace("acme", "gone");
    let (quoted, path, zero) = (format!("\"{acme}\""), text(&acme), text("0"));
    let of_user = VENDORS.replace("LOCAL_MACHINE", "CURRENT_USER");
    let of_32_bits = VENDORS.replace("Khronos", r"WOW6432Node\Khronos");
    for (id, key, values) in [
        ("library-missing", VENDORS, &[(&*gone, ON), (&acme, ON)][..]),
        ("library-missing", VENDORS, &[(&quoted, ON), (&acme, ON)]),
        ("registration-disabled", VENDORS, &[(&acme, "dword:00000001")]),
        ("registration-wrong-type", VENDORS, &[(&acme, &zero)]),
        ("registration-wrong-type", VENDORS, &[("Acme", &path)]),
        // The loader stops at the first of these.
        ("registration-wrong-type", VENDORS, &[("A", "hex:01,02,03,04,05"), (&acme, ON)]),
        ("driver-not-registered", &of_user, &[(&acme, ON)]),
        ("driver-not-registered", &of_32_bits, &[(&acme, ON)]),
    ] {
        wine.clear_registry();
        wine.set(key, values);
        cure(&wine, id);
    }
    wine.clear_registry();
    assert_has(&only_cause(&wine, "no-drivers"), "maker's site");
}

#[test]
#[ignore = "needs Wine and MinGW"]
fn a_dll_that_does_not_load_is_told_why() {
    let wine = Wine::new();
    let sound = wine.driver("sound", &one_gpu(), "");
    let narrow = for_x86(fs::read(wine.rig.path("sound.dll")).unwrap());
    let narrow = windows_path(&wine.rig.file("narrow.dll", narrow));
    let damaged = windows_path(&wine.rig.file("damaged.dll", "MZ"));
    wine.compile("deep", "int deep(void) { return 1; }", &[]);
    wine.compile("helper", "int deep(void); int help(void) { return deep(); }", &["deep.dll"]);
    let needy =
        wine.compile("needy", "int help(void); int f(void) { return help(); }", &["helper.dll"]);
    fs::remove_file(wine.rig.path("deep.dll")).unwrap();
    let other = wine.compile("other", "int f(void) { return 1; }", &[]);

    for (library, id, detail) in [
        (&narrow, "wrong-machine-type", "narrow.dll is built for x86, and this program for x86_64"),
        (&damaged, "load-failed", "damaged.dll is no DLL"),
        (&needy, "dependency-missing", "helper.dll imports deep.dll"),
        (&other, "not-an-icd", "clGetExtensionFunctionAddress"),
    ] {
        wine.clear_registry();
        wine.set(VENDORS, &[(library, ON), (&sound, ON)]);
        only_cause(&wine, id);
        let dump = wine.run(&["--json"]).json(0);
        assert_has(driver(&dump, library)["detail"].as_str().unwrap(), detail);
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_shadowing_wrong_or_missing_loader_is_named() {
    let wine = Wine::new();
    wine.set(VENDORS, &[(&wine.driver("acme", &one_gpu(), ""), ON)]);
    wine.rig.file("OpenCL.dll", khronos_loader());
    assert_has(&wine.run(&words("doctor --json --no-run")).exits(0), "library-shadowed");

    // Wine passes over a DLL of the wrong width, so the system's must be out of reach.
    wine.rig.file("OpenCL.dll", for_x86(khronos_loader()));
    fs::remove_file(system_loader()).unwrap();
    let fix = only_cause(&wine, "wrong-machine-type");
    wine.paste(fix.rsplit_once(": ").unwrap().1);
    assert_has(&only_cause(&wine, "no-library"), "your GPU's driver");
}

#[test]
#[ignore = "needs Wine"]
fn variables_that_the_loader_ignores_are_named() {
    for (name, reason) in [("OCL_ICD_FILENAMES", "administrator"), ("OCL_ICD_VENDORS", "FILENAMES")]
    {
        // Wine's processes are always elevated.
        let mut wine = Wine::new();
        let acme = wine.driver("acme", &one_gpu(), "");
        wine.variables.push((name, acme));
        assert_has(&only_cause(&wine, "variable-ignored"), reason);
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_gpu_is_found_in_the_display_class_with_or_without_its_driver() {
    let wine = Wine::new();
    let class = text("{4d36e968-e325-11ce-bfc1-08002be10318}");
    let software = text(GPU_SOFTWARE.split_once(r"\Class\").unwrap().1);
    let (name, id) = (text("GeForce 9"), text(r"PCI\VEN_10DE&DEV_2684&REV_A1"));
    let values =
        [("ClassGUID", &*class), ("Driver", &software), ("DeviceDesc", &name), ("HardwareID", &id)];
    wine.set(&format!(r"{GPU}\0"), &values);
    assert_has(&only_cause(&wine, "gpu-without-driver"), "NVIDIA");

    let gone = r"C:\Windows\System32\DriverStore\nvopencl64.dll";
    wine.set(GPU_SOFTWARE, &[("OpenCLDriverName", &text(gone))]);
    assert_has(&only_cause(&wine, "library-missing"), "Device Manager");
    let dump = wine.run(&["--json"]).json(0);
    assert_has(driver(&dump, gone)["registered_by"].as_str().unwrap(), r"\0042");
}

#[test]
#[ignore = "needs Wine, MinGW and the OpenCL headers"]
fn layers_are_listed_by_rank() {
    let mut wine = Wine::new();
    // Without this, the loader skips a layer of the first version of the interface.
    wine.variables.push(("OCL_ICD_FORCE_LEGACY_TERMINATION", "1".into()));
    wine.set(VENDORS, &[(&wine.driver("acme", &one_gpu(), ""), ON)]);
    let spy = wine.compile("spy", include_str!("../../fixtures/spy_layer.c"), &[]);
    let gone = spy.replace("spy", "gone");
    wine.set(LAYERS, &[(&gone, "dword:00000002"), (&spy, "dword:00000001")]);
    let dump = wine.run(&["--json"]).json(0);
    let layers = dump["layers"].as_array().unwrap().iter();
    let layers = layers.map(|layer| json!([layer["library"], layer["status"]]));
    assert_eq!(Json::from_iter(layers), json!([[spy, "ok"], [gone, "load-failed"]]));
    assert_eq!(dump["layers"][0]["info"]["CL_LAYER_NAME"], "spy");
}

#[test]
#[ignore = "needs Wine"]
fn the_console_shows_names_beyond_ascii_and_reports_hide_the_user() {
    let wine = Wine::new();
    let mut machine = one_gpu();
    machine["platforms"][0]["devices"][0]["info"]["CL_DEVICE_NAME"] = "Zéphyr Ж".into();
    let gone = r"C:\Users\Ann Other\gone.dll";
    wine.set(VENDORS, &[(&wine.driver("äcme", &machine, ""), ON), (gone, ON)]);

    // `script` gives Wine a terminal, on which it draws its console.
    let command =
        ["-qec", "stty cols 120 rows 50; wine clinfo-gen.exe doctor --no-run", "/dev/null"];
    let screen = wine.rig.run_program("script", &command).stdout;
    assert_has(&screen, "äcme.dll");
    assert!(screen.contains("\u{1b}[31m"), "no colour in {screen:?}");
    let command = ["-qec", "stty cols 120 rows 50; wine clinfo-gen.exe get name", "/dev/null"];
    assert_has(&wine.rig.run_program("script", &command).stdout, "Zéphyr Ж");

    for arguments in ["doctor --no-run --format markdown", "--format markdown", "--format html"] {
        let report = wine.run(&words(arguments)).stdout;
        assert_has(&report, "gone.dll");
        assert!(!report.contains("Ann") && !report.contains("Other"), "{report}");
    }
}

#[test]
#[ignore = "needs Wine"]
fn output_replaces_a_file_and_may_go_to_the_null_device() {
    let wine = Wine::new();
    for file in ["out.txt", "out.txt", "NUL"] {
        wine.run(&["get", "name", "--sample", "-o", file]).exits(0);
    }
    assert_has(&fs::read_to_string(wine.rig.path("out.txt")).unwrap(), "NVIDIA H200");
}
