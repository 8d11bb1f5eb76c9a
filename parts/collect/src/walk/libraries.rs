//! Which library serves each platform, and why a registered one serves none.

use crate::event::{Event, Listing, Owner};
use crate::ffi::driver::{self, SharedLibrary};
use crate::ffi::{
    Handle, Platform, {self},
};
use crate::os;
use crate::registration::{Loader, Registration};
use crate::reporter::Reporter;
use cl_info::types::ErrorCode;
use cl_info::{LayerInfo, LiveInfo, sys};
use cl_machine::{Call, Cause, FailedCall, Failure};
use std::ffi::CStr;

pub struct Libraries {
    pub listing: Listing,
    is_ocl_icd: bool,
    /// The positions of the soundly registered drivers that serve no platform.
    idle: Vec<usize>,
}

impl Libraries {
    /// `path` is the OpenCL library's, which may be a loader or the driver itself.
    pub fn find(reporter: &Reporter, path: &str, platforms: &[Platform]) -> Self {
        let call = Call::Function("clGetICDLoaderInfoOCLICD".into());
        let vendor = reporter.call(Owner::Loader, call, || ffi::loader_info().vendor().ok());
        let loader = Loader { path, vendor: vendor.ok().flatten(), environment: &[] };

        let mut files = Vec::new();
        for &platform in platforms {
            let call = Call::Function("clGetPlatformInfo".into());
            let find = || driver::file_of(platform, loader.vendor.is_some());
            let file = reporter.call(Owner::Loader, call, find).ok().flatten();
            files.push(file.unwrap_or_else(|| path.into()));
        }

        let is_a_driver = files.iter().any(|file| file == path)
            || ffi::has_function(sys::clIcdGetPlatformIDsKHR.name());
        let mut listing = Listing::default();
        if loader.vendor.is_some() || !is_a_driver {
            listing.layers = os::layers(&loader);
            listing.drivers = os::drivers(&loader);
        }

        let serves = |driver: &Registration, file: &str| {
            driver.defect.is_none() && driver::are_same(&driver.library, file)
        };
        for (file, &platform) in files.iter_mut().zip(platforms) {
            if !listing.drivers.iter().any(|driver| serves(driver, file))
                && let Some(front) = forwarder(reporter, &listing.drivers, platform)
            {
                *file = front;
            }
        }
        for file in &files {
            let known = listing.drivers.iter().position(|driver| serves(driver, file));
            listing.platforms.push(Some(known.unwrap_or(listing.drivers.len())));
            if known.is_none() {
                listing.drivers.push(Registration::new(file, None));
            }
        }
        let mut idle = Vec::new();
        for (index, driver) in listing.drivers.iter().enumerate() {
            if driver.defect.is_none() && !files.iter().any(|file| serves(driver, file)) {
                idle.push(index);
            }
        }
        Self { listing, is_ocl_icd: loader.is_ocl_icd(), idle }
    }

    /// The layers that the loader took, by position. It reports why it did not take the others.
    pub fn open_layers(&self, reporter: &Reporter) -> Vec<(usize, LiveInfo<'static, LayerInfo>)> {
        let mut layers = Vec::new();
        for (index, layer) in self.listing.layers.iter().enumerate() {
            if layer.defect.is_some() {
                continue;
            }
            let owner = Owner::Layer(index);
            match reporter.call(owner, Call::Load, || self.open_layer(&layer.library)) {
                Ok(Ok(info)) => layers.push((index, info)),
                Ok(Err(cause)) => reporter.report(Event::Unusable(owner, cause)),
                // The fault is recorded already.
                Err(_) => {}
            }
        }
        layers
    }

    pub fn explain_idle_drivers(&self, reporter: &Reporter, platforms: &[Platform]) {
        for &index in &self.idle {
            let (owner, name) = (Owner::Driver(index), &self.listing.drivers[index].library);
            let check = || self.check_driver(name, platforms);
            if let Ok(Err(cause)) = reporter.call(owner, Call::ProbeDriver, check) {
                reporter.report(Event::Unusable(owner, cause));
            }
        }
    }

    fn open_layer(&self, name: &str) -> Result<LiveInfo<'static, LayerInfo>, Cause> {
        let was_loaded = driver::is_loaded(name);
        let info = self.open(name)?.layer_info().ok_or(Cause::NotALayer)?;
        if was_loaded { Ok(info) } else { Err(Cause::LayerNotTaken) }
    }

    /// Repeats a loader's steps, since a loader does not say at which one it dropped a driver.
    fn check_driver(&self, name: &str, listed: &[Platform]) -> Result<(), Cause> {
        let missing = |function: &CStr| Cause::EntryPointMissing {
            function: function.to_string_lossy().into(),
        };
        let library = self.open(name)?;
        let lookup = sys::clGetExtensionFunctionAddress.name();
        if !library.exports(lookup) {
            return Err(missing(lookup));
        }
        let list = sys::clIcdGetPlatformIDsKHR.name();
        if !library.looks_up(list) {
            return Err(missing(list));
        }
        let own = match library.platforms() {
            Ok(own) if own.is_empty() => return Err(Cause::NoPlatform),
            Ok(own) => own,
            Err(failure) if means_no_hardware(name, &failure) => return Err(Cause::NoPlatform),
            Err(failure) => {
                return Err(Cause::ListingFailed(FailedCall::new(
                    &list.to_string_lossy(),
                    failure,
                )));
            }
        };
        if listed.iter().any(|platform| own.contains(&platform.id())) {
            return Ok(());
        }
        // Khronos's loader finds this one in the platform's dispatch table.
        let info = sys::clGetPlatformInfo.name();
        if self.is_ocl_icd && !library.exports(info) && !library.looks_up(info) {
            return Err(missing(info));
        }
        Err(Cause::PlatformNotTaken)
    }

    /// ocl-icd binds a library's functions when they are first called, and Khronos's at once.
    fn open(&self, name: &str) -> Result<SharedLibrary, Cause> {
        SharedLibrary::open(name, !self.is_ocl_icd).map_err(|error| os::load_cause(name, &error))
    }
}

/// The registered library that offers a platform whose code is in another, unregistered one.
fn forwarder(reporter: &Reporter, drivers: &[Registration], platform: Platform) -> Option<String> {
    let offers_it = |name: &str| {
        let library =
            driver::is_loaded(name).then(|| SharedLibrary::open(name, false).ok()).flatten();
        library.and_then(|it| it.platforms().ok()).is_some_and(|own| own.contains(&platform.id()))
    };
    let find =
        || drivers.iter().find(|driver| driver.defect.is_none() && offers_it(&driver.library));
    reporter.call(Owner::Loader, Call::ProbeDriver, find).ok()?.map(|driver| driver.library.clone())
}

/// The errors that NVIDIA's and Intel's GPU drivers give on a machine without their GPUs.
fn means_no_hardware(library: &str, failure: &Failure) -> bool {
    match failure.code() {
        Some(ErrorCode::DEVICE_NOT_FOUND) => true,
        Some(ErrorCode::OUT_OF_HOST_MEMORY) => library.contains("igdrcl"),
        _ => false,
    }
}
