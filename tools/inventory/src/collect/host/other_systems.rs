//! The facts of every system but Linux.

#[cfg(windows)]
use super::windows;
use crate::model::Inventory;
use crate::model::host::Host;
use crate::model::system::System;
#[cfg(unix)]
use {
    super::android,
    crate::collect::home,
    crate::collect::os::{Loader, icd_files},
    crate::model::Status,
    crate::model::system::Os,
    std::{path::Path, process::Command},
};

#[cfg(windows)]
pub fn system() -> System {
    windows::system()
}

#[cfg(windows)]
pub fn add_facts(host: &mut Host, _machine: &Inventory) {
    host.windows = Some(windows::facts());
}

#[cfg(unix)]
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

#[cfg(unix)]
pub fn add_facts(host: &mut Host, machine: &Inventory) {
    if host.system.os == Os::Android {
        host.android = Some(android::facts(Path::new("/")));
    }
    // Apple's framework and a phone maker's library serve their platform themselves.
    let library = &machine.loader;
    let is_a_driver = machine.drivers.iter().any(|driver| driver.name == library.name);
    if library.status != Status::LoadFailed && !is_a_driver {
        let vendor = library.answers.text(cl_info::icd_loader_oclicd::VENDOR).to_owned();
        let loader = Loader { path: &home::restore(&library.name), vendor: Some(vendor) };
        host.icd_folder = Some(home::hide(&icd_files::looks_in(&loader).to_string_lossy()));
    }
}
