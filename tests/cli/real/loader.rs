//! Several drivers behind the real loader.

use super::*;
use crate::faults::{ALL_AS_JSON, for_each_fault};
use crate::machines::*;
use crate::rig::*;
use serde_json::json;

/// A driver with these faults, then a healthy one with a CPU.
pub fn beside_a_healthy_driver(faults: &str) -> Rig {
    let rig = Rig::new();
    let bad = rig.driver("bad", &one_gpu(), faults);
    let good = rig.driver("good", &dump([platform("Good CL", [device("Breeze 2", "CPU")])]), "");
    in_order(rig, &[bad.to_str().unwrap(), good.to_str().unwrap()])
}

fn driver<'a>(dump: &'a Json, library: &str) -> &'a Json {
    let mut drivers = dump["drivers"].as_array().unwrap().iter();
    drivers
        .find(|driver| driver["library"] == library)
        .unwrap_or_else(|| panic!("no {library} in {dump}"))
}

fn platform_names(dump: &Json) -> Vec<&str> {
    let platforms = dump["platforms"].as_array().unwrap().iter();
    platforms.map(|platform| platform["info"]["CL_PLATFORM_NAME"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs an ICD loader"]
fn no_fault_costs_the_healthy_driver_anything() {
    let healthy = beside_a_healthy_driver("").run(&ALL_AS_JSON).json(0);
    for_each_fault(|faults, status, words| {
        let found = beside_a_healthy_driver(faults).run(&ALL_AS_JSON).json(3);
        assert_fits_schema(&found);
        let bad = driver(&found, "libbad.so");
        assert_eq!(bad["status"], status);
        words.iter().for_each(|word| assert_has(bad["detail"].as_str().unwrap(), word));
        assert_eq!(driver(&found, "libgood.so")["status"], "ok");
        let good = platform_names(&found).iter().position(|&name| name == "Good CL").unwrap();
        let mut expected = healthy["platforms"][1]["devices"].clone();
        expected[0]["info"]["CL_DEVICE_PLATFORM"] = format!("platform {good}").into();
        assert_eq!(found["platforms"][good]["devices"], expected);
        // This loader lists devices while it lists platforms.
        let stops_the_loader =
            ["load", "platforms", "devices"].iter().any(|at| faults.starts_with(at));
        assert_eq!(found["provisional"] == true, stops_the_loader);
    });
}

#[test]
#[ignore = "needs an ICD loader"]
fn prints_are_put_down_to_the_driver_that_made_them() {
    let found = beside_a_healthy_driver("load print").run(&["--json"]).json(0);
    assert_eq!(driver(&found, "libbad.so")["messages"][1], "a warning on stderr");
    assert_eq!(driver(&found, "libgood.so").get("messages"), None);
}

#[test]
#[ignore = "needs Debian's drivers and clinfo"]
fn platforms_are_numbered_as_applications_see_them() {
    let rig = in_order(Rig::new(), &[CLOVER, POCL, RUSTICL, OCLGRIND]);
    let listed = rig.run_program("clinfo", &["-l"]).exits(0);
    let theirs: Vec<_> =
        listed.lines().filter_map(|line| line.strip_prefix("Platform #")?.get(3..)).collect();
    assert_eq!(theirs.len(), 4);
    assert_eq!(platform_names(&rig.run(&["--json"]).json(0)), theirs);
}

#[test]
#[ignore = "needs PoCL 3.1 and conda-forge's PoCL 7"]
fn drivers_that_work_alone_are_said_to_conflict() {
    // Without sorting, the loader gets through, and the crash comes in listing devices.
    for sort in ["devices", "none"] {
        let rig = in_order(Rig::new(), &[&pocl_7(), POCL]).with("OCL_ICD_PLATFORM_SORT", sort);
        let run = rig.run(&["--json"]);
        assert_has(&run.stderr, "the drivers conflict");
        assert_has(&run.stderr, "provisional");
        let found = run.json(3);
        for platform in [0, 1] {
            assert_eq!(
                found["platforms"][platform]["devices"][0]["info"]["CL_DEVICE_AVAILABLE"],
                true
            );
        }
        rig.run(&["check"]).exits(3);
    }
}

#[test]
#[ignore = "needs PoCL"]
fn a_registration_that_gives_no_platform_has_its_reason() {
    let found = in_order(Rig::new(), &[POCL, "libgone.so", "libm.so.6", "libstray.so\r"])
        .run(&["--json"])
        .json(0);
    assert_eq!(platform_names(&found), ["Portable Computing Language"]);
    for (library, reason) in [
        ("libgone.so", "cannot open shared object file"),
        ("libm.so.6", "it has no clGetExtensionFunctionAddress"),
        ("libstray.so", "stray CR"),
    ] {
        assert_eq!(driver(&found, library)["status"], "load-failed");
        assert_has(driver(&found, library)["detail"].as_str().unwrap(), reason);
    }
}

#[test]
#[ignore = "needs PoCL and clinfo"]
fn clinfo_cannot_tell_the_replay_of_pocl_from_pocl() {
    let keys = |rig: &Rig| {
        let text = rig.run_program("clinfo", &["--raw"]).exits(0);
        // That line takes a context.
        Vec::from_iter(text.lines().filter(|line| !line.contains("CL_KERNEL_")).map(str::to_owned))
    };
    let real = alone(POCL).with("POCL_MEMORY_LIMIT", "1");
    let replay = alone(replay_driver().to_str().unwrap()).with("CL_REPLAY", real.path("pocl.json"));
    real.run(&["--json", "-o", "pocl.json"]).exits(0);
    assert!(keys(&real).len() > 100);
    assert_eq!(keys(&replay), keys(&real));
    assert_eq!(
        replay.run(&["--json"]).json(0)["platforms"],
        json!(real.run(&["--json"]).json(0)["platforms"])
    );
}

fn causes(driver: &Json) -> Vec<&str> {
    let causes = driver["causes"].as_array().into_iter().flatten();
    causes.map(|cause| cause["cause"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs an ICD loader"]
fn a_crash_in_a_drivers_thread_is_put_on_that_driver() {
    let rig = Rig::new();
    let bad = rig.driver("bad", &one_gpu(), "load crash-when-told");
    // The first time that it is asked this key, it tells the other to crash, and waits.
    let tell = "CL_DEVICE_VENDOR run mkdir once 2>/dev/null && touch crash && sleep 20";
    let good = rig.driver("good", &dump([platform("Good CL", [device("Breeze 2", "CPU")])]), tell);
    let found =
        in_order(rig, &[bad.to_str().unwrap(), good.to_str().unwrap()]).run(&["--json"]).json(3);

    assert_has(
        driver(&found, "libbad.so")["detail"].as_str().unwrap(),
        "SIGSEGV in a thread of its own",
    );
    assert_eq!(driver(&found, "libgood.so")["status"], "ok");
    assert_eq!(found["platforms"][1]["devices"][0]["info"]["CL_DEVICE_VENDOR"], "Acme Devices");
}

#[test]
#[ignore = "needs an ICD loader"]
fn one_lucky_retry_proves_no_conflict() {
    let crash_once = "run mkdir once 2>/dev/null && kill -KILL $PPID";
    for (place, blamed) in [("CL_DEVICE_VENDOR", "/drivers/0"), ("platforms", "/loader")] {
        let run = beside_a_healthy_driver(&format!("{place} {crash_once}")).run(&["--json"]);
        assert!(!run.stderr.contains("conflict"), "{run}");
        let found = run.json(3);
        let blamed = found.pointer(blamed).unwrap();
        assert_eq!(causes(blamed), ["fault", "works-alone"]);
        assert_eq!(blamed["causes"][1]["confirmed"], false);
    }
}

#[test]
#[ignore = "needs an ICD loader"]
fn no_retry_makes_a_context_on_a_device_that_is_not_selected() {
    let wanted = platform("Wanted CL", [device("Zephyr 9", "GPU")]);
    let other = platform("Other CL", [device("Gale 1", "CPU")]);
    for faults in ["load abort", "CL_DEVICE_VENDOR abort"] {
        let rig = Rig::new();
        let drivers = [
            rig.driver("wanted", &dump([wanted.clone()]), "context run touch wanted"),
            rig.driver("other", &dump([other.clone()]), "context run touch other"),
            rig.driver(
                "broken",
                &dump([other.clone()]),
                &format!("{faults}\ncontext run touch other"),
            ),
        ];
        let rig = in_order(rig, &drivers.each_ref().map(|path| path.to_str().unwrap()));
        rig.run(&words("--all --filter gpu:0")).exits(3);
        assert_eq!([rig.path("wanted").exists(), rig.path("other").exists()], [true, false]);
    }
}

#[test]
#[ignore = "needs ocl-icd"]
fn a_loaders_own_folder_is_found_though_a_driver_crashes_at_load() {
    let rig = Rig::new();
    let bad = rig.driver("bad", &one_gpu(), "load abort");
    let good = rig.driver("good", &dump([platform("Good CL", [])]), "");
    rig.file("vendors/bad.icd", bad.to_str().unwrap());
    rig.file("vendors/good.icd", good.to_str().unwrap());
    // The system's loader, as if it had been built for the scratch folder.
    let link = tempfile::Builder::new().prefix("").rand_bytes(6).tempdir_in("/tmp").unwrap();
    std::os::unix::fs::symlink(rig.path("vendors"), link.path().join("vendors")).unwrap();
    let patch = format!(
        "sed 's|/etc/OpenCL/vendors|{}/vendors|' /usr/lib/x86_64-linux-gnu/libOpenCL.so.1 > loader.so",
        link.path().display()
    );
    rig.run_program("sh", &["-c", &patch]).exits(0);
    let loader = rig.path("loader.so");
    let found = rig.with("OPENCL_DYLIB_PATH", loader).run(&["--json"]).json(3);
    assert_eq!(driver(&found, "libbad.so")["status"], "crashed");
    assert_eq!(platform_names(&found), ["Good CL"]);
}

#[test]
#[ignore = "needs NVIDIA's build of Khronos's loader, and a C compiler"]
fn a_function_that_nothing_defines_is_named_where_the_loader_binds_at_once() {
    let rig = Rig::new().with("OPENCL_DYLIB_PATH", in_prefix("khronos", "libOpenCL.so.1"));
    rig.file("needy.c", "void gone(void); void clGetExtensionFunctionAddress(void) { gone(); }");
    rig.run_program("cc", &words("-shared -fPIC -o libneedy.so needy.c")).exits(0);
    let found = rig.with("OCL_ICD_FILENAMES", "./libneedy.so").run(&["--json"]).json(0);
    assert_eq!(causes(driver(&found, "./libneedy.so")), ["dependency-missing"]);
}
