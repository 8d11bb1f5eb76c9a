//! All that can be explained, in one shape. It is also the shape of a match in JSON.

use cl_info::types::ErrorCode;
use cl_info::{COMMANDS, Command, Constant, Extension, KeyInfo, Names, Unit, ValueKind, device};
use cl_keys::KeyPolicy;
use serde::Serialize;
use std::collections::HashSet;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    #[default]
    Key,
    Error,
    Constant,
    Extension,
    Feature,
    SpirvCapability,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub kind: EntryKind,
    pub meaning: Option<&'static str>,
    pub command: Option<&'static str>,
    /// Extensions' commands that have the same key.
    pub other_commands: Vec<&'static str>,
    pub number: Option<i128>,
    #[serde(rename = "type")]
    pub c_type: Option<&'static str>,
    pub unit: Option<String>,
    pub origin: Vec<String>,
    pub aliases: &'static [&'static str],
    pub values: Vec<NamedValue>,
    pub rust: String,
    pub link: Option<&'static str>,
    /// A key's name for people, which the search by words reads too.
    #[serde(skip)]
    pub label: &'static str,
}

#[derive(Debug, Clone, Serialize)]
pub struct NamedValue {
    pub name: &'static str,
    pub number: i128,
    pub meaning: Option<&'static str>,
}

/// Keys, error codes, extensions and features, then the other constants. None comes twice.
pub fn all() -> Vec<Entry> {
    let mut entries = keys();
    entries.extend(ErrorCode::NAMES.constants().iter().map(Entry::error));
    entries.extend(Extension::all().iter().map(Entry::extension));
    // A constant may belong to several types, or be a key as well.
    let mut seen: HashSet<_> = entries.iter().flat_map(Entry::names).collect();
    for names in Names::all() {
        for constant in names.constants() {
            if seen.insert(constant.name) {
                entries.push(Entry::constant(names, constant));
            }
        }
    }
    entries
}

fn keys() -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for command in COMMANDS {
        for key in command.keys() {
            // One name can also be two keys, each with its own meaning.
            let same =
                |entry: &&mut Entry| entry.name == key.name() && entry.meaning == key.meaning();
            match entries.iter_mut().find(same) {
                Some(entry) => entry.other_commands.push(command.name()),
                None => entries.push(Entry::key(command, key)),
            }
        }
    }
    entries
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    pub fn spirv_capability(number: i128) -> Option<Self> {
        Some(Self {
            name: device::SPIRV_CAPABILITIES.info().number_name(number)?,
            kind: EntryKind::SpirvCapability,
            meaning: Some("A capability that a SPIR-V module can declare, if the device lists it."),
            number: Some(number),
            c_type: Some("SPIR-V capability"),
            ..Self::default()
        })
    }

    fn key(command: &Command, key: &'static KeyInfo) -> Self {
        let (module, method) = (command.module(), key.method());
        let rust = if command.is_query() {
            format!("{method}(), on the Info of cl_info::{module}")
        } else {
            format!("cl_info::{module}::{}", method.to_ascii_uppercase())
        };
        let unit = key.unit().filter(|&unit| unit != Unit::Hex);
        Self {
            name: key.name(),
            kind: EntryKind::Key,
            meaning: key.meaning(),
            command: Some(command.name()),
            other_commands: Vec::new(),
            number: Some(key.id().into()),
            c_type: key.c_type(),
            unit: unit.map(|unit| format!("{unit:?}").to_lowercase()),
            origin: origin(key),
            aliases: key.aliases(),
            values: values(key),
            rust,
            link: Some(key.link()),
            label: key.label(),
        }
    }

    fn constant(names: &Names, constant: &Constant) -> Self {
        Self {
            name: constant.name,
            kind: EntryKind::Constant,
            meaning: constant.meaning(),
            number: Some(constant.value),
            c_type: Some(names.c_type()),
            ..Self::default()
        }
    }

    fn error(code: &Constant) -> Self {
        Self {
            kind: EntryKind::Error,
            c_type: Some("error code"),
            rust: format!("cl_info::types::ErrorCode::{}", code.name.trim_start_matches("CL_")),
            ..Self::constant(ErrorCode::NAMES, code)
        }
    }

    fn extension(extension: &Extension) -> Self {
        let name = extension.name();
        let mut keys = COMMANDS.iter().flat_map(|command| command.keys());
        let (kind, c_type) = if extension.is_feature() {
            (EntryKind::Feature, "an OpenCL C feature")
        } else if keys.any(|key| key.extensions().contains(&name)) {
            (EntryKind::Extension, "an extension")
        } else {
            (EntryKind::Extension, "an extension with no keys")
        };
        Self { name, kind, meaning: extension.meaning(), c_type: Some(c_type), ..Self::default() }
    }
}

fn origin(key: &KeyInfo) -> Vec<String> {
    let mut origin = Vec::new();
    if let Some((major, minor)) = key.since() {
        origin.push(format!("OpenCL {major}.{minor}"));
    }
    origin.extend(key.extensions().iter().map(|&name| name.to_owned()));
    if let Some((major, minor)) = key.deprecated() {
        origin.push(format!("deprecated in {major}.{minor}"));
    }
    if !key.is_registered() {
        origin.push("not in the registry".into());
    }
    origin
}

fn values(key: &KeyInfo) -> Vec<NamedValue> {
    let (ValueKind::Enum(names) | ValueKind::Flags(names)) = key.value_kind() else {
        return Vec::new();
    };
    let named = |constant: &Constant| NamedValue {
        name: constant.name,
        number: constant.value,
        meaning: constant.meaning(),
    };
    names.constants().iter().map(named).collect()
}
