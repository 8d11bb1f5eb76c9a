//! Finding a command's function in the OpenCL library, and calling it.

use super::fetch::{self, Driver};
use super::library;
use crate::types::ErrorCode;
use crate::{
    ErrorKind, Info, Input, KeyInfo, LiveInfo, Need, PlatformInfo, Query, Source, Version,
};
use std::ffi::{CStr, c_char, c_void};
use std::fmt;
use std::marker::PhantomData;
use std::mem::transmute;
use std::ptr;

/// The last three arguments of every query.
#[derive(Debug)]
pub struct Out {
    pub size: usize,
    pub value: *mut u8,
    pub size_ret: *mut usize,
}

/// A command's C signature.
pub trait Call {
    type Arguments: Copy + fmt::Debug;

    /// # Safety
    /// `function` must be this command, and the arguments valid for it.
    unsafe fn call(function: *const c_void, arguments: Self::Arguments, key: u32, out: Out) -> i32;
}

/// The address of a command, or why there is none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Function(Result<usize, ErrorKind>);

impl Function {
    pub const MISSING: Self = Self(Err(ErrorKind::UnsupportedCommand));

    pub fn at(address: *const c_void) -> Self {
        if address.is_null() {
            return Self::MISSING;
        }
        Self(Ok(address as usize))
    }

    pub fn exported(name: &CStr) -> Self {
        match library::export(name) {
            Ok(Some(address)) => Self::at(address.as_ptr()),
            Ok(None) => Self::MISSING,
            Err(why) => Self(Err(ErrorKind::NoLibrary(why))),
        }
    }

    pub fn of_loader(name: &CStr) -> Self {
        type Lookup = unsafe extern "system" fn(*const c_char) -> *const c_void;
        Self::exported(c"clGetExtensionFunctionAddress").and_then(|lookup| {
            // SAFETY: that is the function's signature, and the name is a C string.
            Self::at(unsafe { transmute::<*const c_void, Lookup>(lookup)(name.as_ptr()) })
        })
    }

    /// # Safety
    /// `platform` must be null or a platform.
    pub unsafe fn of_platform(platform: *const c_void, name: &CStr) -> Self {
        type Lookup = unsafe extern "system" fn(*const c_void, *const c_char) -> *const c_void;
        if platform.is_null() {
            return Self::exported(name);
        }
        // SAFETY: the caller vouches for the platform.
        let info = unsafe { crate::raw::platform(platform) };
        if !is_at_least(info, Version::new(1, 2, 0)) {
            // The lookup for one platform came with 1.2; here it may be a null pointer.
            return Self::of_loader(name);
        }
        Self::exported(c"clGetExtensionFunctionAddressForPlatform").and_then(|lookup| {
            // SAFETY: that is the function's signature, and the arguments are valid.
            Self::at(unsafe { transmute::<*const c_void, Lookup>(lookup)(platform, name.as_ptr()) })
        })
    }

    fn and_then(self, next: impl FnOnce(*const c_void) -> Self) -> Self {
        self.0.map_or(self, |address| next(address as *const c_void))
    }

    /// Only `raw` calls this, and its callers vouch for the arguments.
    pub fn bind<'a, Q: Query>(self, arguments: Q::Arguments) -> LiveInfo<'a, Q> {
        let inputs = &[Input::LocalSize, Input::SubGroupCount];
        Info::new(Live { function: self, arguments, assumed: None, inputs, object: PhantomData })
    }
}

/// Whether the platform says that it has this version of OpenCL. The loader jumps through a
/// driver's table of functions without a check, and an older driver has nulls there, or a shorter
/// table.
pub(super) fn is_at_least(platform: LiveInfo<PlatformInfo>, wanted: Version) -> bool {
    let text = platform.version().unwrap_or_default();
    let number = text.strip_prefix("OpenCL ").unwrap_or_default();
    let end = number.find(|c: char| c != '.' && !c.is_ascii_digit()).unwrap_or(number.len());
    number[..end].parse::<Version>().is_ok_and(|version| version >= wanted)
}

/// The [`Source`] that asks a driver.
#[derive(Debug, Clone, Copy)]
pub struct Live<'a, Q: Call> {
    function: Function,
    arguments: Q::Arguments,
    /// What the caller has vouched that the object is.
    assumed: Option<Need>,
    /// What the command's input is valid as.
    inputs: &'static [Input],
    object: PhantomData<&'a ()>,
}

impl<Q: Query> LiveInfo<'_, Q> {
    /// Lets the keys that need `need` reach the driver. Without this they give
    /// [`ErrorKind::Needs`], since drivers follow a null pointer when they are asked of a plain
    /// object.
    ///
    /// ```no_run
    /// # let image = std::ptr::null();
    /// use cl_info::{Need, raw};
    ///
    /// // SAFETY: the image is alive, and was made from a VA-API surface.
    /// let info = unsafe { raw::image(image).assume(Need::VaApiSurface) };
    /// println!("plane {}", info.va_api_plane_intel()?);
    /// # Ok::<(), cl_info::Error>(())
    /// ```
    ///
    /// # Safety
    /// The object must be what `need` says.
    pub unsafe fn assume(mut self, need: Need) -> Self {
        self.source.assumed = Some(need);
        self
    }

    /// Keeps every key from the driver if `check` failed.
    #[cfg(feature = "opencl3")]
    pub(crate) fn only_if(mut self, check: Result<(), ErrorKind>) -> Self {
        // An earlier reason stands, such as that there is no library.
        if let Err(why) = check
            && self.source.function.0.is_ok()
        {
            self.source.function = Function(Err(why));
        }
        self
    }

    /// Keeps the keys that read any other input from the driver.
    #[cfg(feature = "opencl3")]
    pub(crate) fn with_inputs(mut self, inputs: &'static [Input]) -> Self {
        self.source.inputs = inputs;
        self
    }
}

impl<Q: Call> Live<'_, Q> {
    #[cold]
    fn check_needs(&self, key: &KeyInfo) -> Result<(), ErrorKind> {
        // A command that cannot be called lacks the key whatever the object is.
        self.function.0?;
        match (key.need, key.input) {
            (Some(need), _) if self.assumed != Some(need) => Err(ErrorKind::Needs(need)),
            (_, Some(input)) if !self.inputs.contains(&input) => Err(ErrorKind::NeedsInput(input)),
            _ => Ok(()),
        }
    }
}

impl<Q: Call> Source for Live<'_, Q> {
    #[inline(always)]
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind> {
        if key.need.is_some() || key.input.is_some() {
            self.check_needs(key)?;
        }
        fetch::answer(self, key, read)
    }

    #[inline(always)]
    fn answer_number<T>(
        &self,
        key: &KeyInfo,
        size: Option<usize>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, ErrorKind> {
        fetch::answer_of_size(self, key, size, read)
    }
}

impl<Q: Call> Driver for Live<'_, Q> {
    #[inline]
    fn call(&self, key: u32, buffer: &mut [u8], offered: usize) -> Result<usize, ErrorKind> {
        let function = self.function.0? as *const c_void;
        let mut size_ret = 0;
        let out = Out {
            size: offered.min(buffer.len()),
            value: if offered == 0 { ptr::null_mut() } else { buffer.as_mut_ptr() },
            size_ret: &mut size_ret,
        };
        // SAFETY: the function and arguments are those that `raw` was given, and the buffer is as
        // large as the driver is told. Where it holds pointers for the driver, `pointers` set them.
        let status = unsafe { Q::call(function, self.arguments, key, out) };
        match ErrorCode::from_raw(status) {
            ErrorCode::SUCCESS => Ok(size_ret),
            ErrorCode::INVALID_VALUE => Err(ErrorKind::Unsupported),
            code => Err(ErrorKind::Driver(code)),
        }
    }
}
