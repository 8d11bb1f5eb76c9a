//! The bookkeeping of one device's objects: what is wanted, what exists, and releasing it all.

use super::{Id, Walk, lists};
use crate::collect::event::{Call, Event, Owner, Step};
use crate::model::{Failure, Kind};
use cl_info::types::ErrorCode;
use cl_info::{DeviceInfo, Info, LiveInfo, Query, Source, raw};
use std::ffi::CStr;

/// A handle or a value, or why there is none.
pub type Made<T = Id> = Result<T, String>;

type Release = Box<dyn FnOnce()>;

pub struct Maker<'w, 'p> {
    walk: &'w mut Walk<'p>,
    place: (usize, usize),
    pub platform: Id,
    pub device: Id,
    /// The older of the platform's and the device's OpenCL version.
    pub version: (u32, u32),
    extensions: String,
    /// With each object's C type and handle.
    to_release: Vec<(Kind, &'static str, Id, Release)>,
}

impl<'w, 'p> Maker<'w, 'p> {
    pub fn new(walk: &'w mut Walk<'p>, place: (usize, usize), platform: Id, device: Id) -> Self {
        let step = Step {
            owner: Owner::Platform(place.0),
            call: Call::Key(cl_info::PlatformInfo::Version.id()),
        };
        // SAFETY: the loader listed it.
        let of_platform = walk.step(step, || unsafe { raw::platform(platform) }.version().ok());
        let mut maker = Self {
            walk,
            place,
            platform,
            device,
            version: (1, 0),
            extensions: String::new(),
            to_release: Vec::new(),
        };
        let of_device = maker.device_says(DeviceInfo::Version, |info| info.version());
        maker.version = version_in(of_platform.ok().flatten()).min(version_in(of_device));
        maker.extensions =
            maker.device_says(DeviceInfo::Extensions, |info| info.extensions()).unwrap_or_default();
        maker
    }

    /// Asks a device key again, unless it is known to crash or stall.
    pub fn device_says<T>(
        &mut self,
        key: DeviceInfo,
        ask: impl FnOnce(LiveInfo<DeviceInfo>) -> cl_info::Result<T>,
    ) -> Option<T> {
        let step =
            Step { owner: Owner::Device(self.place.0, self.place.1), call: Call::Key(key.id()) };
        // SAFETY: its platform listed it.
        let info = unsafe { raw::device(self.device) };
        self.walk.step(step, || ask(info)).ok()?.ok()
    }

    pub fn wants(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|kind| self.walk.plan.kinds.contains(kind))
    }

    pub fn needs_version(&self, major: u32, minor: u32) -> Made<()> {
        (self.version >= (major, minor))
            .then_some(())
            .ok_or_else(|| format!("needs OpenCL {major}.{minor}"))
    }

    /// Checks that the device lists an extension with the command of `Q`.
    pub fn needs_extension<Q: Query>(&self) -> Made<()> {
        let wanted = Q::COMMAND.extensions();
        let is_listed = self.extensions.split_whitespace().any(|name| wanted.contains(&name));
        is_listed.then_some(()).ok_or_else(|| format!("needs {}", wanted.join(" or ")))
    }

    /// An extension's function.
    ///
    /// # Safety
    /// `F` must be a pointer to a function with its signature.
    pub unsafe fn function<F: Copy>(&mut self, kind: Kind, name: &CStr) -> Made<F> {
        self.needs_version(1, 2)?;
        let platform = self.platform;
        let lookup = || {
            Ok(lists::opencl().and_then(|cl| {
                cl.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr())
            }))
        };
        let address = self
            .call(kind, "clGetExtensionFunctionAddressForPlatform", lookup)?
            .filter(|address| !address.is_null());
        let address =
            address.ok_or_else(|| format!("the driver has no {}", name.to_string_lossy()))?;
        // SAFETY: the caller vouches for the type.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }

    /// Makes one call on behalf of `kind`.
    pub fn call<T>(
        &mut self,
        kind: Kind,
        function: &'static str,
        call: impl FnOnce() -> Result<T, i32>,
    ) -> Made<T> {
        let result =
            self.walk.call(self.owner(kind), function, call).map_err(|fault| fault.text())?;
        result.map_err(|code| {
            format!("{function} failed: {}", Failure::from(ErrorCode::from_raw(code)))
        })
    }

    /// Makes an object of the C type `c_type`, which lives until the maker is dropped.
    pub fn create<R>(
        &mut self,
        kind: Kind,
        (function, c_type): (&'static str, &'static str),
        create: impl FnOnce() -> Result<Id, i32>,
        release: impl FnOnce(Id) -> R + 'static,
    ) -> Made {
        let handle = self.call(kind, function, create)?;
        if handle.is_null() {
            return Err(format!("{function} returned null"));
        }
        self.walk.name(c_type, handle, kind.name().into());
        self.to_release.push((kind, c_type, handle, Box::new(move || drop(release(handle)))));
        Ok(handle)
    }

    /// Reports the keys of what was made, or why it was not.
    pub fn ask<T: Copy, Q: Query, S: Source>(
        &mut self,
        kind: Kind,
        made: &Made<T>,
        open: impl FnOnce(T) -> Info<Q, S>,
    ) {
        match made {
            Ok(made) => self.walk.keys(self.owner(kind), || open(*made)),
            Err(reason) => self.not_made(kind, reason),
        }
    }

    pub fn not_made(&mut self, kind: Kind, reason: &str) {
        self.report(kind, |owner| Event::Unavailable(owner, reason.into()));
    }

    pub fn report(&mut self, kind: Kind, event: impl FnOnce(Owner) -> Event) {
        if self.wants(&[kind]) {
            let event = event(self.owner(kind));
            (self.walk.report)(event);
        }
    }

    fn owner(&self, kind: Kind) -> Owner {
        Owner::Object(self.place.0, self.place.1, kind)
    }
}

impl Drop for Maker<'_, '_> {
    fn drop(&mut self) {
        while let Some((kind, c_type, handle, release)) = self.to_release.pop() {
            // A release that ended an earlier walk is left out.
            let _ = self.walk.call(self.owner(kind), "releasing an object", release);
            self.walk.names.remove(&(c_type, handle as u64));
        }
    }
}

/// The handle that a dependent kind needs, or a reason that points to the kind that lacks it.
pub fn needs<T: Copy>(kind: Kind, made: &Made<T>) -> Made<T> {
    made.clone()
        .map_err(|reason| format!("no {kind}: {}", reason.lines().next().unwrap_or_default()))
}

/// What cannot be read counts as the oldest.
fn version_in(text: Option<String>) -> (u32, u32) {
    let version = text.and_then(|text| crate::model::identity::opencl_version(&text));
    version.map_or((1, 0), |version| (version.major(), version.minor()))
}
