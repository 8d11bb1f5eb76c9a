//! What Linux, Android and macOS have in common.

pub(crate) mod ffi;
pub mod icd_files;

use cl_machine::{Cause, Ending};
pub use ffi::crash::{claim_thread, report_crashes_to};
pub use ffi::interrupts::Interrupts;
pub use ffi::process::{
    ProcessGroup, adopt_orphans, exit_without_unloading, kill_own_group, take_standard_streams,
};
pub use icd_files::{drivers, layers};
use rustix::fs::Access;
use std::env;
use std::error::Error;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};

/// A path that names no folder and no library, on any loader.
const NOWHERE: &str = "/dev/null/none";

/// Has the loader in that process find this one driver, or none, and no layer.
pub fn show_only(command: &mut Command, driver: Option<&str>) {
    let library = driver.unwrap_or(NOWHERE);
    // ocl-icd reads the first as a library; Khronos's loader reads the second.
    command.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
    command.env_remove("OPENCL_LAYERS").env("OPENCL_LAYER_PATH", NOWHERE);
}

/// The variables that [`show_only`] sets have done that already.
pub fn hide_other_drivers() {}

/// `dlopen` has no error codes, so this reads the texts of glibc, musl, Bionic and dyld.
pub fn load_cause(library: &str, error: &libloading::Error) -> Cause {
    const ABSENT: [&str; 4] = ["cannot open", "not found", "No such file", "no such file"];
    const UNRESOLVED: [&str; 3] =
        ["undefined symbol", "cannot locate symbol", "Library not loaded"];
    let error = error.source().unwrap_or(error).to_string();
    let says = |signs: &[&str]| signs.iter().any(|sign| error.contains(sign));
    let about_itself = [
        format!("{library}: cannot open"),
        format!("library {library}: "),
        format!("library \"{library}\" not found"),
        format!("dlopen({library}, "),
    ];
    if says(&["wrong ELF class"]) {
        Cause::WrongMachine { error }
    } else if says(&UNRESOLVED) {
        Cause::DependencyMissing { error }
    } else if !says(&ABSENT) {
        Cause::LoadFailed { error }
    } else if about_itself.iter().any(|sign| error.contains(sign)) {
        Cause::LibraryMissing { error }
    } else {
        Cause::DependencyMissing { error }
    }
}

/// Starts the program that is running.
pub fn this_program() -> Command {
    let name = env::args_os().next().unwrap_or_default();
    // This link leads to the running program even if its file was replaced or removed.
    let link = Path::new("/proc/self/exe");
    if link.read_link().is_ok_and(|file| is_dynamic_linker(&file))
        && let Some(command) = through_the_linker(link)
    {
        return command;
    }
    let mut command = if link.exists() {
        Command::new(link)
    } else {
        Command::new(env::current_exe().unwrap_or_else(|_| name.clone().into()))
    };
    command.arg0(name);
    command
}

fn is_dynamic_linker(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("ld") && name.contains(".so") || matches!(&*name, "linker" | "linker64")
}

/// Starts this program as it was started: by naming it to the dynamic linker, as Termux does.
fn through_the_linker(linker: &Path) -> Option<Command> {
    let mut command = Command::new(linker);
    if let Some(program) = env::var_os("TERMUX_EXEC__PROC_SELF_EXE") {
        command.arg(program);
        return Some(command);
    }
    // The kernel still has the linker's options and the program's path, before our own arguments.
    let line = std::fs::read("/proc/self/cmdline").ok()?;
    let words = Vec::from_iter(line.strip_suffix(b"\0")?.split(|&byte| byte == 0));
    let program = words.len().checked_sub(env::args_os().len())?;
    command.args(words.get(1..=program)?.iter().map(|word| OsStr::from_bytes(word)));
    Some(command)
}

pub fn ending(status: ExitStatus) -> Ending {
    let Some(signal) = status.signal() else {
        return status.code().map_or(Ending::Unknown, Ending::Exit);
    };
    // The standard library prints "signal: 11 (SIGSEGV)".
    let text = status.to_string();
    let name = text.split(['(', ')']).find(|part| part.starts_with("SIG"));
    Ending::Signal(name.map_or_else(|| format!("signal {signal}"), str::to_owned))
}

/// Asks without opening, as opening a GPU's node can wake the GPU.
pub fn may_read_and_write(path: &Path) -> std::io::Result<()> {
    Ok(rustix::fs::access(path, Access::READ_OK | Access::WRITE_OK)?)
}
