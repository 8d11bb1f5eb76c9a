//! Asking an object for all of its keys.

use super::not_made::NotMade;
use crate::collect::event::Owner;
use crate::collect::ffi::Handle;
use crate::collect::reporter::Reporter;
use crate::model::{Answer, Call, Reference};
use cl_info::{Info, KeyInfo, Query, Source};
use std::collections::HashMap;

/// What the handles in answers refer to, by their C type and address.
#[derive(Default)]
pub struct References(HashMap<(&'static str, u64), Reference>);

impl References {
    pub fn insert(&mut self, handle: &dyn Handle, reference: Reference) {
        self.0.insert((handle.c_type(), handle.id() as u64), reference);
    }

    pub fn get(&self, handle: cl_info::Handle) -> Option<Reference> {
        self.0.get(&(handle.c_type(), handle.address())).copied()
    }
}

/// Asks the keys that are `wanted`. `open` may itself call the driver, to look the command up.
pub fn ask_keys<Q: Query, S: Source>(
    reporter: &Reporter,
    owner: Owner,
    wanted: &[KeyInfo],
    refers_to: &dyn Fn(cl_info::Handle) -> Option<Reference>,
    open: impl FnOnce() -> Info<Q, S>,
) -> Result<(), NotMade> {
    if wanted.iter().all(|key| reporter.plan.is_settled(owner, key.id())) {
        return Ok(());
    }
    let command = Q::COMMAND.name();
    let info = reporter.call(owner, Call::Function(command.into()), open);
    let info = info.map_err(|fault| NotMade::failed(command, fault))?;
    for key in wanted {
        let ask = || Answer::from_query(key, info.bytes(key.id()), refers_to);
        reporter.key(owner, key, ask).map_err(|_| NotMade::NoFunction(command.into()))?;
    }
    Ok(())
}
