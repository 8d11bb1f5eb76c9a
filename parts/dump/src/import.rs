//! What is known about a report that an inventory was read from.

use crate::json::LaterFields;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How an inventory was read from a report. A key that such an inventory lacks is unknown, and not
/// unsupported. It prints as one line that says what was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// What the text was taken for.
    pub format: ReportFormat,
    /// Whether a part of the report is missing or damaged, so that there may be more devices.
    #[serde(default, rename = "cut_short")]
    pub is_cut_short: bool,
    /// How many rows were not understood.
    #[serde(default)]
    pub unread_count: usize,
    /// The first thousand of those rows, each after its place in the report.
    #[serde(default)]
    pub unread_rows: Vec<String>,
    /// How many more dumps or reports the file has, which were not read.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub other_reports: usize,
    /// What clinfo printed in place of a value when it could not build its own kernel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_build: Option<String>,
    /// The lines that tell of an abort or a crash where the report ends, joined by newlines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aborted: Option<String>,
    #[serde(flatten)]
    later: LaterFields,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// A kind of report that can be read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReportFormat {
    /// What `clinfo` prints.
    Clinfo,
    /// `clinfo --raw`.
    ClinfoRaw,
    /// `clinfo -l`.
    ClinfoList,
    /// `clinfo --json`.
    ClinfoJson,
    /// What AMD's program of the same name prints.
    AmdClinfo,
    /// What `clinfo-gen` prints by default.
    Overview,
    /// `clinfo-gen --all`.
    Listing,
    /// `clinfo-gen --format markdown`.
    Markdown,
    /// A pasted dump that has lost its end, or that shares its file with others.
    Dump,
    /// One that only a later release knows.
    #[serde(untagged)]
    Other(String),
}

impl Import {
    /// The lines with which a view says that it shows a report.
    pub const WHOLE_NOTICE: &str = "This is read from a whole report. What it omits is unknown.";
    pub const PARTIAL_NOTICE: &str =
        "This is read from a partial report. What it omits is unknown.";
    /// The last line of the overview and of the listing, which proves the rows before it whole.
    pub const LAST_LINE: &str = "End of the report.";

    pub fn new(format: ReportFormat) -> Self {
        Self {
            format,
            is_cut_short: false,
            unread_count: 0,
            unread_rows: Vec::new(),
            other_reports: 0,
            failed_build: None,
            aborted: None,
            later: LaterFields::default(),
        }
    }

    /// Records that the row at `place` was not understood.
    pub fn pass_over(&mut self, place: &str, row: &str) {
        self.unread_count += 1;
        if self.unread_rows.len() < 1000 {
            self.unread_rows.push(cl_info::printable(&format!("{place}: {row:.200}")).into());
        }
    }
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let extent = if self.is_cut_short { "cut short" } else { "whole" };
        let rows = if self.unread_count == 1 { "row" } else { "rows" };
        write!(
            f,
            "read as {}; {extent}; {} {rows} not understood",
            self.format, self.unread_count
        )?;
        match self.other_reports {
            0 => Ok(()),
            1 => write!(f, "; the file has another dump or report, which was not read"),
            count => {
                write!(f, "; the file has {count} other dumps or reports, which were not read")
            }
        }
    }
}

impl fmt::Display for ReportFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Clinfo => "clinfo's report",
            Self::ClinfoRaw => "clinfo's raw output",
            Self::ClinfoList => "clinfo's list",
            Self::ClinfoJson => "clinfo's JSON",
            Self::AmdClinfo => "the report of AMD's clinfo",
            Self::Overview => "clinfo-gen's overview",
            Self::Listing => "clinfo-gen's listing",
            Self::Markdown => "clinfo-gen's Markdown report",
            Self::Dump => "clinfo-gen's dump",
            Self::Other(_) => "a report",
        })
    }
}
