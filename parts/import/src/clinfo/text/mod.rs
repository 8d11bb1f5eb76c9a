//! Reading the text of either program that is named clinfo.
//!
//! `layout` parts a line into a label and a value, `labels` says what the label means, `rows` and
//! `values` turn it into answers, and `outline` finds the platform or device that they belong to.

pub(super) mod labels;
mod layout;
mod outline;
mod read;
mod rows;
mod values;

pub use read::{count_rows, read};
