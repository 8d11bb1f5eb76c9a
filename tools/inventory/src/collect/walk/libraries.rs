//! Shared libraries: which one serves a platform, and why one serves none.

use super::{Id, lists};
use cl_info::raw;
use cl_info::types::ErrorCode;
use libloading::Library;
use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;

/// Loads the OpenCL library and returns its path.
pub fn load_opencl() -> Result<String, String> {
    cl3::load_library().as_ref().map_err(ToString::to_string)?;
    Ok(os::file_at(os::opencl_export(c"clGetPlatformIDs")).unwrap_or_else(|| "OpenCL".into()))
}

/// Whether a driver stands where a loader would.
pub fn opencl_is_a_driver() -> bool {
    !os::opencl_export(c"clIcdGetPlatformIDsKHR").is_null()
}

/// The file that holds the platform's dispatch table, if it has one.
///
/// # Safety
/// `platform` must be a platform, and `is_icd` only true if it is known to be an ICD's.
pub unsafe fn driver_of(platform: Id, is_icd: bool) -> Option<String> {
    // SAFETY: the caller vouches for it.
    let extensions = || unsafe { raw::platform(platform) }.extensions().ok();
    if !is_icd && !extensions()?.split_whitespace().any(|name| name == "cl_khr_icd") {
        return None;
    }
    // SAFETY: an ICD's handle starts with a pointer to its table, whose second slot is
    // `clGetPlatformInfo`. That serves where the table itself is on the heap.
    unsafe {
        let table = platform.cast::<*const *const c_void>().read();
        os::file_at(table.cast()).or_else(|| os::file_at(table.add(1).read()))
    }
}

pub fn are_same(a: &str, b: &str) -> bool {
    a == b || os::if_loaded(a).is_some_and(|a| Some(a) == os::if_loaded(b))
}

/// A loaded layer's `clGetLayerInfo`.
pub fn layer_function(name: &str) -> Result<*const c_void, String> {
    let was_loaded = cfg!(not(unix)) || os::if_loaded(name).is_some();
    let function = export(&*open(name)?, c"clGetLayerInfo")
        .ok_or("it has no clGetLayerInfo, so it is no layer")?;
    was_loaded.then_some(function).ok_or("the loader did not take it".into())
}

/// Repeats a loader's steps, which it does not report. `None` if the driver does serve a platform.
pub fn why_no_platform(name: &str, platforms: &[Id]) -> Option<String> {
    match own_platforms(name) {
        Ok(own) if own.iter().any(|platform| platforms.contains(platform)) => None,
        Ok(own) if own.is_empty() => Some("it loads, but has no platform on this machine".into()),
        Ok(_) => Some(
            "it has a platform, but the loader did not take it; does it list cl_khr_icd?".into(),
        ),
        Err(reason) => Some(reason),
    }
}

fn own_platforms(name: &str) -> Result<Vec<Id>, String> {
    type Lookup = unsafe extern "system" fn(*const c_char) -> Option<List>;
    type List = unsafe extern "system" fn(u32, *mut Id, *mut u32) -> i32;
    let missing = |function| format!("it has no {function}, so it is no OpenCL driver");
    let lookup = export(&*open(name)?, c"clGetExtensionFunctionAddress");
    let lookup = lookup.ok_or_else(|| missing("clGetExtensionFunctionAddress"))?;
    // SAFETY: `cl_khr_icd` gives both functions these signatures.
    let list = unsafe {
        std::mem::transmute::<*const c_void, Lookup>(lookup)(c"clIcdGetPlatformIDsKHR".as_ptr())
    };
    let list = list.ok_or_else(|| missing("clIcdGetPlatformIDsKHR"))?;
    let own = lists::handles(ErrorCode::PLATFORM_NOT_FOUND_KHR, |count, items, found| {
        // SAFETY: `handles` passes a list as long as it says.
        Some(unsafe { list(count, items, found) })
    });
    match own {
        // NVIDIA's word for it.
        Err(failure) if failure.code() == Some(ErrorCode::DEVICE_NOT_FOUND) => Ok(Vec::new()),
        own => own.map_err(|failure| format!("clIcdGetPlatformIDsKHR failed: {failure}")),
    }
}

/// Never closed, as drivers are apt to crash when they are unloaded.
fn open(name: &str) -> Result<ManuallyDrop<Library>, String> {
    // SAFETY: the loader is told to run this library's code already.
    let library = unsafe { Library::new(name) };
    let cause = |error: libloading::Error| {
        error.source().map_or_else(|| error.to_string(), ToString::to_string)
    };
    library.map(ManuallyDrop::new).map_err(cause)
}

fn export(library: &Library, name: &CStr) -> Option<*const c_void> {
    // SAFETY: the symbol is only taken as an address.
    unsafe { library.get::<*const c_void>(name) }.ok().map(|address| *address)
}

#[cfg(unix)]
mod os {
    use std::ffi::{CStr, CString, c_void};

    pub fn opencl_export(name: &CStr) -> *const c_void {
        // SAFETY: cl3 keeps the library open for the life of the process.
        super::lists::opencl().map_or(std::ptr::null(), |library| unsafe {
            libc::dlsym(library.into_raw(), name.as_ptr())
        })
    }

    pub fn file_at(address: *const c_void) -> Option<String> {
        // SAFETY: `dladdr` takes any address, and on success leaves null or a C string as the name.
        unsafe {
            let mut found: libc::Dl_info = std::mem::zeroed();
            let is_named = libc::dladdr(address, &mut found) != 0 && !found.dli_fname.is_null();
            is_named.then(|| CStr::from_ptr(found.dli_fname).to_string_lossy().into_owned())
        }
    }

    pub fn if_loaded(name: &str) -> Option<*mut c_void> {
        let name = CString::new(name).ok()?;
        // SAFETY: with `RTLD_NOLOAD` no code runs.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        (!handle.is_null()).then_some(handle)
    }
}

/// Elsewhere, platforms are put down to the OpenCL library itself.
#[cfg(not(unix))]
mod os {
    use std::ffi::{CStr, c_void};

    pub fn opencl_export(_: &CStr) -> *const c_void {
        std::ptr::null()
    }

    pub fn file_at(_: *const c_void) -> Option<String> {
        None
    }

    pub fn if_loaded(_: &str) -> Option<*mut c_void> {
        None
    }
}
