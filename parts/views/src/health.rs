//! What the text formats say besides answers: whose machine it is, and what is wrong with it.

use cl_document::{Section, Text, Tone};
use cl_machine::{Cause, Gpu, Import, Inventory, Library, Origin, Os, Status, System};

/// Where clinfo's values start. Scripts rely on it.
const CLINFO_COLUMN: usize = 50;

/// Starts with clinfo's first line, which scripts read with `head -1`.
pub fn opening(page: &mut Section, inventory: &Inventory) {
    page.value_column(CLINFO_COLUMN);
    if inventory.origin == Origin::Sample {
        page.line(Origin::SAMPLE_NOTICE);
    }
    page.row("Number of platforms", Text::public(inventory.platforms.len().to_string()));
    report_notice(page, inventory);
}

/// Says so if the inventory was read from a report, and whether that was partial.
pub fn report_notice(page: &mut Section, inventory: &Inventory) {
    match &inventory.import {
        Some(import) if import.is_cut_short => page.line(Import::PARTIAL_NOTICE),
        Some(_) => page.line(Import::WHOLE_NOTICE),
        None => {}
    }
}

/// Ends a text that can be read back, so that a reader can tell that its end was not cut off.
pub fn last_line(page: &mut Section) {
    page.blank();
    page.line(Text::from(Import::LAST_LINE).tone(Tone::Faint));
}

fn is_partial(inventory: &Inventory) -> bool {
    inventory.import.as_ref().is_some_and(|import| import.is_cut_short)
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
    let tells_all = !inventory.has_gaps() && !inventory.is_selection && !is_partial(inventory);
    if inventory.platforms.is_empty() && tells_all {
        no_platform(page, inventory);
    }
}

pub fn closing(page: &mut Section, inventory: &Inventory) {
    if inventory.devices().next().is_none() && !is_partial(inventory) {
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
    for line in library.detail() {
        section.line(line);
    }
    if let Some(line) = library.messages.last() {
        section.line(format!("it last printed: {line}"));
    }
}

/// It advises installing something only where that is known to be missing.
fn no_platform(page: &mut Section, inventory: &Inventory) {
    let has_loaded = |cause: &Cause| {
        matches!(cause, Cause::NoPlatform | Cause::PlatformNotTaken | Cause::ListingFailed(_))
    };
    let os = Os::from_inventory(inventory);
    if inventory.loader.status == Status::LoadFailed {
        page.section("There is no usable OpenCL library.")
            .line(format!("To get one: {}", os.install_loader()));
        return;
    }
    let section = page.section(match (&inventory.drivers[..], &inventory.import) {
        ([], Some(_)) => "The report lists no platform.",
        ([], None) => "The OpenCL library loaded, but found no driver.",
        _ => "No driver gave a platform.",
    });
    let mut causes = inventory.drivers.iter().flat_map(|driver| &driver.causes);
    if inventory.import.is_none() && !causes.any(has_loaded) {
        section.line(format!("For a GPU: {}", os.install_gpu_driver()));
        section.line(format!("For the CPU: {}", os.install_cpu_driver()));
    }
}

/// Says which system, kernel and GPUs a report is about.
pub fn system_rows(page: &mut Section, system: &System) {
    let mut parts = vec![system.name.clone(), system.architecture.into()];
    parts.extend(system.kernel.as_ref().map(|kernel| format!("kernel {kernel}")));
    if system.gpus.as_ref().is_some_and(Vec::is_empty) {
        parts.push("no GPU".into());
    }
    page.row("System", parts.join(", "));

    let gpus = system.gpus.as_deref().unwrap_or_default();
    let groups = gpus.chunk_by(|a, b| a.model == b.model && a.module == b.module);
    let models: Vec<_> = groups.map(describe).collect();
    if !models.is_empty() {
        page.row("GPUs", models.join("; "));
    }
}

/// Describes one or more GPUs of the same model.
fn describe(alike: &[Gpu]) -> String {
    let Gpu { vendor, model, address, module, .. } = &alike[0];
    let which = match alike.len() {
        1 => format!("{vendor} {model} at {address}"),
        count => format!("{count} x {vendor} {model}"),
    };
    match module {
        Some(module) => format!("{which}, driven by {module}"),
        None => which,
    }
}
