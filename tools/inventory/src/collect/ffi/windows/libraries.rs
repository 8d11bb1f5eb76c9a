//! Windows's loader of DLLs.

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use std::ffi::c_void;

/// As Khronos's loader does, it looks for the DLL's dependencies beside it.
pub fn open(name: &str, _binds_now: bool) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the loader is told to run this library's code already.
    unsafe { Library::load_with_flags(name, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

pub fn is_loaded(name: &str) -> bool {
    Library::open_already_loaded(name).is_ok()
}

pub fn are_same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

pub fn file_at(_address: *const c_void) -> Option<String> {
    None
}
