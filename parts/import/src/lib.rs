//! Text in, a dump out: the readers of the reports that people paste.
//!
//! [`read`] is the one way in. It finds a dump or a report within whatever text surrounds it.
//!
//! - `pasted` undoes what harms no text, and weighs the evidence that a value is whole.
//! - [`clinfo`] reads the text and the JSON of both programs of that name.
//! - `ours` reads our own overview, `--all` and Markdown.
//!
//! A reader gives only what the text states exactly and proves whole. The dump's `import` says what
//! the text was taken for, and that any key which the dump lacks is unknown.
//!
//! ```
//! let dump = cl_import::read("Platform #0: Acme\n `-- Device #0: Zephyr\n", false)?;
//! assert_eq!(dump.platforms[0].devices.len(), 1);
//! # Ok::<(), cl_dump::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

pub mod clinfo;
mod ours;
mod pasted;

use cl_dump::schema::{Dump, FORMAT};
use cl_dump::{Answers, Error, ErrorKind, Import, Origin, ReportFormat, limits};
use clinfo::json::{Fields, File};
use clinfo::text::Layout;
use pasted::lines::{self, Line};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::HashSet;
use std::ops::Range;

const EXPECTED: &str =
    "not a dump or a report: expected what `clinfo-gen` or either `clinfo` prints";
const MOST_REPORTS: usize = 10_000;

/// A report within a text.
struct Found {
    dump: Dump,
    /// From its first row to its last.
    lines: Range<usize>,
    /// Whether the program is seen to have printed all of it.
    has_end: bool,
}

/// The dumps and reports in a file. Only one is read, but none is lost in silence.
#[derive(Default)]
struct Choice {
    /// With its number of lines, which JSON has more of than any text.
    longest: Option<(Dump, usize)>,
    formats: Vec<ReportFormat>,
    /// Of the devices of them all.
    names: HashSet<String>,
    /// Why some JSON that looked like ours or clinfo's could not be read.
    error: Option<Error>,
}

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
    let is_row =
        |text: &str| clinfo::text::is_row(text) || ours::is_row(text) || pasted::json::is_row(text);
    let mut choice = Choice::default();
    for lines in pasted::prefix::streams(lines, is_row) {
        for json in pasted::json::find(&lines) {
            choice.add_json(&json, is_garbled, starts_as_json);
        }
        for part in lines.chunk_by(|_, next| !next.is_fence() && !opens_report(next)) {
            choice.add_text(part, MOST_LAYOUTS).map_err(Error::invalid_data)?;
        }
    }
    choice.finish(text)
}

/// How many different kinds of report are looked for between two counts of platforms.
const MOST_LAYOUTS: usize = 3;

fn opens_report(line: &Line) -> bool {
    let text = line.text.trim_start();
    text.starts_with("Number of platforms") || text.starts_with("#PLATFORMS")
}

fn check_count(reports: usize) -> Result<(), String> {
    if reports > MOST_REPORTS {
        return Err(format!("it has more than the limit of {MOST_REPORTS} reports"));
    }
    Ok(())
}

impl Choice {
    fn add(&mut self, dump: Dump, length: usize) {
        self.formats.push(dump.import.as_ref().map_or(ReportFormat::Dump, |it| it.format.clone()));
        self.names.extend(device_names(&dump));
        if self.longest.as_ref().is_none_or(|(_, longest)| length > *longest) {
            self.longest = Some((dump, length));
        }
    }

    fn add_json(&mut self, json: &pasted::json::Found, is_garbled: bool, opens_file: bool) {
        let outcome = if is_garbled && json.text.contains(char::REPLACEMENT_CHARACTER) {
            Err(Error::invalid_data("its JSON is neither UTF-8 nor UTF-16 with a BOM"))
        } else {
            read_json(&json.text, json.is_cut_short)
        };
        let is_ours = json.text.contains("\"pointer_bits\"") || json.text.contains("\"drivers\"");
        match outcome {
            // A dump that starts its file was not cut by a person, but by a run that failed.
            Ok(_) if opens_file && json.is_cut_short && is_ours => {
                self.formats.push(ReportFormat::Dump)
            }
            Ok(dump) if is_ours || !dump.platforms.is_empty() || json.text.contains("CL_") => {
                self.add(dump, usize::MAX);
            }
            Ok(_) => {}
            Err(error) => {
                if json.text.contains("\"CL_") {
                    self.formats.push(ReportFormat::Dump);
                }
                // An error about the whole file has the right line numbers.
                if !opens_file || is_garbled {
                    self.error.get_or_insert(error);
                }
            }
        }
    }

    /// Reads the lines in the layout that explains the most of them, and then those around that.
    fn add_text(&mut self, lines: &[Line], layouts: usize) -> Result<(), String> {
        let ((layout, of_clinfo), (style, of_ours)) =
            (Layout::likeliest(lines), ours::likeliest(lines));
        let found = match layouts {
            0 => Vec::new(),
            _ if of_ours > of_clinfo => Vec::from_iter(ours::read(style, lines)?),
            _ => clinfo::text::read(layout, lines)?,
        };
        let (Some(first), Some(last)) = (found.first(), found.last()) else { return Ok(()) };
        let around = [&lines[..first.lines.start], &lines[last.lines.end..]];
        for Found { mut dump, lines: own, has_end } in found {
            if let Some(import) = &mut dump.import {
                import.aborted = crash_after(&lines[own.end - 1..], has_end);
            }
            self.add(clinfo::stale_row::forget(dump), own.len());
        }
        check_count(self.formats.len())?;
        around.into_iter().try_for_each(|lines| self.add_text(lines, layouts - 1))
    }

    fn finish(self, text: &str) -> Result<Dump, Error> {
        let Some((mut dump, _)) = self.longest else {
            return Err(self.error.unwrap_or_else(|| why_not_a_report(text)));
        };
        if self.formats.len() > 1 {
            let has_other_devices = self.names.len() > device_names(&dump).len();
            let import = dump.import.get_or_insert(Import::new(ReportFormat::Dump));
            import.other_reports = self.formats.len() - 1;
            import.is_cut_short |= has_other_devices;
            // One of the same kind is of another machine or another run, whose devices are left out.
            import.is_cut_short |=
                self.formats.iter().filter(|it| **it == import.format).count() > 1;
        }
        // These lines stand before the count of platforms, or outside the fence.
        if let Some(Import {
            format: format @ (ReportFormat::Listing | ReportFormat::Overview),
            ..
        }) = &mut dump.import
        {
            if text.contains("<summary>Every key") {
                *format = ReportFormat::Markdown;
            }
            if text.contains(Origin::SAMPLE_NOTICE) {
                dump.source = Origin::Sample;
            }
        }
        Ok(dump)
    }
}

fn device_names(dump: &Dump) -> HashSet<String> {
    let key = cl_info::device::NAME;
    let name = |answers: &Answers| {
        // A dump's own keys are decoded later.
        let undecoded = answers.foreign.info.0.iter().find(|(name, _)| name == key.info().name());
        undecoded.and_then(|(_, json)| json.as_str()).unwrap_or(answers.text(key)).trim().to_owned()
    };
    let devices = dump.platforms.iter().flat_map(|platform| &platform.devices);
    devices.map(|device| name(&device.answers)).filter(|name| !name.is_empty()).collect()
}

/// The lines that tell of a crash, from a report's last row to the next prompt.
fn crash_after(lines: &[Line], has_end: bool) -> Option<String> {
    // After a whole report and an empty line, a person is writing.
    let is_of_the_run = |line: &&Line| !(line.is_prompt() || has_end && line.follows_blank);
    let after = lines[1..].iter().take(20).take_while(is_of_the_run);
    let crashes = lines[..1].iter().chain(after).filter(|line| line.is_crash());
    let texts = Vec::from_iter(crashes.map(|line| format!("{:.300}", line.text.trim())));
    (!texts.is_empty()).then(|| texts.join("\n"))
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
