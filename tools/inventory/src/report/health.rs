//! What the text formats say besides answers: whose machine it is, and what is wrong with it.

use super::document::Section;
use super::text::Text;
use crate::model::{Cause, Inventory, Library, Origin, Status};

/// Where clinfo's values start. Scripts rely on it.
const CLINFO_COLUMN: usize = 50;

/// A sentence, then what to install where.
type Advice = (&'static str, &'static [(&'static str, &'static str)]);

const INSTALL_LOADER: Advice = (
    "Install an OpenCL loader, then a driver for your device:",
    &[
        ("Debian, Ubuntu", "apt install ocl-icd-libopencl1"),
        ("Fedora, Arch", "the package ocl-icd"),
        ("Windows", "it comes with your GPU's driver"),
    ],
);

const INSTALL_DRIVER: Advice = (
    "Install an OpenCL driver. On Debian or Ubuntu:",
    &[
        (
            "NVIDIA GPU",
            "nvidia-opencl-icd (Ubuntu: libnvidia-compute-*), to match the kernel driver",
        ),
        ("AMD GPU", "mesa-opencl-icd, or ROCm's rocm-opencl-icd"),
        ("Intel GPU", "intel-opencl-icd"),
        ("any CPU", "pocl-opencl-icd"),
    ],
);
const ADVICE_COLUMN: usize = 18;

/// Starts with clinfo's first line, which scripts read with `head -1`.
pub fn opening(page: &mut Section, inventory: &Inventory) {
    page.value_column(CLINFO_COLUMN);
    if inventory.origin == Origin::Sample {
        page.line(Origin::SAMPLE_NOTICE);
    }
    page.row("Number of platforms", Text::public(inventory.platforms.len().to_string()));
}

pub fn problems(page: &mut Section, inventory: &Inventory) {
    let roles = [
        ("Loader", std::slice::from_ref(&inventory.loader)),
        ("Layer", &inventory.layers),
        ("Driver", &inventory.drivers),
    ];
    for (role, libraries) in roles {
        for library in libraries.iter().filter(|library| library.status != Status::Ok) {
            failed_library(page, role, library);
        }
    }
    for other in &inventory.backends {
        if other.library.status != Status::Ok {
            failed_library(page, other.backend.title(), &other.library);
        }
    }
    if inventory.provisional && !inventory.platforms.is_empty() {
        page.section("Each driver was asked alone, so the numbering of platforms is provisional.");
    }
    if inventory.platforms.is_empty() && !inventory.has_gaps() && !inventory.is_selection {
        no_platform(page, inventory);
    }
}

pub fn closing(page: &mut Section, inventory: &Inventory) {
    if inventory.devices().next().is_none() {
        page.section("No OpenCL device was found. `clinfo-gen doctor` says why.");
    }
}

pub fn outcome(library: &Library) -> &'static str {
    match library.status {
        Status::Ok => "works",
        Status::LoadFailed => "failed to load",
        Status::Crashed => "crashed",
        Status::Timeout => "stalled",
    }
}

fn failed_library(page: &mut Section, role: &str, library: &Library) {
    let section = page.section(format!("{role} {} {}", library.name, outcome(library)));
    if let Some(source) = &library.registered_by {
        section.line(format!("registered by {source}"));
    }
    for line in library.detail.as_deref().unwrap_or_default().lines() {
        section.line(line.to_owned());
    }
    if let Some(line) = library.messages.last() {
        section.line(format!("it last printed: {line}"));
    }
}

/// It advises installing something only where that is known to be missing.
fn no_platform(page: &mut Section, inventory: &Inventory) {
    let has_loaded = |driver: &Library| {
        driver.causes().iter().any(|cause| {
            matches!(cause, Cause::NoPlatform | Cause::PlatformNotTaken | Cause::ListingFailed(_))
        })
    };
    let (sentence, packages) = if inventory.loader.status == Status::LoadFailed {
        page.section("There is no usable OpenCL library.");
        INSTALL_LOADER
    } else if inventory.drivers.is_empty() && inventory.import.is_some() {
        page.section("The report lists no platform.");
        return;
    } else if inventory.drivers.is_empty() {
        page.section("The OpenCL library loaded, but found no driver.");
        INSTALL_DRIVER
    } else {
        page.section("No driver gave a platform.");
        if inventory.drivers.iter().any(has_loaded) {
            return;
        }
        INSTALL_DRIVER
    };
    page.line(sentence);
    let list = page.section("");
    list.value_column(ADVICE_COLUMN);
    for &(place, package) in packages {
        list.row(place, package);
    }
}
