//! Dumps: an inventory as JSON. `docs/dump-format.md` describes the format.
//!
//! Reading and writing have types of their own, so that the model can change without the format.

mod limits;
pub mod prose;
mod read;
#[cfg(feature = "serde")]
mod serde_impls;
mod tables;
mod write;

pub use limits::{Budget, check_json};
pub use read::File;
pub use write::FORMAT;
