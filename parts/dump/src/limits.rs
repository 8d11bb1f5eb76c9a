//! How large a file may be. Within these limits no file takes more than 1 GB of memory, so
//! whatever shows or compares an inventory can trust its size.
//!
//! Two bytes of a file can become a hundred in memory, so its length alone is no bound. A real
//! dump or report of 64 MiB, which has some 800 devices with their objects, is within them all.

use crate::error::Error;
use std::io::Read;

const MAX_FILE_MIB: u64 = 64;

/// The most that a file may have of something.
#[derive(Clone, Copy)]
pub struct Limit {
    most: usize,
    of: &'static str,
}

pub const LINES: Limit = Limit { most: 2_000_000, of: "lines" };
pub const WORDS: Limit = Limit { most: 6_000_000, of: "words" };
pub const HEADINGS: Limit = Limit { most: 100_000, of: "headings" };
pub const JSON_OBJECTS: Limit = Limit { most: 500_000, of: "JSON objects" };
/// Each answer counts, and so does each item of a list, each set bit and each byte of `raw`.
pub const VALUES: Limit = Limit { most: 3_000_000, of: "values" };
pub const LIBRARIES: Limit = Limit { most: 10_000, of: "libraries" };
pub const CAUSES: Limit = Limit { most: 1_000, of: "causes for one library" };
pub const PLATFORMS: Limit = Limit { most: 10_000, of: "platforms" };
pub const DEVICES: Limit = Limit { most: 10_000, of: "devices" };
pub const OBJECTS: Limit = Limit { most: 100, of: "objects on one device" };
pub const KEYS: Limit = Limit { most: 10_000, of: "keys in one place" };
pub const NESTING: Limit = Limit { most: 8, of: "levels of nesting in a value" };
/// A driver can give up to 24 lists of 4,096. Real ones have about 5,000 in all.
pub const IMAGE_FORMATS: Limit = Limit { most: 100_000, of: "image formats on one device" };
pub const ALL_IMAGE_FORMATS: Limit = Limit { most: 10_000_000, of: "image formats" };

impl Limit {
    pub fn check(self, count: usize) -> Result<(), String> {
        if count > self.most {
            return Err(format!("it has more than the limit of {} {}", self.most, self.of));
        }
        Ok(())
    }
}

/// The text of a file, and whether some of its bytes were no text. A byte order mark decides the
/// encoding, so that the UTF-16 that PowerShell saves is read too.
pub fn read_text(file: impl Read) -> Result<(String, bool), Error> {
    let (mut bytes, limit) = (Vec::with_capacity(1 << 16), MAX_FILE_MIB << 20);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io)?;
    if bytes.len() as u64 > limit {
        return Err(Error::invalid_data(format!("larger than the limit of {MAX_FILE_MIB} MiB")));
    }
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim().is_empty() {
        return Err(Error::invalid_data("the file is empty"));
    }
    Ok((text.into_owned(), is_garbled))
}

/// Refuses JSON that would be too large once parsed, by counting its punctuation.
pub fn check_json(text: &str) -> Result<(), String> {
    if text.len() <= JSON_OBJECTS.most {
        return Ok(());
    }
    // A control character counts too, as it is six times as long in print.
    VALUES.check(text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'\\' | 0x7f)).count())?;
    JSON_OBJECTS.check(text.bytes().filter(|&byte| byte == b'{').count())
}
