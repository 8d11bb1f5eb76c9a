//! Commands that a newer registry has and no `Kind` stands for. One that takes only objects that
//! were made is asked as it is. Any other is listed as not made.

use super::factory::ObjectFactory;
use super::obstacle::Obstacle;
use crate::event::Owner;
use crate::ffi;
use crate::ffi::Handle;
use cl_info::{COMMANDS, Command, kernel_sub_group_khr};
use cl_machine::Kind;

pub fn ask(factory: &ObjectFactory, made: Vec<&dyn Handle>) {
    // `--only` has no name for them.
    if !Kind::ALL.iter().all(|&kind| factory.wants(kind)) {
        return;
    }
    let device = &factory.session.device;
    let mut objects: Vec<&dyn Handle> = vec![&device.platform, device];
    objects.extend(made);
    for (position, &command) in COMMANDS.iter().enumerate() {
        let owner = Owner::NewObject(factory.session.place, position);
        if is_new(command)
            && let Err(reason) = ask_one(factory, owner, command, &objects)
        {
            factory.report_not_made(owner, reason);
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
    factory: &ObjectFactory,
    owner: Owner,
    command: &'static Command,
    objects: &[&dyn Handle],
) -> Result<(), Obstacle> {
    match command.keys().iter().filter_map(|key| key.since()).min() {
        Some((major, minor)) => factory.needs_version(major.into(), minor.into())?,
        None => factory.needs_extension(command)?,
    }
    for &c_type in command.parameters() {
        if !objects.iter().any(|object| object.c_type() == c_type) {
            return Err(Obstacle::NeedsArgument(c_type));
        }
    }
    for key in command.keys() {
        let ask = || ffi::ask_any_command(command, objects, key.id());
        let asked = factory.session.reporter.key(owner, key, &ask);
        asked.map_err(|_| Obstacle::NoFunction(command.name().into()))?;
    }
    Ok(())
}
