//! All that can be explained, in one shape. It is also the shape of a match in JSON.

use super::options::{Options, options};
use cl_info::types::ErrorCode;
use cl_info::{
    Abi, COMMANDS, Command, Constant, Extension, KeyInfo, Names, Unit, ValueKind, device,
};
use cl_keys::rules::{RULES, Rule};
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
    Command,
    Type,
    Rule,
    Finding,
    Subcommand,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
    pub meaning: Option<String>,
    pub command: Option<&'static str>,
    /// Extensions' commands that have the same key.
    pub other_commands: Vec<&'static str>,
    pub number: Option<i128>,
    #[serde(rename = "type")]
    pub c_type: Option<&'static str>,
    /// The bytes of an answer, if that is fixed.
    pub size: Option<usize>,
    /// The bytes of each item of a list.
    pub item_size: Option<usize>,
    pub members: Vec<Member>,
    pub unit: Option<String>,
    pub origin: Vec<String>,
    pub aliases: &'static [&'static str],
    pub values: Vec<NamedValue>,
    pub requirements: Vec<Requirement>,
    pub options: Options,
    pub rust: String,
    pub link: Option<&'static str>,
    /// The table's row, if it is a key.
    #[serde(skip)]
    pub key: Option<&'static KeyInfo>,
}

#[derive(Debug, Clone, Serialize)]
pub struct NamedValue {
    pub name: &'static str,
    pub number: i128,
    pub meaning: Option<&'static str>,
}

/// A member of a struct.
#[derive(Debug, Clone, Serialize)]
pub struct Member {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub c_type: &'static str,
    pub offset: usize,
    pub size: usize,
}

/// A rule of the specification.
#[derive(Debug, Clone, Serialize)]
pub struct Requirement {
    pub id: &'static str,
    pub sentence: &'static str,
    pub clauses: Vec<Clause>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Clause {
    #[serde(rename = "if")]
    guards: &'static [&'static str],
    #[serde(rename = "then")]
    requirement: &'static str,
}

/// Keys, error codes, extensions and features, then the other constants. None comes twice.
pub fn all() -> Vec<Entry> {
    let mut entries = keys();
    entries.extend(ErrorCode::NAMES.constants().iter().map(Entry::error));
    entries.extend(ErrorCode::unnamed().map(Entry::unnamed_error));
    entries.extend(Extension::all().iter().map(Entry::extension));
    // A constant may belong to several types, or be a key as well.
    let mut seen =
        HashSet::<String>::from_iter(entries.iter().flat_map(Entry::names).map(Into::into));
    for names in Names::all() {
        for constant in names.constants() {
            if seen.insert(constant.name.into()) {
                entries.push(Entry::constant(names, constant));
            }
        }
    }
    for &(name, number, group) in cl_keys::OTHER_CONSTANTS {
        let (number, c_type) = (Some(number), group.or(Some("a constant")));
        entries.push(Entry { number, c_type, ..Entry::new(EntryKind::Constant, name, None) });
    }
    entries
}

fn keys() -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for command in COMMANDS {
        for key in command.keys() {
            // One name can also be two keys, each with its own meaning.
            let same = |entry: &&mut Entry| {
                entry.name == key.name() && entry.meaning.as_deref() == key.meaning()
            };
            match entries.iter_mut().find(same) {
                Some(entry) => entry.other_commands.push(command.name()),
                None => entries.push(Entry::key(command, key)),
            }
        }
    }
    entries
}

pub fn commands() -> Vec<Entry> {
    COMMANDS.iter().map(|command| Entry::command(command)).collect()
}

/// The enums and bitfields, then the structs that keys answer with.
pub fn types() -> Vec<Entry> {
    let mut types = Vec::from_iter(Names::all().iter().map(|names| Entry::named_type(names)));
    for key in COMMANDS.iter().flat_map(|command| command.keys()) {
        if let Some(found) = Entry::struct_type(key)
            && types.iter().all(|known| known.name != found.name)
        {
            types.push(found);
        }
    }
    types
}

/// Layouts are those of a 64-bit host, so that the export is the same everywhere.
fn abi() -> Abi {
    Abi::new(64, false).expect("64 is a width of pointers")
}

impl Entry {
    pub fn new(kind: EntryKind, name: &str, meaning: Option<&str>) -> Self {
        Self { name: name.into(), kind, meaning: meaning.map(Into::into), ..Self::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.aliases.iter().copied())
    }

    pub fn commands(&self) -> impl Iterator<Item = &'static str> {
        self.command.iter().chain(&self.other_commands).copied()
    }

    /// The C type of a key's value or, for a list, of each item.
    pub fn item_type(&self) -> Option<&'static str> {
        item_type(self.key?)
    }

    pub fn spirv_capabilities() -> impl Iterator<Item = Self> {
        let meaning = "A capability that a SPIR-V module can declare, if the device lists it.";
        device::SPIRV_CAPABILITIES.info().number_names().iter().map(move |&(number, name)| Self {
            number: Some(number.into()),
            c_type: Some("SPIR-V capability"),
            ..Self::new(EntryKind::SpirvCapability, name, Some(meaning))
        })
    }

    pub fn rule(rule: &Rule) -> Self {
        Self {
            c_type: Some("a rule of the specification"),
            requirements: vec![Requirement::new(rule)],
            ..Self::new(EntryKind::Rule, rule.id, Some(rule.sentence))
        }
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
            command: Some(command.name()),
            number: Some(key.id().into()),
            c_type: key.c_type(),
            size: key.size(abi()),
            item_size: key.item_size(abi()),
            members: members(key),
            unit: unit.map(|unit| format!("{unit:?}").to_lowercase()),
            origin: origin(key),
            aliases: key.aliases(),
            values: match key.value_kind() {
                ValueKind::Enum(names) | ValueKind::Flags(names) => values(names),
                _ => Vec::new(),
            },
            requirements: requirements(key.name()),
            options: options(command, key),
            rust,
            link: Some(key.link()),
            key: Some(key),
            ..Self::new(EntryKind::Key, key.name(), key.meaning())
        }
    }

    fn constant(names: &Names, constant: &Constant) -> Self {
        Self {
            number: Some(constant.value),
            c_type: Some(names.c_type()),
            ..Self::new(EntryKind::Constant, constant.name, constant.meaning())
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

    /// Its number stands in for its name.
    fn unnamed_error(code: ErrorCode) -> Self {
        Self {
            number: Some(code.as_raw().into()),
            c_type: Some("error code"),
            origin: vec![UNREGISTERED.into()],
            ..Self::new(EntryKind::Error, &code.to_string(), code.meaning())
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
        Self {
            c_type: Some(c_type),
            requirements: requirements(name),
            ..Self::new(kind, name, extension.meaning())
        }
    }

    fn command(command: &Command) -> Self {
        let (verb, count) =
            (if command.is_query() { "Reads" } else { "Sets" }, command.keys().len());
        let keys = if count == 1 { "one key".into() } else { format!("any of {count} keys") };
        let mut options = Options::new();
        options.insert("parameters".into(), command.parameters().into());
        options.insert("forbidden".into(), command.forbidden().into());
        Self {
            c_type: command.keys().first().map(KeyInfo::key_type),
            origin: command.extensions().iter().map(|&name| name.into()).collect(),
            options,
            rust: format!("cl_info::{}", command.module()),
            ..Self::new(EntryKind::Command, command.name(), Some(&format!("{verb} {keys}.")))
        }
    }

    fn named_type(names: &Names) -> Self {
        let mut keys = COMMANDS.iter().flat_map(|command| command.keys());
        let key = keys.find(|key| item_type(key) == Some(names.c_type()));
        Self {
            size: key.and_then(|key| key.item_size(abi()).or(key.size(abi()))),
            c_type: Some(if names.is_flags() { "bitfield" } else { "enum" }),
            values: values(names),
            ..Self::new(EntryKind::Type, names.c_type(), None)
        }
    }

    /// `None` unless the key answers with a struct, or with a list of them.
    fn struct_type(key: &KeyInfo) -> Option<Self> {
        Some(Self {
            c_type: Some("struct"),
            size: key.item_size(abi()).or(key.size(abi())),
            members: Some(members(key)).filter(|members| !members.is_empty())?,
            ..Self::new(EntryKind::Type, item_type(key)?, None)
        })
    }
}

impl Requirement {
    pub fn new(rule: &Rule) -> Self {
        let clauses =
            rule.clauses.iter().map(|it| Clause { guards: it.guards, requirement: it.requirement });
        Self { id: rule.id, sentence: rule.sentence, clauses: clauses.collect() }
    }
}

/// The rules that require something of this key, extension or feature.
fn requirements(name: &str) -> Vec<Requirement> {
    RULES.iter().filter(|rule| rule.subjects.contains(&name)).map(Requirement::new).collect()
}

const UNREGISTERED: &str = "not in the registry";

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
        origin.push(UNREGISTERED.into());
    }
    origin
}

fn item_type(key: &KeyInfo) -> Option<&'static str> {
    key.c_type()?.split('[').next()
}

fn members(key: &KeyInfo) -> Vec<Member> {
    let members = key.members(abi()).into_iter();
    members
        .map(|it| Member { name: it.name, c_type: it.c_type, offset: it.offset, size: it.size })
        .collect()
}

fn values(names: &Names) -> Vec<NamedValue> {
    let named = |constant: &Constant| NamedValue {
        name: constant.name,
        number: constant.value,
        meaning: constant.meaning(),
    };
    names.constants().iter().map(named).collect()
}
