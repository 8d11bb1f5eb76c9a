//! The report to paste into a bug tracker.

use crate::{health, listing, summary};
use cl_document::Document;
use cl_info::Extension;
use cl_machine::{Device, Inventory};
use std::fmt::Display;

/// The devices and what is wrong, then every key, folded. UUIDs and the names of users and of this
/// host are left out.
pub fn markdown(inventory: &Inventory) -> impl Display {
    let mut page = Document::new("OpenCL report");
    health::opening(&mut page, inventory);
    if let Some(host) = &inventory.system {
        health::system_rows(&mut page, host);
    }
    health::problems(&mut page, inventory);
    add_devices(&mut page, inventory);
    for_sharing(page, inventory.devices().flat_map(Device::names)).to_markdown()
}

/// Appends the summary and the folded listing.
pub fn add_devices(page: &mut Document, inventory: &Inventory) {
    if inventory.devices().next().is_some() {
        page.table(summary::table(inventory.into()));
    }
    listing::every_key(page.folded("Every key"), inventory);
}

/// The page, redacted. OpenCL's own names and `device_names` stay whole, even inside a sentence.
pub fn for_sharing<'a>(
    mut page: Document,
    device_names: impl Iterator<Item = &'a str>,
) -> Document {
    page.public_names.extend(device_names.map(str::to_owned));
    page.redacted(|word| {
        word.starts_with("CL_") || word.starts_with("cl_") && Extension::named(word).is_some()
    })
}
