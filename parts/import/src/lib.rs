//! Text in, a dump out: the readers of the reports that people paste.
//!
//! [`read`] is the one way in. It finds a dump or a report within whatever text surrounds it.
//!
//! - `pasted` undoes what happens to text in a terminal, a mail or a bug tracker.
//! - [`clinfo`] reads the text and the JSON of both programs of that name.
//! - `listing` reads our own `--all` and Markdown.
//!
//! A reader gives only what the text states exactly. The dump's `import` says what the text was
//! taken for, and that any key which the dump lacks is unknown.
//!
//! ```
//! let dump = cl_import::read("Platform #0: Acme\n `-- Device #0: Zephyr\n", false)?;
//! assert_eq!(dump.platforms[0].devices.len(), 1);
//! # Ok::<(), cl_dump::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

pub mod clinfo;
mod listing;
mod pasted;

use cl_dump::schema::{Dump, FORMAT};
use cl_dump::{Error, ErrorKind, Import, ReportFormat, limits};
use clinfo::json::{Fields, File};
use pasted::lines;
use serde::Deserialize;
use serde::de::IgnoredAny;

const EXPECTED: &str = "not a dump or a report: expected what `clinfo-gen` prints with `--json`, \
    `--all` or `--format markdown`, or what either `clinfo` prints";

/// Reads a dump or a report. `is_garbled` says that some bytes of the file were no text.
pub fn read(text: &str, is_garbled: bool) -> Result<Dump, Error> {
    let starts_as_json = text.trim_start().starts_with('{');
    if starts_as_json && !is_garbled {
        limits::check_json(text).map_err(Error::invalid_data)?;
        // One pass is enough for a sound dump.
        if let Ok(dump @ Dump { format: FORMAT, .. }) = Dump::from_json(text) {
            return Ok(dump);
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
    let dump = read_json(&found.text, found.is_cut_short);
    // A dump that is alone in its file was not cut by a person, but by a run that failed.
    let is_ours = |dump: &Dump| {
        dump.import.as_ref().is_some_and(|import| import.format == ReportFormat::Dump)
    };
    if starts_as_json && found.is_cut_short && dump.as_ref().map_or(true, is_ours) {
        return Err(why_not_a_report(text));
    }
    dump
}

/// Reads the lines as the kind of report that explains the most of them.
fn read_report(lines: &[lines::Line]) -> Result<Option<Dump>, Error> {
    let readers = if listing::count_rows(lines) > clinfo::text::count_rows(lines) {
        [listing::read, clinfo::text::read]
    } else {
        [clinfo::text::read, listing::read]
    };
    for read in readers {
        if let Some(dump) = read(lines).map_err(Error::invalid_data)? {
            return Ok(Some(clinfo::stale_row::forget(dump)));
        }
    }
    Ok(None)
}

fn read_json(text: &str, is_cut_short: bool) -> Result<Dump, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<u64>,
        drivers: Option<IgnoredAny>,
        platforms: Option<IgnoredAny>,
    }

    limits::check_json(text).map_err(Error::invalid_data)?;
    let dump = match serde_json::from_str(text).map_err(|error| why_not_json(&error))? {
        Header { format: Some(FORMAT), .. } => read_dump(text, is_cut_short),
        Header { format: Some(newer @ FORMAT..), .. } => Err(format!(
            "format {newer} is newer than this release reads ({FORMAT}); update clinfo-gen"
        )),
        Header { format: None, drivers: None, platforms: Some(_) } => {
            match parse::<File<String>>(text) {
                Ok(names) => names.read(is_cut_short),
                Err(_) => parse::<File<Fields>>(text).and_then(|file| file.read(is_cut_short)),
            }
        }
        Header { drivers: None, platforms: None, .. } => {
            let message = format!("{EXPECTED}; it has no \"format\": 1");
            return Err(Error::with_kind(ErrorKind::Unrecognized, message));
        }
        _ => Err(format!("{EXPECTED}; it has no \"format\": 1")),
    };
    dump.map_err(Error::invalid_data)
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
        _ => Error::with_kind(ErrorKind::Unrecognized, EXPECTED),
    }
}

fn why_not_json(error: &serde_json::Error) -> Error {
    match error.classify() {
        serde_json::error::Category::Eof => Error::invalid_data(format!("truncated: {error}")),
        serde_json::error::Category::Data => Error::invalid_data(format!("{EXPECTED}; {error}")),
        _ => Error::invalid_data(format!("not a dump, as its JSON is damaged: {error}")),
    }
}

fn read_dump(text: &str, is_cut_short: bool) -> Result<Dump, String> {
    let mut dump: Dump = parse(text)?;
    if is_cut_short {
        dump.import.get_or_insert(Import::new(ReportFormat::Dump)).is_cut_short = true;
    }
    Ok(dump)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}
