//! Dumps: an inventory as JSON. `docs/dump-format.md` describes the format.

mod file;
pub mod prose;
mod tables;

use crate::json;
use crate::model::Inventory;

pub use file::{FORMAT, File};

impl Inventory {
    /// The dump, ending in a newline.
    pub fn to_json(&self) -> String {
        json::pretty(&File::from(self))
    }
}
