//! The one way in for files: it tells a dump from the kinds of report.

use super::clinfo::{self, read_json};
use super::listing;
use super::pasted::{self, lines};
use crate::dump::{self, FORMAT};
use crate::model::{Error, ErrorKind, Import, Inventory, ReportFormat};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::Read;
use std::path::Path;

/// Room for some 800 devices with their objects.
const LIMIT_MIB: u64 = 64;
const EXPECTED: &str = "not a dump or a report: expected what `clinfo-gen` prints with `--json`, \
    `--all` or `--format markdown`, or what either `clinfo` prints";

impl Inventory {
    /// Reads a dump of this or any earlier release, or a report of clinfo's or ours, of up to
    /// 64 MiB. It may stand within other text. [`Inventory::import`] says how a report was read.
    pub fn read(dump: impl Read) -> Result<Self, Error> {
        let (mut bytes, limit) = (Vec::with_capacity(1 << 16), LIMIT_MIB << 20);
        dump.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io)?;
        if bytes.len() as u64 > limit {
            return Err(Error::invalid_data(format!("larger than the limit of {LIMIT_MIB} MiB")));
        }
        // It follows a BOM, and so reads the UTF-16 that PowerShell saves.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        if text.trim().is_empty() {
            return Err(Error::invalid_data("the file is empty"));
        }
        read_text(&text, is_garbled)
    }

    /// As [`Inventory::read`], from a file that errors name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = std::fs::File::open(&path)
            .map_err(|cause| Error::io(cause).after(format_args!("cannot read {name}")))?;
        Self::read(file).map_err(|error| error.after(name))
    }

    /// A recording of a machine with one NVIDIA GPU, its UUIDs replaced.
    pub fn sample() -> Self {
        Self::read(&include_bytes!("../dump/sample.json")[..]).expect("a test reads the sample")
    }
}

fn read_text(text: &str, is_garbled: bool) -> Result<Inventory, Error> {
    let starts_as_json = text.trim_start().starts_with('{');
    if starts_as_json && !is_garbled {
        dump::check_json(text).map_err(Error::invalid_data)?;
        // One pass is enough for a sound dump.
        if let Ok(file @ dump::File { format: FORMAT, .. }) = serde_json::from_str(text) {
            return file.read().map_err(Error::invalid_data);
        }
        // As it stands, errors have the file's own line numbers.
        if serde_json::from_str::<IgnoredAny>(text).is_ok() {
            return read_json(text, false);
        }
    }

    let lines = lines::split(text).map_err(Error::invalid_data)?;
    let Some(found) = pasted::json::find(&lines) else {
        return read_report(&lines)?.ok_or_else(|| why_not_a_report(text));
    };
    drop(lines);
    if is_garbled && found.text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::invalid_data("its JSON is neither UTF-8 nor UTF-16 with a BOM"));
    }
    let inventory = read_json(&found.text, found.is_cut_short);
    // A dump that is alone in its file was not cut by a person, but by a run that failed.
    let is_ours = |inventory: &Inventory| {
        inventory.import.as_ref().is_some_and(|import| import.format == ReportFormat::Dump)
    };
    if starts_as_json && found.is_cut_short && inventory.as_ref().map_or(true, is_ours) {
        return Err(why_not_a_report(text));
    }
    inventory
}

/// Reads the lines as the kind of report that explains the most of them.
fn read_report(lines: &[lines::Line]) -> Result<Option<Inventory>, Error> {
    let readers = if listing::count_rows(lines) > clinfo::text::count_rows(lines) {
        [listing::read, clinfo::text::read]
    } else {
        [clinfo::text::read, listing::read]
    };
    for read in readers {
        if let Some(inventory) = read(lines).map_err(Error::invalid_data)? {
            return Ok(Some(inventory));
        }
    }
    Ok(None)
}

fn read_json(text: &str, is_cut_short: bool) -> Result<Inventory, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<u64>,
        drivers: Option<IgnoredAny>,
        platforms: Option<IgnoredAny>,
    }

    dump::check_json(text).map_err(Error::invalid_data)?;
    let inventory = match serde_json::from_str(text).map_err(|error| why_not_json(&error))? {
        Header { format: Some(FORMAT), .. } => read_dump(text, is_cut_short),
        Header { format: Some(newer @ FORMAT..), .. } => Err(format!(
            "format {newer} is newer than this release reads ({FORMAT}); update clinfo-gen"
        )),
        Header { format: None, drivers: None, platforms: Some(_) } => {
            match parse::<read_json::File<String>>(text) {
                Ok(names) => names.read(is_cut_short),
                Err(_) => parse::<read_json::File<read_json::Fields>>(text)
                    .and_then(|file| file.read(is_cut_short)),
            }
        }
        Header { drivers: None, platforms: None, .. } => {
            let message = format!("{EXPECTED}; it has no \"format\": 1");
            return Err(Error::of_kind(ErrorKind::Unrecognized, message));
        }
        _ => Err(format!("{EXPECTED}; it has no \"format\": 1")),
    };
    inventory.map_err(Error::invalid_data)
}

fn read_dump(text: &str, is_cut_short: bool) -> Result<Inventory, String> {
    let mut inventory = parse::<dump::File>(text)?.read()?;
    if is_cut_short {
        inventory.import = Some(Import { is_cut_short, ..Import::new(ReportFormat::Dump) });
    }
    Ok(inventory)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn why_not_a_report(text: &str) -> Error {
    match serde_json::from_str::<IgnoredAny>(text) {
        Err(error) if text.trim_start().starts_with('{') => why_not_json(&error),
        _ if text.contains("\"CL_DEVICE_") => Error::invalid_data(
            "it has a part of some JSON, which cannot be read without its start",
        ),
        _ if text.contains('\r') && !text.contains('\n') => {
            Error::invalid_data("its lines end in CR alone; save it with LF or CRLF")
        }
        _ => Error::of_kind(ErrorKind::Unrecognized, EXPECTED),
    }
}

fn why_not_json(error: &serde_json::Error) -> Error {
    match error.classify() {
        serde_json::error::Category::Eof => Error::invalid_data(format!("truncated: {error}")),
        serde_json::error::Category::Data => Error::invalid_data(format!("{EXPECTED}; {error}")),
        _ => Error::invalid_data(format!("not a dump, as its JSON is damaged: {error}")),
    }
}
