//! The names that every system offers, for Windows.

pub use super::ffi::crash::{claim_thread, report_crashes_to};
pub use super::ffi::process::{ProcessGroup, exit_without_unloading, take_standard_streams};
use super::{DllDefect, dll, registry};
use crate::ffi::{self, one_driver};
use crate::registration::{Loader, Registration, variable};
use cl_info::sys;
use cl_machine::{Cause, Ending};
use std::env;
use std::error::Error;
use std::process::{Command, ExitStatus};

/// Names the one driver that a worker is to ask.
const ONLY: &str = "CL_INVENTORY_ONLY_DRIVER";
/// No file can have this name.
const NO_DRIVER: &str = "*";

/// The exceptions that drivers die of. `abort` raises the last, as a failed stack check does.
const EXCEPTIONS: [(u32, &str); 9] = [
    (0x8000_0003, "STATUS_BREAKPOINT"),
    (0xc000_0005, "STATUS_ACCESS_VIOLATION"),
    (0xc000_001d, "STATUS_ILLEGAL_INSTRUCTION"),
    (0xc000_0094, "STATUS_INTEGER_DIVIDE_BY_ZERO"),
    (0xc000_00fd, "STATUS_STACK_OVERFLOW"),
    (0xc000_0374, "STATUS_HEAP_CORRUPTION"),
    (0xc06d_007e, "a missing delay-loaded DLL"),
    (0xe06d_7363, "an uncaught C++ exception"),
    (0xc000_0409, "STATUS_STACK_BUFFER_OVERRUN"),
];

/// In the order of loading.
pub fn drivers(_loader: &Loader) -> Vec<Registration> {
    match text_of(ONLY) {
        Some(NO_DRIVER) => Vec::new(),
        Some(driver) => vec![Registration::new(driver, None)],
        None => convert(registry::registrations().drivers(text_of("OCL_ICD_FILENAMES"))),
    }
}

pub fn layers(_loader: &Loader) -> Vec<Registration> {
    match text_of(ONLY) {
        Some(_) => Vec::new(),
        None => convert(registry::keys().layers(text_of("OPENCL_LAYERS"))),
    }
}

fn convert(found: Vec<super::Registration>) -> Vec<Registration> {
    found.iter().map(|each| Registration::new(&each.library, Some(&each.source))).collect()
}

fn text_of(name: &str) -> Option<&'static str> {
    variable(name)?.to_str()
}

/// Has that worker ask this one driver, or none, and no layer.
pub fn show_only(command: &mut Command, driver: Option<&str>) {
    command.env(ONLY, driver.unwrap_or(NO_DRIVER));
}

/// The worker's half of [`show_only`], for when it has loaded the OpenCL library.
pub fn hide_other_drivers() {
    let is_a_driver = ffi::has_function(sys::clIcdGetPlatformIDsKHR.name());
    if let Some(driver) = text_of(ONLY).filter(|_| !is_a_driver) {
        one_driver::use_only((driver != NO_DRIVER).then_some(driver));
    }
}

pub fn load_cause(library: &str, error: &libloading::Error) -> Cause {
    let Some(defect) = dll::defect(library) else {
        let error = error.source().unwrap_or(error).to_string();
        // A DLL or a function that it imports was not found. libloading keeps the code private.
        if error.ends_with("(os error 126)") || error.ends_with("(os error 127)") {
            return Cause::DependencyMissing { error };
        }
        return Cause::LoadFailed { error };
    };
    let error = defect.to_string();
    match defect {
        DllDefect::Missing => Cause::LibraryMissing { error },
        DllDefect::Damaged { .. } => Cause::LoadFailed { error },
        DllDefect::WrongMachine { .. } => Cause::WrongMachine { error },
        DllDefect::Lacks { .. } => Cause::DependencyMissing { error },
    }
}

/// Starts the program that is running.
pub fn this_program() -> Command {
    Command::new(env::current_exe().unwrap_or_default())
}

pub fn ending(status: ExitStatus) -> Ending {
    let Some(code) = status.code() else { return Ending::Unknown };
    if let Some((_, name)) = EXCEPTIONS.iter().find(|(known, _)| *known == code as u32) {
        return Ending::Signal(name.to_string());
    }
    // An exception's code has its top bit set, as has the `exit(-1)` of a driver that gives up.
    if code < -255 { Ending::Signal(format!("exception {code:#x}")) } else { Ending::Exit(code) }
}

/// A job object holds the worker's children already.
pub fn adopt_orphans() {}

/// The rest of the job goes when the parent's handle to it closes.
pub fn kill_own_group() -> ! {
    exit_without_unloading(2)
}
