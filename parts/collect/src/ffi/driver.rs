//! The shared libraries of the loader, the drivers and the layers.

use super::call::{Id, handles, typed};
use super::handle::Handle;
use super::platform::Platform;
#[cfg(unix)]
use crate::unix::ffi::libraries as system;
#[cfg(windows)]
use crate::windows::ffi::libraries as system;
use cl_info::types::ErrorCode;
use cl_info::{LayerInfo, LiveInfo, library, raw, sys};
use cl_machine::Failure;
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
pub use system::{are_same, is_loaded};

/// Loads the OpenCL library, and returns its path or why there is none.
pub fn load_opencl() -> Result<String, &'static str> {
    let function = library::export(sys::clGetPlatformIDs.name())?;
    let path = function.and_then(|function| system::file_at(function.as_ptr()));
    Ok(path.unwrap_or_else(|| "OpenCL".into()))
}

/// The file that holds a platform's dispatch table. `None` for a platform that has no table.
///
/// `is_behind_loader` may be true only if the OpenCL library has said that it is a loader.
pub fn file_of(platform: Platform, is_behind_loader: bool) -> Option<String> {
    if !is_behind_loader {
        let extensions = platform.info().extensions().ok()?;
        extensions.split_whitespace().find(|&name| name == "cl_khr_icd")?;
    }
    // SAFETY: the handle of an ICD's platform starts with a pointer to its table.
    let table = unsafe { platform.id().cast::<*const *const c_void>().read() };
    if table.is_null() {
        return None;
    }
    // A table on the heap belongs to no file, but the functions in it do.
    let slot = sys::clGetPlatformInfo.dispatch_slot()?;
    // SAFETY: every table has that slot, since a loader calls it.
    system::file_at(table.cast()).or_else(|| system::file_at(unsafe { table.add(slot).read() }))
}

/// A driver or a layer. It is never closed, as drivers are apt to crash when they are unloaded.
pub struct SharedLibrary(ManuallyDrop<libloading::Library>);

impl SharedLibrary {
    /// With `binds_now`, a function that the library needs and nothing defines is an error.
    pub fn open(name: &str, binds_now: bool) -> Result<Self, libloading::Error> {
        system::open(name, binds_now).map(|library| Self(ManuallyDrop::new(library)))
    }

    pub fn exports(&self, name: &CStr) -> bool {
        !self.export(name).is_null()
    }

    /// Whether its `clGetExtensionFunctionAddress` knows this function.
    pub fn looks_up(&self, name: &CStr) -> bool {
        !self.lookup(name).is_null()
    }

    /// The addresses of the platforms that a driver offers to a loader.
    pub fn platforms(&self) -> Result<Vec<Id>, Failure> {
        let function = sys::clIcdGetPlatformIDsKHR;
        // SAFETY: the driver returned the address for this function's name.
        let list = unsafe { typed(function, self.lookup(function.name())) }?;
        handles(ErrorCode::PLATFORM_NOT_FOUND_KHR, |room, items, count| {
            // SAFETY: `handles` passes a list as long as it says.
            unsafe { list(room, items, count) }
        })
    }

    /// `None` if it is no layer.
    pub fn layer_info(&self) -> Option<LiveInfo<'static, LayerInfo>> {
        let function = self.export(c"clGetLayerInfo");
        // SAFETY: it is the library's `clGetLayerInfo`, and the library stays loaded.
        (!function.is_null()).then(|| unsafe { raw::layer(function) })
    }

    pub(super) fn export(&self, name: &CStr) -> Id {
        // SAFETY: the symbol is only taken as an address.
        unsafe { self.0.get::<Id>(name) }.map_or(null_mut(), |address| *address)
    }

    pub(super) fn lookup(&self, name: &CStr) -> Id {
        let function = sys::clGetExtensionFunctionAddress;
        // SAFETY: a driver exports this function with the registry's signature.
        match unsafe { typed(function, self.export(function.name())) } {
            // SAFETY: the name is a C string.
            Ok(lookup) => unsafe { lookup(name.as_ptr()) },
            Err(_) => null_mut(),
        }
    }
}
