//! Asking an object for all of its keys.

use super::obstacle::Obstacle;
use crate::event::{Action, Owner};
use crate::reporter::Reporter;
use cl_info::{Command, Info, KeyInfo, Query, Source};
use cl_machine::Call;

/// Asks the keys that are `wanted`. `open` may itself call the driver, to look the command up.
pub fn ask_keys<Q: Query, S: Source>(
    reporter: &Reporter,
    owner: Owner,
    wanted: &[KeyInfo],
    open: impl FnOnce() -> Info<Q, S>,
) -> Result<(), Obstacle> {
    // Only these lines are compiled for each command.
    if announce_opening(reporter, owner, Q::COMMAND, wanted)? {
        let info = open();
        ask_each(reporter, owner, Q::COMMAND, wanted, &|id| info.bytes(id))?;
    }
    Ok(())
}

/// False if earlier walks have left no key to ask.
fn announce_opening(
    reporter: &Reporter,
    owner: Owner,
    command: &Command,
    wanted: &[KeyInfo],
) -> Result<bool, Obstacle> {
    if wanted.iter().all(|key| reporter.plan.is_settled(owner, key.id())) {
        return Ok(false);
    }
    let action = Action::Call(Call::Function(command.name().into()));
    reporter.announce(owner, action).map_err(|fault| Obstacle::failed(command.name(), fault))?;
    Ok(true)
}

fn ask_each(
    reporter: &Reporter,
    owner: Owner,
    command: &Command,
    wanted: &[KeyInfo],
    ask: &dyn Fn(u32) -> cl_info::Result<Vec<u8>>,
) -> Result<(), Obstacle> {
    for key in wanted {
        let asked = reporter.key(owner, key, &|| Some(ask(key.id())));
        asked.map_err(|_| Obstacle::NoFunction(command.name().into()))?;
    }
    Ok(())
}
