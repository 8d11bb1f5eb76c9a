//! The walk over the machine, which decides every call into an OpenCL driver.
//!
//! Cheap and safe questions come first. Work that needs a context comes last.

mod build;
mod devices;
mod extension_objects;
mod factory;
mod images;
mod kernel_test;
mod keys;
mod libraries;
mod machine;
mod new_commands;
mod objects;
mod obstacle;
mod programs;
mod session;
mod test_programs;

pub use machine::walk;
