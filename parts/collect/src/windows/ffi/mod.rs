//! The system calls of Windows.

#![allow(unsafe_code)]

pub mod adapters;
pub mod crash;
pub mod devices;
mod dxgi;
pub mod libraries;
pub mod process;
mod strings;
pub mod system;
