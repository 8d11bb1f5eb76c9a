//! The test kernel on drivers that work. `doctor` has those that do not.

use super::*;
use crate::rig::*;

#[test]
#[ignore = "needs the drivers that .ci/run installs"]
fn every_driver_computes_and_nothing_piles_up_in_its_cache() {
    for driver in drivers() {
        let rig = alone(&driver);
        let cache = rig.path("cache");
        let rig = rig.with("XDG_CACHE_HOME", &cache).with("HOME", &cache);
        rig.file("cache/empty", "");
        let files_after_a_run = || {
            rig.run(&words("check --run")).exits(0);
            rig.run_program("find", &["cache"]).exits(0)
        };
        assert_eq!(files_after_a_run(), files_after_a_run(), "{driver}");
    }
}

#[test]
#[ignore = "needs PoCL"]
fn the_test_fails_where_programs_fail() {
    let rig = alone(POCL).with("POCL_CACHE_DIR", "");
    assert_ne!(rig.run(&["check"]).status, 0);
    assert_ne!(rig.run(&words("check --run")).status, 0);
    let diagnosis = rig.run(&words("doctor --json")).json(1);
    assert_eq!(diagnosis["findings"][0]["fix"], "unset POCL_CACHE_DIR, or set it to a folder");
}

#[test]
#[ignore = "needs PoCL"]
fn a_variable_that_leaves_pocl_no_device_is_the_first_finding() {
    let diagnosis = alone(POCL).with("POCL_DEVICES", "absent").run(&words("doctor --json")).json(1);
    assert_eq!(diagnosis["findings"][0]["fix"], "correct it, or unset POCL_DEVICES");
}

#[test]
#[ignore = "needs PoCL and mount namespaces"]
fn with_no_home_the_test_uses_the_cache_that_programs_use() {
    let status = |closed: &str| {
        let script = format!(
            "exec 9<'{CLI}'; mount -t tmpfs none /tmp; cat <&9 >/tmp/g; chmod +x /tmp/g
             mkdir /tmp/pocl /tmp/job; mount -t tmpfs -o ro none /tmp/{closed}
             env -u HOME -u XDG_CACHE_HOME TMPDIR=/tmp/job /tmp/g check --run"
        );
        alone(POCL).run_program("unshare", &["-rm", "sh", "-c", &script]).status
    };
    assert_eq!([status("pocl"), status("job")], [1, 0]);
}

#[test]
#[ignore = "needs PoCL and namespaces of process ids"]
fn containers_that_share_a_home_do_not_disturb_one_another() {
    let rig = alone(POCL).with("POCL_CACHE_DIR", "cache");
    std::thread::scope(|scope| {
        for delay in ["0", "0.3", "0.6"] {
            let (rig, script) = (&rig, format!("sleep {delay}; unshare -rpf '{CLI}' check --run"));
            scope.spawn(move || rig.run_program("sh", &["-c", &script]).exits(0));
        }
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_run_that_is_stopped_leaves_no_folder() {
    let rig = alone(POCL).with("POCL_CACHE_DIR", "cache").with("TMPDIR", "temporary");
    let script = format!(
        "mkdir -p temporary cache/clinfo-gen-old; touch -d '2 days ago' cache/clinfo-gen-old
         '{CLI}' doctor & until ls -d cache/*/ | grep -qv old; do sleep 0.01; done; kill $!
         for try in $(seq 100); do [ -z \"$(ls cache)\" ] && break; sleep 0.1; done
         find cache temporary -mindepth 1"
    );
    assert_eq!(rig.run_program("sh", &["-c", &script]).exits(0), "");
}

#[test]
#[ignore = "needs PoCL"]
fn several_devices_of_one_driver_all_compute() {
    let rig = alone(POCL).with("POCL_DEVICES", "pthread pthread basic");
    rig.run(&words("check --run --count 3")).exits(0);
}

#[test]
#[ignore = "needs PoCL"]
fn a_kernel_that_computes_something_else_fails() {
    let rig = alone(POCL).with("POCL_EXTRA_BUILD_FLAGS", "-Dget_group_id=get_global_offset");
    assert_has(&rig.run(&words("check --run")).exits(1), "elements wrong");
}

#[test]
#[ignore = "needs PoCL and a C compiler"]
fn equal_devices_share_one_compilation() {
    let rig = alone(POCL).with("POCL_DEVICES", "pthread pthread pthread basic");
    let source = r#"#include <stdio.h>
        #include <string.h>
        static void *ours[256], **theirs;
        static void *from_source(void *context, unsigned count, void *texts, void *sizes, void *code) {
            FILE *log = fopen("sources", "a");
            fputs("compiled\n", log), fclose(log);
            return ((__typeof__(from_source) *)theirs[26])(context, count, texts, sizes, code);
        }
        int clGetLayerInfo(unsigned key, size_t size, unsigned *value, size_t *needed) {
            if (key != 0x4240) return -30;
            if (needed) *needed = sizeof *value;
            if (value) *value = 100;
            return 0;
        }
        int clInitLayer(unsigned count, void **target, unsigned *filled, void ***table) {
            theirs = target, ours[26] = from_source, *filled = count, *table = ours;
            return 0;
        }"#;
    rig.file("layer.c", source);
    rig.run_program("cc", &words("-shared -fPIC layer.c -o liblayer.so")).exits(0);
    let rig = rig.with("OPENCL_LAYERS", "./liblayer.so");
    rig.run(&words("check --run --count 4")).exits(0);
    assert_eq!(std::fs::read_to_string(rig.path("sources")).unwrap().lines().count(), 2);
}

#[test]
#[ignore = "needs PoCL"]
fn workers_start_when_the_program_was_named_to_the_dynamic_linker() {
    alone(POCL).run_program("/lib64/ld-linux-x86-64.so.2", &[CLI, "check", "--run"]).exits(0);
}
