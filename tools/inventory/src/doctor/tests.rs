//! The rules on hosts that a test machine cannot be turned into.

use super::Diagnosis;
use crate::model::host::{Gpu, Host, Linux, Node, Target, Variable};
use crate::model::{Inventory, Library, Selector};

const NVIDIA: u32 = 0x10de;
const AMD: u32 = 0x1002;
const RENDER: &str = "/dev/dri/renderD128";

/// These drivers are registered, and none has a platform.
fn with_drivers(libraries: &[&str]) -> Inventory {
    let mut machine = Inventory::sample();
    machine.platforms.clear();
    machine.drivers =
        libraries.iter().map(|&name| Library::new(name.into(), None, machine.abi)).collect();
    machine
}

fn with_gpu(vendor_id: u32, module: Option<&str>, nodes: &[&str]) -> Linux {
    let gpu = Gpu {
        address: "0000:03:00.0".into(),
        vendor_id,
        device_id: 0x1234,
        module: module.map(Into::into),
        render_node: Some(RENDER.into()),
    };
    let node = |&path: &&str| Node {
        path: path.into(),
        group: "video".into(),
        mode: 0o660,
        refusal: None,
    };
    Linux {
        kernel: "6.1.0".into(),
        gpus: vec![gpu],
        nodes: nodes.iter().map(node).collect(),
        has_nvidia_uvm: true,
        ..Linux::default()
    }
}

fn diagnose(machine: Inventory, linux: Linux) -> Diagnosis {
    Diagnosis::new(machine, &Selector::new(), Some(Host { linux: Some(linux), ..Host::default() }))
}

/// Checks that the only problem is `id`, and that its text has `words`.
#[track_caller]
fn assert_cause(machine: Inventory, linux: Linux, id: &str, words: &str) {
    let diagnosis = diagnose(machine, linux);
    let problems = diagnosis.findings.iter().filter(|finding| finding.is_problem());
    assert_eq!(Vec::from_iter(problems.map(|finding| finding.id)), [id], "{diagnosis}");
    assert!(diagnosis.to_string().contains(words), "{diagnosis}");
}

#[test]
fn a_gpu_with_no_driver() {
    assert_cause(
        with_drivers(&["libpocl.so.2"]),
        with_gpu(0x8086, Some("i915"), &[RENDER]),
        "gpu-without-driver",
        "intel-opencl-icd",
    );
}

#[test]
fn a_container_with_nvidias_library_but_no_icd_file() {
    let linux = with_gpu(NVIDIA, Some("nvidia"), &["/dev/nvidiactl", "/dev/nvidia-uvm"]);
    let linux = Linux { installed_drivers: vec!["/usr/lib/libnvidia-opencl.so.1".into()], ..linux };
    assert_cause(
        with_drivers(&["libpocl.so.2"]),
        linux,
        "driver-not-registered",
        "tee /etc/OpenCL/vendors/nvidia-opencl.icd",
    );
}

#[test]
fn a_kernel_module_that_is_not_loaded() {
    let nvidia = || with_drivers(&["libnvidia-opencl.so.1"]);
    assert_cause(
        nvidia(),
        with_gpu(NVIDIA, None, &[]),
        "kernel-module-missing",
        "modprobe nvidia,",
    );
    assert_cause(
        nvidia(),
        with_gpu(NVIDIA, Some("nouveau"), &[]),
        "kernel-module-missing",
        "bound to the kernel module nouveau",
    );
    let linux = Linux { has_nvidia_uvm: false, ..with_gpu(NVIDIA, Some("nvidia"), &[]) };
    assert_cause(nvidia(), linux, "kernel-module-missing", "modprobe nvidia_uvm");
}

#[test]
fn a_node_that_is_missing_or_closed() {
    let rocm = || with_drivers(&["libamdocl64.so"]);
    let linux = Linux { is_container: true, ..with_gpu(AMD, Some("amdgpu"), &[RENDER]) };
    assert_cause(rocm(), linux, "node-missing", "--device /dev/kfd");
    let mut linux = with_gpu(AMD, Some("amdgpu"), &[RENDER, "/dev/kfd"]);
    linux.nodes[1].refusal = Some("Permission denied".into());
    assert_cause(rocm(), linux, "node-closed", "usermod -aG video");
}

#[test]
fn a_gpu_that_has_all_it_needs_gets_only_a_guess() {
    let linux = with_gpu(AMD, Some("amdgpu"), &[RENDER, "/dev/kfd"]);
    assert_cause(
        with_drivers(&["libamdocl64.so"]),
        linux,
        "gpu-not-listed",
        "the kernel is 6.1.0\n  guess",
    );
}

#[test]
fn rusticl_is_told_the_name_for_this_gpu() {
    let dump = r#"{"format": 1, "registry": "", "source": "live", "drivers": [{"library": "libRusticlOpenCL.so.1", "status": "ok"}],
        "platforms": [{"index": 0, "driver": 0, "info": {"CL_PLATFORM_NAME": "rusticl"}, "devices": []}]}"#;
    let diagnosis = diagnose(
        Inventory::read(dump.as_bytes()).unwrap(),
        with_gpu(AMD, Some("amdgpu"), &[RENDER]),
    );
    assert_eq!(diagnosis.findings[0].fix, "export RUSTICL_ENABLE=radeonsi");
}

#[test]
fn a_gpu_that_a_variable_masks() {
    let mask = Variable { value: String::new(), names: Target::Nothing };
    let linux = Some(with_gpu(NVIDIA, Some("nvidia"), &["/dev/nvidiactl", "/dev/nvidia-uvm"]));
    let host =
        Host { variables: [("CUDA_VISIBLE_DEVICES", mask)].into(), linux, ..Host::default() };
    let diagnosis =
        Diagnosis::new(with_drivers(&["libnvidia-opencl.so.1"]), &Selector::new(), Some(host));
    assert_eq!(diagnosis.findings[0].fix, "unset CUDA_VISIBLE_DEVICES");
}

#[test]
fn wsl() {
    let linux = Linux { kernel: "5.15.1-microsoft-standard-WSL2".into(), ..Linux::default() };
    assert_cause(with_drivers(&["libpocl.so.2"]), linux, "wsl", "this is WSL");
}

#[test]
fn beside_a_usable_device_an_idle_gpu_is_a_note_and_a_served_one_is_nothing() {
    let is_about_hardware = |diagnosis: &Diagnosis| diagnosis.to_string().contains("0000:03:00.0");
    let idle = diagnose(Inventory::sample(), with_gpu(AMD, None, &[]));
    assert!(idle.is_healthy() && is_about_hardware(&idle));
    assert!(!is_about_hardware(&diagnose(Inventory::sample(), with_gpu(NVIDIA, None, &[]))));
}

#[test]
fn other_systems_say_what_was_skipped() {
    let diagnosis = Diagnosis::new(Inventory::sample(), &Selector::new(), Some(Host::default()));
    assert!(diagnosis.to_string().contains("checked only on Linux"));
}
