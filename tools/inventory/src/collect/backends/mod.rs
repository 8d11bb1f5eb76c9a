//! CUDA and Level Zero, whose devices answer the nearest OpenCL keys.
//!
//! `cuda` and `level_zero` are tables of those keys, in the terms of `api`. One `walk` serves both.

mod api;
mod cuda;
mod level_zero;
mod merge;
mod walk;

pub use merge::merge;
pub use walk::walk;
