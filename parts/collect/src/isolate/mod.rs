//! Collecting through worker processes. `docs/when-a-driver-fails.md` has the method.
//!
//! One `worker` runs the real loader, so that platforms are numbered as applications see them.
//! `watch` follows it to its end, and `supervise` restarts it past each fault. If the loader cannot
//! list platforms, `fallback` asks each driver `alone`; `retry` does so for a driver that crashed.

mod alone;
mod builds;
mod caches;
mod child;
mod fallback;
mod job;
pub mod marks;
mod pipes;
mod prints;
mod retry;
mod supervise;
mod watch;
mod whole;
mod worker;

pub use builds::{Batch, build_all};
pub use caches::closed_cache_folder;
pub use child::hurry_workers;
pub use job::{Choice, Drivers, Job, Program, in_parallel};
pub use whole::collect;
pub use worker::serve_if_worker;
