//! What is known about a report that an inventory was read from.

use serde::{Deserialize, Serialize};

/// How an inventory was read from a report. A key that such an inventory lacks is unknown, and not
/// unsupported. It prints as one line that says what was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
}

/// A kind of report that can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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
    #[serde(other)]
    Other,
}

impl Import {
    pub(crate) fn new(format: ReportFormat) -> Self {
        Self { format, is_cut_short: false, unread_count: 0, unread_rows: Vec::new() }
    }

    /// Records that the row at `place` was not understood.
    pub(crate) fn pass_over(&mut self, place: &str, row: &str) {
        self.unread_count += 1;
        if self.unread_rows.len() < 1000 {
            self.unread_rows.push(cl_info::printable(&format!("{place}: {row:.200}")).into());
        }
    }
}
