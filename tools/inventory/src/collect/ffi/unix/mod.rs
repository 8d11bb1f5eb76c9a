//! The system calls of Linux, Android and macOS.

pub mod account;
pub mod crash;
pub mod libraries;
pub mod process;
