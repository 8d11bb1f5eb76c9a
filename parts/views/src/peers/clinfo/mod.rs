//! Writing clinfo's formats. `docs/clinfo.md` lists where ours differ from its own.

mod json;
mod keys;
mod list;
mod raw;
mod spelling;

pub use json::clinfo_json;
pub use keys::ClinfoKeys;
pub use list::{clinfo_list, clinfo_list_json};
pub use raw::clinfo_raw;
