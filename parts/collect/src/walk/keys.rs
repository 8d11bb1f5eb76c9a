//! Asking an object for all of its keys.

use super::obstacle::Obstacle;
use crate::event::Owner;
use crate::reporter::Reporter;
use cl_info::{Info, KeyInfo, Query, Source};
use cl_machine::Call;

/// Asks the keys that are `wanted`. `open` may itself call the driver, to look the command up.
pub fn ask_keys<Q: Query, S: Source>(
    reporter: &Reporter,
    owner: Owner,
    wanted: &[KeyInfo],
    open: impl FnOnce() -> Info<Q, S>,
) -> Result<(), Obstacle> {
    if wanted.iter().all(|key| reporter.plan.is_settled(owner, key.id())) {
        return Ok(());
    }
    let command = Q::COMMAND.name();
    let info = reporter.call(owner, Call::Function(command.into()), open);
    let info = info.map_err(|fault| Obstacle::failed(command, fault))?;
    for key in wanted {
        let ask = || Some(info.bytes(key.id()));
        reporter.key(owner, key, ask).map_err(|_| Obstacle::NoFunction(command.into()))?;
    }
    Ok(())
}
