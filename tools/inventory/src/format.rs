//! An inventory as text. Each format is a function that returns a [`Display`](std::fmt::Display),
//! to print or to keep with `to_string`. Text from drivers comes out safe for a terminal.
//! The formats for people take escape codes from `{:#}`, and wrap at a width such as `{:80}`.
//!
//! ```
//! use cl_inventory::{Inventory, format};
//!
//! let machine = Inventory::sample();
//! let platform = format::lsplatform(&machine.platforms[0], 0).to_string();
//! assert!(platform.starts_with("NVIDIA CUDA OpenCL 3.0"));
//! print!("{}", format::device_info(&machine.default_device().unwrap()));
//! ```

pub use crate::model::Scope;
pub use crate::peers::clinfo::{
    ClinfoKeys, clinfo_json, clinfo_list, clinfo_list_json, clinfo_raw,
};
pub use crate::peers::cts::{cts_json, cts_list};
pub use crate::peers::device_info::device_info;
pub use crate::peers::easycl::easycl;
pub use crate::peers::lsplatform::{lsplatform, platform_info};
pub use crate::peers::urinfo::urinfo;
pub use crate::report::bug_report::markdown;
pub use crate::report::images::image_formats;
pub use crate::report::listing::listing;
pub use crate::report::overview::overview;
pub use crate::report::summary::{SummaryRows, summary, summary_of_files};
pub use crate::report::web_page::html;
