//! The GPUs that the Linux kernel knows of, from `/sys` and `/dev`.

use super::{entries, file_name, read_text};
use crate::knowledge::{Family, KNOWN_DRIVERS};
use cl_machine::{Gpu, Vendor};
use std::path::Path;

const DISPLAY_CLASS: u32 = 0x03;
/// AMD's data-centre GPUs have this PCI class. Other vendors' devices in it are NPUs and the like.
const ACCELERATOR_CLASS: u32 = 0x12;

/// The PCI vendors of servers' and virtual machines' display adapters, which cannot compute:
/// Cirrus, Matrox, QEMU, Microsoft, VMware, Huawei, ASPEED, virtio, Red Hat, Amazon and VirtualBox.
const DISPLAY_ONLY: [u32; 11] =
    [0x1013, 0x102b, 0x1234, 0x1414, 0x15ad, 0x19e5, 0x1a03, 0x1af4, 0x1b36, 0x1d0f, 0x80ee];

/// The PCI ids of ATI's display chips for servers: Rage XL, Radeon 7000 and ES1000.
const DISPLAY_ONLY_MODELS: [(u32, u32); 3] = [(0x1002, 0x4752), (0x1002, 0x5159), (0x1002, 0x515e)];

/// Parts of a GPU's `compatible` strings in a device tree.
const COMPATIBLE: [(&str, Vendor); 16] = [
    ("arm,mali-bifrost", Vendor::Arm),
    ("arm,mali-midgard", Vendor::Arm),
    ("arm,mali-t", Vendor::Arm),
    ("arm,mali-valhall", Vendor::Arm),
    ("qcom,adreno-", Vendor::Qualcomm),
    ("qcom,kgsl-3d", Vendor::Qualcomm),
    ("-v3d", Vendor::Broadcom),
    ("apple,agx", Vendor::Apple),
    ("img,img-", Vendor::Imagination),
    ("img,gpu", Vendor::Imagination),
    ("vivante,gc", Vendor::Vivante),
    // Jetson boards.
    ("nvidia,gk20a", Vendor::Nvidia),
    ("nvidia,gm20b", Vendor::Nvidia),
    ("nvidia,gp10b", Vendor::Nvidia),
    ("nvidia,gv11b", Vendor::Nvidia),
    ("nvidia,ga10b", Vendor::Nvidia),
];
/// A GPU's helpers have devices of their own, with names like the GPU's.
const NOT_A_GPU: [&str; 3] = ["-gmu", "-smmu", "-rgmu"];

/// `None` if there may be GPUs that we cannot see. `root` is `/`, except in tests.
pub fn find(root: &Path) -> Option<Vec<Gpu>> {
    let pci = root.join("sys/bus/pci/devices");
    let platform = root.join("sys/bus/platform/devices");
    let mut gpus = Vec::new();
    gpus.extend(entries(&pci).iter().filter_map(|folder| pci_gpu(folder)));
    gpus.extend(entries(&platform).iter().filter_map(|folder| platform_gpu(folder)));
    add_gpus_known_by_their_nodes(root, &mut gpus);

    let sees_a_bus = pci.is_dir() || platform.is_dir();
    // WSL and virtio pass a GPU through without showing whose it is.
    let has_stray_node = root.join("dev/dxg").exists() || root.join("dev/dri/renderD128").exists();
    if gpus.is_empty() && (!sees_a_bus || has_stray_node) {
        return None;
    }
    Some(gpus)
}

fn pci_gpu(folder: &Path) -> Option<Gpu> {
    let number = |file| {
        let text = read_text(&folder.join(file))?;
        u32::from_str_radix(text.trim_start_matches("0x"), 16).ok()
    };
    let class = number("class")? >> 16;
    if class != DISPLAY_CLASS && class != ACCELERATOR_CLASS {
        return None;
    }
    let (vendor_id, device_id) = (number("vendor")?, number("device")?);
    let vendor = Vendor::from_pci_id(vendor_id).unwrap_or(Vendor::Other);
    let is_display_only =
        DISPLAY_ONLY.contains(&vendor_id) || DISPLAY_ONLY_MODELS.contains(&(vendor_id, device_id));
    if is_display_only || (class == ACCELERATOR_CLASS && vendor != Vendor::Amd) {
        return None;
    }
    let gpu = gpu_at(folder, vendor, format!("{vendor_id:04x}:{device_id:04x}"))?;
    Some(Gpu { pci_device_id: Some(device_id), ..gpu })
}

/// The GPU of a system on a chip is on no bus that could be scanned; the device tree names it.
fn platform_gpu(folder: &Path) -> Option<Gpu> {
    let compatible = read_text(&folder.join("of_node/compatible"))?;
    if NOT_A_GPU.iter().any(|part| compatible.contains(part)) {
        return None;
    }
    let vendor = match COMPATIBLE.iter().find(|(part, _)| compatible.contains(part)) {
        Some(&(_, vendor)) => vendor,
        None if !file_name(folder)?.ends_with(".gpu") => return None,
        None if compatible.starts_with("nvidia,") => Vendor::Nvidia,
        None => Vendor::Other,
    };
    // The strings end in NUL, and the most exact one is first.
    gpu_at(folder, vendor, compatible.split('\0').next()?.into())
}

fn gpu_at(folder: &Path, vendor: Vendor, model: String) -> Option<Gpu> {
    let drm_nodes = entries(&folder.join("drm"));
    let mut drm_names = drm_nodes.iter().filter_map(|path| file_name(path));
    let render_name = drm_names.find(|name| name.starts_with("renderD"));
    Some(Gpu {
        vendor,
        model,
        address: file_name(folder)?,
        pci_device_id: None,
        module: folder.join("driver").read_link().ok().and_then(|target| file_name(&target)),
        render_node: render_name.map(|name| format!("/dev/dri/{name}")),
    })
}

/// Some sandboxes hand out a GPU's node, and hide the bus.
fn add_gpus_known_by_their_nodes(root: &Path, gpus: &mut Vec<Gpu>) {
    for driver in KNOWN_DRIVERS.iter().filter(|driver| driver.family == Family::Vendor) {
        let Some(node) = driver.nodes.first() else { continue };
        let vendor = driver.vendors[0];
        if root.join(&node[1..]).exists() && !gpus.iter().any(|gpu| gpu.vendor == vendor) {
            gpus.push(Gpu {
                vendor,
                model: "unknown model".into(),
                address: node.to_string(),
                pci_device_id: None,
                module: Some(driver.modules[0].into()),
                render_node: None,
            });
        }
    }
}
