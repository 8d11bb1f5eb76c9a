//! Undoing what happens to text on its way through a terminal, a mail or a bug tracker.

pub mod json;
pub mod lines;
pub mod wrapping;
