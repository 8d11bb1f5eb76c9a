//! The one way in which a walk calls a driver: it announces the call first, so that a crash can be
//! blamed on it, and it leaves out what an earlier walk settled or died of.

use super::event::{Action, DriverCall, Event, Owner};
use super::plan::Plan;
use crate::model::{Answer, Call, Failure, Reason};
use cl_info::KeyInfo;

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

    /// Makes a call. The error is the fault with which it ended an earlier walk.
    pub fn call<T>(&self, owner: Owner, call: Call, run: impl FnOnce() -> T) -> Result<T, Failure> {
        self.step(DriverCall { owner, action: Action::Call(call) }, run)
    }

    /// Asks a key for the walk's own use, and reports no answer.
    pub fn peek<T>(
        &self,
        owner: Owner,
        key: &KeyInfo,
        ask: impl FnOnce() -> cl_info::Result<T>,
    ) -> Option<T> {
        self.step(DriverCall { owner, action: Action::Key(key.id()) }, ask).ok()?.ok()
    }

    /// Asks a key and reports its answer, unless it is settled.
    pub fn key(
        &self,
        owner: Owner,
        key: &KeyInfo,
        ask: impl FnOnce() -> Option<Answer>,
    ) -> Result<(), NoSuchCommand> {
        if self.plan.is_settled(owner, key.id()) {
            return Ok(());
        }
        let step = |id| DriverCall { owner, action: Action::Key(id) };
        let answer = if let Some(need) = key.needs() {
            // Drivers follow a null pointer when such a key is asked of a plain object.
            Failure(Reason::NotAsked(format!("needs {need}"))).into()
        } else if let Some(fault) = key.prerequisite().and_then(|id| self.plan.forbids(&step(id))) {
            fault.spreads("a key that it needs failed").into()
        } else {
            match self.step(step(key.id()), ask) {
                Ok(answer) => answer.ok_or(NoSuchCommand)?,
                Err(fault) => fault.into(),
            }
        };
        let outcome = answer.outcome.map(|value| value.to_json());
        self.report(Event::Answer(owner, key.id(), outcome, answer.raw));
        Ok(())
    }

    fn step<T>(&self, step: DriverCall, run: impl FnOnce() -> T) -> Result<T, Failure> {
        if let Some(fault) = self.plan.forbids(&step) {
            return Err(fault);
        }
        self.report(Event::Calling(step));
        Ok(run())
    }
}
