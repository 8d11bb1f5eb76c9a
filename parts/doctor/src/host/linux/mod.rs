//! What the doctor needs to know of a Linux host. `root` is always `/`, except in tests.

mod gpus;
mod libraries;
#[cfg(test)]
mod tests;

use super::{Host, Linux, Node, Nvidia, SYSTEM_FOLDER, Sandbox, is_nvidia_card};
use crate::knowledge::{Distribution, KNOWN_DRIVERS, KnownDriver};
use crate::rules::lacking_version;
use cl_collect::os::icd_files;
use cl_collect::{Environment, Loader, home, os};
use cl_info::icd_loader_oclicd::VENDOR;
use cl_machine::{Cause, Inventory, Library, System};
use libraries::SearchPath;
use rustix::io::Errno;
use rustix::process::{getegid, geteuid, getgroups};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The files by which each sandbox is known. A pod has a container's too, so it comes earlier.
const SANDBOX_FILES: [(&str, Sandbox); 6] = [
    ("meta/snap.yaml", Sandbox::Snap),
    (".flatpak-info", Sandbox::Flatpak),
    ("var/run/secrets/kubernetes.io", Sandbox::Kubernetes),
    (".singularity.d", Sandbox::Apptainer),
    ("run/.containerenv", Sandbox::Podman),
    (".dockerenv", Sandbox::Container),
];

/// The id that a user namespace shows for any group that is not its own.
const UNMAPPED: u32 = 65534;

pub fn system() -> System {
    system_at(Path::new("/"))
}

pub fn add_facts(host: &mut Host, environment: &Environment, machine: &Inventory) {
    host.linux = Some(facts(Path::new("/"), &host.system, environment, machine));
}

fn system_at(root: &Path) -> System {
    System {
        name: os_release(root, "PRETTY_NAME").unwrap_or_else(|| "Linux".into()),
        kernel: read_text(&root.join("proc/sys/kernel/osrelease")),
        gpus: gpus::find(root),
        ..System::as_built()
    }
}

fn os_release(root: &Path, key: &str) -> Option<String> {
    let files = ["etc/os-release", "usr/lib/os-release"];
    let text = files.iter().find_map(|file| read_text(&root.join(file)))?;
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
    Some(value.trim().trim_matches(['"', '\'']).into())
}

fn distribution(root: &Path) -> Distribution {
    let id = os_release(root, "ID").unwrap_or_default();
    // Debian's unstable has no number.
    let is_sid = os_release(root, "PRETTY_NAME").is_some_and(|name| name.ends_with("/sid"));
    let release = os_release(root, "VERSION_ID").or(is_sid.then(|| "sid".into()));
    // openSUSE's are such as `opensuse-leap`.
    let id = if id.starts_with("opensuse") { "opensuse".into() } else { id };
    Distribution { id, release: release.unwrap_or_default() }
}

fn facts(root: &Path, system: &System, environment: &Environment, machine: &Inventory) -> Linux {
    let shown = |path: &Path| home::hide(&path.to_string_lossy());
    let loader_path = home::restore(&machine.loader.name);
    let loader = Loader {
        path: &loader_path,
        vendor: Some(machine.loader.answers.text(VENDOR).into()),
        environment,
    };
    let registered = icd_files::registered_in(&loader, Path::new(SYSTEM_FOLDER));

    let search_path = SearchPath::new(environment);
    let other_loaders = search_path.other_loaders(Path::new(&loader_path));
    let mut installed_drivers = Vec::new();
    for driver in KNOWN_DRIVERS.iter() {
        let library = driver.files.iter().find_map(|file| search_path.installed(file));
        installed_drivers.extend(library.as_deref().map(shown));
    }
    let nvidia_library = search_path.copies("libnvidia-opencl.so.1").next();

    Linux {
        distribution: distribution(root),
        sandbox: sandbox(root),
        looks_in: shown(&icd_files::looks_in(&loader)),
        folder_refusal: (icd_files::looks_in(&loader).read_dir().err())
            .filter(|error| error.kind() == io::ErrorKind::PermissionDenied)
            .map(|error| error.to_string()),
        prefix: icd_files::conda_prefix(&loader).map(shown),
        other_loaders: other_loaders.iter().map(|path| shown(path)).collect(),
        system_drivers: registered
            .into_iter()
            .filter(|entry| entry.defect.is_none())
            .map(|entry| entry.library)
            .collect(),
        installed_drivers,
        better_copies: (machine.drivers.iter().enumerate())
            .filter_map(|(index, it)| Some((index, shown(&better_copy(it, &search_path)?))))
            .collect(),
        lacks_unversioned_loader: search_path.copies("libOpenCL.so").next().is_none(),
        nodes: nodes(root, system),
        address_space: address_space(&root.join("proc/self")),
        nvidia: nvidia(root, nvidia_library.as_deref()),
    }
}

/// The limit in KiB, if there is one. `process` is a folder of `/proc`.
pub fn address_space(process: &Path) -> Option<u64> {
    let limits = read_text(&process.join("limits"))?;
    let row = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    Some(row.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

fn better_copy(driver: &Library, search_path: &SearchPath) -> Option<PathBuf> {
    let path = PathBuf::from(home::restore(&driver.name));
    match driver.causes.first()? {
        Cause::LibraryMissing { .. } => {
            let usual = KnownDriver::find(&driver.name).into_iter().flat_map(|it| &it.files);
            let name = file_name(&path)?;
            let mut files = [&*name].into_iter().chain(usual.copied());
            // A loader takes a name with no slash for one to search for.
            std::path::absolute(files.find_map(|file| search_path.installed(file))?).ok()
        }
        Cause::DependencyMissing { error } => {
            let (file, version) = lacking_version(error)?;
            search_path.newer_copy(&home::restore(file), version, &path)
        }
        _ => None,
    }
}

fn sandbox(root: &Path) -> Option<Sandbox> {
    if env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
        return Some(Sandbox::Kubernetes);
    }
    if let Some((_, sandbox)) = SANDBOX_FILES.iter().find(|(file, _)| root.join(file).exists()) {
        return Some(*sandbox);
    }
    let groups = read_text(&root.join("proc/self/cgroup"))?;
    let is_service = |line: &str| line.contains("/system.slice/") && line.ends_with(".service");
    groups.lines().any(is_service).then_some(Sandbox::Service)
}

fn nvidia(root: &Path, library: Option<&Path>) -> Nvidia {
    let banner = read_text(&root.join("proc/driver/nvidia/version")).unwrap_or_default();
    let mut words = banner.split_whitespace();
    Nvidia {
        has_uvm: root.join("sys/module/nvidia_uvm").exists()
            || root.join("dev/nvidia-uvm").exists(),
        module_version: words.find(|word| libraries::is_nvidia_version(word)).map(String::from),
        library_version: library.and_then(libraries::nvidia_version),
    }
}

fn nodes(root: &Path, system: &System) -> Vec<Node> {
    let in_dev = entries(&root.join("dev")).into_iter().filter_map(|path| file_name(&path));
    let in_dev = Vec::from_iter(in_dev.map(|name| format!("/dev/{name}")));
    let mut paths = vec!["/dev/dxg"];
    paths.extend(in_dev.iter().map(String::as_str).filter(|path| is_nvidia_card(path)));
    paths.extend(KNOWN_DRIVERS.iter().flat_map(|driver| &driver.nodes));
    paths.extend(system.gpus.iter().flatten().filter_map(|gpu| gpu.render_node.as_deref()));
    paths.into_iter().filter_map(|path| node(root, path)).collect()
}

fn node(root: &Path, path: &str) -> Option<Node> {
    let file = root.join(path.trim_start_matches('/'));
    let metadata = file.metadata().ok()?;
    let refusal = os::may_read_and_write(&file).err();
    let mut own_groups = getgroups().unwrap_or_default().into_iter().chain([getegid()]);
    let own_bits = match metadata.gid() {
        UNMAPPED => 0o006,
        _ if metadata.uid() == geteuid().as_raw() => 0o600,
        id if own_groups.any(|group| group.as_raw() == id) => 0o060,
        _ => 0o006,
    };
    // The kernel looks at the mode first, and gives this error only after that.
    let is_past_the_mode = refusal.as_ref().and_then(Errno::from_io_error) == Some(Errno::PERM);
    // A line of this file is `name:password:id:members`.
    let (groups, id) = (read_text(&root.join("etc/group")), metadata.gid().to_string());
    let mut lines =
        groups.iter().flat_map(|text| text.lines()).map(|it| Vec::from_iter(it.split(':')));
    let group = lines.find(|fields| fields.len() == 4 && fields[2] == id);
    let is_member =
        |members: &str| env::var("USER").is_ok_and(|user| members.split(',').any(|it| it == user));
    Some(Node {
        path: path.into(),
        group: group.as_ref().map_or(&*id, |fields| fields[0]).into(),
        mode: metadata.mode() & 0o777,
        refusal: refusal.map(|error| error.to_string()),
        is_open_by_mode: is_past_the_mode || metadata.mode() & own_bits == own_bits,
        lists_user: group.is_some_and(|fields| is_member(fields[3])),
    })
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
