//! GPUs that the kernel has and OpenCL lacks.

use super::loader::is_known_to_loader;
use crate::doctor::Finding;
use crate::doctor::finding::quoted;
use crate::model::host::{Gpu, Host, Linux, Node, stem};
use crate::model::{Inventory, Vendor};

/// What OpenCL needs on one vendor's GPUs.
struct Stack {
    vendor: Vendor,
    modules: &'static [&'static str],
    libraries: &'static [&'static str],
    package: &'static str,
    /// The variable that tells its driver which GPUs to show.
    mask: &'static str,
}

const STACKS: [Stack; 3] = [
    Stack {
        vendor: Vendor::Nvidia,
        modules: &["nvidia"],
        libraries: &["libnvidia-opencl"],
        package: "nvidia-opencl-icd (Ubuntu: libnvidia-compute-*)",
        mask: "CUDA_VISIBLE_DEVICES",
    },
    Stack {
        vendor: Vendor::Amd,
        modules: &["amdgpu", "radeon"],
        libraries: &["libamdocl64", "libRusticlOpenCL", "libMesaOpenCL"],
        package: "mesa-opencl-icd or rocm-opencl-icd",
        mask: "ROCR_VISIBLE_DEVICES",
    },
    Stack {
        vendor: Vendor::Intel,
        modules: &["i915", "xe"],
        libraries: &["libigdrcl", "libRusticlOpenCL"],
        package: "intel-opencl-icd",
        mask: "ZE_AFFINITY_MASK",
    },
];

pub fn judge(machine: &Inventory, host: &Host) -> Vec<Finding> {
    let Some(linux) = &host.linux else { return Vec::new() };
    let mut findings = Vec::from_iter(wsl(machine, linux));
    for stack in &STACKS {
        let is_served = machine.gpus().any(|device| device.vendor() == stack.vendor);
        // Containers and schedulers hand out some of a vendor's GPUs on purpose.
        let gpus = linux
            .gpus
            .iter()
            .filter(|gpu| !is_served && Vendor::from_pci_id(gpu.vendor_id) == Some(stack.vendor));
        for finding in
            gpus.flat_map(|gpu| causes(machine, linux, stack, gpu, host.variable(stack.mask)))
        {
            if !findings.iter().any(|known| known.seen == finding.seen) {
                findings.push(finding);
            }
        }
    }
    findings
}

fn wsl(machine: &Inventory, linux: &Linux) -> Option<Finding> {
    let is_wsl = linux.kernel.to_ascii_lowercase().contains("microsoft")
        || node(linux, "/dev/dxg").is_some();
    let finding = Finding::suspect("wsl", format!("this is WSL (kernel {}), and no GPU is listed", linux.kernel))
        .may_mean("the GPU's Windows driver brings no OpenCL into WSL, as NVIDIA's does not")
        .fix("for Intel, install intel-opencl-icd; for NVIDIA, use PoCL's CUDA back end, or run on Windows");
    (is_wsl && machine.gpus().next().is_none()).then_some(finding)
}

fn node<'a>(linux: &'a Linux, path: &str) -> Option<&'a Node> {
    linux.nodes.iter().find(|node| node.path == path)
}

fn causes(
    machine: &Inventory,
    linux: &Linux,
    stack: &Stack,
    gpu: &Gpu,
    mask: Option<&str>,
) -> Vec<Finding> {
    let title = format!(
        "the {} GPU at {} ({:04x}:{:04x})",
        stack.vendor, gpu.address, gpu.vendor_id, gpu.device_id
    );
    let has = |library: &str| is_known_to_loader(machine, library);
    let mut findings = Vec::from_iter(module(linux, stack, gpu, &title));
    if findings.is_empty() {
        let paths = match stack.vendor {
            Vendor::Nvidia => vec!["/dev/nvidiactl", "/dev/nvidia-uvm"],
            _ => Vec::from_iter(gpu.render_node.as_deref().into_iter().chain(
                has("libamdocl64").then_some("/dev/kfd").filter(|_| stack.vendor == Vendor::Amd),
            )),
        };
        findings.extend(paths.into_iter().filter_map(|path| access(linux, stack, path)));
    }
    let mut on_disk = linux.installed_drivers.iter().chain(&linux.system_drivers);
    if !stack.libraries.iter().any(|library| has(library)) {
        // If the driver is on disk, another rule says why the loader lacks it.
        let finding = Finding::suspect(
            "gpu-without-driver",
            format!("no OpenCL driver is installed for {title}"),
        )
        .means("OpenCL programs cannot use it")
        .fix(format!("install {}", stack.package));
        findings.extend(
            (!on_disk.any(|library| stack.libraries.contains(&stem(library)))).then_some(finding),
        );
    } else if let Some(value) = mask {
        let finding = Finding::suspect(
            "gpu-masked",
            format!("{title} is not listed, and {} is {value:?}", stack.mask),
        )
        .may_mean("the variable hides it")
        .fix(format!("unset {}", stack.mask));
        findings.push(finding);
    } else if findings.is_empty() {
        let seen = format!(
            "{title} has a kernel module, open device nodes and a registered driver, but is not listed; the kernel is {}",
            linux.kernel
        );
        let finding = Finding::suspect("gpu-not-listed", seen)
            .may_mean("unless another finding explains it, the driver does not support this GPU or does not match the kernel")
            .fix(format!("look for that id among the GPUs that your version of {} supports; reboot if it was just updated", stack.package));
        findings.push(finding);
    }
    findings
}

fn module(linux: &Linux, stack: &Stack, gpu: &Gpu, title: &str) -> Option<Finding> {
    let (seen, wanted) = match gpu.module.as_deref() {
        None => (format!("no kernel module is bound to {title}"), stack.modules[0]),
        Some(other) if !stack.modules.contains(&other) => {
            (format!("{title} is bound to the kernel module {other}"), stack.modules[0])
        }
        Some("nvidia") if !linux.has_nvidia_uvm => {
            ("the kernel module nvidia_uvm is not loaded".into(), "nvidia_uvm")
        }
        Some(_) => return None,
    };
    let place = if linux.is_container { "on the container's host, " } else { "" };
    let finding = Finding::suspect("kernel-module-missing", seen)
        .means(format!("{}'s OpenCL driver needs {wanted}", stack.vendor))
        .fix(format!("{place}sudo modprobe {wanted}, once no other module holds the GPU"));
    Some(finding)
}

fn access(linux: &Linux, stack: &Stack, path: &str) -> Option<Finding> {
    let means = "the driver cannot reach the GPU";
    let Some(node) = node(linux, path) else {
        let fix = match (linux.is_container, stack.vendor) {
            (true, Vendor::Nvidia) => "start the container with --gpus all".into(),
            (true, _) => format!("start the container with --device {path}"),
            (false, Vendor::Nvidia) => "sudo nvidia-modprobe -u -c 0".into(),
            (false, _) => "sudo udevadm trigger, and look in dmesg".to_owned(),
        };
        return Some(
            Finding::suspect("node-missing", format!("{path} does not exist"))
                .means(means)
                .fix(fix),
        );
    };
    let seen = format!(
        "{path} (group {}, mode {:o}) is closed to this user: {}",
        node.group,
        node.mode,
        node.refusal.as_ref()?
    );
    let fix = match linux.is_container {
        _ if node.group == "root" || node.mode & 0o060 != 0o060 => {
            format!("sudo chgrp render {path} && sudo chmod g+rw {path}, and join that group")
        }
        true => format!("start the container with --group-add {}", quoted(&node.group)),
        false => format!("sudo usermod -aG {} \"$USER\", then log in again", quoted(&node.group)),
    };
    Some(Finding::suspect("node-closed", seen).means(means).fix(fix))
}
