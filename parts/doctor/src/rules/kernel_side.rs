//! What a GPU's OpenCL driver needs of the Linux kernel: a module that matches, and device nodes.

use crate::advice::Advice;
use crate::facts::{Facts, gpu_title};
use crate::finding::{Finding, Remedy};
use crate::host::{Linux, Node, Sandbox};
use crate::id::Id;
use crate::knowledge::{Family, KnownDriver};
use cl_machine::{Gpu, Vendor};

const UNREACHABLE: &str = "the driver cannot reach the GPU";

/// `gpus` are one vendor's, and there is at least one.
pub fn judge(facts: &Facts, linux: &Linux, driver: &KnownDriver, gpus: &[&Gpu]) -> Vec<Finding> {
    let bound: Vec<&Gpu> = gpus.iter().copied().filter(|gpu| driver.fits(gpu)).collect();
    if bound.is_empty() {
        return vec![wrong_module(facts, linux, driver, gpus[0])];
    }
    let vendor = bound[0].vendor;
    if vendor == Vendor::Nvidia
        && driver.family == Family::Vendor
        && let Some(finding) = nvidias_modules(linux)
    {
        return vec![finding];
    }
    let judge_node = |path: &str| match linux.node(path) {
        None => Some(missing_node(linux, vendor, path)),
        Some(node) => closed_node(facts, linux, node),
    };
    let mut findings: Vec<_> = driver.nodes.iter().filter_map(|path| judge_node(path)).collect();
    // One open render node is enough, since a container may be given only some of the GPUs.
    let render_nodes: Vec<_> = bound.iter().filter_map(|gpu| gpu.render_node.as_deref()).collect();
    if driver.opens_render_node && render_nodes.iter().all(|path| judge_node(path).is_some()) {
        findings.extend(render_nodes.first().and_then(|path| judge_node(path)));
    }
    if vendor == Vendor::Nvidia && driver.family == Family::Vendor {
        // Outside a container the driver makes a card's node when it is first used.
        findings.extend(
            no_card(facts, linux)
                .filter(|it| linux.is_container() || it.id == Id::NodeClosed)
                .map(Finding::only_a_clue),
        );
    }
    findings
}

/// For a process that was given none of NVIDIA's cards.
pub fn no_card(facts: &Facts, linux: &Linux) -> Option<Finding> {
    let Some(first) = linux.nvidia_cards().next() else {
        return Some(missing_node(linux, Vendor::Nvidia, "/dev/nvidia0"));
    };
    closed_node(facts, linux, first).filter(|_| linux.nvidia_cards().all(|it| it.refusal.is_some()))
}

/// Kernel modules are out of reach of a container.
fn on_the_host(linux: &Linux) -> &'static str {
    if linux.is_container() { "on the host, " } else { "" }
}

/// For a card that has no module, beside one of the same vendor that works.
pub fn not_taken(linux: &Linux, gpu: &Gpu) -> Finding {
    Finding::new(
        Id::KernelModuleMissing,
        format!("no kernel module is bound to {}", gpu_title(gpu)),
    )
    .may_mean("the module that serves the other card has failed on this one, or does not know it")
    .fix(format!("{}look for {} in dmesg", on_the_host(linux), gpu.address))
}

fn wrong_module(facts: &Facts, linux: &Linux, driver: &KnownDriver, gpu: &Gpu) -> Finding {
    let (title, place) = (gpu_title(gpu), on_the_host(linux));
    let wanted = match (driver.family, gpu.vendor) {
        (Family::Rusticl, Vendor::Broadcom) => "v3d",
        (Family::Rusticl, Vendor::Apple) => "asahi",
        _ => driver.modules[0],
    };
    let (seen, fix) = match gpu.module.as_deref() {
        None => (
            format!("no kernel module is bound to {title}"),
            format!("{place}sudo modprobe {wanted}"),
        ),
        Some(module) => {
            let fix = match module {
                "vfio-pci" => {
                    format!("{place}stop reserving the GPU for virtual machines, if none needs it")
                }
                "panfrost" | "panthor" | "adreno" => format!(
                    "use {}, which works with {module}, or boot the board maker's kernel",
                    facts.distribution().software("mesa")
                ),
                _ => format!(
                    "{place}set the system up to load {wanted} in place of {module}, and reboot"
                ),
            };
            (format!("{title} is bound to the kernel module {module}"), fix)
        }
    };
    Finding::new(Id::KernelModuleMissing, seen)
        .means(format!("its OpenCL driver needs the module {wanted}"))
        .fix(fix)
}

fn nvidias_modules(linux: &Linux) -> Option<Finding> {
    let nvidia = &linux.nvidia;
    if let (Some(module), Some(library)) = (&nvidia.module_version, &nvidia.library_version)
        && module != library
    {
        let seen =
            format!("NVIDIA's kernel module is version {module}, and its OpenCL library {library}");
        let fix = if linux.is_container() {
            format!(
                "use NVIDIA's libraries in the host's version, {module}, in place of those in here"
            )
        } else {
            format!(
                "reboot if the driver was just updated; otherwise install its libraries in version {module}"
            )
        };
        let finding = Finding::new(Id::KernelModuleMismatch, seen)
            .means("the library works only with the kernel module of its own version")
            .fix(fix);
        return Some(finding);
    }
    if nvidia.has_uvm {
        return None;
    }
    let finding =
        Finding::new(Id::KernelModuleMissing, "the kernel module nvidia_uvm is not loaded")
            .means("NVIDIA's OpenCL driver needs it")
            .fix(format!("{}sudo modprobe nvidia_uvm", on_the_host(linux)));
    Some(finding)
}

fn missing_node(linux: &Linux, vendor: Vendor, path: &str) -> Finding {
    let make_it = match vendor {
        Vendor::Nvidia => "sudo nvidia-modprobe -u -c 0",
        _ => "sudo udevadm trigger, and look in dmesg for why the module made no node",
    };
    let fix = match linux.sandbox {
        None => make_it.into(),
        Some(Sandbox::Service) => {
            format!("if the unit has PrivateDevices=yes, turn that off; otherwise {make_it}")
        }
        Some(sandbox) => pass_through(sandbox, vendor, path),
    };
    Finding::new(Id::NodeMissing, format!("{path} does not exist"))
        .means(UNREACHABLE)
        .fix(fix)
        .remedy(Remedy::ProvideNodes)
}

/// How to let a sandbox use a node.
fn pass_through(sandbox: Sandbox, vendor: Vendor, path: &str) -> String {
    match (sandbox, vendor) {
        (Sandbox::Kubernetes, Vendor::Nvidia) => {
            "request nvidia.com/gpu in the pod's resource limits".into()
        }
        (Sandbox::Kubernetes, _) => {
            "request a GPU from its maker's device plugin in the pod's resource limits".into()
        }
        (Sandbox::Flatpak, _) => "run the application with `flatpak run --device=all`".into(),
        (Sandbox::Snap, _) => "connect the snap's opengl interface with `snap connect`".into(),
        (Sandbox::Service, _) => format!("add `DeviceAllow={path} rw` to the unit"),
        (Sandbox::Apptainer, Vendor::Nvidia) => "start the container with --nv".into(),
        (Sandbox::Apptainer, _) => format!("start the container with --bind {path}"),
        (Sandbox::Container, Vendor::Nvidia) => "start the container with --gpus all".into(),
        (Sandbox::Podman, Vendor::Nvidia) => {
            "start the container with --device nvidia.com/gpu=all".into()
        }
        (Sandbox::Container | Sandbox::Podman, _) => {
            format!("start the container with --device {path}")
        }
    }
}

fn closed_node(facts: &Facts, linux: &Linux, node: &Node) -> Option<Finding> {
    let Node { path, group, mode, refusal, .. } = node;
    let seen = format!(
        "{path} (group {group}, mode {mode:o}) is closed to this user: {}",
        refusal.as_ref()?
    );
    let finding = Finding::new(Id::NodeClosed, seen);
    if node.is_open_by_mode {
        let vendor = if path.starts_with("/dev/nvidia") { Vendor::Nvidia } else { Vendor::Other };
        let fix = match linux.sandbox {
            // Apptainer has no cgroup of its own.
            None | Some(Sandbox::Apptainer) => {
                "ask the scheduler for a GPU, or allow the device in the unit's settings".into()
            }
            Some(sandbox) => pass_through(sandbox, vendor, path),
        };
        return Some(
            finding
                .means("its mode allows access, so a device cgroup or a security module refuses it")
                .fix(format!("{fix}; if that is done, look for denials of SELinux or AppArmor"))
                .remedy(Remedy::ProvideNodes),
        );
    }
    let (group, place) = (facts.os.quoted(group), on_the_host(linux));
    let is_open_to_a_group = group != "root" && mode & 0o060 == 0o060;
    let fix = match linux.sandbox {
        _ if !is_open_to_a_group => {
            format!("{place}sudo chgrp render {path} && sudo chmod g+rw {path}, and join that group")
        }
        Some(Sandbox::Kubernetes) => {
            format!("add the id of the group {group} to the pod's supplementalGroups")
        }
        Some(Sandbox::Podman) => "join the node's group on the host, and start the container with --group-add keep-groups".into(),
        Some(Sandbox::Container) => format!("start the container with --group-add {group}"),
        Some(Sandbox::Service) => format!("add SupplementaryGroups={group} to the unit"),
        _ if node.lists_user => format!("log in again, as this session began before you joined {group}"),
        _ => format!("{place}sudo usermod -aG {group} \"$USER\", then log in again"),
    };
    let finding = finding.means(UNREACHABLE).fix(fix);
    Some(if is_open_to_a_group { finding.remedy(Remedy::JoinGroup(group)) } else { finding })
}
