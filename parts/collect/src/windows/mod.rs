//! Windows, whose loader finds drivers through the registry and cannot be told to skip any.
//!
//! `registrations` and [`DllDefect`] are plain data, so a test on any system can make them up.

#[cfg(windows)]
pub mod dll;
#[cfg(windows)]
pub mod ffi;
#[cfg(windows)]
pub(crate) mod os;
mod registrations;
#[cfg(windows)]
pub mod registry;
#[cfg(test)]
mod tests;

pub use registrations::{
    Data, DeviceNode, DisplayDevice, Registration, Registrations, RegistryKey, Value,
};
use std::fmt;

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
