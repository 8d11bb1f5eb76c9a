//! An inventory as text, for people and for the scripts of other tools.
//!
//! Each format is a function that takes an inventory and returns something to print.
//!
//! - For people there are the [`overview`], the [`listing`] of every key, the [`summary`], the
//!   table of [`image_formats`], [`markdown`] and the [`web_page`]. Each builds a document of
//!   `cl_document`, so it takes colour from `{:#}` and a width from `{:80}`.
//! - `peers` has the formats of clinfo, dpctl, urinfo, EasyCL and the SYCL conformance suite.
//!
//! The public modules are the pieces that the queries and the doctor use in reports of their own.
//!
//! ```
//! let machine = cl_machine::Inventory::sample();
//! assert!(cl_views::summary(&machine).to_string().contains("NVIDIA H200"));
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

pub mod groups;
pub mod health;
pub mod images;
mod listing;
mod markdown;
pub mod missing;
mod overview;
mod peers;
mod same_card;
mod scope;
mod summary;
pub mod units;
pub mod values;
mod web_page;

pub use images::image_formats;
pub use listing::{keys, listing};
pub use markdown::{add_devices, for_sharing, markdown};
pub use overview::overview;
pub use peers::*;
pub use scope::Scope;
pub use summary::{Summary, summary};
pub use web_page::web_page;
