//! The report to paste into a bug tracker.

use super::document::Document;
use super::private_names::private_names;
use super::{health, listing, summary, system};
use crate::model::Inventory;
use std::fmt::Display;

/// The devices and what is wrong, then every key, folded. UUIDs and the names of users and of this
/// host are left out.
pub fn markdown(inventory: &Inventory) -> impl Display {
    let mut page = Document::new("OpenCL report");
    health::opening(&mut page, inventory);
    if let Some(host) = &inventory.system {
        system::add_rows(&mut page, host);
    }
    health::problems(&mut page, inventory);
    devices(&mut page, inventory);
    page.redacted(&private_names()).to_markdown()
}

/// Appends the summary and the folded listing.
pub(super) fn devices(page: &mut Document, inventory: &Inventory) {
    page.keep_device_names(inventory);
    if inventory.devices().next().is_some() {
        page.table(summary::table(inventory.into()));
    }
    listing::every_key(page.folded("Every key"), inventory);
}
