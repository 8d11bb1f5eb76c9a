//! The rows that say which system, kernel and GPUs a report is about.

use super::document::Section;
use crate::model::system::{Gpu, System};

pub fn add_rows(page: &mut Section, system: &System) {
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
