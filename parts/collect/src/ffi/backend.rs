//! What the CUDA and Level Zero libraries share: how they are loaded, and their strings.

#[cfg(unix)]
use crate::unix::ffi::libraries as system;
#[cfg(windows)]
use crate::windows::ffi::libraries as system;
use libloading::{Error, Library};
use std::ffi::c_void;

/// A library that stays loaded, since a driver that has started threads cannot be unloaded safely.
#[derive(Clone, Copy)]
pub struct Opened(&'static Library);

impl Opened {
    pub fn open(name: &str) -> Result<Self, Error> {
        Ok(Self(Box::leak(Box::new(system::open(name, false)?))))
    }

    /// The path of the file that holds this function.
    pub fn path_of(self, function: &str) -> Option<String> {
        // SAFETY: the symbol is only taken as an address.
        system::file_at(unsafe { self.function::<*const c_void>(function) }.ok()?)
    }

    /// # Safety
    /// `F` must be the type of the function `name`.
    pub(super) unsafe fn function<F: Copy>(self, name: &str) -> Result<F, Error> {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        Ok(*unsafe { self.0.get::<F>(name) }?)
    }
}

/// The text in a buffer, up to its terminator if it has one.
pub fn c_text(buffer: &[u8]) -> String {
    let length = buffer.iter().position(|&byte| byte == 0).unwrap_or(buffer.len());
    String::from_utf8_lossy(&buffer[..length]).into_owned()
}
