//! A finding and its fix follow from the evidence, and a working machine is not called broken.

use super::causes::{NO_DEVICE, assert_says, cause, cause_of};
use super::world::{World, build_sick_driver};
use crate::real::*;
use crate::rig::*;

/// The note with this id, on a machine that has no problem.
#[track_caller]
fn note(world: &World, id: &str) -> Json {
    let diagnosis = world.run("doctor --no-run --json").json(0);
    let found = diagnosis["findings"].as_array().unwrap().iter().find(|each| each["id"] == id);
    found.unwrap_or_else(|| panic!("{id} is not in {diagnosis:#}")).clone()
}

fn shell(world: &World, script: &str) {
    world.rig.run_program("sh", &["-ec", script]).exits(0);
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn an_error_inside_a_header_is_no_missing_header() {
    let world = World::new().registered(POCL).with("POCL_EXTRA_BUILD_FLAGS", "-Dimage2d_t=none");
    let finding = cause(&world, "build-failed");
    assert_says(&finding, "quotes", "opencl-c.h");
    assert_eq!(finding["guess"], true);
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn a_wrong_result_is_not_put_down_to_the_kernel_that_pocl_compiled() {
    let flags = "-Dget_group_id=get_global_offset";
    let world = World::new().registered(POCL).with("POCL_EXTRA_BUILD_FLAGS", flags);
    assert_says(&cause(&world, "wrong-result"), "fix", "do not trust");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn only_a_library_that_a_driver_needs_is_called_missing() {
    let intel = |helper: &str| {
        let macros = [&format!("HELPER=\"{helper}\""), r#"HELPER_FOR="clGetDeviceIDs""#];
        World::new().pci_gpu("8086:64a0", "xe").sick_driver("libigdrcl.so", &macros)
    };
    for probe in ["/usr/lib/wsl/lib/libdxcore.so", "libprofiler.so.9"] {
        assert_says(&cause(&intel(probe), "gpu-not-listed"), "fix", "newer driver");
    }
    assert_says(&cause(&intel("libigc.so.99"), "helper-missing"), "seen", "libigc.so.99");
}

#[test]
#[ignore = "needs PoCL, a C compiler and a mount namespace"]
fn a_driver_that_only_forwards_is_healthy() {
    let world = World::new().installed(POCL);
    let source = r#"#include <dlfcn.h>
        #define LOOKUP "clGetExtensionFunctionAddress"
        void *clGetExtensionFunctionAddress(char *name) {
            return ((void *(*)(char *))dlsym(dlopen("libpocl.so.2", RTLD_NOW), LOOKUP))(name);
        }"#;
    world.rig.file("front.c", source);
    shell(&world, "cc -shared -fPIC front.c -o libfront.so");
    let report = world.registered("./libfront.so").run("doctor").exits(0);
    assert_has(&report, "libfront.so: lists 1 device");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn all_builds_a_kernel_that_reads_an_image() {
    let refuses = r#"AT_BUILD=if (strstr(source, "read_imagef")) return *status = -11, NULL"#;
    let world = World::new().sick_driver("libsick.so", &["COMPUTES", refuses]);
    world.run("doctor").exits(0);
    let diagnosis = world.run("doctor --all --json").json(1);
    assert_eq!(diagnosis["devices"][0]["stopped_at"], "build");
    assert_says(&diagnosis, "findings", "for a kernel that reads an image failed");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn the_test_fits_a_narrow_device_and_one_of_the_other_byte_order() {
    for oddity in ["FIRST_DIMENSION=16", "BIG_ENDIAN_DEVICE"] {
        let world = World::new().sick_driver("libsick.so", &["COMPUTES", oddity]);
        assert_has(&world.run("doctor").exits(0), "Healthy");
    }
}

#[test]
#[ignore = "needs a loader and a mount namespace"]
fn each_distribution_is_told_its_own_packages() {
    for (release, packages) in [
        ("ID=fedora", &["rocm-opencl", "mesa-libOpenCL"][..]),
        ("ID=arch", &["rocm-opencl-runtime", "opencl-mesa"]),
        ("ID=debian\nVERSION_ID=\"12\"", &["mesa-opencl-icd"]),
        ("ID=gentoo", &[]),
    ] {
        let world = World::new().pci_gpu("1002:744c", "amdgpu").node("kfd");
        world.rig.file("release", release);
        let world = world.after("mount -n --bind release \"$(readlink -f /etc/os-release)\"");
        let finding = cause(&world, "gpu-without-driver");
        let named = finding["fix"].as_str().unwrap().split("(package ").skip(1);
        assert_eq!(Vec::from_iter(named.map(|rest| rest.split(')').next().unwrap())), packages);
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_read_only_temporary_folder_is_named() {
    let world =
        World::new().sick_driver("libsick.so", &["NEEDS_TMP", "ERROR=CL_OUT_OF_HOST_MEMORY"]);
    let world = world
        .with("TMPDIR", "/tmp")
        .after("mount -n --rbind /tmp /tmp; mount -n -o remount,ro,bind /tmp");
    assert_says(&cause(&world, "context-failed"), "fix", "TMPDIR");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn rocm_is_found_under_its_own_prefix() {
    let rocm = |file: &str| {
        let world = World::new().pci_gpu("1002:744c", "amdgpu").node("kfd");
        build_sick_driver(&world.rig, &format!("opt/{file}"), &[NO_DEVICE]);
        world.after("mount -n --bind opt /opt")
    };
    for stale in ["libamdocl64.so", "/opt/rocm-5.7.0/lib/libamdocl64.so"] {
        let world = rocm("rocm-6.4.0/lib/libamdocl64.so").registered(stale);
        assert_says(
            &cause(&world, "library-missing"),
            "fix",
            "echo /opt/rocm-6.4.0/lib/libamdocl64.so",
        );
    }
    let unregistered = cause(&rocm("rocm/core/lib/opencl/libamdocl64.so"), "driver-not-registered");
    assert_says(&unregistered, "fix", "/opt/rocm/core/lib/opencl/libamdocl64.so");
}

/// Builds `libsick.so`, which needs the `libpart.so` beside it, and an older one in `old`.
pub fn driver_with_a_versioned_part(world: &World) -> String {
    let fixture = repository().join("tests/fixtures/sick_driver.c");
    let script = format!(
        "mkdir old; echo 'int part;' > part.c; echo 'extern int part; int *use = &part;' > use.c
         part() {{ echo \"$1 {{ part; }};\" > map; cc -shared -fPIC part.c -Wl,--version-script=map,-soname,libpart.so -o $2; }}
         part V1 old/libpart.so; part V2 libpart.so
         cc -shared -fPIC -DCOMPUTES '{}' use.c -L. -lpart -Wl,-Bsymbolic,-rpath,'$ORIGIN' -o libsick.so",
        fixture.display()
    );
    shell(world, &script);
    world.rig.path("libsick.so").display().to_string()
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_library_that_is_too_old_gets_a_newer_one_and_no_search_path() {
    let world = World::new();
    let (driver, old) = (driver_with_a_versioned_part(&world), world.rig.path("old"));
    let world = world.registered(&driver).with("LD_LIBRARY_PATH", old);
    let finding = cause(&world, "dependency-missing");
    assert_says(&finding, "means", "old/libpart.so is there, but is too old");
    assert_eq!(finding["fix"], "run the program with LD_PRELOAD=libpart.so");
    let newer = world.rig.path("libpart.so");
    world.with("LD_PRELOAD", newer).run("doctor").exits(0);
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn a_list_of_folders_is_the_one_problem() {
    let world =
        World::new().installed(POCL).with("OCL_ICD_VENDORS", "/usr/share:/etc/OpenCL/vendors");
    assert_says(&cause(&world, "variable-misread"), "means", "no list");
}

#[test]
#[ignore = "needs PoCL and a mount namespace"]
fn a_closed_folder_in_pocls_cache_is_a_problem() {
    let close = "mkdir -p cache/AB; mount -n -t tmpfs -o ro none cache/AB";
    let world = World::new().registered(POCL).with("POCL_CACHE_DIR", "cache").after(close);
    assert_says(&cause_of(&world, "doctor --no-run", "cache-closed"), "seen", "cache/AB");
}

#[test]
#[ignore = "needs rusticl, Khronos's loader, a C compiler and a mount namespace"]
fn known_traps_get_a_note() {
    let rusticl = World::new().registered(RUSTICL).with("RUSTICL_ENABLE", "llvmpipe");
    assert_says(&note(&rusticl, "rusticl-without-doubles"), "fix", "RUSTICL_FEATURES=fp64");
    assert_says(&note(&rusticl, "no-unversioned-library"), "fix", "ocl-icd-opencl-dev");

    let mut world = World::new().with("LD_LIBRARY_PATH", in_prefix("khronos", ""));
    let gpu = build_sick_driver(&world.rig, "libgpu.so", &[]);
    let cpu = build_sick_driver(&world.rig, "libcpu.so", &["TYPE=CL_DEVICE_TYPE_CPU"]);
    // First only the variable names the GPU's driver, and then only a file does.
    for list in [format!("{cpu}:{gpu}"), cpu.clone()] {
        world = world.with("OCL_ICD_FILENAMES", &list);
        let trap = note(&world, "first-platform-without-gpu");
        assert_says(&trap, "seen", "OCL_ICD_FILENAMES put it there");
        assert_says(&trap, "fix", "libgpu.so first in OCL_ICD_FILENAMES");

        world = world.with("OCL_ICD_FILENAMES", format!("{gpu}:{list}"));
        let mended = world.run("doctor --no-run --json").json(0);
        let devices = mended["devices"].as_array().unwrap().iter().map(|it| &it["filter"]);
        assert_eq!(Vec::from_iter(devices), ["opencl:gpu:0", "opencl:cpu:0"]);
        world = world.registered(&gpu);
    }
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_driver_that_is_short_of_addresses_is_not_told_to_update() {
    let macros = [r#"FAILS="clGetPlatformIDs""#, "ERROR=CL_OUT_OF_HOST_MEMORY"];
    let world = World::new().sick_driver("libsick.so", &macros);
    assert_says(&cause(&world, "load-failed"), "fix", "update");
    let finding = cause(&world.after("ulimit -v 4000000"), "load-failed");
    assert_says(&finding, "means", "`ulimit -v 4000000`");
    assert!(finding["fix"].as_str().unwrap().starts_with("raise `ulimit -v`"));

    let aborts = World::new().sick_driver("libsick.so", &["AT_BUILD=abort()"]);
    assert_says(&cause(&aborts.after("ulimit -v 4000000"), "build-failed"), "fix", "raise");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn no_command_moves_a_registration_that_its_twin_may_need() {
    let world = World::new().sick_driver("libsick.so", &[]);
    shell(&world, "ln -s 0.icd vendors/1.icd");
    assert_says(&note(&world, "icd-duplicate"), "fix", "the one that is a link");
}

#[test]
#[ignore = "needs Khronos's loader, a C compiler and a mount namespace"]
fn a_driver_in_the_current_folder_is_to_be_named_by_its_path() {
    let world = World::new().with("LD_LIBRARY_PATH", in_prefix("khronos", ""));
    build_sick_driver(&world.rig, "libhere.so", &["COMPUTES"]);
    let world = world.with("OCL_ICD_FILENAMES", "libhere.so");
    // The rig would take its folder out of the output.
    let script = format!("'{CLI}' doctor --json | grep -F \"name $PWD/libhere.so in\"");
    shell(&world, &script);
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_helper_that_is_too_old_is_not_called_absent() {
    let world = World::new();
    let (helper, old) = (driver_with_a_versioned_part(&world), world.rig.path("old"));
    let macros = [&format!("HELPER=\"{helper}\""), r#"HELPER_FOR="clGetDeviceIDs""#];
    let world = world.sick_driver("libfront.so", &macros).with("LD_LIBRARY_PATH", old);
    assert_says(&cause(&world, "helper-missing"), "fix", "update old/libpart.so");
}

#[test]
#[ignore = "needs a loader, a C compiler and a mount namespace"]
fn a_driver_for_programs_of_the_other_width_is_a_problem_only_if_a_device_is_missing() {
    let world = World::new().sick_driver("lib32.so", &[]);
    // The fifth byte of a library is its width.
    shell(&world, r"printf '\1' | dd of=lib32.so bs=1 seek=4 conv=notrunc");
    cause(&world, "wrong-machine-type");
    assert_has(&world.sick_driver("lib64.so", &["COMPUTES"]).run("doctor").exits(0), "Healthy");
}
