//! The CLI and the libraries under it, end to end.
//!
//! The replay driver stands in for the OpenCL library, so only the tests in `real` need OpenCL.

mod clinfo;
mod diff;
mod doctor;
mod dumps;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
mod identity;
mod library;
mod machines;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod real;
mod replay;
mod rig;
mod scripts;
mod selection;
mod usage;
