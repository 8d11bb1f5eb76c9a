//! An inventory as text. Each format is a [`Display`](std::fmt::Display).

mod health;
mod listing;
mod overview;
mod page;

pub use listing::Listing;
pub use overview::Overview;
