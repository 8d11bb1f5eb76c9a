//! Building a user's own kernels on each device, and saying what they cost.
//!
//! - A [`Source`] is one file, and [`Options`] say how to build it. `source` turns the two into an
//!   order that every driver reads alike, and `cl_collect` has workers carry it out.
//! - `log` gives the compiler's messages the user's own file names, and `ptxas` reads NVIDIA's
//!   figures from them.
//! - A [`Report`] has each build and the verdict of the checks. `view` prints it for people, with
//!   the table of `cost`, and `json` for scripts.
//!
//! ```no_run
//! cl_collect::serve_if_worker(); // first thing in `main`
//! let collector = cl_collect::Collector::new().isolated_in_this_program();
//! let sources = [cl_build::Source::read("saxpy.cl".as_ref())?];
//! let options = cl_build::Options::default();
//! println!("{}", cl_build::Report::new(&collector, &sources, &options, &mut |_, _| {})?);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod cost;
mod json;
mod log;
mod options;
mod ptxas;
mod report;
mod source;
mod view;

pub use options::{Define, Options};
pub use report::Report;
pub use source::Source;
