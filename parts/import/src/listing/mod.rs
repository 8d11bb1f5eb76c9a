//! Reading our own listing back, alone or within a Markdown report.

mod blocks;
mod library;
mod read;
mod rows;
mod tally;

pub use blocks::count_rows;
pub use read::read;
