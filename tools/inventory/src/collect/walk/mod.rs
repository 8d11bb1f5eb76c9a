//! The walk over the machine, which decides every call into an OpenCL driver.
//!
//! Cheap and safe questions come first. Work that needs a context comes last.

mod devices;
mod extension_objects;
mod images;
mod kernel_test;
mod keys;
mod libraries;
mod machine;
mod maker;
mod new_commands;
mod not_made;
mod objects;
mod programs;
mod session;

pub use machine::walk;
