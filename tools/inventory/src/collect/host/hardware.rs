//! The GPUs, kernel modules and device nodes of a Linux host.

use crate::collect::os;
use crate::model::host::{Gpu, Linux, Node};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The PCI classes of display controllers and of processing accelerators.
const GPU_CLASSES: [u32; 2] = [0x03, 0x12];
const NODES: [&str; 4] = ["/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/kfd", "/dev/dxg"];

/// `root` is `/`, but for tests.
pub fn gather(root: &Path) -> Linux {
    let gpus = Vec::from_iter(
        entries(&root.join("sys/bus/pci/devices")).iter().filter_map(|folder| gpu(folder)),
    );
    let paths = NODES.into_iter().chain(gpus.iter().filter_map(|gpu| gpu.render_node.as_deref()));
    Linux {
        kernel: text(&root.join("proc/sys/kernel/osrelease")),
        is_container: [".dockerenv", "run/.containerenv", ".singularity.d"]
            .iter()
            .any(|mark| root.join(mark).exists()),
        has_nvidia_uvm: ["sys/module/nvidia_uvm", "dev/nvidia-uvm"]
            .iter()
            .any(|sign| root.join(sign).exists()),
        nodes: paths.filter_map(|path| node(root, path)).collect(),
        gpus,
        ..Linux::default()
    }
}

fn text(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default().trim().into()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}

fn name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into())
}

fn gpu(folder: &Path) -> Option<Gpu> {
    let number =
        |file| u32::from_str_radix(text(&folder.join(file)).trim_start_matches("0x"), 16).ok();
    number("class").filter(|class| GPU_CLASSES.contains(&(class >> 16)))?;
    let render = entries(&folder.join("drm"))
        .iter()
        .filter_map(|path| name(path))
        .find(|name| name.starts_with("renderD"));
    Some(Gpu {
        address: name(folder)?,
        vendor_id: number("vendor")?,
        device_id: number("device")?,
        module: folder.join("driver").read_link().ok().and_then(|target| name(&target)),
        render_node: render.map(|name| format!("/dev/dri/{name}")),
    })
}

fn node(root: &Path, path: &str) -> Option<Node> {
    let file = root.join(&path[1..]);
    let found = file.metadata().ok()?;
    let (groups, id) = (text(&root.join("etc/group")), found.gid().to_string());
    let line = groups.lines().find(|line| line.split(':').nth(2) == Some(&id));
    Some(Node {
        path: path.into(),
        group: line.and_then(|line| line.split(':').next()).unwrap_or(&id).into(),
        mode: found.mode() & 0o777,
        refusal: os::may_read_and_write(&file).err().map(|error| error.to_string()),
    })
}

#[test]
fn a_made_up_root_is_read() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), text).unwrap();
    };
    let (card, node) = ("sys/bus/pci/devices/0000:03:00.0", root.path().join("dev/dri/renderD128"));
    for (file, text) in [
        ("class", "0x030000\n"),
        ("vendor", "0x1002\n"),
        ("device", "0x744c\n"),
        ("drm/renderD128", ""),
    ] {
        write(&format!("{card}/{file}"), text);
    }
    symlink("../../drivers/amdgpu", root.path().join(card).join("driver")).unwrap();
    write("sys/bus/pci/devices/0000:00:00.0/class", "0x060000\n");
    write("dev/dri/renderD128", "");
    write("etc/group", &format!("render:x:{}:\n", node.metadata().unwrap().gid()));
    fs::set_permissions(&node, fs::Permissions::from_mode(0o060)).unwrap();

    let Linux { gpus, nodes, .. } = gather(root.path());
    let ([gpu], [found]) = (&gpus[..], &nodes[..]) else { panic!("{gpus:?} {nodes:?}") };
    assert_eq!(
        (gpu.vendor_id, gpu.device_id, gpu.module.as_deref()),
        (0x1002, 0x744c, Some("amdgpu"))
    );
    assert_eq!((&*found.path, &*found.group, found.mode), ("/dev/dri/renderD128", "render", 0o060));
    assert_eq!(found.refusal.is_some(), fs::File::open(node).is_err());
}
