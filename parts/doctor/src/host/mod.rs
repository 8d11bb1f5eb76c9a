//! Gathering what the doctor needs to know of this host. It changes nothing there.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "it is only tested here"))]
mod android;
mod facts;
pub mod linker_trace;
#[cfg(target_os = "linux")]
pub mod linux;
mod other_libraries;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
mod trials;

use crate::knowledge::KNOWN_DRIVERS;
#[cfg(windows)]
use crate::windows::gather as current;
use cl_collect::{Environment, Job, home, variable_in};
use cl_machine::{Backend, Device, Inventory, System, Vendor};
pub use facts::*;
#[cfg(target_os = "linux")]
use linux as current;
#[cfg(all(unix, not(target_os = "linux")))]
use other_unix as current;
use std::path::Path;
use std::{env, fs, io};

/// Those that steer a loader. The drivers' masks are in [`KNOWN_DRIVERS`].
const VARIABLES: [&str; 13] = [
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_VENDORS",
    "OPENCL_DYLIB_PATH",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    "POCL_CACHE_DIR",
    "POCL_DEVICES",
    "RUSTICL_ENABLE",
    "RUSTICL_FEATURES",
];

pub fn steering_variables() -> impl Iterator<Item = &'static str> {
    VARIABLES.into_iter().chain(KNOWN_DRIVERS.iter().flat_map(|driver| &driver.masks).copied())
}

/// This machine's operating system, kernel and GPUs.
pub fn this_system() -> System {
    current::system()
}

/// `job` is the one that took `machine`. Without one, no experiment is made, since a machine that
/// needs them is one on which drivers crash. `environment` is that of a program which is judged.
pub fn gather(
    job: Option<Job>,
    environment: &Environment,
    machine: &mut Inventory,
) -> io::Result<Host> {
    let mut host = Host::new(this_system());
    for name in steering_variables() {
        if let Some(variable) = variable(name, environment, machine) {
            host.variables.insert(name, variable);
        }
    }
    let closed_folder = cl_collect::closed_cache_folder(environment);
    host.closed_cache_folder = closed_folder.map(|folder| home::hide(&folder.to_string_lossy()));
    if machine.devices().any(Device::fails_test) {
        host.closed_temporary_folder = closed_temporary_folder(environment);
    }
    current::add_facts(&mut host, environment, machine);

    let Some(job) = job else { return Ok(host) };
    host.alone = trials::try_suspects(job, machine, &host)?;
    if let Some(linux) = &host.linux {
        host.better_library = other_libraries::find_better(job, machine, linux)?;
    }
    call_witnesses(job, machine, &mut host.system)?;
    Ok(host)
}

fn closed_temporary_folder(environment: &Environment) -> Option<String> {
    let chosen = variable_in(environment, "TMPDIR").filter(|_| cfg!(unix));
    let folder = chosen.map_or_else(env::temp_dir, Into::into);
    let error =
        tempfile::tempdir_in(&folder).and_then(|it| fs::write(it.path().join("x"), "x")).err()?;
    Some(format!("{} cannot be written: {}", home::hide(&folder.to_string_lossy()), error.kind()))
}

fn variable(name: &str, environment: &Environment, machine: &Inventory) -> Option<Variable> {
    let value = variable_in(environment, name)?.to_string_lossy().into_owned();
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
