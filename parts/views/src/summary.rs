//! The summary: a row for each device.

use crate::same_card::{Twin, twins};
use crate::scope::Scope;
use crate::{units, values};
use cl_document::{Document, Table, Text, Tone};
use cl_info::{ErrorKind, KeyInfo, device};
use cl_machine::{Answers, Backend, Basis, Device, Inventory, Platform};
use std::fmt::Display;

/// The last column has the notes. Scripts count columns, so new ones go just before it.
const HEADS: [&str; 12] = [
    "Filter", "Name", "Vendor", "Type", "OpenCL", "Driver", "Units", "Memory", "Multiple", "PCI",
    "Platform", "",
];

/// A table with a row for each device. It marks layered drivers, and a card that two drivers serve.
/// A width, as in `{:80}`, moves the columns that do not fit below the others.
pub fn summary<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    let mut page = Document::new("OpenCL devices");
    page.table(table(scope.into()));
    page
}

/// One machine's rows of the summary, which can be kept when its inventory is dropped.
#[derive(Debug, Clone)]
pub struct SummaryRows(Vec<[Text; HEADS.len()]>);

impl SummaryRows {
    /// A row for each of its devices.
    pub fn of(inventory: &Inventory) -> Self {
        Self(rows(inventory.into()))
    }
}

/// The summaries of several machines as one table, whose rows start with the name of a file.
pub fn summary_of_files(files: impl IntoIterator<Item = (String, SummaryRows)>) -> impl Display {
    let mut table = Table::new(["File"].into_iter().chain(HEADS));
    table.label_columns = 2;
    for (file, SummaryRows(rows)) in files {
        if rows.is_empty() {
            table.row([Text::from(file.clone()), "-".into(), "(no device)".into()]);
        }
        for cells in rows {
            table.row([Text::from(file.clone())].into_iter().chain(cells));
        }
    }
    let mut page = Document::new("OpenCL devices");
    page.table(table);
    page
}

pub fn table(scope: Scope) -> Table {
    let mut table = Table::new(HEADS);
    for cells in rows(scope) {
        table.row(cells);
    }
    table
}

fn rows(scope: Scope) -> Vec<[Text; HEADS.len()]> {
    let devices = Vec::from_iter(scope.pairs());
    let mut rows = Vec::new();
    for (&(platform, each), twin) in devices.iter().zip(twins(&devices)) {
        rows.push(row(platform, each, twin));
    }
    rows
}

fn row(platform: &Platform, each: &Device, twin: Option<Twin>) -> [Text; HEADS.len()] {
    let answers = &each.answers;
    let version = match each.opencl_version() {
        Some(version) => Text::public(format!("{}.{}", version.major(), version.minor())),
        None if each.id.backend != Backend::OpenCl => "-".into(),
        None => cell(answers, device::VERSION.info()),
    };
    let memory = match each.info().global_mem_size() {
        Ok(bytes) => Text::public(units::scaled(bytes.into())),
        Err(_) => cell(answers, device::GLOBAL_MEM_SIZE.info()),
    };
    let name = match each.marketing_name() {
        Some(board) if each.name().is_empty() => Text::public(board.to_owned()),
        Some(board) => Text::public(format!("{} ({board})", each.name())),
        None => cell(answers, device::NAME.info()),
    };
    let mut notes = Vec::new();
    if let Some(api) = each.layered_on(platform) {
        notes.push(format!("layered on {api}"));
    }
    match twin {
        Some(Twin::Certain(other)) => notes.push(format!("same card as {}", other.id)),
        Some(Twin::Probable(other)) => {
            notes.push(format!("probably the same card as {}", other.id))
        }
        None => {}
    }
    let mut multiple = or_dash(each.work_group_multiple().map(|multiple| multiple.size));
    if each.work_group_multiple().is_some_and(|multiple| multiple.basis == Basis::VendorCustom) {
        multiple.string += " (custom)";
    }
    [
        Text::public(each.id.to_string()),
        name,
        Text::public(each.vendor().to_string()),
        each.type_word().into(),
        version,
        cell(answers, device::DRIVER_VERSION.info()),
        cell(answers, device::MAX_COMPUTE_UNITS.info()),
        memory,
        multiple,
        or_dash(each.pci_address()),
        // Each of its devices repeats it, so it is cut at a length that no real name has.
        or_dash(Some(format!("{:.100}", platform.name())).filter(|name| !name.is_empty())),
        Text::list(notes, ", "),
    ]
}

/// A key's value, trimmed, or its error in its place.
fn cell(answers: &Answers, key: &KeyInfo) -> Text {
    match answers.get(key.id()).map(|answer| answer.value()) {
        Some(Ok(value)) => {
            let text = values::exact(key, value);
            Text { string: text.string.trim().to_owned().into(), ..text }
        }
        Some(Err(failure)) => values::failure(failure),
        None => Text::public(ErrorKind::NotRecorded.to_string()).tone(Tone::Faint),
    }
}

fn or_dash(value: Option<impl Display>) -> Text {
    match value {
        Some(value) => Text::public(value.to_string()),
        None => "-".into(),
    }
}
