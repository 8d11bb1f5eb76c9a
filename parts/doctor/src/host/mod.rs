//! Gathering what the doctor needs to know of this host. It changes nothing there.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "it is only tested here"))]
mod android;
mod facts;
mod linker_trace;
#[cfg(target_os = "linux")]
mod linux;
mod other_libraries;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
mod trials;

use crate::known_driver::KNOWN_DRIVERS;
#[cfg(windows)]
use crate::windows::gather as current;
use cl_collect::{Job, home};
use cl_machine::{Backend, Inventory, System, Vendor};
pub use facts::*;
#[cfg(target_os = "linux")]
use linux as current;
#[cfg(all(unix, not(target_os = "linux")))]
use other_unix as current;
use std::path::Path;
use std::{env, io};

/// Those that steer a loader. The drivers' masks are in [`KNOWN_DRIVERS`].
const VARIABLES: [&str; 9] = [
    "LD_LIBRARY_PATH",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_VENDORS",
    "OPENCL_DYLIB_PATH",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    "RUSTICL_ENABLE",
];

/// This machine's operating system, kernel and GPUs.
pub fn this_system() -> System {
    current::system()
}

/// `job` is the one that took `machine`. Without one, no experiment is made, since a machine that
/// needs them is one on which drivers crash.
pub fn gather(job: Option<Job>, machine: &mut Inventory) -> io::Result<Host> {
    let mut host = Host::new(this_system());
    let masks = KNOWN_DRIVERS.iter().flat_map(|driver| driver.masks);
    for &name in VARIABLES.iter().chain(masks) {
        if let Some(variable) = variable(name, machine) {
            host.variables.insert(name, variable);
        }
    }
    let closed_folder = cl_collect::closed_cache_folder();
    host.closed_cache_folder = closed_folder.map(|folder| home::hide(&folder.to_string_lossy()));
    current::add_facts(&mut host, machine);

    let Some(job) = job else { return Ok(host) };
    host.alone = trials::try_suspects(job, machine, &host)?;
    if let Some(linux) = &host.linux {
        host.better_library = other_libraries::find_better(job, machine, linux)?;
    }
    call_witnesses(job, machine, &mut host.system)?;
    Ok(host)
}

fn variable(name: &str, machine: &Inventory) -> Option<Variable> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    let paths: Vec<&Path> = match name {
        "OPENCL_DYLIB_PATH" => value.split(';').map(Path::new).collect(),
        _ => vec![Path::new(&value)],
    };
    let target = match paths.iter().find_map(|path| path.metadata().ok()) {
        Some(found) if found.is_dir() => Target::Folder,
        Some(_) => Target::File,
        None => Target::Nothing,
    };
    let loader = Path::new(&home::restore(&machine.loader.name)).canonicalize().ok();
    let names_loader =
        loader.is_some() && paths.iter().any(|path| path.canonicalize().ok() == loader);
    Some(Variable { value: home::hide(&value), target, names_loader })
}

/// Asks a vendor's other API about a GPU that OpenCL may lack.
fn call_witnesses(job: Job, machine: &mut Inventory, system: &mut System) -> io::Result<()> {
    let mut wanted = Backend::OTHERS.to_vec();
    wanted.retain(|&backend| is_wanted(backend, machine, system));
    cl_collect::add_backends(machine, job, &wanted)?;

    // A sandbox can hide the bus and still pass a GPU through.
    let sees_gpu = machine.gpus().any(|gpu| gpu.id.backend != Backend::OpenCl);
    if sees_gpu && system.gpus.as_ref().is_some_and(Vec::is_empty) {
        system.gpus = None;
    }
    Ok(())
}

fn is_wanted(backend: Backend, machine: &Inventory, system: &System) -> bool {
    let Some(vendor) = Vendor::of_backend(backend) else { return false };
    let is_asked = machine.backends.iter().any(|other| other.backend == backend);
    let is_listed = machine.gpus().any(|gpu| gpu.vendor() == vendor);
    let may_be_there = system.may_have_gpu_of(&[vendor]) || machine.gpus().next().is_none();
    !is_asked && !is_listed && may_be_there
}
