//! The renderers. Each escapes every text of a document for its own medium.

mod grid;
mod html;
mod markdown;
mod screen;
mod terminal;

pub use screen::width_of;
