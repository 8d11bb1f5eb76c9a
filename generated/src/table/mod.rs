//! The table of keys: a [`Command`] has a [`KeyInfo`] row for each.

mod key;
mod layout;
mod options;

pub use key::KeyInfo;
pub use layout::{Member, PropertyInfo};
pub use options::{Fetch, Input, Need, Unit};

/// A `clGet*Info` or `clSet*Info` command.
#[derive(Debug)]
pub struct Command {
    pub(crate) name: &'static str,
    pub(crate) module: &'static str,
    pub(crate) is_query: bool,
    pub(crate) parameters: &'static [&'static str],
    pub(crate) extensions: &'static [&'static str],
    pub(crate) forbidden: &'static [u32],
    /// The error code by which a driver says that it has no answers, and nothing is wrong.
    pub(crate) absent: Option<i32>,
    pub(crate) keys: &'static [KeyInfo],
}

impl Command {
    /// Such as `clGetDeviceInfo`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The module of this crate that has its keys, such as `device`.
    pub fn module(&self) -> &'static str {
        self.module
    }

    /// The extensions that have the command.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// Every key once, by number.
    pub fn keys(&self) -> &'static [KeyInfo] {
        self.keys
    }

    /// The key with this number.
    pub const fn key(&self, id: u32) -> Option<&'static KeyInfo> {
        match self.position(id) {
            Some(index) => Some(&self.keys[index]),
            None => None,
        }
    }

    /// The key with this C name or alias.
    pub fn key_named(&self, name: &str) -> Option<&'static KeyInfo> {
        self.keys.iter().find(|key| key.name == name || key.aliases.contains(&name))
    }

    /// False for a `clSet*Info` command.
    pub fn is_query(&self) -> bool {
        self.is_query
    }

    /// The C types of its parameters, but for the key and the output.
    pub fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// The numbers that must never be asked, since a driver then writes through pointers in the
    /// buffer or does other harm.
    pub fn forbidden(&self) -> &'static [u32] {
        self.forbidden
    }

    /// A binary search that generated constants can run while compiling.
    pub(crate) const fn position(&self, id: u32) -> Option<usize> {
        let (mut low, mut high) = (0, self.keys.len());
        while low < high {
            let middle = (low + high) / 2;
            if self.keys[middle].id == id {
                return Some(middle);
            } else if self.keys[middle].id < id {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        None
    }
}
