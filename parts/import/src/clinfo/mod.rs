//! Reading clinfo's formats: its JSON, and its text in any layout.

#[allow(deprecated, reason = "clinfo still prints what the registry has dropped")]
mod generated;
pub(crate) mod json;
mod spelling;
pub(crate) mod stale_row;
pub(crate) mod text;

// Whoever writes clinfo's formats goes by the same words.
pub(crate) use generated::CLINFO;
pub use generated::{HIGH_FIRST, NAMES_UNDER};
pub(crate) use spelling::abi;
pub use spelling::{NO_ITEM, NOTHING, PCI, is_never_empty};
