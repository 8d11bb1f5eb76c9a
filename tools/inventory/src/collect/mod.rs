//! Taking an inventory of this machine.
//!
//! The `walk` makes its calls through `ffi` and reports `event`s, which `assemble` turns into an
//! inventory. `isolate` runs that same walk in a worker process. `os` has what differs between
//! operating systems, and `host` gathers the facts that the doctor needs. `backends` is the
//! walk over CUDA and Level Zero.

mod assemble;
mod backends;
mod collector;
mod event;
mod ffi;
mod home;
mod host;
mod isolate;
mod marks;
pub(crate) mod os;
mod parallel;
mod plan;
mod probe;
mod reporter;
mod walk;
mod witnesses;

pub use collector::{Collector, adopt_workers};
pub use isolate::serve_if_worker;
