//! Collecting through worker processes. `docs/when-a-driver-fails.md` has the method.
//!
//! One `worker` runs the real loader, so that platforms are numbered as applications see them.
//! `watch` follows it to its end, and `supervise` restarts it past each fault. If the loader cannot
//! list platforms, `fallback` asks each driver `alone`; `retry` does so for a driver that crashed.

mod alone;
mod backends;
mod caches;
mod child;
mod fallback;
mod job;
mod messages;
mod pipes;
mod retry;
mod supervise;
mod watch;
mod whole;
mod worker;

pub use backends::ask_backends;
pub use job::{Choice, Drivers, Job, Program};
pub use supervise::run;
pub use whole::collect;
pub use worker::serve_if_worker;
