//! The system calls of Windows.

pub mod adapters;
pub mod crash;
pub mod devices;
mod dxgi;
pub mod libraries;
pub mod process;
mod strings;
pub mod system;
