//! The one way in for files: it tells our dumps from other tools' output.

use super::clinfo;
use crate::dump::{self, FORMAT};
use crate::model::{Error, Inventory};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::Read;
use std::path::Path;

/// Room for some 800 devices with their objects.
const LIMIT_MIB: u64 = 64;
const NO_DUMP: &str = "not a dump from `clinfo-gen --json` or `clinfo --json`";

impl Inventory {
    /// Reads a dump of this or any earlier release, or what `clinfo --json` saved, of up to 64 MiB.
    pub fn read(dump: impl Read) -> Result<Self, Error> {
        read(dump).map_err(|cause| {
            if cause.starts_with(NO_DUMP) { Error::unrecognised(cause) } else { Error::new(cause) }
        })
    }

    /// As [`Inventory::read`], from a file that errors name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display();
        let file = std::fs::File::open(&path)
            .map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Self::read(file).map_err(|error| error.in_file(&name.to_string()))
    }

    /// A recording of a machine with one NVIDIA GPU, its UUIDs replaced.
    pub fn sample() -> Self {
        Self::read(&include_bytes!("../dump/sample.json")[..]).expect("a test reads the sample")
    }
}

fn read(dump: impl Read) -> Result<Inventory, String> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        format: Option<u64>,
        drivers: Option<IgnoredAny>,
        platforms: Option<IgnoredAny>,
    }

    let (mut bytes, limit) = (Vec::new(), LIMIT_MIB << 20);
    dump.take(limit + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > limit {
        return Err(format!("larger than the limit of {LIMIT_MIB} MiB"));
    }
    let text = str::from_utf8(&bytes)
        .map_err(|error| format!("not UTF-8 ({error}); if it is UTF-16, save it as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    // One pass is enough for a sound dump. Any other is first asked what it is.
    if let Ok(file @ dump::File { format: FORMAT, .. }) = serde_json::from_str(text) {
        return file.try_into();
    }
    match serde_json::from_str(text).map_err(|error| why_not_json(text, &error))? {
        Header { format: Some(FORMAT), .. } => parse::<dump::File>(text),
        Header { format: Some(newer @ FORMAT..), .. } => Err(format!(
            "format {newer} is newer than this release reads ({FORMAT}); update clinfo-gen"
        )),
        Header { format: None, drivers: None, platforms: Some(_) } => {
            parse::<clinfo::read_json::File>(text)
        }
        _ => Err(format!("{NO_DUMP}: it has no \"format\": 1")),
    }
}

fn parse<'a, F: Deserialize<'a> + TryInto<Inventory, Error = String>>(
    text: &'a str,
) -> Result<Inventory, String> {
    serde_json::from_str::<F>(text).map_err(|error| error.to_string())?.try_into()
}

fn why_not_json(text: &str, error: &serde_json::Error) -> String {
    const REPORTS: [&str; 4] =
        ["Number of platforms", "Platform Name", "#PLATFORMS", "Platform #0:"];
    let is_report = |line: &str| REPORTS.iter().any(|start| line.trim_start().starts_with(start));
    if text.trim().is_empty() {
        "the file is empty".into()
    } else if text.lines().any(is_report) {
        "this is the text output of clinfo or clinfo-gen, which cannot be read back; \
         on that machine, run `clinfo-gen --json` or `clinfo --json`"
            .into()
    } else if error.is_eof() {
        format!("truncated: {error}")
    } else {
        format!("{NO_DUMP}: {error}")
    }
}
