//! Reading our own overview and listing back, alone or within a Markdown report.
//!
//! `labels` has the rows of each, in their order, and `layout` finds them among the lines. `values`
//! turns a row into an answer, and `read` puts those into a dump.

mod labels;
mod layout;
mod read;
mod values;

pub use layout::{is_row, likeliest};
pub use read::read;
