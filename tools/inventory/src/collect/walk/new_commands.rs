//! Commands that a newer registry has and no `Kind` stands for. One that takes only objects that
//! were made is asked as it is. Any other is listed as not made.

use super::maker::Maker;
use super::not_made::NotMade;
use crate::collect::event::Owner;
use crate::collect::ffi::{self, Handle};
use crate::model::{Answer, Kind};
use cl_info::{COMMANDS, Command, kernel_sub_group_khr};

pub fn ask(maker: &Maker, made: Vec<&dyn Handle>) {
    // `--only` has no name for them.
    if !Kind::ALL.iter().all(|&kind| maker.wants(kind)) {
        return;
    }
    let device = &maker.session.device;
    let mut objects: Vec<&dyn Handle> = vec![&device.platform, device];
    objects.extend(made);
    for (position, &command) in COMMANDS.iter().enumerate() {
        let owner = Owner::NewObject(maker.session.place, position);
        if is_new(command)
            && let Err(reason) = ask_one(maker, owner, command, &objects)
        {
            maker.report_not_made(owner, reason);
        }
    }
}

fn is_new(command: &Command) -> bool {
    // The extension's twin of the core command is asked under `Kind::SubGroup`.
    let known = Kind::ALL.iter().filter_map(|kind| kind.command());
    let mut known = known.chain([&kernel_sub_group_khr::COMMAND]);
    command.is_query() && !known.any(|known| known.name() == command.name())
}

fn ask_one(
    maker: &Maker,
    owner: Owner,
    command: &'static Command,
    objects: &[&dyn Handle],
) -> Result<(), NotMade> {
    match command.keys().iter().filter_map(|key| key.since()).min() {
        Some((major, minor)) => maker.needs_version(major.into(), minor.into())?,
        None => maker.needs_extension(command)?,
    }
    for &c_type in command.parameters() {
        if !objects.iter().any(|object| object.c_type() == c_type) {
            return Err(NotMade::NeedsArgument(c_type));
        }
    }
    for key in command.keys() {
        let ask = || {
            let bytes = ffi::ask_any_command(command, objects, key.id())?;
            Answer::from_query(key, bytes, |handle| maker.refers_to(handle))
        };
        let asked = maker.session.reporter.key(owner, key, ask);
        asked.map_err(|_| NotMade::NoFunction(command.name().into()))?;
    }
    Ok(())
}
