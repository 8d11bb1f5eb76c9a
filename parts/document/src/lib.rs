//! Reports for people. This crate knows nothing of OpenCL.
//!
//! A view builds a [`Document`]: [`Section`]s of rows, lines and [`Table`]s, in which every field
//! is a [`Text`]. The document is then printed in one of three ways, each of which escapes the
//! texts for its own medium:
//!
//! - `Display` is for a terminal or a pipe. `{:#}` adds colour, and `{:80}` wraps the lines.
//! - [`Document::to_markdown`] is for a bug tracker.
//! - [`Document::to_html`] is one page that needs no network, and [`Document::to_html_table`] is
//!   such a page around one wide table.
//!
//! [`Document::redacted`] first takes out whatever identifies a person or a machine.
//!
//! ```
//! let mut page = cl_document::Document::new("Report");
//! page.section("Driver").row("Library", String::from("/home/ann/libacme.so"));
//! assert!(page.redacted(|_| false).to_markdown().contains("/home/(name)/libacme.so"));
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod redact;
mod render;
mod text;
mod tree;

pub use render::width_of;
pub use text::{Shape, Text, Tone, counted};
pub use tree::{Block, Compared, Document, Glossary, Role, RowKind, Section, Table, TableRow};
