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

#[cfg(feature = "doctor")]
pub use cl_doctor::html;
pub use cl_views::{
    ClinfoKeys, Scope, clinfo_json, clinfo_list, clinfo_list_json, clinfo_raw, cts_json, cts_list,
    device_info, easycl, image_formats, listing, lsplatform, markdown, overview, platform_info,
    summary, urinfo,
};
