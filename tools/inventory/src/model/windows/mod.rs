//! Facts about a Windows host. They are plain data, so a test on any system can make them up.

mod registrations;
#[cfg(test)]
pub mod tests;

#[cfg_attr(not(windows), allow(unused_imports))]
pub use registrations::{
    Data, DeviceNode, DisplayDevice, Registration, Registrations, RegistryKey, Value,
};

use std::fmt;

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

/// Why Windows cannot load a DLL, as far as its file shows.
#[derive(Debug, Clone, PartialEq)]
pub enum DllDefect {
    Missing,
    /// The DLL, or one that it imports, is no DLL.
    Damaged {
        file: String,
    },
    /// The DLL, or one that it imports, is built for another processor than this program is.
    WrongMachine {
        file: String,
        machine: &'static str,
        wanted: &'static str,
    },
    /// It imports a DLL that is nowhere on the search path.
    Lacks {
        dependency: String,
        needed_by: String,
    },
}

impl fmt::Display for DllDefect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("there is no such file"),
            Self::Damaged { file } => write!(f, "{file} is no DLL, or is damaged"),
            Self::WrongMachine { file, machine, wanted } => {
                write!(f, "{file} is built for {machine}, and this program for {wanted}")
            }
            Self::Lacks { dependency, needed_by } => {
                write!(f, "{needed_by} imports {dependency}, which is not on the search path")
            }
        }
    }
}
