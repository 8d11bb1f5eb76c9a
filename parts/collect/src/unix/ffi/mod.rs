//! The system calls of Linux, Android and macOS.

#![allow(unsafe_code)]

pub mod crash;
pub mod interrupts;
pub mod libraries;
pub mod process;
