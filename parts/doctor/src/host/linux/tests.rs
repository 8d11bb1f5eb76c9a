//! Reading made-up roots.

use super::*;
use cl_machine::Vendor;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

fn root_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let file = root.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    root
}

/// The vendor and model of each GPU.
fn gpus_in(files: &[(&str, &str)]) -> Option<Vec<(Vendor, String)>> {
    let gpus = gpus::find(root_with(files).path())?;
    Some(gpus.into_iter().map(|gpu| (gpu.vendor, gpu.model)).collect())
}

fn pci(class: &str, vendor: &str, device: &str) -> Option<Vec<(Vendor, String)>> {
    gpus_in(&[
        ("sys/bus/pci/devices/0000:03:00.0/class", class),
        ("sys/bus/pci/devices/0000:03:00.0/vendor", vendor),
        ("sys/bus/pci/devices/0000:03:00.0/device", device),
    ])
}

#[test]
fn a_card_is_read_with_its_module_and_its_node() {
    let root = root_with(&[
        ("etc/os-release", "NAME=Acme\nPRETTY_NAME=\"Acme Linux 9\"\n"),
        ("proc/sys/kernel/osrelease", "6.1.0\n"),
        ("sys/bus/pci/devices/0000:00:00.0/class", "0x060000\n"),
        ("sys/bus/pci/devices/0000:03:00.0/class", "0x030000\n"),
        ("sys/bus/pci/devices/0000:03:00.0/vendor", "0x1002\n"),
        ("sys/bus/pci/devices/0000:03:00.0/device", "0x744c\n"),
        ("sys/bus/pci/devices/0000:03:00.0/drm/renderD128", ""),
        ("dev/dri/renderD128", ""),
    ]);
    let root = root.path();
    symlink("../../drivers/amdgpu", root.join("sys/bus/pci/devices/0000:03:00.0/driver")).unwrap();
    let file = root.join("dev/dri/renderD128");
    let group = format!("render:x:{}:\n", file.metadata().unwrap().gid());
    fs::write(root.join("etc/group"), group).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o060)).unwrap();

    let system = system_at(root);
    assert_eq!((system.name.as_str(), system.kernel.as_deref()), ("Acme Linux 9", Some("6.1.0")));
    let Some([gpu]) = system.gpus.as_deref() else { panic!("{system:?}") };
    assert_eq!((gpu.model.as_str(), gpu.module.as_deref()), ("1002:744c", Some("amdgpu")));
    let [node] = &nodes(root, &system)[..] else { panic!("there is not exactly one node") };
    assert_eq!((&*node.path, &*node.group, node.mode), ("/dev/dri/renderD128", "render", 0o060));
    assert_eq!(node.refusal.is_some(), fs::File::open(file).is_err());
}

#[test]
fn npus_and_display_adapters_are_no_gpus() {
    assert_eq!(pci("0x120000", "0x8086", "0x7d1d"), Some(vec![]));
    assert_eq!(pci("0x030000", "0x1a03", "0x2000"), Some(vec![]));
    assert_eq!(pci("0x120000", "0x1002", "0x74a1"), Some(vec![(Vendor::Amd, "1002:74a1".into())]));
}

#[test]
fn the_gpus_of_arm_boards_are_found() {
    let board = |name: &str, compatible| {
        let file = format!("sys/bus/platform/devices/{name}/of_node/compatible");
        gpus_in(&[(&file, compatible)]).unwrap()
    };
    assert_eq!(
        board("fb000000.gpu", "rockchip,rk3588-mali\0arm,mali-valhall-csf\0"),
        [(Vendor::Arm, "rockchip,rk3588-mali".into())]
    );
    assert_eq!(board("3d00000.gpu", "qcom,adreno-635.0\0qcom,adreno\0")[0].0, Vendor::Qualcomm);
    assert_eq!(board("fec00000.v3d", "brcm,2711-v3d\0")[0].0, Vendor::Broadcom);
    assert_eq!(board("3d6a000.gmu", "qcom,adreno-gmu-635.0\0qcom,adreno-gmu\0"), []);
    assert_eq!(
        board("17000000.ga10b", "nvidia,ga10b\0"),
        [(Vendor::Nvidia, "nvidia,ga10b".into())]
    );
    assert_eq!(board("6f200000.display", "arm,mali-dp650\0"), []);
}

#[test]
fn a_machine_whose_bus_is_hidden_is_not_said_to_have_no_gpu() {
    assert_eq!(gpus_in(&[]), None);
    assert_eq!(gpus_in(&[("sys/bus/pci/devices/0/class", "0x060000"), ("dev/dxg", "")]), None);
    assert_eq!(gpus_in(&[("dev/nvidiactl", "")]).unwrap()[0].0, Vendor::Nvidia);
}

#[test]
fn nvidias_versions_are_read() {
    let banner = "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  565.77  Release Build";
    let root = root_with(&[
        ("proc/driver/nvidia/version", banner),
        ("libnvidia-opencl.so.580.178.04", ""),
    ]);
    let link = root.path().join("libnvidia-opencl.so.1");
    symlink("libnvidia-opencl.so.580.178.04", &link).unwrap();
    let found = nvidia(root.path(), Some(&link));
    assert_eq!(found.module_version.as_deref(), Some("565.77"));
    assert_eq!(found.library_version.as_deref(), Some("580.178.04"));
}

#[test]
fn a_distribution_is_known_by_its_id_and_its_release() {
    for (text, id, release) in [
        ("VERSION_ID=\"13\"\r\nID=debian", "debian", "13"),
        ("PRETTY_NAME=\"Debian GNU/Linux forky/sid\"\nID=debian", "debian", "sid"),
        ("ID_LIKE=suse\nID='opensuse-tumbleweed'", "opensuse", ""),
    ] {
        let found = distribution(root_with(&[("usr/lib/os-release", text)]).path());
        assert_eq!((&*found.id, &*found.release), (id, release));
    }
}
