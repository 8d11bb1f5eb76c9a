//! A device's or platform's key, as a person names it.

use cl_info::{KeyInfo, device, platform};
use cl_machine::{Answers, Device, Error, Platform};
use std::str::FromStr;

/// What may be left off a key's name, in the order in which they are tried.
const PREFIXES: [&str; 4] = ["", "CL_DEVICE_", "CL_", "CL_PLATFORM_"];

/// A key of a device or of its platform. It parses from any of its C names in any letter case,
/// with or without `CL_DEVICE_` or `CL_PLATFORM_`; the device's wins.
#[derive(Debug, Clone, Copy)]
pub struct Property {
    key: &'static KeyInfo,
    of_platform: bool,
}

impl Property {
    /// Every one, the device's first.
    pub fn all() -> impl Iterator<Item = Self> {
        let devices = device::COMMAND.keys().iter().map(|key| Self { key, of_platform: false });
        let platforms = platform::COMMAND.keys().iter().map(|key| Self { key, of_platform: true });
        devices.chain(platforms)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        for prefix in PREFIXES {
            let full_name = format!("{prefix}{}", c_spelling(name));
            if let Some(found) = Self::all().find(|property| is_named(property.key, &full_name)) {
                return Some(found);
            }
        }
        None
    }

    /// The message for a name that no key has.
    pub(crate) fn unknown(name: &str) -> String {
        let nearest = nearest(name, Self::all().map(Self::short_name));
        format!("{name:?} is no key of a device or a platform; the nearest are {nearest}")
    }

    /// Its row of the table.
    pub fn key(self) -> &'static KeyInfo {
        self.key
    }

    /// A short name that parses to it, such as `global_mem_size` or `platform_name`.
    pub fn short_name(self) -> String {
        let name = self.key.name();
        let short = name.strip_prefix("CL_DEVICE_").unwrap_or(name.trim_start_matches("CL_"));
        short.to_ascii_lowercase()
    }

    /// The answers that have the key: those of `device`, or those of its `platform`.
    pub(crate) fn answers<'a>(self, platform: &'a Platform, device: &'a Device) -> &'a Answers {
        if self.of_platform { &platform.answers } else { &device.answers }
    }
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| Error::new(Self::unknown(name)))
    }
}

fn is_named(key: &KeyInfo, name: &str) -> bool {
    key.name().eq_ignore_ascii_case(name)
        || key.aliases().iter().any(|alias| alias.eq_ignore_ascii_case(name))
}

pub fn c_spelling(name: &str) -> String {
    name.trim().to_ascii_uppercase().replace('-', "_")
}

/// The few of `known` that are most like `name`, joined by commas.
pub fn nearest(name: &str, known: impl Iterator<Item = String>) -> String {
    let without_prefix = |name: &str| {
        // The time that a comparison takes grows with the length.
        let name = c_spelling(&format!("{name:.100}"));
        name.trim_start_matches("CL_").trim_start_matches("DEVICE_").to_owned()
    };
    let wanted = without_prefix(name);
    let mut ranked = Vec::new();
    for candidate in known {
        let bare = without_prefix(&candidate);
        let likeness = strsim::sorensen_dice(&wanted, &bare)
            + strsim::normalized_damerau_levenshtein(&wanted, &bare);
        ranked.push((likeness, candidate));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let names: Vec<String> = ranked.into_iter().take(3).map(|(_, name)| name).collect();
    names.join(", ")
}
