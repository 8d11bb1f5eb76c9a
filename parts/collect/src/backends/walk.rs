//! The walk over one backend. It reports the same events as OpenCL's, with the backend's library
//! in the place of the loader.

use super::api::{self, Api, Table};
use crate::event::{Bytes, Event, Listing, Owner, Place};
use crate::ffi::backend::Opened;
use crate::ffi::cuda::Cuda;
use crate::ffi::level_zero::LevelZero;
use crate::reporter::Reporter;
use cl_info::{Abi, Query};
use cl_machine::{Backend, Call, Cause, FailedCall, Failure};

pub fn walk(reporter: &Reporter, backend: Backend) {
    match backend {
        Backend::Cuda => walk_api::<Cuda>(reporter),
        Backend::LevelZero => walk_api::<LevelZero>(reporter),
        Backend::OpenCl | Backend::Hip | Backend::Host => {}
    }
}

fn walk_api<A: Api>(reporter: &Reporter) {
    let platforms = match start::<A>(reporter) {
        Ok(platforms) => platforms,
        Err(cause) => return reporter.report(Event::Unusable(Owner::Loader, cause)),
    };
    let no_drivers = vec![None; platforms.len()];
    reporter.report(Event::Listed(Listing { platforms: no_drivers, ..Listing::default() }));

    for (index, platform) in platforms.iter().enumerate() {
        if reporter.plan.abandoned.contains(&index) {
            continue;
        }
        let owner = Owner::Platform(index);
        ask_keys(reporter, owner, A::PLATFORM_KEYS, platform);
        let devices = call(reporter, owner, A::LIST_DEVICES, || A::devices(platform));
        reporter.report(Event::Devices(
            index,
            devices.as_ref().map(Vec::len).map_err(|failure| failure.0.clone()),
        ));
        for (number, device) in devices.unwrap_or_default().iter().enumerate() {
            let owner = Owner::Device(Place { platform: index, device: number });
            ask_keys(reporter, owner, A::DEVICE_KEYS, device);
        }
    }
}

/// Loads the library, initialises it, and lists its platforms.
fn start<A: Api>(reporter: &Reporter) -> Result<Vec<A::Platform>, Cause> {
    reporter.report(Event::Loaded(A::LIBRARY.into()));
    let opened = reporter.call(Owner::Loader, Call::Load, || Opened::open(A::LIBRARY));
    let opened = opened.map_err(|fault| Cause::LoadFailed { error: fault.to_string() })?;
    let library = opened.map_err(load_failed)?;
    if let Some(path) = library.path_of(A::INIT) {
        reporter.report(Event::Loaded(path));
    }
    let api = A::load(library).map_err(load_failed)?;

    let failed = |function, failure| Cause::ListingFailed(FailedCall::new(function, failure));
    call(reporter, Owner::Loader, A::INIT, || api.init()).map_err(|why| failed(A::INIT, why))?;
    call(reporter, Owner::Loader, A::LIST_PLATFORMS, || api.platforms())
        .map_err(|why| failed(A::LIST_PLATFORMS, why))
}

fn load_failed(error: libloading::Error) -> Cause {
    // The operating system's own words are in the source.
    let error = std::error::Error::source(&error).unwrap_or(&error).to_string();
    Cause::LoadFailed { error }
}

fn ask_keys<K: Query, T>(reporter: &Reporter, owner: Owner, table: Table<K, T>, subject: &T) {
    for group in table {
        for &(key, read) in group.keys {
            let key = key.info();
            let value = call(reporter, owner, group.function, || read(subject));
            let outcome = value.and_then(|value| {
                let misfit = || Failure::malformed(format!("{value} does not fit the key's type"));
                key.encode(&value, Abi::NATIVE, |_| None).map(Bytes).ok_or_else(misfit)
            });
            reporter.report(Event::Answer(owner, key.id(), outcome.map_err(|failure| failure.0)));
        }
    }
}

/// The error is the function's own, or the fault with which it ended an earlier walk.
fn call<T>(
    reporter: &Reporter,
    owner: Owner,
    function: &str,
    run: impl FnOnce() -> api::Result<T>,
) -> Result<T, Failure> {
    Ok(reporter.call(owner, Call::Function(function.into()), run)??)
}
