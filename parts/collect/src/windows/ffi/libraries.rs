//! Windows's loader of DLLs.

use super::strings::{from_wide, to_wide};
use libloading::os::windows::{
    LOAD_LIBRARY_SEARCH_SYSTEM32, LOAD_WITH_ALTERED_SEARCH_PATH, Library,
};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
    GetModuleFileNameW, GetModuleHandleExW, GetModuleHandleW,
};

/// As Khronos's loader does, it looks for the DLL's dependencies beside it.
pub fn open(name: &str, _binds_now: bool) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: it is a registered driver or a vendor's runtime, whose initialisers run in every
    // program that uses it.
    unsafe { Library::load_with_flags(name, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

pub fn is_loaded(name: &str) -> bool {
    loaded(name).is_some()
}

/// Whether two names lead to one DLL, as a bare name and a path may.
pub fn are_same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || loaded(a).is_some_and(|module| Some(module) == loaded(b))
}

fn loaded(name: &str) -> Option<HMODULE> {
    // SAFETY: the name is a wide string, and the call loads nothing.
    let module = unsafe { GetModuleHandleW(to_wide(name).as_ptr()) };
    (!module.is_null()).then_some(module)
}

/// The path of the DLL that is mapped at an address.
pub fn file_at(address: *const c_void) -> Option<String> {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut path) = (null_mut(), [0; 2048]);
    // SAFETY: with these flags the address is only compared, and the buffer is as long as it says.
    let is_named = unsafe {
        !address.is_null()
            && GetModuleHandleExW(flags, address.cast(), &mut module) != 0
            && GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32) != 0
    };
    is_named.then(|| from_wide(&path))
}

/// A function that not every Windows has, or whose DLL is too slow to load in every run.
///
/// # Safety
/// `F` must be that function's pointer type.
pub unsafe fn system_function<F: Copy>(dll: &str, name: &CStr) -> Option<F> {
    // SAFETY: it is one of the system's DLLs, and stays loaded. The caller vouches for the type.
    unsafe {
        let library =
            ManuallyDrop::new(Library::load_with_flags(dll, LOAD_LIBRARY_SEARCH_SYSTEM32).ok()?);
        library.get::<F>(name).ok().map(|function| *function)
    }
}
