//! Windows: the facts about a host, their gathering, and the rules. The facts are plain data, so
//! a test on any system can make them up.

#[cfg(windows)]
pub mod gather;
mod gpus;
mod registry;
mod rules;
#[cfg(test)]
mod tests;

use cl_collect::windows::{DllDefect, Registration, Registrations};
pub use rules::judge;

/// What the doctor needs to know of Windows.
#[derive(Debug, Default)]
pub struct Windows {
    pub registrations: Registrations,
    /// Each `OpenCL.dll` that a program may load, in the order in which Windows looks.
    pub loaders: Vec<LoaderFile>,
    /// Drivers that this program could load, but that are registered where its loader does not look.
    pub misplaced: Vec<Registration>,
}

/// A copy of `OpenCL.dll`.
#[derive(Debug)]
pub struct LoaderFile {
    pub path: String,
    /// Whether it is in the system's folder, where GPU drivers put it.
    pub is_the_systems: bool,
    /// Why this program cannot load it.
    pub defect: Option<DllDefect>,
}
