//! The system calls of Windows.

pub mod libraries;
pub mod process;
