//! The output of urinfo, Unified Runtime's tool, which calls each backend an adapter.

use crate::scope::Scope;
use cl_info::{device, layer, platform, printable};
use cl_machine::{Answers, Backend, DeviceClass, Inventory, Platform};
use std::fmt::{self, Display, Formatter};

/// urinfo's line for each device and, if `verbose`, every key in urinfo's sections.
pub fn urinfo<'a>(scope: impl Into<Scope<'a>>, verbose: bool) -> impl Display {
    UrInfo { scope: scope.into(), verbose }
}

struct UrInfo<'a> {
    scope: Scope<'a>,
    verbose: bool,
}

struct Adapter<'a> {
    number: usize,
    backend: Backend,
    platforms: &'a [Platform],
    /// Our index of the platform that urinfo calls 0, as it counts within each adapter.
    first_platform: usize,
}

impl Display for UrInfo<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let adapters = adapters(self.scope);
        for adapter in &adapters {
            adapter.write_devices(f)?;
        }
        if !self.verbose {
            return Ok(());
        }
        if let Some(machine) = self.scope.machine {
            write_loader(f, machine)?;
        }
        for adapter in &adapters {
            if self.scope.machine.is_some() {
                writeln!(f, "\n[adapter({})]:", adapter.number)?;
                writeln!(f, "  BACKEND: {}", adapter.backend.name())?;
            }
            adapter.write_sections(f)?;
        }
        Ok(())
    }
}

/// OpenCL is adapter 0. Another backend gets a number only if it started.
fn adapters(scope: Scope<'_>) -> Vec<Adapter<'_>> {
    let platforms = scope.platforms;
    if let [platform] = platforms
        && platform.backend != Backend::OpenCl
    {
        let (backend, first_platform) = (platform.backend, platform.index);
        return vec![Adapter { number: 1, backend, platforms, first_platform }];
    }

    let mut adapters =
        vec![Adapter { number: 0, backend: Backend::OpenCl, platforms, first_platform: 0 }];
    for other in scope.other_backends().iter().filter(|other| other.has_started()) {
        adapters.push(Adapter {
            number: adapters.len(),
            backend: other.backend,
            platforms: &other.platforms,
            first_platform: other.first_platform,
        });
    }
    adapters
}

impl Adapter<'_> {
    fn number_of(&self, platform: &Platform) -> usize {
        platform.index.saturating_sub(self.first_platform)
    }

    fn write_devices(&self, f: &mut Formatter) -> fmt::Result {
        for (platform, device) in self.platforms.iter().flat_map(Platform::pairs) {
            let class = match device.id.class {
                Some(DeviceClass::Accelerator) => "fpga",
                _ => device.type_word(),
            };
            write!(f, "[adapter({},{}):", self.number, self.backend.name())?;
            write!(f, "platform({}):device({},{class})] ", self.number_of(platform), device.index)?;

            let platform_name = platform.answers.shown(platform::NAME);
            let name = device.answers.shown(device::NAME);
            let version = device.answers.shown(device::VERSION);
            let driver = device.answers.shown(device::DRIVER_VERSION);
            writeln!(f, "{platform_name}, {name} {version} [{driver}]")?;
        }
        Ok(())
    }

    fn write_sections(&self, f: &mut Formatter) -> fmt::Result {
        for platform in self.platforms {
            let place = format!("adapter({}),platform({})", self.number, self.number_of(platform));
            writeln!(f, "\n[{place}]:")?;
            write_keys(f, 4, &platform.answers)?;
            for device in &platform.devices {
                writeln!(f, "\n[{place},device({})]:", device.index)?;
                write_keys(f, 6, &device.answers)?;
            }
        }
        Ok(())
    }
}

fn write_loader(f: &mut Formatter, machine: &Inventory) -> fmt::Result {
    writeln!(f, "\n[loader]:")?;
    write_keys(f, 2, &machine.loader.answers)?;
    let mut names = Vec::new();
    for layer in &machine.layers {
        let name = layer.answers.text(layer::NAME);
        names.push(if name.is_empty() { &layer.name } else { name });
    }
    writeln!(f, "  AVAILABLE_LAYERS: {}", printable(&names.join(";")))
}

fn write_keys(f: &mut Formatter, indent: usize, answers: &Answers) -> fmt::Result {
    let mut write_line = |name: &str, text: String| {
        writeln!(f, "{:indent$}{}: {}", "", printable(name), printable(&text))
    };
    for (key, answer) in answers.iter() {
        write_line(key.name(), answer.to_string())?;
    }
    for (name, json) in &answers.foreign.info.0 {
        write_line(name, json.to_string())?;
    }
    for (name, failure) in &answers.foreign.errors.0 {
        write_line(name, failure.to_string())?;
    }
    Ok(())
}
