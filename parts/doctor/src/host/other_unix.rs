//! Gathering the facts of macOS, Android and the BSDs.

use super::{Host, android};
use cl_collect::os::icd_files;
use cl_collect::{Environment, Loader, home};
use cl_machine::{Inventory, Os, Status, System};
use std::path::Path;
use std::process::Command;

pub fn system() -> System {
    let mut system = System::as_built();
    let (title, program, argument) = match system.os {
        Os::Macos => ("macOS", "/usr/bin/sw_vers", "-productVersion"),
        Os::Android => ("Android", "/system/bin/getprop", "ro.build.version.release"),
        _ => return system,
    };
    if let Ok(output) = Command::new(program).arg(argument).output() {
        system.name = format!("{title} {}", String::from_utf8_lossy(&output.stdout).trim());
    }
    system
}

pub fn add_facts(host: &mut Host, environment: &Environment, machine: &Inventory) {
    if host.system.os == Os::Android {
        host.android = Some(android::facts(Path::new("/")));
    }
    // Apple's framework and a phone maker's library serve their platform themselves.
    let library = &machine.loader;
    let is_a_driver = machine.drivers.iter().any(|driver| driver.name == library.name);
    if library.status != Status::LoadFailed && !is_a_driver {
        let vendor = library.answers.text(cl_info::icd_loader_oclicd::VENDOR).to_owned();
        let loader =
            Loader { path: &home::restore(&library.name), vendor: Some(vendor), environment };
        host.icd_folder = Some(home::hide(&icd_files::looks_in(&loader).to_string_lossy()));
    }
}
