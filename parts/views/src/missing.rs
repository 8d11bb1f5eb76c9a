//! Lists of what a web page has no row for. A search finds a name there, and so can tell "the
//! device lacks it" from "the report does not say" and from a slip of the keyboard.

use cl_document::{Section, Text};
use cl_info::types::{ChannelOrder, ChannelType};
use cl_info::{Extension, KeyInfo};
use cl_keys::KeyPolicy;

pub fn keys(section: &mut Section, sentence: &'static str, keys: Vec<&KeyInfo>) {
    let names = |key: &KeyInfo| [&[key.name()], key.aliases()].concat().join(", ");
    let mut items =
        Vec::from_iter(keys.iter().map(|key| format!("{}: {}", key.label(), names(key))));
    items.sort_unstable();
    add(section, sentence, items);
}

/// `is_listed` says whether any device lists a name, or gives `None` if that is unknown.
pub fn extensions(section: &mut Section, is_listed: &dyn Fn(&str) -> Option<bool>) {
    let (mut lacking, mut unknown) = (Vec::new(), Vec::new());
    for name in Extension::all().iter().map(Extension::name) {
        match is_listed(name) {
            Some(true) => {}
            Some(false) => lacking.push(name.to_owned()),
            None => unknown.push(name.to_owned()),
        }
    }
    add(section, "No device here has these extensions and features", lacking);
    add(section, "No device lists these, but not every device's list is stated", unknown);
}

pub fn image_formats(section: &mut Section) {
    let constants = ChannelOrder::NAMES.constants().iter().chain(ChannelType::NAMES.constants());
    let formats = constants.map(|constant| format!("Image formats with {}", constant.name));
    add(section, "Not every device's image formats are stated", formats.collect());
}

fn add(section: &mut Section, sentence: &'static str, items: Vec<String>) {
    if !items.is_empty() {
        section.row(sentence, Text::list(items, "\n"));
    }
}
