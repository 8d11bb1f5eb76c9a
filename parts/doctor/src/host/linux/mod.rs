//! What the doctor needs to know of a Linux host. `root` is always `/`, except in tests.

mod gpus;
mod libraries;
#[cfg(test)]
mod tests;

use super::{Host, Linux, Node, Nvidia, SYSTEM_FOLDER, Sandbox};
use crate::known_driver::KNOWN_DRIVERS;
use cl_collect::os::icd_files;
use cl_collect::{Loader, home, os};
use cl_info::icd_loader_oclicd::VENDOR;
use cl_machine::{Inventory, System};
use libraries::SearchPath;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The files by which each sandbox is known. A pod has a container's too, so it comes earlier.
const SANDBOX_FILES: [(&str, Sandbox); 5] = [
    (".flatpak-info", Sandbox::Flatpak),
    ("var/run/secrets/kubernetes.io", Sandbox::Kubernetes),
    (".singularity.d", Sandbox::Apptainer),
    (".dockerenv", Sandbox::Container),
    ("run/.containerenv", Sandbox::Container),
];

pub fn system() -> System {
    system_at(Path::new("/"))
}

pub fn add_facts(host: &mut Host, machine: &Inventory) {
    host.linux = Some(facts(Path::new("/"), &host.system, machine));
}

fn system_at(root: &Path) -> System {
    let release = read_text(&root.join("etc/os-release")).unwrap_or_default();
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    System {
        name: name.unwrap_or("Linux").trim_matches(['"', '\'']).into(),
        kernel: read_text(&root.join("proc/sys/kernel/osrelease")),
        gpus: gpus::find(root),
        ..System::as_built()
    }
}

fn facts(root: &Path, system: &System, machine: &Inventory) -> Linux {
    let shown = |path: &Path| home::hide(&path.to_string_lossy());
    let loader_path = home::restore(&machine.loader.name);
    let loader =
        Loader { path: &loader_path, vendor: Some(machine.loader.answers.text(VENDOR).into()) };
    let registered = icd_files::registered_in(&loader, Path::new(SYSTEM_FOLDER));

    let search_path = SearchPath::new();
    let other_loaders = search_path.other_loaders(Path::new(&loader_path));
    let mut installed_drivers = Vec::new();
    for driver in KNOWN_DRIVERS {
        let library = driver.files.iter().find_map(|file| search_path.copies(file).next());
        installed_drivers.extend(library.as_deref().map(shown));
    }
    let nvidia_library = search_path.copies("libnvidia-opencl.so.1").next();

    Linux {
        sandbox: sandbox(root),
        looks_in: shown(&icd_files::looks_in(&loader)),
        prefix: icd_files::conda_prefix(&loader).map(shown),
        other_loaders: other_loaders.iter().map(|path| shown(path)).collect(),
        system_drivers: registered
            .into_iter()
            .filter(|entry| entry.defect.is_none())
            .map(|entry| entry.library)
            .collect(),
        installed_drivers,
        nodes: nodes(root, system),
        nvidia: nvidia(root, nvidia_library.as_deref()),
    }
}

fn sandbox(root: &Path) -> Option<Sandbox> {
    if std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
        return Some(Sandbox::Kubernetes);
    }
    let (_, sandbox) = SANDBOX_FILES.iter().find(|(file, _)| root.join(file).exists())?;
    Some(*sandbox)
}

fn nvidia(root: &Path, library: Option<&Path>) -> Nvidia {
    let banner = read_text(&root.join("proc/driver/nvidia/version")).unwrap_or_default();
    let mut words = banner.split_whitespace();
    let nodes = entries(&root.join("dev"));
    let is_a_gpus =
        |name: &String| name.strip_prefix("nvidia").is_some_and(|rest| rest.parse::<u8>().is_ok());
    Nvidia {
        gpu_nodes: nodes.iter().filter_map(|path| file_name(path)).filter(is_a_gpus).count(),
        has_uvm: root.join("sys/module/nvidia_uvm").exists()
            || root.join("dev/nvidia-uvm").exists(),
        module_version: words.find(|word| libraries::is_nvidia_version(word)).map(String::from),
        library_version: library.and_then(libraries::nvidia_version),
    }
}

fn nodes(root: &Path, system: &System) -> Vec<Node> {
    let mut paths = vec!["/dev/dxg"];
    paths.extend(KNOWN_DRIVERS.iter().flat_map(|driver| driver.nodes));
    paths.extend(system.gpus.iter().flatten().filter_map(|gpu| gpu.render_node.as_deref()));
    paths.into_iter().filter_map(|path| node(root, path)).collect()
}

fn node(root: &Path, path: &str) -> Option<Node> {
    let file = root.join(path.trim_start_matches('/'));
    let metadata = file.metadata().ok()?;
    let group_id = metadata.gid().to_string();
    Some(Node {
        path: path.into(),
        group: group_name(root, &group_id).unwrap_or(group_id),
        mode: metadata.mode() & 0o777,
        refusal: os::may_read_and_write(&file).err().map(|error| error.to_string()),
    })
}

fn group_name(root: &Path, id: &str) -> Option<String> {
    let groups = read_text(&root.join("etc/group"))?;
    let line = groups.lines().find(|line| line.split(':').nth(2) == Some(id))?;
    line.split(':').next().map(String::from)
}

pub fn read_text(file: &Path) -> Option<String> {
    Some(fs::read_to_string(file).ok()?.trim().into())
}

/// The paths in a folder, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = folder.read_dir() else { return Vec::new() };
    let mut paths: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into())
}
