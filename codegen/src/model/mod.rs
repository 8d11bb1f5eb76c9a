//! The facts and `spec/` joined: everything that the templates print, named and escaped.

mod keys;
mod names;
mod origins;
mod placement;
mod types;

use crate::facts::{self, Fact, Facts, Member};
use crate::input::{Error, Result};
use crate::spec::{CommandLine, Spec};
use names::Scope;
use serde::Serialize;
use std::collections::BTreeSet;

pub use keys::Key;
pub use types::Types;

#[derive(Serialize)]
pub struct Model {
    pub commands: Vec<Command>,
    pub named: Vec<types::Named>,
    pub structs: Vec<types::Struct>,
    extensions: Vec<String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Command {
    pub c_name: String,
    pub key_type: String,
    pub module: String,
    pub keys: Vec<Key>,
    /// False for `clSet*Info`.
    pub is_query: bool,
    key_enum: String,
    origin: String,
    link: String,
    extensions: String,
    /// Who has the function: `library`, `platform`, `loader` or `caller`.
    lookup: &'static str,
    subject: Vec<Parameter>,
    input: Vec<Parameter>,
}

#[derive(Serialize)]
struct Parameter {
    name: String,
    rust: String,
}

impl Model {
    pub fn resolve(registry: &Facts, spec: &Spec) -> Result<Self> {
        let facts = registry.with_extra(&spec.extra_facts);
        check_key_types(&facts, spec)?;
        let mut types = Types::new(&facts, spec);
        // The core needs the error codes, which no key returns.
        let error_code = facts.get("cl_error_code");
        let missing = || Error::new("spec/extra-facts.txt: cl_error_code is missing".into());
        types.resolve("cl_error_code", &error_code.ok_or_else(missing)?.at)?;

        let mut scope = Scope::new(&["raw", "types", "Info", "KeyInfo", "LiveInfo"]);
        let mut commands = Vec::new();
        for (name, fact, command) in facts.commands() {
            commands.push(Command::new(name, fact, command, &facts, spec, &mut types, &mut scope)?);
        }
        commands.sort_by(|a, b| a.module.cmp(&b.module));
        let mut model = Model {
            commands,
            named: types.named.into_values().collect(),
            structs: types.structs.into_values().collect(),
            extensions: facts.extensions().cloned().collect(),
            warnings: Vec::new(),
        };
        let used: BTreeSet<_> = model.items().map(|(name, _)| name).collect();
        model.warnings = placement::strays(&facts, spec, &used);
        Ok(model)
    }

    /// Each C name that the bindings have an item for, with the command or type that holds it.
    pub fn items(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let keys = self.commands.iter().flat_map(|command| {
            let names = command.keys.iter().flat_map(|key| &key.names);
            names.map(|name| (&name.c_name, Some(&command.c_name)))
        });
        let values = self.named.iter().flat_map(|named| {
            named.values.iter().map(|value| (&value.c_name, Some(&named.c_name)))
        });
        let holders = self.commands.iter().map(|command| &command.c_name);
        let holders = holders.chain(self.named.iter().map(|named| &named.c_name));
        let holders = holders.chain(self.structs.iter().map(|layout| &layout.c_name));
        let items = holders.map(|name| (name, None)).chain(keys).chain(values);
        items.map(|(name, holder)| (name.as_str(), holder.map(String::as_str)))
    }
}

impl Command {
    fn new(
        name: &str,
        fact: &Fact,
        command: &facts::Command,
        facts: &Facts,
        spec: &Spec,
        types: &mut Types,
        scope: &mut Scope,
    ) -> Result<Self> {
        let no_line = CommandLine::default();
        let line = spec.commands.get(&command.key_type).unwrap_or(&no_line);
        let keys = keys::Builder {
            command: name,
            prefixes: &line.prefixes,
            overview: &spec.overview,
            placed: &placement::keys_of(name, command, facts, spec)?,
        };
        let (module, key_enum) = names::of_command(name);
        let mut taken = Scope::new(&["function", "key", "out", "platform_id"]);
        let mut parameters = |members: &[Member]| -> Result<Vec<_>> {
            let parameter = |member: &Member| {
                Ok(Parameter {
                    name: taken.claim(names::field(&member.name), &member.name, &fact.at)?,
                    rust: argument_type(member, fact, facts, spec)?,
                })
            };
            members.iter().map(parameter).collect()
        };
        Ok(Command {
            c_name: name.to_owned(),
            key_type: command.key_type.clone(),
            module: scope.claim(module, name, &fact.at)?,
            key_enum: scope.claim(key_enum, name, &fact.at)?,
            keys: keys.build(types)?,
            is_query: name.starts_with("clGet"),
            origin: origins::describe(fact),
            link: origins::link(fact, name),
            extensions: format!("{:?}", origins::extensions(fact).collect::<Vec<_>>()),
            lookup: match origins::since(fact) {
                _ if line.caller_supplies_function => "caller",
                Some(_) => "library",
                None if command.subject.is_empty() => "loader",
                None => "platform",
            },
            subject: parameters(&command.subject)?,
            input: parameters(&command.input)?,
        })
    }
}

/// A parameter as the C ABI passes it.
fn argument_type(member: &Member, command: &Fact, facts: &Facts, spec: &Spec) -> Result<String> {
    // Its own `Types`, as the bindings need no item for a type that only a parameter has.
    let mut types = Types::new(facts, spec);
    let ty = types.resolve(&member.c_type, &command.at)?;
    let ty = types.named.get(&member.c_type).map_or(&ty, |named| &named.base);
    match ty.rust.as_str() {
        "crate::Handle" => Ok("*const c_void".into()),
        "bool" => Ok("u32".into()),
        _ if ty.row == "Type::Signed(Width::Pointer)" => Ok("isize".into()),
        number if number.starts_with(['u', 'i', 'f']) => Ok(number.into()),
        _ => Err(command.at.error(format!("a `{}` cannot be passed by value", member.c_type))),
    }
}

/// A line for a key that this revision lacks is skipped, but a mistyped command is a mistake.
fn check_key_types(facts: &Facts, spec: &Spec) -> Result<()> {
    let registered = facts.commands().map(|(.., command)| &command.key_type);
    let known: BTreeSet<_> = registered.chain(spec.commands.keys()).collect();
    let is_present = |name: &String| facts.get(name).is_some();
    let mut lines = spec.keys.iter().filter(|line| line.names.iter().any(is_present));
    match lines.find(|line| !known.contains(&line.key_type)) {
        Some(line) => Err(line.at.error(format!("no command takes a `{}`", line.key_type))),
        None => Ok(()),
    }
}
