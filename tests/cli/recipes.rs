//! The blocks of `docs/recipes.md`, run as they stand there.

use crate::machines::*;
use crate::real::{OCLGRIND, POCL, alone};
use crate::rig::*;
use serde_json::{Value as Json, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The code blocks under this heading.
fn recipe(heading: &str) -> Vec<&'static str> {
    let page = include_str!("../../docs/recipes.md");
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let blocks = section.split("```").skip(1).step_by(2);
    blocks.map(|block| block.split_once('\n').unwrap().1).collect()
}

/// With the CLI installed, and the scratch folder's `bin` before everything.
fn installed(rig: Rig) -> Rig {
    let (own, cli) = (rig.path("bin"), Path::new(CLI).parent().unwrap());
    let path = format!("{}:{}:{}", own.display(), cli.display(), std::env::var("PATH").unwrap());
    rig.with("PATH", path)
}

fn shell(rig: &Rig, script: &str) -> Run {
    rig.run_program("sh", &["-c", script])
}

fn executable(rig: &Rig, name: &str, script: &str) -> PathBuf {
    let path = rig.file(name, script);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

fn gpu_with(keys: Json) -> Json {
    dump([platform("Acme CL", [with(device("Zephyr 9", "GPU"), keys)])])
}

#[test]
fn the_ci_gate_says_what_a_device_lacks() {
    let [requirements, gate] = recipe("A CI gate")[..] else { panic!() };
    let run_on = |keys| {
        let rig = installed(Rig::replaying(&gpu_with(keys), ""));
        rig.file("opencl.txt", requirements);
        shell(&rig, gate)
    };
    run_on(json!({})).exits(0);
    run_on(json!({"CL_DEVICE_EXTENSIONS": "cl_amd_fp64"})).exits(0);
    let text = run_on(json!({"CL_DEVICE_EXTENSIONS": "", "CL_DEVICE_NAME": "llvmpipe"})).exits(1);
    assert_has(&text, "cl_khr_fp64 or cl_amd_fp64: not listed");
    assert_has(&text, "not name ~ llvmpipe: llvmpipe");
}

#[test]
#[ignore = "needs PoCL"]
fn the_slurm_prolog_passes_only_where_a_kernel_runs() {
    let run_on = |rig: Rig| {
        let rig = installed(rig);
        rig.file("slurm/opencl.txt", "version >= 1.2\n");
        rig.file("slurm/prolog", recipe("A Slurm prolog")[0]);
        rig.run_program("sh", &["slurm/prolog"])
    };
    assert_has(&run_on(alone(POCL)).exits(0), "passed");
    assert_has(&run_on(Rig::replaying(&one_gpu(), "")).exits(1), "stopped at making a context");
}

#[test]
#[ignore = "needs Oclgrind, which says that it is a GPU, and PoCL"]
fn the_kubernetes_probe_passes_only_where_a_gpu_computes() {
    let (_, rest) = recipe("A Kubernetes probe")[0].split_once("command: ").unwrap();
    let command: Vec<&str> = serde_json::from_str(rest.lines().next().unwrap()).unwrap();
    let run_on = |rig| installed(rig).run_program(command[0], &command[1..]);
    run_on(alone(OCLGRIND)).exits(0);
    assert_has(&run_on(alone(POCL)).exits(1), "type == gpu: CL_DEVICE_TYPE_CPU");
    run_on(Rig::replaying(&one_gpu(), "")).exits(1);
}

#[test]
fn a_driver_upgrade_fails_only_if_something_was_lost() {
    let [before, after] = recipe("A driver upgrade")[..] else { panic!() };
    let rig = installed(Rig::replaying(&one_gpu(), ""));
    shell(&rig, before).exits(0);

    rig.driver("acme", &gpu_with(json!({"CL_DRIVER_VERSION": "8.0"})), "");
    let text = shell(&rig, after).exits(0);
    assert_has(&text, "+++ this machine");
    assert_has(&text, "CL_DRIVER_VERSION: 7.1.4 -> 8.0\nnothing was lost");

    rig.driver("acme", &gpu_with(json!({"CL_DEVICE_MAX_WORK_GROUP_SIZE": 256})), "");
    assert_has(&shell(&rig, after).exits(1), "CL_DEVICE_MAX_WORK_GROUP_SIZE: 1024 -> 256");
}

#[test]
fn a_survey_takes_dumps_and_pasted_reports() {
    let rig = installed(Rig::new());
    let with_fp16 = gpu_with(json!({"CL_DEVICE_EXTENSIONS": "cl_khr_fp16"}));
    rig.file("reports/bug-1.json", with_fp16.to_string());
    rig.file("reports/bug-2.txt", from(&one_gpu(), &["--raw"]).exits(0));
    rig.file("reports/bug-3", from(&one_gpu(), &["-l"]).exits(0));

    let text = shell(&rig, recipe("A survey")[0]).exits(0);
    let lines: Vec<&str> = text.lines().collect();
    let files: Vec<&str> = lines[1..5].iter().map(|line| words(line)[0]).collect();
    assert_eq!(
        files,
        ["reports/bug-1.json", "reports/bug-2.txt", "reports/bug-3", "reports/bug-2.txt"]
    );
    assert_has(lines[4], "Zephyr 9 (cl_khr_fp16: not listed)");
    assert_has(&text, "1 pass, 1 fail, 1 unknown");
    assert_eq!(
        fs::read_to_string(rig.path("devices.csv")).unwrap(),
        "file,CL_DEVICE_NAME,CL_DRIVER_VERSION,CL_DEVICE_GLOBAL_MEM_SIZE\r\n\
         reports/bug-1.json,Zephyr 9,7.1.4,8589934592\r\n\
         reports/bug-2.txt,Zephyr 9,7.1.4,8589934592\r\n\
         reports/bug-3,Zephyr 9,,\r\n"
    );
}

#[test]
#[ignore = "needs Python and jq"]
fn python_and_jq_read_a_dump() {
    let [python, jq] = recipe("Python and jq")[..] else { panic!() };
    let rig = installed(Rig::replaying(&one_gpu(), ""));
    assert_eq!(rig.run_program("python3", &["-c", python]).exits(0), "Zephyr 9 8\n");
    assert_eq!(shell(&rig, jq).exits(0), "Zephyr 9 8\n");
}

#[test]
#[ignore = "needs PoCL"]
fn the_gate_on_kernels_fails_for_a_warning_or_too_much_local_memory() {
    let page = include_str!("../../docs/building-kernels.md");
    let gate = page.lines().find(|line| line.starts_with("clinfo-gen build kernels/")).unwrap();
    let rig = installed(alone(POCL));
    let run_on = |start: &str, count: u32| {
        let body = format!("local volatile int kept[{count}]; kept[*x] = 1; *x = kept[x[1]];");
        rig.file("kernels/k.cl", format!("{start}\nkernel void f(global int *x) {{ {body} }}"));
        shell(&rig, gate)
    };
    run_on("", 8192).exits(0);
    assert_has(&run_on("", 8193).exits(1), "32772");
    assert_has(&run_on("#warning look", 1).exits(1), "kernels/k.cl:1:2: error: look");
}

/// Three nodes that are copies of the replay driver, the second with an old version. `node04` has
/// no driver, and stands for a node that is down.
fn cluster() -> Rig {
    let rig = Rig::new();
    for (node, version) in [("node01", "550.1"), ("node02", "535.1"), ("node03", "550.1")] {
        rig.driver(node, &gpu_with(json!({"CL_DRIVER_VERSION": version})), "");
    }
    // `on NODE COMMAND...` runs a command here, with that node's driver.
    let script = format!(
        "#!/bin/sh\nexport OPENCL_DYLIB_PATH=\"{}lib$1.so\"\nshift\n\
         [ -e \"$OPENCL_DYLIB_PATH\" ] || exit 255\nexec \"$@\"\n",
        rig.path("").display()
    );
    executable(&rig, "bin/on", &script);
    // No test may reach another host.
    executable(&rig, "bin/ssh", &script);
    installed(rig)
}

const OLD_DRIVER: &str = "\
--- 2 dumps: fleet/node01.json, fleet/node03.json
+++ fleet/node02.json
device opencl:gpu:0, Zephyr 9
  CL_DRIVER_VERSION: 550.1 -> 535.1
";

#[test]
#[ignore = "needs pdsh"]
fn pdsh_gathers_a_fleet_and_a_dead_node_costs_only_itself() {
    let [gather, find_old] = recipe("A fleet, with pdsh")[..] else { panic!() };
    let rig = cluster();
    let run = shell(&rig, gather);
    assert_has(&run.stderr, "fleet/node04.json: the file is empty");
    assert_eq!(run.exits(2), OLD_DRIVER);
    let text = shell(&rig, find_old).exits(2);
    assert_has(
        &text,
        "fleet/node02.json  no   opencl:gpu:0 Zephyr 9 (driver_version >= 550: 535.1)\n",
    );
    assert!(!text.contains("node01"), "{text}");
}

#[test]
#[ignore = "needs Ansible"]
fn ansible_gathers_a_fleet() {
    let rig = cluster();
    let inventory = rig.file(
        "inventory",
        "[gpus]\nnode[01:04]\n[gpus:vars]\nansible_connection=local\n\
         ansible_python_interpreter=on {{inventory_hostname}} /usr/bin/python3\n",
    );
    let home = rig.path("");
    let rig = rig
        .with("ANSIBLE_INVENTORY", inventory)
        .with("ANSIBLE_REMOTE_TMP", home.join("remote"))
        .with("HOME", home)
        .with("LC_ALL", "C.UTF-8");
    let text = shell(&rig, recipe("A fleet, with Ansible")[0]).exits(1);
    assert_has(&text, "node04 | FAILED");
    assert!(text.ends_with(OLD_DRIVER), "{text}");
}
