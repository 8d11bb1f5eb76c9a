//! Writing `clinfo --raw`.

use super::keys::ClinfoKeys;
use super::spelling::{self};
use crate::scope::Scope;
use cl_info::{platform, printable};
use cl_machine::{Answers, Platform};
use std::fmt::{self, Display, Formatter};

/// A driver's suffix may be of any length, and each line repeats it.
const WIDEST_SUFFIX: usize = 64;

/// `clinfo --raw`. As there, a selection of devices or of keys leaves out the counts.
pub fn clinfo_raw<'a>(scope: impl Into<Scope<'a>>, keys: &ClinfoKeys) -> impl Display {
    let scope = scope.into();
    let is_machine = scope.machine.is_some_and(|machine| !machine.is_selection);
    Raw { scope, keys, is_whole: is_machine && keys.takes_every_name() }
}

struct Raw<'a, 'k> {
    scope: Scope<'a>,
    keys: &'k ClinfoKeys,
    /// Whether it has every device and every key. Only then does it have counts and empty lines.
    is_whole: bool,
}

impl Display for Raw<'_, '_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let platforms = self.scope.platforms;
        // With only a selection of devices, clinfo prints nothing but their keys.
        let has_more_than_devices = self.is_whole || !self.keys.takes_every_name();
        if self.is_whole {
            writeln!(f, "{:50}{}", "#PLATFORMS", platforms.len())?;
        }
        if has_more_than_devices {
            for platform in platforms {
                self.rows(f, "", &platform.answers)?;
                self.gap(f)?;
            }
        }
        let longest = platforms.iter().map(|platform| suffix(platform).len()).max().unwrap_or(0);
        let most_devices = platforms.iter().map(|platform| platform.listed).max().unwrap_or(0);
        let width = longest + format!("[/{most_devices}]  ").len();
        for platform in platforms {
            self.devices(f, platform, width)?;
        }
        match self.scope.machine {
            Some(machine) if has_more_than_devices => {
                self.rows(f, "[OCLICD/*] ", &machine.loader.answers)
            }
            _ => Ok(()),
        }
    }
}

impl Raw<'_, '_> {
    fn devices(&self, f: &mut Formatter, platform: &Platform, width: usize) -> fmt::Result {
        let suffix = suffix(platform);
        let prefix = |device: &str| format!("{:width$}", format!("[{suffix}/{device}]"));
        if self.keys.takes_every_name() {
            row(f, &prefix("*"), "CL_PLATFORM_NAME", &platform.answers.shown(platform::NAME))?;
        }
        if self.is_whole {
            writeln!(f, "{}{:50}{}", prefix("*"), "#DEVICES", platform.devices.len())?;
        }
        for (position, device) in platform.devices.iter().enumerate() {
            if position > 0 {
                self.gap(f)?;
            }
            self.rows(f, &prefix(&device.index.to_string()), &device.answers)?;
        }
        self.gap(f)
    }

    fn rows(&self, f: &mut Formatter, prefix: &str, answers: &Answers) -> fmt::Result {
        for (name, key, answer) in self.keys.rows(answers) {
            match answer.value() {
                Ok(value) => row(f, prefix, name, &spelling::text(key, value))?,
                Err(failure) => row(f, prefix, name, &format!("<error: {failure}>"))?,
            }
        }
        Ok(())
    }

    fn gap(&self, f: &mut Formatter) -> fmt::Result {
        if self.is_whole { writeln!(f) } else { Ok(()) }
    }
}

fn suffix(platform: &Platform) -> String {
    match platform.answers.value(platform::ICD_SUFFIX_KHR.info()) {
        Some(suffix) => format!("{suffix:.WIDEST_SUFFIX$}"),
        None => format!("P{}", platform.index),
    }
}

fn row(f: &mut Formatter, prefix: &str, name: &str, text: &str) -> fmt::Result {
    writeln!(f, "{prefix}  {name:46}  {}", printable(text))
}
