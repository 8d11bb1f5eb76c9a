//! What the text formats say before any answer: whose machine it is, and what is wrong with it.

use super::page::Page;
use crate::model::{Inventory, Library, Origin, Status};
use std::fmt;

const INSTALL_LOADER: &[&str] = &[
    "Install an OpenCL loader, then a driver for your device:",
    "  Debian, Ubuntu  apt install ocl-icd-libopencl1",
    "  Fedora, Arch    the package ocl-icd",
    "  Windows         it comes with your GPU's driver",
];

const INSTALL_DRIVER: &[&str] = &[
    "Install an OpenCL driver. On Debian or Ubuntu:",
    "  NVIDIA GPU      nvidia-opencl-icd (Ubuntu: libnvidia-compute-*), to match the kernel driver",
    "  AMD GPU         mesa-opencl-icd, or ROCm's rocm-opencl-icd",
    "  Intel GPU       intel-opencl-icd",
    "  any CPU         pocl-opencl-icd",
];

pub fn opening(page: &mut Page, inventory: &Inventory) -> fmt::Result {
    if inventory.origin == Origin::Sample {
        page.line(0, Origin::SAMPLE_NOTICE)?;
    }
    // clinfo's line, to the column, in every format.
    writeln!(page.out, "{:50}{}", "Number of platforms", inventory.platforms.len())?;
    let roles = [
        ("Loader", std::slice::from_ref(&inventory.loader)),
        ("Layer", &inventory.layers),
        ("Driver", &inventory.drivers),
    ];
    for (role, libraries) in roles {
        for library in libraries.iter().filter(|library| library.status != Status::Ok) {
            page.heading(0, &format!("{role} {} {}", library.name, outcome(library)))?;
            details(page, library)?;
        }
    }
    if inventory.provisional && !inventory.platforms.is_empty() {
        page.heading(
            0,
            "Each driver was asked alone, so the numbering of platforms is provisional.",
        )?;
    }
    if inventory.platforms.is_empty() && !inventory.has_gaps() {
        let (reason, advice) = match inventory.loader.status {
            Status::LoadFailed => ("There is no usable OpenCL library.", INSTALL_LOADER),
            _ if inventory.drivers.is_empty() => {
                ("The OpenCL library loaded, but found no driver.", INSTALL_DRIVER)
            }
            _ => ("No driver gave a platform.", INSTALL_DRIVER),
        };
        page.heading(0, reason)?;
        advice.iter().try_for_each(|line| page.line(0, line))?;
    }
    Ok(())
}

pub fn closing(page: &mut Page, inventory: &Inventory) -> fmt::Result {
    match inventory.devices().next() {
        Some(_) => Ok(()),
        None => page.heading(0, "No OpenCL device was found. `clinfo-gen doctor` says why."),
    }
}

pub fn text(inventory: &Inventory) -> String {
    fmt::from_fn(|out| opening(&mut Page { out, column: 50 }, inventory)).to_string()
}

pub fn outcome(library: &Library) -> &'static str {
    match library.status {
        Status::Ok => "works",
        Status::LoadFailed => "failed to load",
        Status::Crashed => "crashed",
        Status::Timeout => "stalled",
    }
}

fn details(page: &mut Page, library: &Library) -> fmt::Result {
    if let Some(source) = &library.registered_by {
        page.line(2, &format!("registered by {source}"))?;
    }
    let mut lines = library.detail.iter().flat_map(|detail| detail.lines());
    lines.try_for_each(|line| page.line(2, line))?;
    library
        .messages
        .last()
        .iter()
        .try_for_each(|line| page.line(2, &format!("it last printed: {line}")))
}
