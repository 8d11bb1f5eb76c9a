//! The dynamic linker.

use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{CStr, c_void};

pub fn open(name: &str, binds_now: bool) -> Result<libloading::Library, libloading::Error> {
    let binding = if binds_now { RTLD_NOW } else { RTLD_LAZY };
    // SAFETY: it is a registered driver or a vendor's runtime, whose initialisers run in every
    // program that uses it.
    unsafe { Library::open(Some(name), binding | RTLD_LOCAL) }.map(Into::into)
}

pub fn is_loaded(name: &str) -> bool {
    handle_if_loaded(name).is_some()
}

/// Whether two names lead to one library that is loaded.
pub fn are_same(a: &str, b: &str) -> bool {
    a == b || handle_if_loaded(a).is_some_and(|handle| Some(handle) == handle_if_loaded(b))
}

fn handle_if_loaded(name: &str) -> Option<*mut c_void> {
    // SAFETY: with `RTLD_NOLOAD`, no code of the library runs.
    let library = unsafe { Library::open(Some(name), RTLD_LAZY | libc::RTLD_NOLOAD) };
    library.ok().map(Library::into_raw)
}

/// The path of the library that holds this address.
pub fn file_at(address: *const c_void) -> Option<String> {
    c_file_at(address).map(|path| path.to_string_lossy().into_owned())
}

/// As [`file_at`], without allocating. We unload no library, so the name stays valid.
pub fn c_file_at(address: *const c_void) -> Option<&'static CStr> {
    // SAFETY: `dladdr` takes any address, and on success leaves null or a C string as the name.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        let is_named = libc::dladdr(address, &mut found) != 0 && !found.dli_fname.is_null();
        is_named.then(|| CStr::from_ptr(found.dli_fname))
    }
}
