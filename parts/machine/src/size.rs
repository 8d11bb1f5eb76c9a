//! The one check of a dump against [`limits`], as it becomes an inventory.

use cl_dump::schema::{Dump, Platform};
use cl_dump::{Answers, ImageFormats, Pairs, limits};
use cl_info::{KeyInfo, Value};
use serde_json::Value as Json;

/// Checks all that can be counted before the answers are decoded, and returns the count of values
/// that [`known_values`] will not see.
pub fn check(dump: &Dump) -> Result<usize, String> {
    let of_backends = dump.backends.iter().map(|other| &other.library);
    let libraries = Vec::from_iter(
        dump.loader.iter().chain(&dump.layers).chain(&dump.drivers).chain(of_backends),
    );
    let mut platforms: Vec<&Platform> = dump.platforms.iter().collect();
    platforms.extend(dump.backends.iter().flat_map(|other| &other.platforms));
    let devices = Vec::from_iter(platforms.iter().flat_map(|platform| &platform.devices));
    limits::LIBRARIES.check(libraries.len())?;
    limits::PLATFORMS.check(platforms.len())?;
    limits::DEVICES.check(devices.len())?;

    let mut values = 0;
    let mut all: Vec<&Answers> = platforms.iter().map(|platform| &platform.answers).collect();
    for library in libraries {
        let sentences = library.detail.as_deref().unwrap_or_default().lines().count();
        limits::CAUSES.check(library.causes.len().max(sentences))?;
        limits::NESTING.check(library.causes.iter().map(depth).max().unwrap_or(0))?;
        values += sentences;
        all.push(&library.answers);
    }
    let mut all_formats = 0;
    for device in devices {
        limits::OBJECTS.check(device.objects.0.len())?;
        let objects = device.objects.0.iter().map(|(_, object)| object);
        let rows = objects.clone().flat_map(|object| &object.formats);
        let formats = rows.map(ImageFormats::count).fold(0, usize::saturating_add);
        limits::IMAGE_FORMATS.check(formats)?;
        all_formats += formats;
        all.extend(objects.map(|object| &object.answers).chain([&device.answers]));
    }
    limits::ALL_IMAGE_FORMATS.check(all_formats)?;

    limits::NESTING.check(deepest(&dump.unknown))?;
    for foreign in all.iter().map(|answers| &answers.foreign) {
        limits::KEYS.check(foreign.info.0.len() + foreign.errors.0.len() + foreign.raw.0.len())?;
        limits::NESTING.check(deepest(&foreign.info).max(deepest(&foreign.fields)))?;
        // In a list, each byte may be an item.
        values += foreign.raw.0.iter().map(|(_, hex)| hex.len() / 2).sum::<usize>();
    }
    limits::VALUES.check(values)?;
    Ok(values)
}

/// Whatever a view prints as an item of its own counts: a bit, and a word of a list of names.
pub fn known_values(answers: &Answers) -> usize {
    answers.iter().map(|(key, answer)| answer.value().map_or(1, |value| items(key, value))).sum()
}

fn items(key: &KeyInfo, value: &Value) -> usize {
    1 + match value {
        Value::List(list) => list.iter().map(|item| items(key, item)).sum(),
        Value::Struct(fields) => fields.iter().map(|(_, field)| items(key, field)).sum(),
        Value::Flags(_, bits) => bits.count_ones() as usize,
        Value::Text(text) => key.split(text).map_or(0, Iterator::count),
        _ => 0,
    }
}

fn deepest(table: &Pairs<Json>) -> usize {
    table.0.iter().map(|(_, json)| depth(json)).max().unwrap_or(0)
}

fn depth(json: &Json) -> usize {
    match json {
        Json::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Json::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
