//! What is known about a report that an inventory was read from.

use crate::json::Pairs;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How an inventory was read from a report. A key that such an inventory lacks is unknown, and not
/// unsupported. It prints as one line that says what was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// What the text was taken for.
    pub format: ReportFormat,
    /// Whether a part of the report is missing, so that there may be more platforms or devices.
    #[serde(default, rename = "cut_short")]
    pub is_cut_short: bool,
    /// How many rows were not understood.
    #[serde(default)]
    pub unread_count: usize,
    /// The first thousand of those rows, each after its place in the report.
    #[serde(default)]
    pub unread_rows: Vec<String>,
    /// What clinfo printed in place of a value when it could not build its own kernel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_build: Option<String>,
    /// The lines that tell of an abort or a crash where the report ends, joined by newlines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aborted: Option<String>,
    /// The fields that only a later release knows.
    #[serde(flatten)]
    unknown: Pairs<serde_json::Value>,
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
    /// `clinfo-gen --all`.
    Listing,
    /// `clinfo-gen --format markdown`.
    Markdown,
    /// A pasted dump that has lost its end.
    Dump,
    /// One that only a later release knows.
    #[serde(untagged)]
    Other(String),
}

impl Import {
    pub fn new(format: ReportFormat) -> Self {
        Self {
            format,
            is_cut_short: false,
            unread_count: 0,
            unread_rows: Vec::new(),
            failed_build: None,
            aborted: None,
            unknown: Pairs::default(),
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
        write!(f, "read as {}; {extent}; {} {rows} not understood", self.format, self.unread_count)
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
            Self::Listing => "clinfo-gen's listing",
            Self::Markdown => "clinfo-gen's Markdown report",
            Self::Dump => "clinfo-gen's dump",
            Self::Other(_) => "a report",
        })
    }
}
