//! The doctor: whether the devices work, and if not, why.
//!
//! A [`Diagnosis`] is made in three steps:
//!
//! 1. `host` gathers the facts that no OpenCL call tells, such as variables, files and GPUs, and
//!    tries suspect drivers alone. A dump is judged without this step.
//! 2. The `rules` are pure functions from those facts and the inventory to [`Finding`]s. Windows
//!    has its facts and its rules together, in `windows`.
//! 3. `rank` puts the likeliest cause first, and folds under it what it explains.
//!
//! `program` puts one of the user's programs in the doctor's place for these steps. What is known of
//! drivers, packages and messages is data, which `knowledge` reads from `knowledge.txt`.
//!
//! `report` then words the diagnosis for people. Its JSON is the `Diagnosis` itself.
//!
//! ```
//! use cl_doctor::Diagnosis;
//! use cl_machine::{Inventory, Selector};
//!
//! let diagnosis = Diagnosis::from_dump(Inventory::sample(), &Selector::new());
//! assert!(diagnosis.is_healthy());
//! println!("{diagnosis}");
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod advice;
mod chain;
mod complaints;
mod diagnosis;
mod facts;
mod finding;
mod host;
mod id;
mod knowledge;
mod page;
mod program;
mod rank;
mod report;
mod rules;
#[cfg(test)]
mod tests;
mod windows;

pub use diagnosis::Diagnosis;
pub use finding::Finding;
pub use host::this_system;
pub use id::Id;
pub use page::html;
