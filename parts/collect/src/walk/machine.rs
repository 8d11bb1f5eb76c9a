//! The order of the walk.

use super::devices;
use super::keys::ask_keys;
use super::libraries::Libraries;
use crate::event::{Event, Owner, Place};
use crate::ffi::{Device, Platform};
use crate::plan::Places;
use crate::reporter::Reporter;
use crate::{ffi, os};
use cl_info::{DeviceInfo, Info, KeyInfo, Query, Source};
use cl_machine::{Call, Cause, FailedCall, Kind, Reference};

/// `choose` names the devices to work on. It is called once they have answered their keys, since
/// a selector needs those answers.
pub fn walk(reporter: &Reporter, choose: impl FnOnce() -> Places) {
    crate::registration::remember_variables();
    let (path, platforms) = match open_loader(reporter) {
        Ok(opened) => opened,
        Err(cause) => return reporter.report(Event::Unusable(Owner::Loader, cause)),
    };
    let libraries = Libraries::find(reporter, &path, &platforms);
    reporter.report(Event::Listed(libraries.listing.clone()));

    let mut devices = Vec::new();
    for (index, platform) in platforms.iter().enumerate() {
        reporter.name(None, platform, Reference::Platform(index));
        if !reporter.plan.abandoned.contains(&index) {
            devices.extend(list_devices(reporter, index, *platform));
        }
    }
    for (place, device) in &devices {
        reporter.name(None, device, Reference::Device(place.device));
    }

    ask(reporter, Owner::Loader, ffi::loader_info);
    for (index, platform) in platforms.iter().enumerate() {
        if !reporter.plan.abandoned.contains(&index) {
            ask(reporter, Owner::Platform(index), || platform.info());
        }
    }
    for (place, device) in &devices {
        ask(reporter, Owner::Device(*place), || device.info());
    }
    for (index, info) in libraries.open_layers(reporter) {
        ask(reporter, Owner::Layer(index), || info);
    }
    libraries.explain_idle_drivers(reporter, &platforms);

    if reporter.plan.request.works_on_devices() {
        reporter.report(Event::Choosing);
        let chosen = choose();
        devices.retain(|(place, _)| chosen.contains(place));
        devices::work_on(reporter, &devices);
    }
}

/// The path of the OpenCL library, and its platforms.
fn open_loader(reporter: &Reporter) -> Result<(String, Vec<Platform>), Cause> {
    // A fault in either call ends the whole run, so no plan forbids them.
    let loaded = reporter.call(Owner::Loader, Call::Load, ffi::driver::load_opencl);
    let loaded = loaded.map_err(|fault| Cause::LoadFailed { error: fault.to_string() })?;
    let path = loaded.map_err(|error| Cause::LoadFailed { error: error.into() })?;
    reporter.report(Event::Loaded(path.clone()));
    os::hide_other_drivers();

    match reporter.call(Owner::Loader, Call::ListPlatforms, Platform::list) {
        Ok(Ok(platforms)) => Ok((path, platforms)),
        Ok(Err(failure)) | Err(failure) => {
            Err(Cause::ListingFailed(FailedCall::new("clGetPlatformIDs", failure)))
        }
    }
}

fn list_devices(reporter: &Reporter, index: usize, platform: Platform) -> Vec<(Place, Device)> {
    match reporter.call(Owner::Platform(index), Call::ListDevices, || platform.devices()) {
        Ok(Ok(devices)) => {
            reporter.report(Event::Devices(index, Ok(devices.len())));
            let places = (0..).map(|device| Place { platform: index, device });
            places.zip(devices).collect()
        }
        Ok(Err(failure)) | Err(failure) => {
            reporter.report(Event::Devices(index, Err(failure.0)));
            Vec::new()
        }
    }
}

fn ask<Q: Query, S: Source>(reporter: &Reporter, owner: Owner, open: impl FnOnce() -> Info<Q, S>) {
    let wanted: &[KeyInfo] = match owner.kind() {
        Some(kind) if reporter.plan.request.kinds.contains(&kind) => Q::COMMAND.keys(),
        // Filter strings need each device's type.
        Some(Kind::Device) => std::slice::from_ref(DeviceInfo::Type.info()),
        _ => &[],
    };
    // A loader or a layer that has no keys still works.
    let _ = ask_keys(reporter, owner, wanted, open);
}
