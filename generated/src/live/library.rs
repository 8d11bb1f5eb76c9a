//! Finding the OpenCL library. This is for cl-inventory, and is no part of the public API.

#[cfg(unix)]
use libloading::os::unix::Library;
#[cfg(windows)]
use libloading::os::windows::Library;
use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

const SYSTEM_NAME: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

/// Where the functions of this process come from, or why it has none. It is never unloaded.
static PROVIDER: OnceLock<Result<Provider, String>> = OnceLock::new();

/// What stands in for the library, if anything does.
static LOOKUP: OnceLock<fn(&CStr) -> *const c_void> = OnceLock::new();

static FOLLOWS_OPENCL3: AtomicBool = AtomicBool::new(true);

enum Provider {
    Exports(Library),
    /// A library that hands its functions out only through one of its own.
    Wrapper(unsafe extern "C" fn(*const c_char) -> *mut c_void),
}

/// The OpenCL library's function of this name, if it has one. The error is why no library loads.
pub fn export(name: &CStr) -> Result<Option<NonNull<c_void>>, &'static str> {
    if let Some(lookup) = LOOKUP.get() {
        return Ok(NonNull::new(lookup(name).cast_mut()));
    }
    match PROVIDER.get_or_init(find) {
        Ok(Provider::Exports(library)) => Ok(symbol(library, name)),
        // SAFETY: the wrapper takes a C string, and its library stays loaded.
        Ok(Provider::Wrapper(lookup)) => Ok(NonNull::new(unsafe { lookup(name.as_ptr()) })),
        Err(why) => Err(why),
    }
}

/// Takes every function from `lookup` from now on. False if a lookup was set before. Queries keep
/// the function that they found first, so this must come before any of them.
///
/// # Safety
/// `lookup` must return null or the OpenCL function of that name, which must stay loaded.
pub unsafe fn use_lookup(lookup: fn(&CStr) -> *const c_void) -> bool {
    LOOKUP.set(lookup).is_ok()
}

/// For a process that holds no object of opencl3's: OpenCL is then found in the same way whether
/// or not the build has that feature. It must come before any query.
pub fn ignore_opencl3() {
    FOLLOWS_OPENCL3.store(false, Ordering::Relaxed);
}

fn find() -> Result<Provider, String> {
    // opencl3's objects must go back to the library that made them.
    #[cfg(feature = "opencl3")]
    if FOLLOWS_OPENCL3.load(Ordering::Relaxed)
        && let Ok(library) = cl3::load_library()
    {
        // SAFETY: cl3 keeps the handle open, and a static is never dropped, so none closes it.
        return Ok(Provider::Exports(unsafe { Library::from_raw(library.into_raw() as _) }));
    }
    let variable = std::env::var("OPENCL_DYLIB_PATH").unwrap_or_default();
    let preferred: Vec<_> = variable.split(';').filter(|name| !name.is_empty()).collect();
    let mut usual = preferred.iter().chain([&SYSTEM_NAME]);
    let loaded = linked().or_else(|| usual.find_map(|name| already_loaded(name)));
    if let Some(library) = loaded.or_else(|| preferred.iter().find_map(|name| open(name).ok())) {
        return Ok(Provider::Exports(library));
    }

    let why = match open(SYSTEM_NAME) {
        Ok(library) => return Ok(Provider::Exports(library)),
        Err(why) => why,
    };
    // A library that is there but broken fails every other program too, so it must not be passed
    // over. The system's message then has its path, or the name of what it needs.
    let is_absent = why.contains(SYSTEM_NAME) && !why.contains(&format!("/{SYSTEM_NAME}"));
    if is_absent && let Some(provider) = other_names().iter().find_map(|name| vendors(name)) {
        return Ok(provider);
    }
    Err(format!("Could not open library: {why}"))
}

/// What the library is called on phones and boards, where it is often the driver itself.
fn other_names() -> Vec<String> {
    if cfg!(any(windows, target_os = "macos")) {
        return Vec::new();
    }
    let mut names = vec![String::from("libOpenCL.so")];
    if !cfg!(target_os = "android") {
        let drivers =
            ["libmali.so.1", "libmali.so", "libMali.so", "libPVROCL.so.1", "libPVROCL.so"];
        names.extend(drivers.map(String::from));
        return names;
    }
    let files = [
        "libOpenCL.so",
        "egl/libGLES_mali.so",
        "libmali.so",
        "libPVROCL.so",
        "libOpenCL_adreno.so",
        "libOpenCL-pixel.so",
        "libOpenCL-car.so",
    ];
    let lib = if cfg!(target_pointer_width = "64") { "lib64" } else { "lib" };
    for partition in ["/vendor", "/system/vendor"] {
        names.extend(files.map(|file| format!("{partition}/{lib}/{file}")));
    }
    names
}

/// The library of this name, if it loads and has OpenCL: some builds of these have only graphics.
fn vendors(name: &str) -> Option<Provider> {
    let library = open(name).ok()?;
    // SAFETY: Google's wrappers, on Pixel phones and in cars, define both with these signatures.
    let wrapper = unsafe {
        (library.get::<unsafe extern "C" fn()>(c"enableOpenCL"), library.get(c"loadOpenCLPointer"))
    };
    if let (Ok(enable), Ok(lookup)) = wrapper {
        std::mem::forget(library);
        // SAFETY: it takes no arguments, and must be called before any lookup.
        unsafe { enable() };
        return Some(Provider::Wrapper(*lookup));
    }
    symbol(&library, c"clGetPlatformIDs")?;
    Some(Provider::Exports(library))
}

fn open(name: &str) -> Result<Library, String> {
    // SAFETY: running an OpenCL library's initialisers is what every OpenCL program does.
    let opened = unsafe { Library::new(name) };
    opened.map_err(|error| error.source().unwrap_or(&error).to_string())
}

fn symbol(library: &Library, name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the symbol is only taken as an address.
    let address = unsafe { library.get::<*mut c_void>(name) }.ok()?;
    NonNull::new(*address)
}

/// The program itself, if it exports OpenCL or was linked with a library that does.
fn linked() -> Option<Library> {
    #[cfg(unix)]
    let program = Library::this();
    #[cfg(windows)]
    let program = Library::this().ok()?;
    symbol(&program, c"clGetPlatformIDs")?;
    Some(program)
}

#[cfg(unix)]
fn already_loaded(name: &str) -> Option<Library> {
    // SAFETY: with `RTLD_NOLOAD`, no code of the library runs.
    unsafe { Library::open(Some(name), libc::RTLD_LAZY | libc::RTLD_NOLOAD) }.ok()
}

#[cfg(windows)]
fn already_loaded(name: &str) -> Option<Library> {
    Library::open_already_loaded(name).ok()
}
