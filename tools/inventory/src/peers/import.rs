//! The line that says what a file was taken for.

use crate::model::{Import, ReportFormat};
use std::fmt;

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
            Self::Other => "a report",
        })
    }
}
