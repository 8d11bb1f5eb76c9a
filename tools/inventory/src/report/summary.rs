use crate::model::{Device, PciAddress, Platform};
use crate::model::{Scope, units};
use cl_info::device;
use std::collections::HashMap;
use std::fmt::{self, Display};

const COLUMNS: [&str; 11] = [
    "Filter", "Name", "Vendor", "Type", "OpenCL", "Driver", "Units", "Memory", "Multiple", "PCI",
    "",
];
/// One long name must not widen every row.
const MAX_WIDTH: usize = 100;

/// A table with a row for each device. It marks a card that two drivers serve.
pub fn summary<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    let rows = table(scope.into());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter((0..COLUMNS.len()).filter_map(width));
    fmt::from_fn(move |f| {
        rows.iter().try_for_each(|row| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| format!("{cell:0$}  ", width.min(MAX_WIDTH)));
            writeln!(f, "{}", String::from_iter(cells).trim_end())
        })
    })
}

/// The headings, then the rows.
pub(super) fn table(scope: Scope) -> Vec<[String; COLUMNS.len()]> {
    let mut slots: HashMap<_, Vec<_>> = HashMap::new();
    let rows = scope.pairs().map(|(platform, each)| {
        let note = each.pci_address().map(|address| {
            let earlier =
                slots.entry((PciAddress { domain: None, ..address }, each.vendor())).or_default();
            let note = same_card(earlier, platform, address);
            earlier.push((platform.index, address, each));
            note
        });
        row(each, note.flatten().unwrap_or_default())
    });
    [COLUMNS.map(String::from)].into_iter().chain(rows).collect()
}

fn row(each: &Device, note: String) -> [String; COLUMNS.len()] {
    let (answers, none) = (&each.answers, || "-".to_owned());
    let version =
        each.opencl_version().map(|version| format!("{}.{}", version.major(), version.minor()));
    let memory = each.info().global_mem_size().map(|bytes| units::scaled(bytes.into()));
    [
        each.filter.clone(),
        answers.shown(device::NAME).trim().into(),
        each.vendor().to_string(),
        each.type_word().into(),
        version.unwrap_or_else(|| answers.shown(device::VERSION)),
        answers.shown(device::DRIVER_VERSION).trim().into(),
        answers.shown(device::MAX_COMPUTE_UNITS),
        memory.unwrap_or_else(|_| answers.shown(device::GLOBAL_MEM_SIZE)),
        each.work_group_multiple().map_or_else(none, |multiple| multiple.size.to_string()),
        each.pci_address().map_or_else(none, |address| address.to_string()),
        note,
    ]
}

/// `earlier` are the devices whose address differs from this one at most in its domain.
fn same_card(
    earlier: &[(usize, PciAddress, &Device)],
    platform: &Platform,
    address: PciAddress,
) -> Option<String> {
    let others = || earlier.iter().filter(|(owner, ..)| *owner != platform.index);
    if let Some((.., twin)) =
        others().find(|(_, other, _)| *other == address && address.domain.is_some())
    {
        return Some(format!("same card as {}", twin.filter));
    }
    // Cards can differ in nothing but the domain, so without it each driver must have only one here.
    let &(owner, _, twin) =
        others().find(|(_, other, _)| other.domain.and(address.domain).is_none())?;
    let in_slot = |other: PciAddress| PciAddress { domain: address.domain, ..other } == address;
    let ours =
        platform.devices.iter().filter_map(Device::pci_address).filter(|&other| in_slot(other));
    let theirs = others().filter(|(other, ..)| *other == owner);
    (ours.take(2).count() == 1 && theirs.count() == 1)
        .then(|| format!("probably the same card as {}", twin.filter))
}
