//! Taking an inventory of this machine.
//!
//! A [`Collector`] says what to ask, and in which process. The rest is in the order of a run:
//!
//! - The `walk` is the one pass over a machine that decides every call into a driver. It makes
//!   its calls through `ffi`, and reports each `event`. `backends` is the walk over CUDA and
//!   Level Zero.
//! - `assemble` turns the events into an inventory.
//! - `isolate` runs the same walk in worker processes, and goes on past a crash or a hang. A
//!   [`Job`] is one such run, and the doctor starts more of them for its experiments.
//! - [`build`] has those workers build a user's own programs.
//! - `unix` and [`windows`] have what differs between systems, under the common name [`os`].
//!
//! `unsafe` code is only in the folders named `ffi`.
//!
//! ```no_run
//! cl_collect::serve_if_worker(); // first thing in `main`
//! let machine = cl_collect::Collector::new().isolated_in_this_program().collect()?;
//! println!("{} devices", machine.devices().count());
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod assemble;
mod backends;
pub mod build;
mod collector;
mod event;
mod ffi;
pub mod home;
mod isolate;
mod plan;
mod registration;
mod reporter;
#[cfg(unix)]
#[doc(hidden)]
pub mod unix;
mod walk;
pub mod windows;

/// What differs between operating systems. Each system's module offers the same names:
///
/// - `drivers` and `layers` say what a loader is told to load, and `load_cause` why one did not;
/// - `show_only` makes a worker see one driver, or none, and `hide_other_drivers` is its other half;
/// - `ProcessGroup`, `this_program`, `ending` and `adopt_orphans` serve a worker's parent;
/// - `take_standard_streams`, `report_crashes_to`, `claim_thread`, `exit_without_unloading` and
///   `kill_own_group` serve the worker.
pub mod os {
    #[cfg(unix)]
    pub use crate::unix::*;
    #[cfg(windows)]
    pub use crate::windows::os::*;
}

pub use backends::add_backends;
pub use collector::{Collector, adopt_workers};
pub use isolate::{
    Choice, Drivers, Job, closed_cache_folder, hurry_workers, in_parallel, serve_if_worker,
};
pub use plan::Request;
pub use registration::{Environment, Loader, variable_in};
