//! Questions about inventories. Each has a module with its logic, its view and its JSON.
//!
//! - [`get`] gives the [`Values`] of some keys on each device.
//! - [`check`] is a gate: a [`Verdict`] on whether enough devices meet some [`Condition`]s.
//! - [`violations`] tests a device against the specification's rules, which are such conditions.
//! - A [`Diff`] groups equal machines, and shows how the groups differ.
//! - A [`Comparison`] is a table with a column for each device, and [`Common`] is what they all offer.
//! - [`explain`] says what a key, an error code, a constant or an extension means, and an [`Export`]
//!   has all of them.
//!
//! `check`, `diff` and `compare` first put each answer into the normal form of `cell.rs`, so they
//! agree on what is equal and on what is unknown.
//!
//! ```
//! let conditions = ["global_mem_size >= 8GiB".parse()?];
//! assert!(cl_query::check(&cl_machine::Inventory::sample(), &conditions, 1).passed());
//! # Ok::<(), cl_machine::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod cell;
mod check;
mod compare;
mod condition;
mod diff;
mod explain;
mod get;
mod property;
mod violations;
mod words;

pub use check::{Requirements, Unmet, Verdict, check};
pub use compare::{Common, Comparison};
pub use condition::Condition;
pub use diff::Diff;
pub use explain::{Explanation, Export, Topic, explain, explain_with};
pub use get::{Column, Values, get};
pub use property::Property;
pub use violations::{Violation, violations};
