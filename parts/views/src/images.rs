//! The image formats that a device supports, as tables of channel types against channel orders.

use cl_document::{Document, Section, Table, Text, Tone};
use cl_info::types::{ChannelOrder, MemObjectType};
use cl_machine::{Device, ImageFormat, Inventory, Kind, Origin};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

/// The kinds of access, and the letters that stand for them in a cell.
const ACCESS: [(&str, char); 4] = [
    ("CL_MEM_READ_ONLY", 'r'),
    ("CL_MEM_WRITE_ONLY", 'w'),
    ("CL_MEM_READ_WRITE", '+'),
    ("CL_MEM_KERNEL_READ_AND_WRITE", 'k'),
];
pub const ACCESS_LEGEND: &str = "Access to images: r is read-only, w is write-only, \
    + is read-write, and k is reading and writing in one kernel.";

/// A real table has about 300 cells, and a real machine a few tables for each model of device.
const MAX_CELLS: usize = 1_000_000;

/// The access letters for each channel type and channel order.
type Formats<'a> = BTreeMap<(&'a str, &'a str), String>;

/// Each device's image formats, which an inventory has if it was collected with
/// [`Kind::ImageFormats`]. It takes `{:#}` and a width as [`overview`](crate::overview) does.
pub fn image_formats(inventory: &Inventory) -> impl Display {
    let mut page = Document::new("Image formats");
    crate::health::report_notice(&mut page, inventory);
    if inventory.origin == Origin::Sample {
        page.line(Origin::SAMPLE_NOTICE);
    }
    page.paragraph(ACCESS_LEGEND);
    let mut tables = ImageTables::default();
    for device in inventory.devices() {
        let title = format!("{} ({})", device.name(), device.id);
        tables.add(page.section(Text::public(title)), device);
    }
    page
}

/// Writes the tables of one device after another.
#[derive(Default)]
pub struct ImageTables<'a> {
    previous: Option<&'a Device>,
    cells: usize,
}

impl<'a> ImageTables<'a> {
    pub fn add(&mut self, page: &mut Section, device: &'a Device) {
        let object = device.object(Kind::ImageFormats);
        let formats = |device: &'a Device| Some(&device.object(Kind::ImageFormats)?.formats);
        if let Some(previous) = self.previous.filter(|&other| formats(other) == formats(device)) {
            return page.line(Text::public(format!("The same as on {}.", previous.id)));
        }
        if self.cells > MAX_CELLS {
            return page.line("There are too many formats for a table; --all lists them.");
        }
        let Some(support) = device.image_formats() else {
            return match object.and_then(|object| object.not_made.as_ref()) {
                None => page.line("Its image formats were not recorded; --all records them."),
                Some(reason) => page.line(format!("They could not be listed: {reason}")),
            };
        };
        let support = access_by_format(support);
        if support.is_empty() {
            return page.line("It supports no image format.");
        }
        self.previous = Some(device);
        self.cells += support.len();

        let mut by_image_type: BTreeMap<&str, Formats> = BTreeMap::new();
        for ([order, channel_type, image_type], access) in support {
            let formats = by_image_type.entry(image_type).or_default();
            formats.insert((channel_type, order), access_letters(access));
        }
        // Most types of image support the same formats, and then share a table.
        let mut alike: BTreeMap<Formats, Vec<&str>> = BTreeMap::new();
        for (image_type, formats) in by_image_type {
            alike.entry(formats).or_default().push(image_type);
        }
        let mut alike = Vec::from_iter(alike);
        alike.sort_by_key(|(formats, _)| std::cmp::Reverse(formats.len()));
        for (formats, image_types) in alike {
            let title = format!("Images: {}", image_types_in_words(&image_types));
            self.table(page.section(Text::public(title)), &formats);
        }
    }

    fn table(&mut self, page: &mut Section, formats: &Formats) {
        let channel_types = BTreeSet::from_iter(formats.keys().map(|format| format.0));
        let mut orders = Vec::from_iter(BTreeSet::from_iter(formats.keys().map(|format| format.1)));
        // The short names are the common ones: R, RG, RGBA.
        orders.sort_by_key(|order| order.len());
        self.cells += channel_types.len() * orders.len();
        if self.cells > MAX_CELLS {
            return page.line("There are too many formats for a table; --all lists them.");
        }
        let name = |c_name: &str| Text::public(without_cl(c_name).to_owned());
        let mut table = Table::new(["".into()].into_iter().chain(orders.iter().map(|o| name(o))));
        for channel_type in channel_types {
            let mut cells = vec![name(channel_type)];
            for &order in &orders {
                cells.push(match formats.get(&(channel_type, order)) {
                    Some(letters) => Text::public(letters.clone()),
                    None => Text::from("-").tone(Tone::Faint),
                });
            }
            table.row(cells);
        }
        page.table(table);
    }
}

/// The kinds of access for each channel order, channel type and type of image.
pub fn access_by_format(formats: BTreeSet<ImageFormat<'_>>) -> BTreeMap<[&str; 3], BTreeSet<&str>> {
    let mut by_format: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for [image_type, access, order, channel_type] in formats {
        by_format.entry([order, channel_type, image_type]).or_default().insert(access);
    }
    by_format
}

pub fn without_cl(c_name: &str) -> &str {
    c_name.strip_prefix(ChannelOrder::NAMES.prefix()).unwrap_or(c_name)
}

/// Such as "rw+". An access that has no letter is written out.
pub fn access_letters(mut names: BTreeSet<&str>) -> String {
    let mut letters = String::new();
    for (name, letter) in ACCESS {
        if names.remove(name) {
            letters.push(letter);
        }
    }
    for name in names {
        letters += &format!(" {name}");
    }
    letters
}

/// Such as "2D, 2D array".
pub fn image_types_in_words(c_names: &[&str]) -> String {
    let mut words = Vec::new();
    for name in c_names {
        let name =
            name.trim_start_matches(MemObjectType::NAMES.prefix()).trim_start_matches("IMAGE");
        words.push(match name.split_once('_') {
            Some((dimensions, sort)) => format!("{dimensions} {}", sort.to_lowercase()),
            None => name.to_owned(),
        });
    }
    words.join(", ")
}
