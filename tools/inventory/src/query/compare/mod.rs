//! Devices side by side, from any number of machines.

mod column;
mod side_by_side;

pub use column::{Cell, KeyIndex, Subject};
pub use side_by_side::{Member, Row, SideBySide};
