//! What people read. A view builds a [`document::Document`], `redact` takes private names out of
//! it, and `render` prints it for a terminal, as Markdown or as HTML.

pub mod bug_report;
mod check;
mod compare;
mod diagnosis;
mod diff;
mod document;
mod explanation;
mod get;
mod groups;
mod health;
pub mod images;
pub mod listing;
pub mod overview;
mod private_names;
mod redact;
mod render;
mod secrets;
pub mod summary;
mod system;
mod table;
mod text;
mod values;
pub mod web_page;
