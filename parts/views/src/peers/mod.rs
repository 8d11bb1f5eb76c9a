//! Other tools' formats, a file for each tool.

mod clinfo;
mod cts;
mod dpctl;
mod easycl;
mod urinfo;

pub use clinfo::{ClinfoKeys, clinfo_json, clinfo_list, clinfo_list_json, clinfo_raw};
pub use cts::{cts_json, cts_list};
pub use dpctl::{device_info, lsplatform, platform_info};
pub use easycl::easycl;
pub use urinfo::urinfo;
