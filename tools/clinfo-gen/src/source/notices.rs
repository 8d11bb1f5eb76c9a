//! What stderr says of a machine. Most formats have no place for it, and may be going to a script.

use crate::output::{Screen, say, say_lines};
use cl_machine::{Backend, Import, Inventory, Selector, Status};
use cl_views::summary;

pub const NO_DEVICE: &str = "no OpenCL device was found; `clinfo-gen doctor` says why";

/// A line for each crash or stall.
pub fn faults(inventory: &Inventory) -> Vec<String> {
    let mut notices = Vec::new();
    let libraries = inventory.libraries().chain(inventory.backends.iter().map(|it| &it.library));
    for library in libraries.filter(|library| library.status != Status::LoadFailed) {
        for line in library.detail() {
            notices.push(format!("{}: {line}", library.name));
        }
    }
    if inventory.provisional && !inventory.platforms.is_empty() {
        notices
            .push("programs cannot list these devices, so their numbering is provisional".into());
    }
    notices
}

pub fn say_faults(inventory: &Inventory) {
    for notice in faults(inventory) {
        say(&notice);
    }
}

/// Passes on what a driver with no device printed, which is often the reason.
pub fn say_what_empty_drivers_printed(inventory: &Inventory) {
    for (index, driver) in inventory.drivers.iter().enumerate() {
        let mut platforms = inventory.platforms.iter().filter(|it| it.driver == Some(index));
        if platforms.all(|platform| platform.devices.is_empty()) {
            for line in &driver.messages {
                say(&format!("{} has no device, and printed: {line}", driver.name));
            }
        }
    }
}

/// Passes on what layers printed as they started, and names those that are not in use.
pub fn say_what_layers_did(inventory: &Inventory) {
    if inventory.layers.is_empty() {
        return;
    }
    inventory.loader.messages.iter().for_each(|line| say(line));
    for layer in inventory.layers.iter().filter(|layer| layer.status == Status::LoadFailed) {
        say(&format!("the layer {} is not in use: {}", layer.name, layer.detail().join("; ")));
    }
}

/// A line for each of the `wanted` backends that gave no device, unless a fault has explained it.
pub fn say_why_backends_are_empty(inventory: &Inventory, wanted: &[Backend]) {
    for backend in Backend::OTHERS.iter().filter(|backend| wanted.contains(backend)) {
        let title = backend.title();
        let Some(found) = inventory.backends.iter().find(|it| it.backend == *backend) else {
            say(&format!("this recording was made without --backend {}", backend.name()));
            continue;
        };
        let is_empty = found.platforms.iter().all(|platform| platform.devices.is_empty());
        if is_empty && !found.library.status.is_fault() {
            let reasons = found.library.detail().into_iter().map(|reason| format!(": {reason}"));
            say(&format!("{title} has no device{}", String::from_iter(reasons)));
        }
    }
}

/// The files that were read whole, which share one notice.
#[derive(Default)]
pub struct WholeReports {
    /// What is said if the first stays the only one.
    first: Option<String>,
    count: usize,
    unread_rows: usize,
}

impl WholeReports {
    /// Returns the file's own notice, if it needs one.
    pub fn add(&mut self, file: &str, import: &Import) -> Option<String> {
        if import.is_cut_short || import.other_reports > 0 {
            return Some(import.to_string());
        }
        self.first.get_or_insert_with(|| format!("{file}: {import}"));
        self.count += 1;
        self.unread_rows = self.unread_rows.saturating_add(import.unread_count);
        None
    }

    pub fn say(self) {
        let Self { first, count, unread_rows } = self;
        let rows = if unread_rows == 1 { "row" } else { "rows" };
        match first {
            Some(notice) if count == 1 => say(&notice),
            Some(_) => say(&format!(
                "{count} reports were read whole; {unread_rows} {rows} not understood"
            )),
            None => {}
        }
    }
}

/// The rows of an imported report that were left out.
pub fn say_unread_rows(inventory: &Inventory) {
    for row in inventory.import.iter().flat_map(|import| &import.unread_rows) {
        say(&format!("not understood: {row}"));
    }
}

/// For a report of which the selection drops a device that it may have been meant to take.
pub fn undecided(inventory: &Inventory, selector: &Selector) -> Option<String> {
    let notice = "a device is left out, as the report says too little of it for the selection";
    inventory.leaves_undecided(selector).then(|| notice.into())
}

pub fn say_nothing_matches(inventory: &Inventory) {
    if inventory.devices().next().is_some() {
        let devices = Screen { has_colour: false, ..Screen::stdout() }.render(summary(inventory));
        say_lines(&format!("no device matches the selection. There are:\n{devices}"));
    } else {
        say("no device matches the selection, as there is none; `clinfo-gen doctor` says why");
    }
}
