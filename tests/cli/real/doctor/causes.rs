//! Machines from public bug reports, rebuilt around the real loader. Each must get the right first
//! finding from `doctor`.

use super::world::{World, build_sick_driver};
use crate::real::*;
use crate::rig::*;

const CLANGS_HEADERS: &str = "/usr/lib/llvm-*/lib/clang/*/include";
pub const NO_DEVICE: &str = r#"FAILS="clGetDeviceIDs""#;

/// Checks that `id` comes first and explains every other problem, and returns that finding.
#[track_caller]
pub fn cause_of(world: &World, command: &str, id: &str) -> Json {
    let diagnosis = world.run(&format!("{command} --json")).json(1);
    let findings = diagnosis["findings"].as_array().unwrap();
    let is_cause = |each: &&Json| each["severity"] == "problem" && each["explained_by"].is_null();
    let causes: Vec<_> = findings.iter().filter(is_cause).map(|each| &each["id"]).collect();
    assert!(causes == [id] && findings[0]["id"] == id, "{diagnosis:#}");
    findings[0].clone()
}

#[track_caller]
pub fn cause(world: &World, id: &str) -> Json {
    cause_of(world, "doctor", id)
}

#[track_caller]
pub fn assert_says(finding: &Json, field: &str, part: &str) {
    assert_has(&finding[field].to_string(), part);
}

fn rusticl() -> World {
    World::new().registered(RUSTICL).with("RUSTICL_ENABLE", "llvmpipe")
}

fn failing(call: &str, error: &str) -> World {
    World::new()
        .sick_driver("libsick.so", &[&format!("FAILS=\"{call}\""), &format!("ERROR={error}")])
}

#[test]
#[ignore = "needs rusticl and a mount namespace"]
fn rusticl_without_clangs_headers_cannot_build_even_with_a_warm_cache() {
    let world = rusticl();
    world.run("doctor").exits(0);
    let world = world.without(CLANGS_HEADERS);
    let finding = cause(&world, "build-failed");
    assert_says(&finding, "quotes", "'opencl-c-base.h' file not found");
    assert_says(&finding, "fix", "libclang-common");
    assert_has(&world.run("doctor --no-run").exits(0), "no test kernel was run");
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn pocl_without_its_bitcode_cannot_build() {
    let world = World::new().registered(POCL).without("/usr/share/pocl/*.bc");
    cause(&world, "build-failed");
}

#[test]
#[ignore = "needs both PoCLs and a mount namespace"]
fn pocl_without_a_whole_linker_cannot_run_a_kernel() {
    let world = World::new().registered(POCL).without("/usr/lib/gcc");
    cause_of(&world, "doctor --all", "launch-failed");
    let aborts = cause(&world, "launch-failed");
    assert_says(&aborts, "quotes", "cannot find -lgcc");
    assert_says(&aborts, "fix", "binutils");

    let world = World::new().registered(&pocl_7()).without("/usr/bin/ld");
    let does_nothing = cause(&world, "wrong-result");
    assert_says(&does_nothing, "quotes", "doesn't exist");
    assert_says(&does_nothing, "fix", "binutils");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn each_step_of_the_test_has_its_finding() {
    for (call, error, id) in [
        ("clCreateContext", "CL_OUT_OF_HOST_MEMORY", "context-failed"),
        ("clCreateCommandQueue", "CL_OUT_OF_HOST_MEMORY", "context-failed"),
        ("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", "build-failed"),
        ("clCreateKernel", "CL_OUT_OF_HOST_MEMORY", "build-failed"),
        ("clEnqueueNDRangeKernel", "CL_OUT_OF_RESOURCES", "launch-failed"),
        ("clEnqueueReadBuffer", "CL_OUT_OF_RESOURCES", "launch-failed"),
    ] {
        assert_says(&cause(&failing(call, error), id), "seen", &format!("{call} failed: {error}"));
    }
    cause(&World::new().sick_driver("libsick.so", &[]), "wrong-result");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_kernel_that_crashed_is_not_launched_again_to_crash_other_calls() {
    let world = World::new().sick_driver("libsick.so", &["KERNEL_ABORTS"]);
    assert_says(&cause(&world, "launch-failed"), "seen", "SIGABRT in clFinish");
    let report = world.run("doctor --all -v").exits(1);
    for blamed in report.split("SIGABRT in").skip(1) {
        assert!(blamed.trim_start().starts_with("clFinish"), "{report}");
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_device_that_is_busy_or_has_no_compiler_is_healthy_and_untested() {
    let embedded = World::new().sick_driver("libsick.so", &["NO_COMPILER"]);
    assert_has(&embedded.run("doctor").exits(0), "not tested, as it has no compiler");

    let busy = failing("clCreateContext", "CL_DEVICE_NOT_AVAILABLE");
    assert_eq!(busy.run("doctor --json").json(0)["findings"][0]["id"], "device-busy");
    cause_of(&busy, "doctor --all", "device-unavailable");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_compiler_that_lacks_its_libraries_is_explained() {
    let build = "ERROR=CL_BUILD_PROGRAM_FAILURE";
    let nvidia = [
        "VENDOR=0x10de",
        r#"HELPER="libnvidia-nvvm.so.4""#,
        r#"HELPER_FOR="clBuildProgram""#,
        build,
    ];
    let finding = cause(&World::new().sick_driver("libsick.so", &nvidia), "build-failed");
    assert_says(&finding, "means", "libnvidia-nvvm.so.4");

    let log = r#"LOG="fatal error: cannot open file '/usr/lib/clc/gfx1010-amdgcn-mesa-mesa3d.bc'""#;
    let clover = World::new().sick_driver("libsick.so", &[r#"FAILS="clBuildProgram""#, build, log]);
    assert_says(&cause(&clover, "build-failed"), "fix", "libclc");
}

#[test]
#[ignore = "needs PoCL, rusticl and a mount namespace"]
fn a_real_driver_with_no_device_is_quoted_and_never_called_missing() {
    let pocl = || World::new().registered(POCL);
    let no_cache = cause(&pocl().with("XDG_CACHE_HOME", "/proc/none"), "platform-empty");
    assert_says(&no_cache, "quotes", "/proc/none/pocl");
    assert_says(&no_cache, "fix", "POCL_CACHE_DIR");

    let no_plug_ins = cause(&pocl().without("/usr/lib/*/pocl"), "helper-missing");
    assert_says(&no_plug_ins, "seen", "libpocl-devices-pthread.so");

    let no_libclc = rusticl().without("/usr/lib/clc");
    assert_says(&cause(&no_libclc, "platform-empty"), "quotes", "Libclc failed to load");
    for command in ["", "-l"] {
        assert_has(&no_libclc.run(command).stderr, "Libclc failed to load");
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_mali_that_cannot_open_its_node() {
    let mali = || {
        World::new()
            .sick_driver("libmali.so", &[NO_DEVICE, r#"COMPLAINT="cannot open /dev/mali0""#])
    };
    assert_says(&cause(&mali(), "platform-empty"), "quotes", "cannot open /dev/mali0");

    let board = |module| mali().platform_gpu("rockchip,rk3588-mali\0arm,mali-valhall-csf", module);
    assert_says(&cause(&board("mali"), "node-missing"), "seen", "/dev/mali0");
    assert_says(&cause(&board("panthor"), "kernel-module-missing"), "fix", "mesa-opencl-icd");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_library_that_a_drivers_helper_lacks_is_named() {
    let world = World::new().pci_gpu("1002:67df", "amdgpu").node("kfd");
    let build = "cc -shared -o libgone.so.5 -x c /dev/null && \
                 cc -shared -o libhelper.so -Wl,--no-as-needed -L. -l:libgone.so.5 && rm libgone.so.5";
    world.rig.run_program("sh", &["-c", build]).exits(0);
    let world = world.sick_driver(
        "libamdocl64.so",
        &[r#"HELPER="./libhelper.so""#, r#"HELPER_FOR="clGetDeviceIDs""#],
    );
    assert_says(&cause(&world, "helper-missing"), "seen", "libgone.so.5");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn rocm_is_examined_even_when_mesa_lists_the_card() {
    let rocm =
        || World::new().pci_gpu("1002:73ff", "amdgpu").sick_driver("libamdocl64.so", &[NO_DEVICE]);
    assert_says(&cause(&rocm(), "node-missing"), "seen", "/dev/kfd");

    let with_mesa = rocm().sick_driver("libMesaOpenCL.so.1", &["VENDOR=0x1002", "NO_COMPILER"]);
    assert_has(&with_mesa.run("doctor").exits(0), "node-missing: /dev/kfd");
}

#[test]
#[ignore = "needs PoCL, a C compiler and a mount namespace"]
fn a_masked_gpu_comes_first_and_no_fix_harms() {
    let world = World::new()
        .sick_driver("libnvidia-opencl.so.1", &[r#"FAILS="clGetPlatformIDs""#])
        .installed(POCL)
        .pci_gpu("10de:2335", "nvidia")
        .node("nvidiactl")
        .node("nvidia-uvm")
        .with("CUDA_VISIBLE_DEVICES", "");
    cause(&world, "gpu-masked");
    let report = world.run("doctor -v").exits(1);
    assert_has(&report, "NVIDIA 10de:2335 at 0000:03:00.0");
    assert!(!report.contains("sudo"), "{report}");
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn a_machine_with_an_npu_and_no_gpu_is_told_so() {
    let world = World::new().registered(POCL).pci_device("0x120000", "8086:7d1d", "intel_vpu");
    assert_says(&cause_of(&world, "doctor --filter gpu", "no-device"), "seen", "has no GPU");
}

#[test]
#[ignore = "needs PoCL 7, ocl-icd 2.3.3, a C compiler and a mount namespace"]
fn a_loader_that_crashes_is_not_taken_for_a_conflict() {
    let world = World::new().sick_driver("libsick.so", &["NO_COMPILER"]).registered(&pocl_7());
    let world = world.with("OCL_ICD_VENDORS", "/etc/OpenCL/vendors");
    world.run("doctor --no-run").exits(0);
    let world = world.with("LD_LIBRARY_PATH", in_prefix("ocl-icd-2.3.3", ""));
    assert_says(&cause_of(&world, "doctor --no-run", "loader-failed"), "fix", "update the loader");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_vendors_library_with_no_version_in_its_name_is_found() {
    let world = World::new();
    let library = build_sick_driver(&world.rig, "lib/libOpenCL.so", &["NO_LOADER", "NO_COMPILER"]);
    let folder = world.rig.path("lib");
    let world = world.with("LD_LIBRARY_PATH", folder);
    assert_says(&cause(&world, "unversioned-library"), "seen", "lib/libOpenCL.so lists devices");
    world.with("OPENCL_DYLIB_PATH", library).run("doctor").exits(0);
}
