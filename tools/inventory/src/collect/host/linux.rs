//! The loaders and drivers that a Linux host has on disk.

use super::hardware;
use crate::collect::{home, registered::Loader};
use crate::model::Inventory;
use crate::model::host::{Linux, SYSTEM_FOLDER};
use cl_info::icd_loader_oclicd::VENDOR;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// From a folder of libraries.
const KNOWN_DRIVERS: [&str; 9] = [
    "libnvidia-opencl.so.1",
    "libamdocl64.so",
    "intel-opencl/libigdrcl.so",
    "libRusticlOpenCL.so.1",
    "libMesaOpenCL.so.1",
    "libpocl.so.2",
    "oclgrind/liboclgrind-rt-icd.so",
    "libMaliOpenCL.so.1",
    "libPVROCL.so.1",
];
const USUAL_FOLDERS: [&str; 4] = ["/usr/lib64", "/usr/lib", "/usr/local/lib", "/opt/rocm/lib"];

pub fn gather(machine: &Inventory) -> Linux {
    let path = home::restore(&machine.loader.name);
    let loader = Loader { path: &path, vendor: Some(machine.loader.answers.text(VENDOR).into()) };
    let shown = |path: &Path| home::hide(&path.to_string_lossy());
    let folders = library_folders();
    let copies = |name: &'static str| {
        folders.iter().map(move |folder| folder.join(name)).filter(|path| has_our_width(path))
    };
    let others = copies("libOpenCL.so.1")
        .filter(|copy| copy.canonicalize().ok() != fs::canonicalize(&path).ok());
    let system =
        loader.registered_in(Path::new(SYSTEM_FOLDER)).filter(|entry| entry.defect.is_none());
    Linux {
        looks_in: shown(&loader.looks_in()),
        prefix: loader.conda_prefix().map(shown),
        other_loaders: others.map(|path| shown(&path)).collect(),
        system_drivers: system.map(|entry| entry.named.library).collect(),
        installed_drivers: KNOWN_DRIVERS
            .iter()
            .filter_map(|name| Some(shown(&copies(name).next()?)))
            .collect(),
        ..hardware::gather(Path::new("/"))
    }
}

fn library_folders() -> Vec<PathBuf> {
    let files = fs::read_dir("/etc/ld.so.conf.d").into_iter().flatten().flatten();
    let configured = String::from_iter(
        files.filter_map(|file| Some(fs::read_to_string(file.path()).ok()? + "\n")),
    );
    let configured = configured.lines().map(str::trim).filter(|line| line.starts_with('/'));
    let listed = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::split_paths(&listed).chain(configured.chain(USUAL_FOLDERS).map(PathBuf::from)).collect()
}

/// A 64-bit host often has 32-bit copies too. An ELF file's fifth byte tells.
fn has_our_width(library: &Path) -> bool {
    let mut start = [0; 5];
    let read = fs::File::open(library).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && u32::from(start[4]) * 32 == usize::BITS
}
