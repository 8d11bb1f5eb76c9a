//! Reading the text of either program that is named clinfo.
//!
//! `layout` parts a line into a label and a value, and `labels` says what the label means. `report`
//! finds each report among the rows, and `outline` the platforms and devices in one. `rows` and
//! `values` turn a row into answers, and `read` puts those into a dump.

pub(super) mod labels;
mod layout;
mod outline;
mod read;
mod report;
mod rows;
pub(crate) mod values;

pub use layout::{Layout, is_row};
pub use read::read;
