//! The summary: a row for each device.

mod fitted;

use crate::same_card::{Twin, twins};
use crate::scope::Scope;
use crate::{units, values};
use cl_document::{Document, Section, Table, Text, Tone};
use cl_info::{ErrorKind, KeyInfo, device};
use cl_machine::{Answers, Backend, Basis, Device, Inventory, Platform};
use std::fmt::{self, Display, Formatter};

/// The last column has the notes. Scripts count columns, so new ones go just before it.
const HEADS: [&str; 12] = [
    "Filter", "Name", "Vendor", "Type", "OpenCL", "Driver", "Units", "Memory", "Multiple", "PCI",
    "Platform", "",
];

type Row = [Text; HEADS.len()];

/// A table with a row for each device. It marks layered drivers, and a card that two drivers serve.
/// Within a width, as in `{:80}`, equal cards share a line, and minor columns may be left out.
pub fn summary<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    Summary::new(scope.into())
}

/// The rows of each machine, with the name of its file if there are several.
#[derive(Debug, Default)]
pub struct Summary(Vec<(Option<String>, Vec<Row>)>);

impl Summary {
    pub(crate) fn new(scope: Scope) -> Self {
        Self(vec![(None, rows(scope))])
    }

    /// Adds a machine. Its inventory need not be kept.
    pub fn add(&mut self, file: &str, machine: &Inventory) {
        self.0.push((Some(file.into()), rows(machine.into())));
    }

    /// A terminal has a width, and a pipe has none.
    pub(crate) fn write(&self, page: &mut Section, width: Option<usize>) {
        match width {
            Some(width) if width > 0 => fitted::write(page, &self.0, width),
            _ => page.table(self.whole()),
        }
    }

    /// Every column and every device, which is what scripts read.
    fn whole(&self) -> Table {
        let has_files = self.0.iter().all(|(file, _)| file.is_some());
        let mut table = Table::new(has_files.then_some("File").into_iter().chain(HEADS));
        for (file, rows) in &self.0 {
            let file = file.clone().map(Text::from);
            if let Some(file) = file.clone().filter(|_| rows.is_empty()) {
                table.row([file, "-".into(), "(no device)".into()]);
            }
            for cells in rows {
                table.row(file.iter().chain(cells).cloned());
            }
        }
        table
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut page = Document::new("OpenCL devices");
        self.write(&mut page, f.width());
        page.fmt(f)
    }
}

pub fn table(scope: Scope) -> Table {
    Summary::new(scope).whole()
}

fn rows(scope: Scope) -> Vec<Row> {
    let devices = Vec::from_iter(scope.pairs());
    let mut rows = Vec::new();
    for (&(platform, each), twin) in devices.iter().zip(twins(&devices)) {
        rows.push(row(platform, each, twin));
    }
    rows
}

fn row(platform: &Platform, each: &Device, twin: Option<Twin>) -> Row {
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
