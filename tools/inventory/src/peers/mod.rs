//! Other tools' formats, a folder or a file for each tool.

pub mod clinfo;
pub mod cts;
pub mod device_info;
pub mod easycl;
mod import;
pub mod lsplatform;
mod read;
pub mod urinfo;
