//! The CLI and the libraries under it, end to end.
//!
//! The replay driver stands in for the OpenCL library, so only the tests in `real` need OpenCL.

mod dumps;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
mod machines;
#[cfg(target_os = "linux")]
mod real;
mod replay;
mod rig;
mod usage;
