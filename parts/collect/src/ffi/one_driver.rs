//! A stand-in for the loader that knows one driver, or none.
//!
//! No variable keeps Windows's loader from loading every registered driver. So a worker that is to
//! ask one of them alone takes OpenCL's functions straight from that driver's dispatch table.

use super::call::{Id, typed};
use super::driver::SharedLibrary;
use cl_info::types::ErrorCode;
use cl_info::{library, sys};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null;
use std::sync::{LazyLock, OnceLock};

/// What a driver of `cl_khr_icd` 2.0 has in its table's first slot: "OPENCL31", or its second half.
const ICD_2_TAG: usize = 0x4f50_454e_434c_3331_u64 as usize;

static NAME: OnceLock<String> = OnceLock::new();
/// As under a loader, the driver is loaded when platforms are first listed.
static DRIVER: LazyLock<Option<Driver>> = LazyLock::new(|| Driver::open(NAME.get()?));

struct Driver {
    library: SharedLibrary,
    /// Their addresses. There is at least one.
    platforms: Vec<usize>,
}

/// From now on, OpenCL is this driver and no other.
pub fn use_only(driver: Option<&str>) {
    if let Some(name) = driver {
        NAME.get_or_init(|| name.into());
    }
    // SAFETY: `function` returns null or the function of that name, and the driver stays loaded.
    unsafe { library::use_lookup(function) };
}

fn function(name: &CStr) -> *const c_void {
    if name == sys::clGetPlatformIDs.name() {
        return list_platforms as *const c_void;
    }
    match DRIVER.as_ref() {
        Some(driver) => driver.function(driver.platforms[0] as Id, name),
        None => null(),
    }
}

unsafe extern "system" fn list_platforms(room: u32, out: *mut Id, count: *mut u32) -> i32 {
    let Some(Driver { platforms, .. }) = DRIVER.as_ref() else {
        return ErrorCode::PLATFORM_NOT_FOUND_KHR.as_raw();
    };
    // SAFETY: `count` is null or writable, and `out` has room for `room` handles.
    unsafe {
        if !count.is_null() {
            count.write(platforms.len() as u32);
        }
        for (index, &platform) in platforms.iter().take(room as usize).enumerate() {
            out.add(index).write(platform as Id);
        }
    }
    ErrorCode::SUCCESS.as_raw()
}

impl Driver {
    /// `None` where a loader would drop it. The walk then finds out why.
    fn open(name: &str) -> Option<Self> {
        let library = SharedLibrary::open(name, true).ok()?;
        let offered = library.platforms().ok()?;
        let mut driver = Self { library, platforms: Vec::new() };
        for platform in offered {
            if driver.has_suffix(platform) {
                driver.platforms.push(platform as usize);
            }
        }
        (!driver.platforms.is_empty()).then_some(driver)
    }

    /// The loader takes only a platform that answers this key.
    fn has_suffix(&self, platform: Id) -> bool {
        let address = self.function(platform, sys::clGetPlatformInfo.name());
        // SAFETY: the driver gave the address for this function's name.
        let Ok(ask) = (unsafe { typed(sys::clGetPlatformInfo, address.cast_mut()) }) else {
            return false;
        };
        let (key, mut size) = (cl_info::platform::ICD_SUFFIX_KHR.info().id(), 0);
        // SAFETY: the platform is the driver's own, and the call only stores a size.
        unsafe { ask(platform, key, 0, std::ptr::null_mut(), &mut size) == 0 }
    }

    fn function(&self, platform: Id, name: &CStr) -> *const c_void {
        let Some(slot) = sys::dispatch_slot(name) else { return null() };
        if name == sys::clGetExtensionFunctionAddress.name() {
            return self.library.export(name);
        }
        // SAFETY: the handle of an ICD's platform starts with a pointer to its table.
        let table = unsafe { platform.cast::<*const *const c_void>().read() };
        if table.is_null() {
            return null();
        }
        // SAFETY: every table has a first slot.
        if unsafe { table.read() } as usize != ICD_2_TAG {
            // SAFETY: a loader reads the same slot when a program calls this function.
            return unsafe { table.add(slot).read() };
        }
        type Lookup = unsafe extern "system" fn(Id, *const c_char) -> *const c_void;
        let lookup = self.library.lookup(c"clIcdGetFunctionAddressForPlatformKHR");
        // SAFETY: `cl_khr_icd` 2.0 gives the function this signature.
        match unsafe { std::mem::transmute::<Id, Option<Lookup>>(lookup) } {
            // SAFETY: the platform is the driver's own, and the name is a C string.
            Some(lookup) => unsafe { lookup(platform, name.as_ptr()) },
            None => null(),
        }
    }
}
