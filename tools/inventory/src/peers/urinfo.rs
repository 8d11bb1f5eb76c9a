use crate::model::Scope;
use crate::model::{Answers, Inventory};
use cl_info::{device, layer, platform, printable};
use std::fmt::{self, Display, Formatter};

/// urinfo's line for each device and, if `verbose`, every key in urinfo's sections.
pub fn urinfo<'a>(scope: impl Into<Scope<'a>>, verbose: bool) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        for (owner, each) in scope.pairs() {
            let word = each.type_word().replace("accelerator", "fpga");
            let [name, version, driver] = [device::NAME, device::VERSION, device::DRIVER_VERSION]
                .map(|key| each.answers.shown(key));
            write!(
                f,
                "[adapter(0,opencl):platform({}):device({},{word})] ",
                owner.index, each.index
            )?;
            writeln!(f, "{}, {name} {version} [{driver}]", owner.answers.shown(platform::NAME))?;
        }
        if !verbose {
            return Ok(());
        }
        scope.machine.iter().try_for_each(|machine| loader(f, machine))?;
        for owner in scope.platforms {
            writeln!(f, "\n[adapter(0),platform({})]:", owner.index)?;
            keys(f, 4, &owner.answers)?;
            for each in &owner.devices {
                writeln!(f, "\n[adapter(0),platform({}),device({})]:", owner.index, each.index)?;
                keys(f, 6, &each.answers)?;
            }
        }
        Ok(())
    })
}

fn loader(f: &mut Formatter, machine: &Inventory) -> fmt::Result {
    writeln!(f, "\n[loader]:")?;
    keys(f, 2, &machine.loader.answers)?;
    let names = machine.layers.iter().map(|each| match each.answers.text(layer::NAME) {
        "" => &each.name,
        name => name,
    });
    writeln!(f, "  AVAILABLE_LAYERS: {}", printable(&Vec::from_iter(names).join(";")))?;
    writeln!(f, "\n[adapter(0)]:\n  BACKEND: opencl")
}

fn keys(f: &mut Formatter, indent: usize, answers: &Answers) -> fmt::Result {
    let known = answers.iter().map(|(key, answer)| (key.name(), answer.to_string()));
    let foreign =
        answers.foreign.info.0.iter().map(|(name, json)| (name.as_str(), json.to_string()));
    let failed =
        answers.foreign.errors.0.iter().map(|(name, failure)| (name.as_str(), failure.to_string()));
    known.chain(foreign).chain(failed).try_for_each(|(name, text)| {
        writeln!(f, "{:indent$}{}: {}", "", printable(name), printable(&text))
    })
}
