//! clinfo's formats, written and read. `docs/clinfo.md` lists where ours differ from its own.

#[allow(deprecated, reason = "clinfo still prints what the registry has dropped")]
mod generated;
mod json;
mod keys;
mod list;
mod raw;
pub mod read_json;
mod spelling;
pub mod text;

pub use json::clinfo_json;
pub use keys::ClinfoKeys;
pub use list::{clinfo_list, clinfo_list_json};
pub use raw::clinfo_raw;
pub use spelling::abi;
