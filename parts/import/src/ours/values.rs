//! Reading what the listing and the overview have for a key, and the table of image formats.

use crate::clinfo::text::values as clinfo_values;
use crate::clinfo::{CLINFO, abi};
use crate::pasted::marks::{is_damaged, is_verbatim};
use cl_dump::{Answer, Failure, ImageFormats};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{KeyInfo, Value, ValueKind, device};
use cl_keys::KeyPolicy;

/// What the overview has for an empty text or list.
pub const NONE: &str = "(none)";
/// The listing shows no more of a malformed answer.
const MOST_RAW_BYTES: usize = 64;
/// Room for every name that the registry has.
const LONGEST_LINE_OF_FORMATS: usize = 2000;
/// Real drivers have a few dozen.
const MOST_ROWS_OF_FORMATS: usize = 2000;

/// From the listing, which has each value exactly.
pub fn exact(key: &KeyInfo, text: &str) -> Option<Answer> {
    if text.starts_with("error: ") || text.starts_with("not asked") {
        return failed_answer(text);
    }
    let value = key.value_from_text(text)?;
    let is_sound =
        if matches!(value, Value::Text(_)) { is_verbatim(key, text) } else { !is_damaged(text) };
    key.encode(&value, abi(), |_| Some(1)).filter(|_| is_sound)?;
    Some(Answer { outcome: Ok(value), raw: None })
}

/// Whether the overview states the key exactly. It has labels for constants, sorts lists of names,
/// and leaves out those of a platform's extensions that its devices have.
pub fn is_in_overview(key: &KeyInfo) -> bool {
    match key.value_kind() {
        ValueKind::Text if key.separator().is_some() => key.id() == device::EXTENSIONS.info().id(),
        ValueKind::Text | ValueKind::Number | ValueKind::Bool | ValueKind::Version => {
            !key.is_always_shown()
        }
        _ => key.id() == device::TYPE.info().id(),
    }
}

/// From the overview, which spells numbers as clinfo does.
pub fn readable(key: &KeyInfo, text: &str) -> Option<Answer> {
    if let Some(fault) = failure(text).filter(Failure::is_fault) {
        return Some(fault.into());
    }
    match key.value_kind() {
        _ if text.is_empty() => None,
        _ if key.is_list() => {
            clinfo_values::answer(&CLINFO, key, if text == NONE { "" } else { text })
        }
        ValueKind::Text if text == NONE => exact(key, ""),
        ValueKind::Text | ValueKind::Version => exact(key, text),
        _ => clinfo_values::answer(&CLINFO, key, text),
    }
}

pub fn failure(text: &str) -> Option<Failure> {
    let text = text.strip_prefix("error: ").unwrap_or(text);
    let failure = text.split_once(" (though ").map_or(text, |(failure, _)| failure);
    let is_one_name = !failure.starts_with("CL_") || !failure.contains(' ');
    Failure::try_from(failure.to_owned()).ok().filter(|_| is_one_name && !is_damaged(failure))
}

fn failed_answer(text: &str) -> Option<Answer> {
    let (text, raw) = match text.strip_suffix(')').and_then(|text| text.rsplit_once(" (raw: ")) {
        Some((start, hex)) => (start, hex::decode(hex).ok()),
        None => (text, None),
    };
    let raw = raw.filter(|bytes| bytes.len() < MOST_RAW_BYTES);
    Some(Answer { outcome: Err(failure(text)?), raw })
}

/// The lists of a row of image formats, in the order in which the listing has them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Column {
    ImageTypes,
    Access,
    ChannelOrders,
    ChannelTypes,
}

/// The rows of image formats, as they are read.
///
/// The listing has `IMAGE2D IMAGE3D: READ_ONLY`, and below it rows such as `R RG  FLOAT`. Any of
/// these may be wrapped, so this goes by what each word is, and not by lines.
#[derive(Default)]
pub struct FormatTable {
    lists: [Vec<String>; 4],
    latest: Option<Column>,
    rows: Vec<ImageFormats>,
}

impl FormatTable {
    /// Takes the line, if all of its words are names.
    pub fn add(&mut self, line: &str) -> Option<()> {
        if line.len() > LONGEST_LINE_OF_FORMATS || self.rows.len() > MOST_ROWS_OF_FORMATS {
            return None;
        }
        let words = line.split_whitespace().map(|word| full_name(word.trim_end_matches(':')));
        for (column, name) in words.collect::<Option<Vec<_>>>()? {
            if self.latest > Some(column) {
                self.end_row(column);
            }
            self.latest = Some(column);
            let list = &mut self.lists[column as usize];
            if !list.contains(&name) {
                list.push(name);
            }
        }
        Some(())
    }

    /// Keeps the lists before `next` for the next row.
    fn end_row(&mut self, next: Column) {
        if self.lists.iter().all(|list| !list.is_empty()) {
            self.rows.push(ImageFormats::new(self.lists.clone()));
        }
        self.lists[next as usize..].fill(Vec::new());
    }

    pub fn into_rows(mut self) -> Vec<ImageFormats> {
        self.end_row(Column::ImageTypes);
        self.rows
    }
}

/// Whether the line starts as those of the table of image formats do.
pub fn is_of_formats(line: &str) -> bool {
    line.split_whitespace()
        .next()
        .is_some_and(|word| full_name(word.trim_end_matches(':')).is_some())
}

/// Puts back the prefix that the listing leaves out.
fn full_name(word: &str) -> Option<(Column, String)> {
    let columns = [
        (Column::ImageTypes, MemObjectType::NAMES),
        (Column::Access, MemFlags::NAMES),
        (Column::ChannelOrders, ChannelOrder::NAMES),
        (Column::ChannelTypes, ChannelType::NAMES),
    ];
    columns.into_iter().find_map(|(column, names)| {
        Some((column, names.by_name(&format!("{}{word}", names.prefix()))?.name.to_owned()))
    })
}
