//! What people read.

mod diagnosis;
mod health;
pub mod listing;
pub mod markdown;
pub mod overview;
mod page;
pub mod summary;
