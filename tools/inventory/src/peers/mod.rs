//! Other tools' formats, a folder or a file for each tool.

pub mod clinfo;
pub mod cts;
pub mod device_info;
pub mod easycl;
mod import;
mod listing;
pub mod lsplatform;
mod pasted;
mod read;
pub mod urinfo;
