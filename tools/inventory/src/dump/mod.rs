//! Dumps: an inventory as JSON. `docs/dump-format.md` describes the format.

mod file;
mod tables;

use crate::Inventory;
use cl_info::printable;
use serde::Deserialize;
use std::fmt;
use std::io::Read;

pub(crate) use tables::Tables;

/// The newest format, which is the one written.
const FORMAT: u64 = 1;
/// Room for some 800 devices with their objects.
const LIMIT_MIB: u64 = 64;

/// Why a dump could not be read.
#[derive(Debug)]
pub struct DumpError(String);

impl Inventory {
    /// Reads a dump of this or any earlier release, of up to 64 MiB.
    pub fn read(dump: impl Read) -> Result<Self, DumpError> {
        read(dump).map_err(DumpError)
    }

    /// The dump, ending in a newline.
    pub fn to_json(&self) -> String {
        let json =
            serde_json::to_string_pretty(&file::File::from(self)).expect("all keys are strings");
        // JSON lets more control characters through than a terminal should get.
        let mut safe = String::with_capacity(json.len() + 1);
        for c in json.chars() {
            match c > '~' && printable(c.encode_utf8(&mut [0; 4])).starts_with('\\') {
                true => safe += &format!("\\u{:04x}", c as u32),
                false => safe.push(c),
            }
        }
        safe + "\n"
    }

    /// A recording of a machine with one NVIDIA GPU, its UUIDs replaced.
    pub fn sample() -> Self {
        Self::read(&include_bytes!("sample.json")[..]).expect("a test reads the sample")
    }
}

fn read(dump: impl Read) -> Result<Inventory, String> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        format: Option<u64>,
    }

    let (mut bytes, limit) = (Vec::new(), LIMIT_MIB << 20);
    dump.take(limit + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limit {
        return Err(format!("larger than the limit of {LIMIT_MIB} MiB"));
    }
    let text = str::from_utf8(&bytes)
        .map_err(|error| format!("not UTF-8 ({error}); if it is UTF-16, save it as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err("the file is empty".into());
    }
    let header: Header = serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => format!("truncated: {error}"),
        false => format!("not a dump from `clinfo-gen --json`: {error}"),
    })?;
    match header.format {
        Some(FORMAT) => {
            let file: file::File = serde_json::from_str(text).map_err(|error| error.to_string())?;
            file.try_into()
        }
        Some(newer @ FORMAT..) => Err(format!(
            "format {newer} is newer than this release reads ({FORMAT}); update clinfo-gen"
        )),
        _ => Err("not a dump from `clinfo-gen --json`: it has no \"format\": 1".into()),
    }
}

impl fmt::Display for DumpError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

impl std::error::Error for DumpError {}
