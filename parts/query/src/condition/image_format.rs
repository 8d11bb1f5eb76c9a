//! The condition `image_format has RGBA, FLOAT, image3d, write_only`.

use super::syntax::{Mistake, split_operator, unquote};
use super::{Candidate, Outcome};
use crate::words::{c_spelling, nearest};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{Names, printable};
use cl_machine::{ImageFormats, Kind, Object};

/// The constants of each of a format's four parts. Their prefixes may be left off.
const PARTS: [&Names; 4] =
    [MemObjectType::NAMES, MemFlags::NAMES, ChannelOrder::NAMES, ChannelType::NAMES];

/// The C name of each part, in the order of `PARTS`. A part that is left out may be anything.
#[derive(Debug, Clone)]
pub struct ImageFormat([Option<&'static str>; 4]);

impl ImageFormat {
    pub fn is_named(name: &str) -> bool {
        matches!(c_spelling(name).as_str(), "IMAGE_FORMAT" | "IMAGE_FORMATS")
    }

    /// Reads the operator and the parts, which may come in any order.
    pub fn parse(text: &str) -> Result<Self, Mistake<'_>> {
        let (operator, value) = split_operator(text);
        let value = unquote(value)?.unwrap_or(value);
        let is_has = operator.eq_ignore_ascii_case("has") || matches!(operator, "==" | "=");
        let words = value.split(|c: char| c.is_whitespace() || ",/|".contains(c));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if !is_has || words.is_empty() {
            return Err(Mistake::new("expected a format, as in image_format has RGBA,FLOAT", text));
        }
        let mut parts = [None; 4];
        for word in words {
            let (position, name) = find_part(word)?;
            if let Some(first) = parts[position].replace(name) {
                let cause = format!("the format has {first} already; ask for each in a condition");
                return Err(Mistake::new(cause, word));
            }
        }
        Ok(Self(parts))
    }

    pub(super) fn test(&self, candidate: Candidate) -> Outcome {
        let device = candidate.device;
        if device.info().image_support().is_ok_and(|has_images| !has_images) {
            return Outcome::known(false, "lacks image_support");
        }
        match device.object(Kind::ImageFormats) {
            None if candidate.is_from_report => Outcome::unknown(candidate.no_answer(None)),
            None => Outcome::unknown(
                "image formats were not recorded; a dump has them only if it was saved with --all",
            ),
            Some(Object { not_made: Some(reason), .. }) => {
                Outcome::unknown(format!("no answer: {}", printable(&reason.to_string())))
            }
            Some(table) => Outcome::listed(table.formats.iter().any(|row| self.is_in(row))),
        }
    }

    fn is_in(&self, row: &ImageFormats) -> bool {
        self.0.iter().zip(row.lists()).all(|(wanted, list)| match wanted {
            Some(wanted) => list.iter().any(|name| name == wanted),
            None => true,
        })
    }
}

/// Which of the `PARTS` the word is, and its C name.
fn find_part(word: &str) -> Result<(usize, &'static str), Mistake<'_>> {
    let wanted = c_spelling(word);
    let mut known = Vec::new();
    for (position, names) in PARTS.into_iter().enumerate() {
        for constant in names.constants() {
            let short = constant.name.trim_start_matches(names.prefix());
            if wanted.eq_ignore_ascii_case(constant.name) || wanted.eq_ignore_ascii_case(short) {
                return Ok((position, constant.name));
            }
            known.push(short.to_owned());
        }
    }
    let nearest = nearest(word, known.into_iter());
    let kinds = "channel order, channel type, image type or access";
    Err(Mistake::new(format!("{word:?} is no {kinds}; {nearest}"), word))
}
