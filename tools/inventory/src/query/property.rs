//! A device's or platform's key, as a person names it.

use crate::model::{Answer, Device, Error, Platform};
use cl_info::{KeyInfo, device, platform};
use std::str::FromStr;

const PREFIXES: [&str; 4] = ["", "CL_DEVICE_", "CL_", "CL_PLATFORM_"];

/// A key of a device or of its platform. It parses from any of its C names in any letter case,
/// with or without `CL_DEVICE_` or `CL_PLATFORM_`; the device's wins.
#[derive(Debug, Clone, Copy)]
pub struct Property {
    key: &'static KeyInfo,
    is_the_platforms: bool,
}

impl Property {
    /// Every one, the device's first.
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |keys: &'static [KeyInfo], is_the_platforms| {
            keys.iter().map(move |key| Self { key, is_the_platforms })
        };
        of(device::COMMAND.keys(), false).chain(of(platform::COMMAND.keys(), true))
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        PREFIXES.iter().find_map(|prefix| {
            let full = format!("{prefix}{}", c_spelling(name));
            Self::all()
                .find(|property| names(property.key).any(|known| known.eq_ignore_ascii_case(&full)))
        })
    }

    /// Its row of the table.
    pub fn key(self) -> &'static KeyInfo {
        self.key
    }

    /// A short name that parses to it, such as `global_mem_size` or `platform_name`.
    pub fn short_name(self) -> String {
        let name = self.key.name();
        name.strip_prefix("CL_DEVICE_")
            .unwrap_or(name.trim_start_matches("CL_"))
            .to_ascii_lowercase()
    }

    /// What `device`, or its `platform`, answered.
    pub fn of<'a>(self, platform: &'a Platform, device: &'a Device) -> Option<&'a Answer> {
        if self.is_the_platforms { &platform.answers } else { &device.answers }.get(self.key.id())
    }
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let nearest = nearest(name, Self::all().map(Self::short_name));
            Error::new(format!(
                "{name:?} is no key of a device or a platform; the nearest are {nearest}"
            ))
        })
    }
}

fn names(key: &'static KeyInfo) -> impl Iterator<Item = &'static str> {
    [key.name()].into_iter().chain(key.aliases().iter().copied())
}

pub fn c_spelling(name: &str) -> String {
    name.trim().to_ascii_uppercase().replace('-', "_")
}

/// The few of `known` that are most like `name`, joined by commas.
pub fn nearest(name: &str, known: impl Iterator<Item = String>) -> String {
    let bare = |name: &str| {
        let name = c_spelling(&format!("{name:.100}"));
        name.trim_start_matches("CL_").trim_start_matches("DEVICE_").to_owned()
    };
    let wanted = bare(name);
    let likeness = |known: &str| {
        let known = bare(known);
        strsim::sorensen_dice(&wanted, &known)
            + strsim::normalized_damerau_levenshtein(&wanted, &known)
    };
    let mut ranked = Vec::from_iter(known.map(|known| (likeness(&known), known)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Vec::from_iter(ranked.into_iter().take(3).map(|(_, known)| known)).join(", ")
}
