//! The overview: the summary, what is wrong, then each platform and device.

use crate::summary::Summary;
use crate::{groups, health, values};
use cl_document::{Document, Section, Text};
use cl_machine::{Inventory, Platform};
use std::fmt::{self, Display, Formatter};

/// The loader's, the platforms' and the devices' answers, for a person to read. `{:#}` adds a
/// terminal's escape codes, and a width, as in `{:80}`, wraps the lines.
pub fn overview(inventory: &Inventory) -> impl Display {
    Overview(inventory)
}

struct Overview<'a>(&'a Inventory);

impl Display for Overview<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        document(self.0, f.width()).fmt(f)
    }
}

fn document(inventory: &Inventory, width: Option<usize>) -> Document {
    let mut page = Document::new("OpenCL report");
    health::opening(&mut page, inventory);
    if inventory.devices().next().is_some() {
        page.blank();
        Summary::new(inventory.into()).write(&mut page, width);
    }
    health::problems(&mut page, inventory);
    for platform in inventory.all_platforms() {
        groups::add_platform(page.section(platform_title(inventory, platform)), platform);
        page.blank();
        page.row("Number of devices", Text::public(platform.devices.len().to_string()));
        if let Some(failure) = &platform.devices_error {
            page.section("").row("Listing them failed", values::failure(failure));
        }
        for device in &platform.devices {
            let title = format!("Device {}:{} ({})", platform.index, device.index, device.id);
            groups::add_device(page.section(Text::public(title)), device);
        }
    }
    libraries(&mut page, inventory);
    health::last_line(&mut page);
    health::closing(&mut page, inventory);
    page
}

pub fn platform_title(inventory: &Inventory, platform: &Platform) -> String {
    match platform.driver.and_then(|index| inventory.drivers.get(index)) {
        Some(driver) => format!("Platform {} ({})", platform.index, driver.name),
        None => format!("Platform {}", platform.index),
    }
}

/// The layers and the loader, if they answer any key.
pub fn libraries(page: &mut Section, inventory: &Inventory) {
    let layers = inventory.layers.iter().map(|layer| ("Layer", layer));
    for (role, library) in layers.chain([("Loader", &inventory.loader)]) {
        if library.answers.iter().any(|(_, answer)| answer.value().is_ok()) {
            groups::add_library(page.section(format!("{role} {}", library.name)), &library.answers);
        }
    }
}
