//! The CLI and the libraries under it, end to end.
//!
//! The replay driver stands in for the OpenCL library, so only the tests in `real` need OpenCL.

mod as_a_dependency;
#[cfg(target_os = "linux")]
mod backends;
mod build;
mod clinfo;
#[cfg(unix)]
mod destination;
mod diff;
mod doctor;
mod dumps;
mod explain;
#[cfg(target_os = "linux")]
mod faults;
mod fleet;
mod formats;
mod identity;
mod library;
mod machines;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod real;
#[cfg(target_os = "linux")]
mod recipes;
mod replay;
mod reports;
mod requirements;
mod rig;
#[cfg(target_os = "linux")]
mod running;
mod scripts;
mod selection;
mod usage;
