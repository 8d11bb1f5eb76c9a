//! A key as a person names it: a device's or a platform's, or in `build` a kernel's.

pub use crate::words::c_spelling;
use crate::words::{Words, first_few, nearest};
use cl_info::{Command, Extension, KeyInfo};
use cl_keys::KeyPolicy;
use cl_machine::{Answers, Device, Error, Platform, Selector};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::str::FromStr;
use std::sync::LazyLock;

/// What may be left off a key's name, in the order in which they are tried.
const PREFIXES: [&str; 4] = ["", "CL_DEVICE_", "CL_", "CL_PLATFORM_"];

static COMMANDS: [&Command; 7] = [
    &cl_info::device::COMMAND,
    &cl_info::platform::COMMAND,
    &cl_info::kernel::COMMAND,
    &cl_info::kernel_work_group::COMMAND,
    &cl_info::kernel_sub_group::COMMAND,
    &cl_info::program::COMMAND,
    &cl_info::program_build::COMMAND,
];

/// A key of a device or of its platform. It parses from any of its C names in any letter case,
/// with or without `CL_DEVICE_` or `CL_PLATFORM_`; the device's wins.
#[derive(Debug, Clone, Copy)]
pub struct Property {
    key: &'static KeyInfo,
}

/// Whose keys may be named.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    /// A device's and its platform's.
    Device,
    /// Those, and a kernel's and its program's.
    Kernel,
}

/// The keys of each scope, by each of their names in upper case. The rules name thousands.
static BY_NAME: LazyLock<[HashMap<String, Property>; 2]> = LazyLock::new(|| {
    [Scope::Device, Scope::Kernel].map(|scope| {
        let mut by_name = HashMap::new();
        for property in scope.properties() {
            for name in [property.key.name()].iter().chain(property.key.aliases()) {
                by_name.entry(name.to_ascii_uppercase()).or_insert(property);
            }
        }
        by_name
    })
});

impl Scope {
    pub fn properties(self) -> impl Iterator<Item = Property> {
        let commands = if self == Scope::Device { &COMMANDS[..2] } else { &COMMANDS[..] };
        commands.iter().flat_map(|command| command.keys()).map(|key| Property { key })
    }

    pub fn property(self, name: &str) -> Option<Property> {
        let name = c_spelling(name);
        let by_name = if self == Scope::Device { &BY_NAME[0] } else { &BY_NAME[1] };
        PREFIXES.iter().find_map(|prefix| by_name.get(&format!("{prefix}{name}")).copied())
    }

    /// The message for a name that no key has. It may offer the `others` too.
    pub fn unknown(self, name: &str, others: &[&str]) -> String {
        if let Some(of_kernel) = Scope::Kernel.property(name) {
            let name = of_kernel.key.name();
            return format!("{name} is a key of a kernel or a program; build --check tests those");
        }
        if c_spelling(name).starts_with("IMAGE_FORMAT") {
            return "image formats are no key; `--format images` lists them, and `check \
                    'image_format has RGBA,FLOAT'` tests one"
                .into();
        }
        let advice = filter_advice(name).unwrap_or_else(|| self.suggestions(name, others));
        let owners = match self {
            Scope::Device => "a device or a platform",
            Scope::Kernel => "a kernel, a program, a device or a platform",
        };
        format!("{name:?} is no key of {owners}; {advice}")
    }

    /// A word such as "vram" is spelt like no key, but the meaning of one has it.
    fn suggestions(self, name: &str, others: &[&str]) -> String {
        let words = Words::new(name);
        let mut described = Vec::new();
        for property in self.properties() {
            let key = property.key;
            if let Some(in_name) =
                words.describe(&format!("{} {}", key.name(), key.label()), key.meaning())
            {
                // Every device has a core key, and the overview starts with what matters most.
                let place = key.section().map_or(usize::MAX, |(_, place)| place);
                described.push((
                    (key.since().is_none(), Reverse(in_name), place),
                    property.short_name(),
                ));
            }
        }
        described.sort();
        let mut extensions = Vec::from_iter(Extension::all().iter().map(Extension::name));
        extensions.retain(|it| words.describe(it, None).is_some());
        // The shortest name has the least besides the words.
        extensions.sort_by_key(|it| it.len());
        let extensions = extensions.into_iter().map(Into::into);
        let names = Vec::from_iter(described.into_iter().map(|(_, name)| name).chain(extensions));
        if !names.is_empty() {
            return first_few(names);
        }
        let known = self.properties().map(Property::short_name);
        nearest(name, known.chain(others.iter().map(|&other| other.to_owned())))
    }
}

/// For a word such as "gpu" or "nvidia" where a key or a condition should be.
pub fn filter_advice(word: &str) -> Option<String> {
    word.parse::<Selector>().ok().map(|_| format!("to select devices, write --filter {word}"))
}

impl Property {
    /// Every one, the device's first.
    pub fn all() -> impl Iterator<Item = Self> {
        Scope::Device.properties()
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

    /// The answers that have the key: those of `device`, of its `platform` or of a `kernel`.
    pub(crate) fn answers<'a>(
        self,
        platform: &'a Platform,
        device: &'a Device,
        kernel: &[&'a Answers],
    ) -> Option<&'a Answers> {
        let mut all =
            [&device.answers, &platform.answers].into_iter().chain(kernel.iter().copied());
        all.find(|answers| {
            let same_number = answers.command().and_then(|command| command.key(self.key.id()));
            same_number.is_some_and(|key| key.key_type() == self.key.key_type())
        })
    }
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Scope::Device.property(name).ok_or_else(|| Error::new(Scope::Device.unknown(name, &[])))
    }
}
