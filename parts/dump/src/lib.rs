//! The dump: the format in which an inventory is saved, and the words that it is made of.
//!
//! - [`schema`] has the dump's fields, once, for reading and for writing. The readers of pasted
//!   reports produce it too, so that every file becomes an inventory in the same way.
//! - [`Answers`] is all that one platform, device or object said. Each [`Answer`] is a value or a
//!   [`Failure`].
//! - [`limits`] says how large a file may be.
//!
//! ```
//! use cl_dump::schema::Dump;
//!
//! let text = r#"{"format": 1, "registry": "", "source": "live", "drivers": [], "platforms": []}"#;
//! assert!(Dump::from_json(text)?.platforms.is_empty());
//! # Ok::<(), cl_dump::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod answer;
mod answers;
mod backend;
mod error;
mod failure;
mod image_formats;
mod import;
pub mod json;
mod kind;
pub mod limits;
mod reference;
pub mod schema;
mod tables;

pub use answer::Answer;
pub use answers::Answers;
pub use backend::{Backend, BackendError};
pub use error::{Error, ErrorKind};
pub use failure::{FailedCall, Failure, Reason};
pub use image_formats::{ImageFormat, ImageFormats};
pub use import::{Import, ReportFormat};
pub use json::Pairs;
pub use kind::Kind;
pub use reference::Reference;
pub use schema::{Origin, Status};
