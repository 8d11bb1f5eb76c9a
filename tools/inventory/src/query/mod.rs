//! Questions that scripts ask: one value, whether conditions hold, what changed, what a key means.

mod capabilities;
mod check;
pub(crate) mod compare;
mod condition;
pub(crate) mod diff;
pub(crate) mod explain;
mod get;
mod property;
pub(crate) mod same_card;

pub use check::{Requirements, Verdict, check};
pub use compare::SideBySide;
pub use condition::Condition;
pub use diff::Comparison;
pub use explain::{Explanation, explain};
pub use get::{Values, get};
pub use property::Property;

pub(crate) use check::{CheckedDevice, CheckedMachine, KernelTrouble, Unmet};
pub(crate) use condition::Found;
pub(crate) use get::{Missing, ValueRow};
