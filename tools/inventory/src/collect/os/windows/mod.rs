//! Windows.

use super::registration::{Loader, Registration};
use crate::model::{Cause, Ending};
use std::fs::File;
use std::process::{Command, ExitStatus};

pub use crate::collect::ffi::windows::process::{
    ProcessGroup, exit_without_unloading, take_standard_streams,
};

pub fn drivers(_loader: &Loader) -> Vec<Registration> {
    Vec::new()
}

pub fn layers(_loader: &Loader) -> Vec<Registration> {
    Registration::listed_in("OPENCL_LAYERS")
}

pub fn show_only(_command: &mut Command, _driver: Option<&str>) {}

pub fn load_cause(_library: &str, error: &libloading::Error) -> Cause {
    Cause::LoadFailed { error: error.to_string() }
}

pub fn this_program() -> Command {
    Command::new(std::env::current_exe().unwrap_or_default())
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.code() {
        Some(code @ 0..=255) => Ending::Exit(code),
        _ => Ending::Signal(status.to_string()),
    }
}

pub fn adopt_orphans() {}

pub fn report_crashes_to(_pipe: File) {}

pub fn claim_thread() {}

pub fn kill_own_group() -> ! {
    exit_without_unloading(2)
}

pub fn account_names() -> Vec<String> {
    Vec::new()
}
