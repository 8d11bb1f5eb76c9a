//! An inventory as text. Each format is a function that returns a [`Display`](std::fmt::Display),
//! to print or to keep with `to_string`. Text from drivers comes out safe for a terminal.
//!
//! ```
//! use cl_inventory::{Inventory, format};
//!
//! let machine = Inventory::sample();
//! let platform = format::lsplatform(&machine.platforms[0], 0).to_string();
//! assert!(platform.starts_with("NVIDIA CUDA OpenCL 3.0"));
//! print!("{}", format::device_info(&machine.default_device().unwrap()));
//! ```

pub(crate) mod clinfo;
mod cts;
mod device_info;
mod easycl;
mod health;
mod listing;
mod lsplatform;
pub(crate) mod markdown;
mod overview;
pub(crate) mod page;
mod scope;
mod summary;
pub(crate) mod units;
mod urinfo;

pub use clinfo::{ClinfoKeys, clinfo_json, clinfo_list, clinfo_raw};
pub use cts::{cts_json, cts_list};
pub use device_info::device_info;
pub use easycl::easycl;
pub use listing::listing;
pub use lsplatform::{lsplatform, platform_info};
pub use markdown::markdown;
pub use overview::overview;
pub use scope::Scope;
pub use summary::summary;
pub use urinfo::urinfo;
