//! What differs between operating systems. Each system's module offers the same names:
//!
//! - `drivers` and `layers` say what a loader is told to load, and `load_cause` why one did not;
//! - `show_only` makes a worker see one driver, or none, and `hide_other_drivers` is its other half;
//! - `ProcessGroup`, `this_program`, `ending` and `adopt_orphans` serve a worker's parent;
//! - `take_standard_streams`, `report_crashes_to`, `claim_thread`, `exit_without_unloading` and
//!   `kill_own_group` serve the worker;
//! - `account_names` are the names that a bug report must hide.

#[cfg(unix)]
pub mod icd_files;
mod registration;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use registration::{Loader, Registration, remember_variables};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
