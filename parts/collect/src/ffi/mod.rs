//! Every call into C: OpenCL, the other backends and the drivers' libraries.
//!
//! What this folder offers is safe to call. A handle owns its object and releases it when dropped.
//! No wrapper can keep a driver from crashing, which is why the walk runs in a worker process.

#![allow(unsafe_code)]

pub mod backend;
mod call;
mod context;
pub mod cuda;
pub mod driver;
mod extensions;
mod handle;
pub mod level_zero;
mod level_zero_types;
mod memory;
#[cfg(windows)]
pub mod one_driver;
mod platform;
mod program;

pub use call::has_function;
pub use context::{Context, Event, Queue, Sampler};
pub use extensions::{Accelerator, CommandBuffer, MutableCommand, Semaphore, Usm};
pub use handle::{Handle, ask_any_command};
pub use memory::{Buffer, Image, Pipe};
pub use platform::{Device, Platform, loader_info};
pub use program::{Kernel, Program};
