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
