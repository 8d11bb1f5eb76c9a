//! The one way in which a walk calls a driver: it announces the call first, so that a crash can be
//! blamed on it, and it leaves out what an earlier walk settled or died of.

use crate::event::{Action, Bytes, DriverCall, Event, Owner, Place};
use crate::ffi::Handle;
use crate::plan::Plan;
use cl_info::{KeyInfo, Malformed};
use cl_machine::{Call, Failure, Reason, Reference};

/// In hex, a larger answer would not fit into one event.
const MAX_ANSWER: usize = 15 << 20;

pub struct Reporter<'a> {
    pub plan: &'a Plan,
    pub send: &'a (dyn Fn(Event) + Sync),
}

/// The library has no function for the command.
pub struct NoSuchCommand;

impl Reporter<'_> {
    pub fn report(&self, event: Event) {
        (self.send)(event);
    }

    /// Says what `handle` is, for the answers that refer to it.
    pub fn name(&self, place: Option<Place>, handle: &dyn Handle, reference: Reference) {
        self.report(Event::Named(place, handle.c_type().into(), handle.id() as u64, reference));
    }

    /// Makes a call. The error is the fault with which it ended an earlier walk.
    pub fn call<T>(&self, owner: Owner, call: Call, run: impl FnOnce() -> T) -> Result<T, Failure> {
        self.announce(owner, Action::Call(call))?;
        Ok(run())
    }

    /// Asks a key for the walk's own use, and reports no answer.
    pub fn peek<T>(
        &self,
        owner: Owner,
        key: &KeyInfo,
        ask: impl FnOnce() -> cl_info::Result<T>,
    ) -> Option<T> {
        self.announce(owner, Action::Key(key.id())).ok()?;
        ask().ok()
    }

    /// Asks a key and reports its answer, unless it is settled.
    pub fn key(
        &self,
        owner: Owner,
        key: &KeyInfo,
        ask: &dyn Fn() -> Option<cl_info::Result<Vec<u8>>>,
    ) -> Result<(), NoSuchCommand> {
        if self.plan.is_settled(owner, key.id()) {
            return Ok(());
        }
        let step = |id| DriverCall { owner, action: Action::Key(id) };
        let outcome = if let Some(need) = key.needs() {
            // Drivers follow a null pointer when such a key is asked of a plain object.
            Err(Failure(Reason::NotAsked(format!("needs {need}"))))
        } else if let Some(fault) = key.prerequisite().and_then(|id| self.plan.forbids(&step(id))) {
            Err(fault.spreads("a key that it needs failed"))
        } else {
            match self.announce(owner, Action::Key(key.id())).map(|()| ask()) {
                Ok(Some(Ok(bytes))) if bytes.len() > MAX_ANSWER => {
                    Err(Failure::from_malformed(Malformed::TooLarge(bytes.len() as u64)))
                }
                Ok(Some(Ok(bytes))) => Ok(Bytes(bytes)),
                Ok(Some(Err(error))) => Err(Failure::from_query(error).ok_or(NoSuchCommand)?),
                Ok(None) => return Err(NoSuchCommand),
                Err(fault) => Err(fault),
            }
        };
        self.report(Event::Answer(owner, key.id(), outcome.map_err(|failure| failure.0)));
        Ok(())
    }

    /// Says that a call is about to be made. The error is the fault that forbids it.
    pub fn announce(&self, owner: Owner, action: Action) -> Result<(), Failure> {
        let step = DriverCall { owner, action };
        if let Some(fault) = self.plan.forbids(&step) {
            return Err(fault);
        }
        self.report(Event::Calling(step));
        Ok(())
    }
}
