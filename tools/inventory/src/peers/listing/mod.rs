//! Reading our own listing back, alone or within a Markdown report.

mod blocks;
mod read;
mod rows;

pub use blocks::count_rows;
pub use read::read;
