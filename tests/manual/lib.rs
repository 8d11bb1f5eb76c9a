//! The Rust examples of the manual, as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;
