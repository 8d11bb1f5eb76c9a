//! The walk over the machine: every call into a driver is made from here.
//!
//! Cheap, safe questions come first, and objects last.

mod extension_objects;
mod images;
mod libraries;
pub mod lists;
mod maker;
mod objects;
mod programs;

use super::event::{Call, Event, Named, Owner, Places, Plan, Step};
use super::registered::{Entry, Loader, VARIABLES};
use crate::model::{Answer, Failure, Kind};
use cl_info::{DeviceInfo, Info, KeyInfo, Query, Source, raw};
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::LazyLock;

pub type Id = *mut c_void;

struct Walk<'a> {
    plan: &'a Plan,
    report: &'a mut dyn FnMut(Event),
    /// What to call a handle, by its C type and address.
    names: HashMap<(&'static str, u64), String>,
}

/// `choose` is asked once the devices have answered, as a selector needs those answers.
pub fn walk(plan: &Plan, report: &mut dyn FnMut(Event), choose: impl FnOnce() -> Places) {
    LazyLock::force(&VARIABLES);
    let mut walk = Walk { plan, report, names: HashMap::new() };
    if let Err(reason) = walk.machine(choose) {
        (walk.report)(Event::Unavailable(Owner::Loader, reason));
    }
    (walk.report)(Event::Finished);
}

impl Walk<'_> {
    fn machine(&mut self, choose: impl FnOnce() -> Places) -> Result<(), String> {
        let path = self
            .call(Owner::Loader, "dlopen", libraries::load_opencl)
            .map_err(|fault| fault.text())??;
        (self.report)(Event::Loaded(path.clone()));
        let platforms = self
            .call(Owner::Loader, "clGetPlatformIDs", lists::platforms)
            .and_then(|listed| listed);
        let platforms =
            platforms.map_err(|failure| format!("clGetPlatformIDs failed: {failure}"))?;
        let (layers, idle_drivers) = self.registrations(&path, &platforms);

        let mut served = Vec::new();
        for (index, &platform) in platforms.iter().enumerate() {
            self.name("cl_platform_id", platform, format!("platform {index}"));
            if !self.plan.abandoned.contains(&index) {
                served.push((index, platform, self.devices(index, platform)));
            }
        }
        // SAFETY: the command takes no object.
        self.keys(Owner::Loader, || unsafe { raw::icd_loader_oclicd() });
        for &(index, platform, _) in &served {
            // SAFETY: the loader listed it.
            self.keys(Owner::Platform(index), || unsafe { raw::platform(platform) });
        }
        let devices = served.iter().flat_map(|(p, platform, devices)| {
            devices.iter().enumerate().map(|(d, &device)| (*p, d, *platform, device))
        });
        for (p, d, _, device) in devices.clone() {
            // SAFETY: its platform listed it.
            self.keys(Owner::Device(p, d), || unsafe { raw::device(device) });
        }
        layers.iter().enumerate().for_each(|(index, layer)| self.layer(index, layer));
        for (index, driver) in &idle_drivers {
            let diagnose = || libraries::why_no_platform(&driver.named.library, &platforms);
            let reason = driver.defect.clone().or_else(|| {
                self.call(Owner::Driver(*index), "dlopen or clIcdGetPlatformIDsKHR", diagnose)
                    .ok()?
            });
            reason.into_iter().for_each(|reason| {
                (self.report)(Event::Unavailable(Owner::Driver(*index), reason))
            });
        }
        if self.plan.kinds.iter().any(|kind| !Kind::BASIC.contains(kind)) {
            (self.report)(Event::Choosing);
            let chosen = choose();
            for (p, d, platform, device) in devices.filter(|&(p, d, ..)| chosen.contains(&(p, d))) {
                if self.plan.done.is_none_or(|(done, _)| {
                    done <= Owner::Object(p, d, Kind::ALL[Kind::ALL.len() - 1])
                }) {
                    objects::make_and_ask(maker::Maker::new(self, (p, d), platform, device));
                }
            }
        }
        Ok(())
    }

    /// Reports the layers and drivers. Returns the layers, and the drivers that serve no platform.
    fn registrations(&mut self, path: &str, platforms: &[Id]) -> (Vec<Entry>, Vec<(usize, Entry)>) {
        let vendor = self.call(Owner::Loader, "clGetICDLoaderInfoOCLICD", || {
            // SAFETY: the command takes no object.
            unsafe { raw::icd_loader_oclicd() }.vendor().ok()
        });
        let loader = Loader { path, vendor: vendor.ok().flatten() };
        let serving = self.call(Owner::Loader, "clGetPlatformInfo", || {
            // SAFETY: the library listed them, and one that has a vendor is a loader.
            let driver =
                |&platform| unsafe { libraries::driver_of(platform, loader.vendor.is_some()) };
            platforms.iter().map(driver).collect()
        });
        let serving: Vec<_> = serving.unwrap_or_else(|_| vec![None; platforms.len()]);
        let serving: Vec<_> =
            serving.into_iter().map(|library| library.unwrap_or_else(|| path.into())).collect();
        let is_loader = loader.vendor.is_some()
            || !(serving.iter().any(|library| library == path) || libraries::opencl_is_a_driver());
        let (layers, registered) =
            if is_loader { (loader.layers(), loader.drivers()) } else { Default::default() };

        let mut drivers: Vec<_> = registered.iter().map(|entry| entry.named.clone()).collect();
        let serves = |entry: &Entry, library: &str| {
            entry.defect.is_none() && libraries::are_same(&entry.named.library, library)
        };
        let mut driver_index = |library: &String| {
            let registered = registered.iter().position(|entry| serves(entry, library));
            let known = registered.or_else(|| {
                drivers
                    .iter()
                    .position(|driver| driver.registered_by.is_none() && driver.library == *library)
            });
            known.unwrap_or_else(|| {
                drivers.push(Named { library: library.clone(), registered_by: None });
                drivers.len() - 1
            })
        };
        let platforms = serving.iter().map(&mut driver_index).collect();
        let named_layers = layers.iter().map(|entry| entry.named.clone()).collect();
        (self.report)(Event::Listed { layers: named_layers, drivers, platforms });
        let is_idle =
            |(_, entry): &(usize, Entry)| !serving.iter().any(|library| serves(entry, library));
        (layers, registered.into_iter().enumerate().filter(is_idle).collect())
    }

    fn devices(&mut self, index: usize, platform: Id) -> Vec<Id> {
        // SAFETY: the loader listed it.
        let devices = self
            .call(Owner::Platform(index), "clGetDeviceIDs", || unsafe { lists::devices(platform) });
        let devices = devices.and_then(|listed| listed);
        (self.report)(Event::Devices(
            index,
            devices.as_ref().map(Vec::len).map_err(Failure::clone),
        ));
        let devices = devices.unwrap_or_default();
        for (index, &device) in devices.iter().enumerate() {
            self.name("cl_device_id", device, format!("device {index}"));
        }
        devices
    }

    fn layer(&mut self, index: usize, entry: &Entry) {
        let owner = Owner::Layer(index);
        let function = match &entry.defect {
            Some(defect) => Ok(Err(defect.clone())),
            None => self.call(owner, "dlopen", || libraries::layer_function(&entry.named.library)),
        };
        match function {
            // SAFETY: it is the layer's `clGetLayerInfo`, and the loader keeps the layer loaded.
            Ok(Ok(function)) => self.keys(owner, || unsafe { raw::layer(function) }),
            Ok(Err(reason)) => (self.report)(Event::Unavailable(owner, reason)),
            Err(_) => {}
        }
    }

    fn name(&mut self, c_type: &'static str, handle: Id, name: String) {
        self.names.insert((c_type, handle as u64), name);
    }

    /// Announces a call and makes it, unless it has ended an earlier walk.
    fn call<T>(
        &mut self,
        owner: Owner,
        function: &'static str,
        call: impl FnOnce() -> T,
    ) -> Result<T, Failure> {
        self.step(Step { owner, call: Call::Function(function.into()) }, call)
    }

    fn step<T>(&mut self, step: Step, call: impl FnOnce() -> T) -> Result<T, Failure> {
        match self.plan.forbids(&step) {
            Some(failure) => Err(failure),
            None => {
                (self.report)(Event::Calling(step));
                Ok(call())
            }
        }
    }

    /// Asks each key that is wanted and not yet settled. `open` may itself call the driver.
    fn keys<Q: Query, S: Source>(&mut self, owner: Owner, open: impl FnOnce() -> Info<Q, S>) {
        let plan = self.plan;
        let is_wanted = owner.kind().is_some_and(|kind| plan.kinds.contains(&kind));
        // Filter strings need each device's type.
        let is_needed =
            |key: &KeyInfo| matches!(owner, Owner::Device(..)) && key.id() == DeviceInfo::Type.id();
        let is_open =
            |key: &&KeyInfo| (is_wanted || is_needed(key)) && plan.done < Some((owner, key.id()));
        let mut keys = Q::COMMAND.keys().iter().filter(is_open).peekable();
        if keys.peek().is_none() {
            return;
        }
        let info = match self.call(owner, Q::COMMAND.name(), open) {
            Ok(info) => info,
            Err(fault) => return self.unavailable(owner, fault.text()),
        };
        for key in keys {
            let Some(answer) = self.answer(owner, key, &info) else {
                return self.unavailable(owner, format!("the driver has no {}", Q::COMMAND.name()));
            };
            let outcome = answer.outcome.map(|value| value.to_json());
            (self.report)(Event::Answer(owner, key.id(), outcome, answer.raw));
        }
    }

    /// `None` if there is no such command.
    fn answer<Q: Query, S: Source>(
        &mut self,
        owner: Owner,
        key: &KeyInfo,
        info: &Info<Q, S>,
    ) -> Option<Answer> {
        let step = |id| Step { owner, call: Call::Key(id) };
        if let Some(fault) = key.prerequisite().and_then(|id| self.plan.forbids(&step(id))) {
            return Some(fault.spreads("a key that it needs failed").into());
        }
        match self.step(step(key.id()), || info.bytes(key.id())) {
            Ok(bytes) => Answer::from_query(key, bytes, |handle| {
                crate::model::Reference::from_name(
                    self.names.get(&(handle.c_type(), handle.address()))?,
                )
            }),
            Err(fault) => Some(fault.into()),
        }
    }

    /// A loader or layer with no keys still works.
    fn unavailable(&mut self, owner: Owner, reason: String) {
        if let Owner::Object(..) = owner {
            (self.report)(Event::Unavailable(owner, reason));
        }
    }
}
