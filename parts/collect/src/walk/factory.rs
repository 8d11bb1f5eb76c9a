//! The bookkeeping of one device's objects: which are needed, which exist, and why others do not.

use super::keys::ask_keys;
use super::obstacle::Obstacle;
use super::session::{Session, Tracked};
use crate::event::{Event, Owner};
use crate::ffi::Handle;
use cl_info::{Abi, Command, Info, Query, Source, device};
use cl_machine::{Answer, Answers, Kind, Reference};
use std::ffi::CStr;

pub struct ObjectFactory<'a> {
    pub session: &'a Session<'a>,
    /// The device's lists of extensions.
    extensions: Answers,
}

/// An object, or why there is none.
pub struct Attempt<'a, T> {
    kind: Kind,
    outcome: Result<Tracked<'a, T>, Obstacle>,
}

impl<T> Attempt<'_, T> {
    /// The object, for something that cannot do without it.
    pub fn get(&self) -> Result<&T, Obstacle> {
        match &self.outcome {
            Ok(object) => Ok(object),
            Err(Obstacle::Failed(call)) => Err(Obstacle::Without(self.kind, call.clone())),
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

impl<'a> ObjectFactory<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        let mut extensions = Answers::new(Some(Kind::Device), Abi::NATIVE);
        for key in [device::EXTENSIONS.info(), device::EXTENSIONS_WITH_VERSION.info()] {
            let ask = || session.device.info().bytes(key.id());
            if let Some(bytes) = session.reporter.peek(Owner::Device(session.place), key, ask) {
                extensions.insert(key.id(), Answer::from_bytes(key, bytes, Abi::NATIVE, |_| None));
            }
        }
        Self { session, extensions }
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
        make: impl FnOnce(Owner) -> Result<Tracked<'a, T>, Obstacle>,
    ) -> Attempt<'a, T> {
        let wanted = &self.session.reporter.plan.request.kinds;
        let is_needed = wanted.iter().any(|&wanted| depends_on(wanted, kind));
        let outcome = if is_needed { make(self.owner(kind)) } else { Err(Obstacle::NotNeeded) };
        if let Ok(object) = &outcome {
            self.session.reporter.name(
                Some(self.session.place),
                &**object,
                Reference::Object(kind),
            );
        }
        Attempt { kind, outcome }
    }

    /// Reports the keys of an object's own kind, or why it was not made.
    pub fn ask_own<'m, T, Q: Query, S: Source>(
        &self,
        made: &'m Attempt<T>,
        open: impl FnOnce(&'m T) -> Info<Q, S>,
    ) {
        self.ask(made.kind, made.outcome.as_deref().map_err(Obstacle::clone), open);
    }

    /// Reports the keys that `open` finds on `subject`, or why there is no subject.
    pub fn ask<T, Q: Query, S: Source>(
        &self,
        kind: Kind,
        subject: Result<T, Obstacle>,
        open: impl FnOnce(T) -> Info<Q, S>,
    ) {
        if !self.wants(kind) {
            return;
        }
        let (reporter, owner) = (self.session.reporter, self.owner(kind));
        let asked = subject
            .and_then(|subject| ask_keys(reporter, owner, Q::COMMAND.keys(), || open(subject)));
        if let Err(reason) = asked {
            self.report_not_made(owner, reason);
        }
    }

    pub fn report_not_made(&self, owner: Owner, reason: Obstacle) {
        let not_made = match reason {
            Obstacle::Failed(call) => cl_machine::NotMade::Failed(call),
            other => cl_machine::NotMade::NotTried(other.to_string()),
        };
        self.session.reporter.report(Event::NotMade(owner, not_made));
    }

    pub fn needs_version(&self, major: u32, minor: u32) -> Result<(), Obstacle> {
        if self.session.version < (major, minor) {
            return Err(Obstacle::NeedsVersion(major, minor));
        }
        Ok(())
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.supports(name) == Some(true)
    }

    /// Checks that the device lists an extension that has this command.
    pub fn needs_extension(&self, command: &Command) -> Result<(), Obstacle> {
        let wanted = command.extensions();
        if !wanted.iter().any(|name| self.has_extension(name)) {
            return Err(Obstacle::NeedsExtension(wanted));
        }
        Ok(())
    }

    /// Checks that the device lists an extension with the owner's command, and that the platform
    /// has the function that makes the extension's objects.
    pub fn needs_extension_function(&self, owner: Owner, name: &CStr) -> Result<(), Obstacle> {
        if let Some(command) = owner.command() {
            self.needs_extension(command)?;
        }
        self.needs_version(1, 2)?;
        let look_up = || Ok(self.session.device.platform.has_extension_function(name));
        if !self.session.call(owner, "clGetExtensionFunctionAddressForPlatform", look_up)? {
            return Err(Obstacle::NoFunction(name.to_string_lossy().into()));
        }
        Ok(())
    }
}
