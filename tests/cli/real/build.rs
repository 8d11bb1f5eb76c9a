//! `build`, on real compilers.

use super::*;
use crate::rig::*;
use serde_json::json;

const KERNELS: &str = "\
kernel __attribute__((reqd_work_group_size(8, 4, 1)))
void tile(global const float *restrict in, global float *out, uint count) {
    local float kept[32];
    kept[get_local_id(0) + 8 * get_local_id(1)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = kept[count % 32];
}
kernel void clear(global int *out) { out[get_global_id(0)] = 0; }
";

fn on_each_compiler() -> Vec<Rig> {
    let mut rigs = Vec::from(drivers().map(|driver| alone(&driver)));
    rigs.push(intel_gpu::simulating("tgllp"));
    rigs
}

fn builds(run: Run, status: i32) -> Vec<Json> {
    run.json(status)["builds"].as_array().unwrap().clone()
}

fn statuses(builds: &[Json]) -> Vec<&str> {
    builds.iter().map(|build| build["status"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs real drivers"]
fn each_compiler_tells_a_kernels_cost_and_the_users_own_line() {
    for rig in on_each_compiler() {
        rig.file("my src/good.cl", format!("\u{feff}{}", KERNELS.replace('\n', "\r\n")));
        rig.file(
            "my src/bad.cl",
            "#include \"one.h\"\r\nkernel void f(global int *x) {\r\n    *x = nothing;\r\n}",
        );
        rig.file("my src/one.h", "#define ONE 1\n");
        let run = rig.run(&["build", "my src/good.cl", "my src/bad.cl", "--json"]);
        let [good, bad] = &builds(run, 1)[..] else { panic!() };

        let tile = &good["kernels"][1];
        assert_eq!(tile["name"], "tile", "{good}");
        assert_eq!(tile["info"]["CL_KERNEL_COMPILE_WORK_GROUP_SIZE"], json!([8, 4, 1]));
        assert_eq!(tile["info"]["CL_KERNEL_NUM_ARGS"], 3);
        assert_eq!(tile["args"][2]["info"]["CL_KERNEL_ARG_NAME"], "count");
        assert_eq!((&bad["status"], &bad["kernels"]), (&json!("failed"), &json!([])));
        assert_has(bad["log"].as_str().unwrap(), "my src/bad.cl:3:10: error: ");
    }
}

#[test]
#[ignore = "needs real drivers"]
fn an_edited_header_is_never_served_from_a_cache() {
    for rig in on_each_compiler() {
        rig.file("k.cl", "#include \"name.h\"\nkernel void NAME(global int *x) { *x = 1; }");
        for name in ["before", "after"] {
            rig.file("name.h", format!("#define NAME {name}\n"));
            assert_eq!(
                builds(rig.run(&words("build k.cl --json")), 0)[0]["kernels"][0]["name"],
                name
            );
        }
    }
}

#[test]
#[ignore = "needs PoCL"]
fn devices_stand_side_by_side_and_share_a_log() {
    let rig = alone(POCL).with("POCL_DEVICES", "pthread basic");
    rig.file("k.cl", format!("#warning look here\n{KERNELS}"));
    let text = rig.run(&words("build k.cl --kernel tile")).exits(0);
    assert_has(&text, "Log of opencl:cpu:0, opencl:cpu:1:\nk.cl:1:2: warning: look here\n\n");
    assert_has(&text, "tile(global const float *restrict in, global float *out, uint count)");
    let required = text.lines().find(|line| line.contains("Required")).unwrap();
    assert_eq!(required.matches("8 x 4 x 1").count(), 2);
    assert!(!text.contains("clear("), "{text}");
}

#[test]
#[ignore = "needs PoCL"]
fn a_check_is_a_gate_that_no_missing_kernel_opens() {
    let rig = alone(POCL);
    rig.file("k.cl", KERNELS);
    rig.file("none.cl", "int helper(void) { return 1; }");
    let gate = |arguments: &str| rig.run(&words(&format!("build {arguments}")));
    gate("k.cl --check kernel_num_args<=3").exits(0);
    let text = gate("k.cl --check kernel_num_args==1").exits(1);
    assert_has(&text, "k.cl, tile: kernel_num_args==1: 3");
    gate("k.cl --check kernel_num_args==1 --kernel clear").exits(0);
    assert_has(&gate("k.cl --kernel claer").exits(1), "no file has a kernel \"claer\"");
    assert_has(&gate("none.cl --check kernel_num_args==1").exits(1), "no file has a kernel");
}

#[test]
#[ignore = "needs PoCL"]
fn macros_and_folders_reach_the_compiler_whatever_is_in_them() {
    let rig = alone(POCL);
    rig.file("in c/size.h", "#define SIZE 16\n");
    let kernel = "kernel __attribute__((reqd_work_group_size(SIZE, SUM, FLAG))) void f(void) {}";
    rig.file("k.cl", format!("#include <size.h>\n{kernel}"));
    let arguments = ["build", "k.cl", "-I", "in c", "-DSUM=1 + 2", "--options", "-DFLAG", "--json"];
    let kernel = &builds(rig.run(&arguments), 0)[0]["kernels"][0];
    assert_eq!(kernel["info"]["CL_KERNEL_COMPILE_WORK_GROUP_SIZE"], json!([16, 3, 1]));
}

#[test]
#[ignore = "needs PoCL"]
fn a_compiler_that_crashes_or_hangs_costs_only_that_build() {
    let rig = alone(POCL);
    rig.file("crash.cl", "#pragma clang __debug crash\n");
    rig.file("bad.cl", "nonsense");
    rig.file("k.cl", KERNELS);
    let found = builds(rig.run(&words("build crash.cl bad.cl k.cl --json")), 3);
    assert_eq!(statuses(&found), ["crashed", "failed", "built"]);

    // The compiler waits for ever to open a pipe that has no writer.
    rig.run_program("mkfifo", &["pipe.h"]).exits(0);
    rig.file("hang.cl", "#include \"pipe.h\"\n");
    let found = builds(rig.run(&words("build hang.cl --timeout 3 --json")), 3);
    assert_eq!(statuses(&found), ["timeout"]);
}

/// A module whose one kernel, `idle`, does nothing.
fn spirv_module() -> Vec<u8> {
    let instructions: [(u32, &[u32]); 10] = [
        (17, &[4]),                                     // Capability Addresses
        (17, &[6]),                                     // Capability Kernel
        (14, &[2, 2]),                                  // MemoryModel Physical64 OpenCL
        (15, &[6, 3, u32::from_le_bytes(*b"idle"), 0]), // EntryPoint Kernel
        (19, &[1]),                                     // TypeVoid
        (33, &[2, 1]),                                  // TypeFunction
        (54, &[1, 3, 0, 2]),                            // Function
        (248, &[4]),                                    // Label
        (253, &[]),                                     // Return
        (56, &[]),                                      // FunctionEnd
    ];
    let mut module = vec![0x0723_0203, 0x0001_0000, 0, 5, 0];
    for (opcode, operands) in instructions {
        module.push((operands.len() as u32 + 1) << 16 | opcode);
        module.extend(operands);
    }
    module.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
#[ignore = "needs Intel's CPU driver and Oclgrind"]
fn spirv_is_built_where_the_device_takes_it() {
    let rig = in_order(Rig::new(), &[&intel(), OCLGRIND]).with("OCL_ICD_PLATFORM_SORT", "none");
    rig.file("idle.spv", spirv_module());
    let found = builds(rig.run(&words("build idle.spv --json")), 1);
    assert_eq!(statuses(&found), ["built", "unsupported"]);
    assert_eq!(found[0]["kernels"][0]["name"], "idle");
}

#[test]
#[ignore = "needs PoCL"]
fn all_has_every_key_of_the_table() {
    use cl_inventory::cl_info::{kernel, kernel_arg, kernel_work_group, program, program_build};
    let rig = alone(POCL);
    rig.file("k.cl", KERNELS);
    let text = rig.run(&words("build k.cl --all --kernel clear")).exits(0);
    let commands = [
        &program::COMMAND,
        &program_build::COMMAND,
        &kernel::COMMAND,
        &kernel_work_group::COMMAND,
        &kernel_arg::COMMAND,
    ];
    for key in commands.iter().flat_map(|command| command.keys()) {
        assert!(words(&text).contains(&key.name()), "{} is not in:\n{text}", key.name());
    }
}

mod peers {
    use super::*;

    /// The folder, a file and the options with which its own program builds it.
    const PROGRAMS: [(&str, &str, &str); 3] = [
        ("/usr/share/darktable/kernels", "gaussian.cl", ""),
        ("/usr/share/darktable/kernels", "nlmeans.cl", ""),
        ("/usr/share/hashcat/OpenCL", "markov_le.cl", HASHCAT_OPTIONS),
    ];
    const HASHCAT_OPTIONS: &str = "-D KERNEL_STATIC -D INCLUDE_PATH=/usr/share/hashcat/OpenCL \
        -D XM2S(x)=#x -D M2S(x)=XM2S(x) -D VECT_SIZE=1 -D VENDOR_ID=64 -D DEVICE_TYPE=2 \
        -D DGST_ELEM=4";

    #[test]
    #[ignore = "needs real drivers, pyopencl, and the kernels of darktable and hashcat"]
    fn real_programs_kernels_have_the_values_that_pyopencl_reads() {
        let script = repository().join("tests/fixtures/kernel_values.py");
        // Intel's CPU driver needs a newer libstdc++ than the one that pyopencl loads.
        let intel_cpu = alone(&intel()).with("LD_PRELOAD", in_prefix("intel", "libstdc++.so.6"));
        let rigs = [alone(POCL), alone(RUSTICL), intel_cpu, intel_gpu::simulating("tgllp")];
        for rig in rigs {
            for (folder, file, options) in PROGRAMS {
                let path = format!("{folder}/{file}");
                let ours = builds(rig.run(&["build", &path, "--options", options, "--json"]), 0);
                let arguments = [script.to_str().unwrap(), &path, options];
                let theirs = rig.run_program("/usr/bin/python3", &arguments).json(0);
                let kernels = ours[0]["kernels"].as_array().unwrap();
                assert!(!kernels.is_empty() && kernels.len() == theirs.as_object().unwrap().len());
                for kernel in kernels {
                    let name = kernel["name"].as_str().unwrap();
                    for (key, value) in theirs[name].as_object().unwrap() {
                        assert_eq!(
                            &kernel["info"][key], value,
                            "{key} of {name} in {}",
                            ours[0]["name"]
                        );
                    }
                }
            }
        }
    }
}
