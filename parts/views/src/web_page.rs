//! A machine as one web page: its problems, a card for each device, a chapter for each device and
//! platform, and last the notes.

use crate::images::{ACCESS_LEGEND, ImageTables};
use crate::markdown::for_sharing;
use crate::{groups, health, listing, missing, summary, units, values};
use cl_document::{Block, Document, Role, Section, Text, Tone};
use cl_info::{KeyInfo, Unit, Value, Version, device};
use cl_keys::KeyPolicy;
use cl_machine::{Answers, Device, Inventory, Kind, Library, Platform, Status};
use std::collections::{BTreeSet, HashMap};

/// No browser could show more, and the meanings of their keys would fill the memory.
const MAX_CHAPTERS: usize = 256;
/// How many models the title names.
const MAX_NAMED: usize = 2;

/// The summary's columns that a card shows, each with its label there.
const CARD_FACTS: [(&str, &str); 6] = [
    ("Memory", "Memory"),
    ("Units", "Compute units"),
    ("OpenCL", "OpenCL"),
    ("Driver", "Driver"),
    ("PCI", "PCI"),
    ("Platform", "Platform"),
];

/// One HTML file that needs no network and reads without scripts, redacted as Markdown is. The two
/// functions add the doctor's problems near the top, and its notes at the end.
pub fn web_page(
    inventory: &Inventory,
    add_problems: &dyn Fn(&mut Section),
    add_notes: &dyn Fn(&mut Section),
) -> String {
    let mut page = Document::new(Text::public(title(inventory)));
    health::opening(&mut page, inventory);
    if let Some(host) = &inventory.system {
        health::system_rows(&mut page, host);
    }
    if inventory.devices().count().max(inventory.all_platforms().count()) > MAX_CHAPTERS {
        page.line(format!("Only the first {MAX_CHAPTERS} devices and platforms are shown."));
    }
    add_problems(&mut page);
    cards(&mut page, inventory);

    let first_device = page.blocks.len();
    let mut images = ImageTables::default();
    for (platform, each) in inventory.pairs().take(MAX_CHAPTERS) {
        device_chapter(&mut page, platform, each, &mut images);
    }
    mark_what_all_share(&mut page.blocks[first_device..]);
    for platform in inventory.all_platforms().take(MAX_CHAPTERS) {
        platform_chapter(&mut page, inventory, platform);
    }
    libraries(&mut page, inventory);
    what_is_missing(&mut page, inventory);
    add_notes(&mut page);
    for_sharing(page, inventory.devices().flat_map(Device::names)).to_html()
}

fn name_of(device: &Device) -> &str {
    let name = device.marketing_name().unwrap_or(device.name());
    if name.is_empty() { "Device with no name" } else { name }
}

/// Names the devices, GPUs first.
fn title(inventory: &Inventory) -> String {
    let mut models: Vec<(&str, usize)> = Vec::new();
    let mut others = 0;
    let mut devices = Vec::from_iter(inventory.devices());
    devices.sort_by_key(|device| device.type_word() != "gpu");
    for name in devices.into_iter().map(name_of) {
        match models.iter().position(|(model, _)| *model == name) {
            Some(position) => models[position].1 += 1,
            None if models.len() < MAX_NAMED => models.push((name, 1)),
            None => others += 1,
        }
    }
    let names = Vec::from_iter(models.iter().map(|&(name, count)| match count {
        1 => format!("{name:.80}"),
        _ => format!("{count} × {name:.80}"),
    }));
    match (names.len(), others) {
        (0, _) => "OpenCL report with no device".into(),
        (_, 0) => format!("OpenCL on {}", names.join(" and ")),
        _ => format!("OpenCL on {} and {others} more", names.join(", ")),
    }
}

fn anchor_of(device: &Device) -> String {
    device.id.to_string().replace(':', "-")
}

fn cards(page: &mut Section, inventory: &Inventory) {
    let table = summary::table(inventory.into());
    for (each, row) in inventory.devices().zip(&table.rows).take(MAX_CHAPTERS) {
        let cell = |head: &str| {
            let column = table.heads.iter().position(|it| it.string == head)?;
            row.cells.get(column).filter(|text| !matches!(&*text.string, "" | "-"))
        };
        let name = Text::public(name_of(each).to_owned());
        let card = page.section_as(Role::Card(anchor_of(each)), name);
        // The column with no head has the notes, such as that two drivers serve one card.
        let about = ["Vendor", "Filter", ""].into_iter().filter_map(cell);
        card.line(Text::public(Vec::from_iter(about.map(|text| &*text.string)).join(" · ")));
        for (head, label) in CARD_FACTS {
            if let Some(text) = cell(head) {
                card.row(label, text.clone());
            }
        }
    }
}

fn device_chapter<'a>(
    page: &mut Section,
    platform: &Platform,
    device: &'a Device,
    images: &mut ImageTables<'a>,
) {
    let name = Text::public(name_of(device).to_owned());
    let chapter = page.section_as(Role::Chapter(anchor_of(device)), name);
    chapter.paragraph(Text::public(match platform.name() {
        "" => device.id.to_string(),
        owner => format!("{} on {owner:.100}", device.id),
    }));
    key_groups(chapter, "Device", &device.answers);
    if device.object(Kind::ImageFormats).is_some_and(|object| object.not_made.is_none()) {
        let section = chapter.section("Image formats");
        section.paragraph(ACCESS_LEGEND);
        images.add(section, device);
    }
    let objects =
        device.objects.iter().filter(|it| it.not_made.is_none() && !it.answers.is_empty());
    if objects.clone().next().is_some() {
        let section = chapter.folded("Objects");
        for object in objects {
            listing::keys(section.section(Text::public(object.kind.to_string())), &object.answers);
        }
    }
    if device.objects.iter().any(|object| object.not_made.is_some()) {
        listing::not_made(chapter.folded("Objects not made"), device);
    }
    keys_without_value(chapter, &device.answers);
}

fn platform_chapter(page: &mut Section, inventory: &Inventory, platform: &Platform) {
    let place = format!("Platform {}", platform.index);
    let name = if platform.name().is_empty() { &place } else { platform.name() };
    let role = Role::Chapter(format!("platform-{}", platform.index));
    let chapter = page.section_as(role, Text::public(name.to_owned()));
    chapter.paragraph(match platform.driver.and_then(|index| inventory.drivers.get(index)) {
        Some(driver) => format!("{place}, from {}", driver.name),
        None => place,
    });
    if let Some(failure) = &platform.devices_error {
        chapter.section("Devices").row("Listing them failed", values::failure(failure));
    }
    key_groups(chapter, "Platform", &platform.answers);
    keys_without_value(chapter, &platform.answers);
}

/// The loader, the layers and the drivers. A pasted report tells little or nothing of them.
fn libraries(page: &mut Section, inventory: &Inventory) {
    let mut all: Vec<(&str, &Library)> = vec![("Loader", &inventory.loader)];
    all.extend(inventory.layers.iter().map(|layer| ("Layer", layer)));
    all.extend(inventory.drivers.iter().map(|driver| ("Driver", driver)));
    all.extend(inventory.backends.iter().map(|other| (other.backend.title(), &other.library)));
    all.retain(|(_, library)| {
        inventory.import.is_none() || library.status != Status::Ok || !library.answers.is_empty()
    });
    if all.is_empty() {
        return;
    }
    let chapter = page.section_as(Role::Chapter("libraries".into()), "Libraries");
    for (role, library) in all.into_iter().take(MAX_CHAPTERS) {
        let file = library.name.rsplit(['/', '\\']).next().unwrap_or_default();
        // A name that ends in a folder could be that of a person, and only a whole path shows that.
        let is_library = [".so", ".dll", ".dylib"].iter().any(|ending| file.contains(ending));
        let rows = chapter.section(format!("{role} {}", if is_library { file } else { "" }));
        let tone = if library.status == Status::Ok { Tone::Plain } else { Tone::Bad };
        let outcome = if library.status == Status::Ok { "" } else { health::outcome(library) };
        rows.row("Library", Text::from(format!("{} {outcome}", library.name)).tone(tone));
        if let Some(source) = &library.registered_by {
            rows.row("Registered by", source.to_string());
        }
        for line in library.detail() {
            rows.row("Cause", line);
        }
        for line in &library.messages {
            rows.row("Printed", line.clone());
        }
        for (key, _) in library.answers.iter() {
            if let Some(text) = value_text(key, &library.answers) {
                rows.explained_row(values::glossary(key), key.label(), text);
            }
        }
    }
}

/// A row for each key that has a value or a failure, in the groups of the overview.
fn key_groups(chapter: &mut Section, first_title: &'static str, answers: &Answers) {
    let mut rows = Vec::from_iter(
        answers.iter().filter_map(|(key, _)| Some((key, value_text(key, answers)?))),
    );
    rows.sort_by_key(|(key, _)| key.section().map_or(usize::MAX, |(_, rank)| rank));
    for rows in rows.chunk_by(|a, b| groups::title_of(a.0) == groups::title_of(b.0)) {
        let role = if rows[0].0.table_cell().is_some() { Role::Columns } else { Role::Plain };
        let title = groups::title_of(rows[0].0);
        let group = chapter.section_as(role, if title.is_empty() { first_title } else { title });
        for (key, text) in rows {
            group.explained_row(values::glossary(key), key.label(), text.clone());
        }
    }
    let foreign = &answers.foreign;
    if !foreign.info.0.is_empty() || !foreign.errors.0.is_empty() {
        let group = chapter.section("Keys of a newer registry");
        for (name, json) in &foreign.info.0 {
            group.row(Text::public(name.clone()), json.to_string());
        }
        for (name, failure) in &foreign.errors.0 {
            group.row(Text::public(name.clone()), values::failure(failure));
        }
    }
}

/// `None` for a key that the driver does not have, or that was not asked.
fn value_text(key: &KeyInfo, answers: &Answers) -> Option<Text> {
    let no = Text::from("No").tone(Tone::Absent);
    let value = match answers.get(key.id())?.value() {
        Ok(value) => value,
        Err(failure) if failure.is_unsupported() => {
            let is_contradicted = answers.listed_extension_of(key).is_some();
            return (key.is_always_shown() && !is_contradicted).then_some(no);
        }
        Err(failure) if failure.is_not_asked() => return None,
        Err(failure) => return Some(values::failure(failure)),
    };
    let tags = |items: Vec<String>| {
        if items.is_empty() { values::none() } else { Text::list(items, "\n") }
    };
    Some(match value {
        Value::Bool(true) => Text::from("Yes").tone(Tone::Good),
        Value::Bool(false) => no,
        _ if key.is_always_shown() && values::is_nothing(value) => no,
        &Value::Integer(bytes) if bytes >= 1024 && key.unit_of(bytes) == Some(Unit::Bytes) => {
            Text::public(format!("{} ({bytes} bytes)", units::scaled(bytes)))
        }
        Value::List(items) if key.unversioned_twin().and_then(|it| answers.value(it)).is_some() => {
            let is_later = |item: &&Value| matches!(item, Value::NameVersion(pair) if pair.version != Version::new(1, 0, 0));
            match Vec::from_iter(items.iter().filter(is_later).map(Value::to_string)) {
                later if later.is_empty() && !items.is_empty() => "all 1.0.0".into(),
                later => tags(later),
            }
        }
        _ if key.has_own_rows() && key.unversioned_twin().is_none() => {
            match answers.names(key).filter(|names| !names.is_empty()) {
                Some(names) => Text::list(names.keys(), " "),
                None => values::none(),
            }
        }
        _ if values::is_set(key, value) => tags(values::items(key, value)),
        _ => values::readable(key, value),
    })
}

fn keys_without_value(chapter: &mut Section, answers: &Answers) {
    let (mut refused, mut not_asked, mut not_stated) = (Vec::new(), Vec::new(), Vec::new());
    for key in answers.command().map_or(&[][..], |command| command.keys()) {
        match answers.get(key.id()).map(|answer| answer.value()) {
            None => not_stated.push(key),
            Some(Err(failure)) if failure.is_not_asked() => not_asked.push(key),
            Some(Err(_)) if value_text(key, answers).is_none() => refused.push(key),
            Some(_) => {}
        }
    }
    if refused.len() + not_asked.len() + not_stated.len() > 0 {
        let section = chapter.folded("Keys with no value");
        missing::keys(section, "The driver does not have these keys", refused);
        missing::keys(section, "These keys do not apply, and were not asked", not_asked);
        missing::keys(section, "The report does not state these keys", not_stated);
    }
}

fn what_is_missing(page: &mut Section, inventory: &Inventory) {
    let devices = Vec::from_iter(inventory.devices());
    if devices.is_empty() {
        return;
    }
    let mut listed = BTreeSet::new();
    for each in &devices {
        for key in [device::EXTENSIONS.info(), device::OPENCL_C_FEATURES.info()] {
            listed.extend(each.answers.names(key).unwrap_or_default().into_keys());
        }
    }
    let chapter = page.section_as(Role::Chapter("missing".into()), "Not on this page");
    let section = chapter.folded("Extensions, formats and objects");
    missing::extensions(section, &|name| {
        let is_denied = devices.iter().all(|device| device.supports(name) == Some(false));
        if listed.contains(name) { Some(true) } else { is_denied.then_some(false) }
    });
    if devices.iter().any(|device| device.image_formats().is_none()) {
        missing::image_formats(section);
    }
    let is_recorded = |kind| devices.iter().any(|device| device.object(kind).is_some());
    let kinds = Kind::ALL.iter().filter(|kind| !Kind::BASIC.contains(kind) && !is_recorded(**kind));
    let keys = kinds.filter_map(|kind| kind.command()).flat_map(|command| command.keys());
    missing::keys(section, "The report does not state these keys of objects", keys.collect());
}

/// Marks the rows that are the same in every one of `devices`, if there are several.
fn mark_what_all_share(devices: &mut [Block]) {
    let count = devices.len();
    if count < 2 {
        return;
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    for_each_row(devices, "", &mut |text, _| *seen.entry(text).or_default() += 1);
    for_each_row(devices, "", &mut |text, is_same| *is_same = seen[&text] == count);
}

/// Calls `visit` with the whole text of each row, its group's title included, and with its mark.
fn for_each_row(blocks: &mut [Block], group: &str, visit: &mut impl FnMut(String, &mut bool)) {
    for block in blocks {
        match block {
            Block::Section(section) => {
                // A device's own title would make every row differ.
                let title = if group.is_empty() { "device" } else { &section.title.string };
                for_each_row(&mut section.blocks, &format!("{group}/{title}"), visit);
            }
            Block::Row(row) => {
                let text = [group, &row.label.string, &row.value.string].join("\n");
                visit(text, &mut row.is_same);
            }
            Block::Table(table) => {
                for row in &mut table.rows {
                    let cells = Vec::from_iter(row.cells.iter().map(|cell| &*cell.string));
                    visit(format!("{group}\n{}", cells.join("\n")), &mut row.is_same);
                }
            }
            _ => {}
        }
    }
}
