//! The bookkeeping of one device's objects: which are needed, which exist, and why others do not.

use super::keys::{References, ask_keys};
use super::not_made::NotMade;
use super::session::{Held, Session};
use crate::collect::event::{Event, Owner};
use crate::collect::ffi::Handle;
use crate::model::{Kind, Reference};
use cl_info::{Command, Info, Query, Source, device};
use std::cell::RefCell;
use std::ffi::CStr;

pub struct Maker<'a> {
    pub session: &'a Session<'a>,
    extensions: String,
    platforms_and_devices: &'a References,
    objects: RefCell<References>,
}

/// An object, or why there is none.
pub struct Attempt<'a, T> {
    kind: Kind,
    outcome: Result<Held<'a, T>, NotMade>,
}

impl<T> Attempt<'_, T> {
    /// The object, for something that cannot do without it.
    pub fn get(&self) -> Result<&T, NotMade> {
        match &self.outcome {
            Ok(object) => Ok(object),
            Err(NotMade::Failed(call)) => Err(NotMade::Without(self.kind, call.clone())),
            Err(reason) => Err(reason.clone()),
        }
    }
}

/// The kinds that must be made before one of this kind.
fn prerequisites(kind: Kind) -> &'static [Kind] {
    use Kind::*;
    match kind {
        Loader | Layer | Platform | Device | Context | ImagePitch | GlContext | GlTexture => &[],
        Event => &[Queue, Buffer],
        Profiling => &[Event],
        CommandBuffer => &[Queue],
        Build | Kernel => &[Program],
        KernelArg | WorkGroup | SubGroup => &[Kernel],
        MutableCommand => &[CommandBuffer, Kernel, Buffer],
        _ => &[Context],
    }
}

fn depends_on(wanted: Kind, kind: Kind) -> bool {
    wanted == kind || prerequisites(wanted).iter().any(|&earlier| depends_on(earlier, kind))
}

impl<'a> Maker<'a> {
    pub fn new(session: &'a Session<'a>, platforms_and_devices: &'a References) -> Self {
        let extensions = session.device_says(device::EXTENSIONS).unwrap_or_default();
        Self { session, extensions, platforms_and_devices, objects: RefCell::default() }
    }

    pub fn owner(&self, kind: Kind) -> Owner {
        Owner::Object(self.session.place, kind)
    }

    pub fn wants(&self, kind: Kind) -> bool {
        self.session.reporter.plan.request.kinds.contains(&kind)
    }

    /// Makes an object, if it is wanted or another that is wanted needs it.
    pub fn make<T: Handle>(
        &self,
        kind: Kind,
        make: impl FnOnce(Owner) -> Result<Held<'a, T>, NotMade>,
    ) -> Attempt<'a, T> {
        let wanted = &self.session.reporter.plan.request.kinds;
        let is_needed = wanted.iter().any(|&wanted| depends_on(wanted, kind));
        let outcome = if is_needed { make(self.owner(kind)) } else { Err(NotMade::NotNeeded) };
        if let Ok(object) = &outcome {
            self.objects.borrow_mut().insert(&**object, Reference::Object(kind));
        }
        Attempt { kind, outcome }
    }

    /// Reports the keys of an object's own kind, or why it was not made.
    pub fn ask_own<'m, T, Q: Query, S: Source>(
        &self,
        made: &'m Attempt<T>,
        open: impl FnOnce(&'m T) -> Info<Q, S>,
    ) {
        self.ask(made.kind, made.outcome.as_deref().map_err(NotMade::clone), open);
    }

    /// Reports the keys that `open` finds on `subject`, or why there is no subject.
    pub fn ask<T, Q: Query, S: Source>(
        &self,
        kind: Kind,
        subject: Result<T, NotMade>,
        open: impl FnOnce(T) -> Info<Q, S>,
    ) {
        if !self.wants(kind) {
            return;
        }
        let (reporter, owner) = (self.session.reporter, self.owner(kind));
        let asked = subject.and_then(|subject| {
            let refers_to = |handle| self.refers_to(handle);
            ask_keys(reporter, owner, Q::COMMAND.keys(), &refers_to, || open(subject))
        });
        if let Err(reason) = asked {
            self.report_not_made(owner, reason);
        }
    }

    pub fn refers_to(&self, handle: cl_info::Handle) -> Option<Reference> {
        self.objects.borrow().get(handle).or_else(|| self.platforms_and_devices.get(handle))
    }

    pub fn report_not_made(&self, owner: Owner, reason: NotMade) {
        let text = reason.to_string();
        let failed_call = if let NotMade::Failed(call) = reason { Some(call) } else { None };
        self.session.reporter.report(Event::NotMade(owner, text, failed_call));
    }

    pub fn needs_version(&self, major: u32, minor: u32) -> Result<(), NotMade> {
        if self.session.version < (major, minor) {
            return Err(NotMade::NeedsVersion(major, minor));
        }
        Ok(())
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.split_whitespace().any(|listed| listed == name)
    }

    /// Checks that the device lists an extension that has this command.
    pub fn needs_extension(&self, command: &Command) -> Result<(), NotMade> {
        let wanted = command.extensions();
        if !wanted.iter().any(|name| self.has_extension(name)) {
            return Err(NotMade::NeedsExtension(wanted));
        }
        Ok(())
    }

    /// Checks that the device lists an extension with the owner's command, and that the platform
    /// has the function that makes the extension's objects.
    pub fn needs_extension_function(&self, owner: Owner, name: &CStr) -> Result<(), NotMade> {
        if let Some(command) = owner.command() {
            self.needs_extension(command)?;
        }
        self.needs_version(1, 2)?;
        let look_up = || Ok(self.session.device.platform.has_extension_function(name));
        if !self.session.call(owner, "clGetExtensionFunctionAddressForPlatform", look_up)? {
            return Err(NotMade::NoFunction(name.to_string_lossy().into()));
        }
        Ok(())
    }
}
