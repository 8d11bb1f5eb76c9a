//! Reading what the listing has for a key, and its table of image formats.

use crate::model::{Answer, Failure, ImageFormats};
use crate::peers::clinfo::abi;
use crate::peers::pasted::lines::{is_of_sane_length, is_verbatim};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{KeyInfo, Value};

/// The listing shows no more of a malformed answer.
const MOST_RAW_BYTES: usize = 64;

pub fn answer(key: &KeyInfo, text: &str) -> Option<Answer> {
    if !is_of_sane_length(text) {
        return None;
    }
    if text.starts_with("error: ") || text.starts_with("not asked") {
        return failed_answer(text);
    }
    let value = key.value_from_text(text)?;
    if matches!(value, Value::Text(_)) && !is_verbatim(text) {
        return None;
    }
    key.encode(&value, abi(), |_| Some(1))?;
    Some(Answer { outcome: Ok(value), raw: None })
}

pub fn failure(text: &str) -> Option<Failure> {
    let text = text.strip_prefix("error: ").unwrap_or(text);
    let failure = text.split_once(" (though ").map_or(text, |(failure, _)| failure);
    Failure::try_from(failure.to_owned()).ok()
}

fn failed_answer(text: &str) -> Option<Answer> {
    let (text, raw) = match text.strip_suffix(')').and_then(|text| text.rsplit_once(" (raw: ")) {
        Some((start, hex)) => (start, hex::decode(hex).ok()),
        None => (text, None),
    };
    let raw = raw.filter(|bytes| bytes.len() < MOST_RAW_BYTES);
    Some(Answer { outcome: Err(failure(text)?), raw })
}

/// The rows of image formats, as they are read.
#[derive(Default)]
pub struct FormatTable {
    image_types: Vec<String>,
    access: Vec<String>,
    pub rows: Vec<ImageFormats>,
}

impl FormatTable {
    /// Takes `IMAGE2D IMAGE3D: READ_ONLY`, `R RG  FLOAT`, or more channel types for the last row.
    pub fn add(&mut self, line: &str) -> Option<()> {
        if let Some((images, access)) = line.split_once(':') {
            let is_image = |name: &str| MemObjectType::from_name(name).is_some();
            let is_access = |name: &str| MemFlags::NAMES.by_name(name).is_some();
            self.image_types.clear();
            self.access = full_names(access, "CL_MEM_", is_access)?;
            self.image_types = full_names(images, "CL_MEM_OBJECT_", is_image)?;
            return Some(());
        }
        let is_order = |name: &str| ChannelOrder::from_name(name).is_some();
        let is_type = |name: &str| ChannelType::from_name(name).is_some();
        let names = full_names(line, "CL_", |name| is_order(name) || is_type(name))?;
        let (channel_orders, channel_types): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| is_order(name));
        if self.image_types.is_empty() || channel_types.is_empty() {
            return None;
        }
        if channel_orders.is_empty() {
            self.rows.last_mut()?.channel_types.extend(channel_types);
        } else {
            let (image_types, access) = (self.image_types.clone(), self.access.clone());
            self.rows.push(ImageFormats { image_types, access, channel_orders, channel_types });
        }
        Some(())
    }
}

/// Puts back the prefix of each word. `None` if one is then no name that `is_known`.
fn full_names(words: &str, prefix: &str, is_known: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    /// No list of the registry's is longer.
    const MOST_NAMES: usize = 64;
    let mut names = Vec::new();
    for word in words.split_whitespace() {
        names.push(format!("{prefix}{word}"));
        if names.len() > MOST_NAMES || !is_known(names.last()?) {
            return None;
        }
    }
    Some(names)
}
