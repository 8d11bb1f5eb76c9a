//! A `clGet*Info` or `clSet*Info` command, with its keys and its parameters.

use super::keys::{self, Key};
use super::methods::{self, EntryPoint, Method};
use super::names::{self, Scope};
use super::ty::Type;
use super::types::{self, Types};
use super::{origins, placement, row};
use crate::c;
use crate::facts::{self, Fact, Facts, Member, Source};
use crate::input::{Place, Result};
use crate::spec::{CommandLine, Spec};
use serde::Serialize;

#[derive(Serialize)]
pub struct Command {
    pub c_name: String,
    pub key_type: String,
    pub module: String,
    pub key_enum: String,
    pub keys: Vec<Key>,
    /// False for `clSet*Info`.
    pub is_query: bool,
    pub retired: bool,
    /// The parameters before the key, and those between it and the output.
    pub subject: Vec<Parameter>,
    pub input: Vec<Parameter>,
    /// Whether handles are all that it needs to be asked.
    pub takes_only_handles: bool,
    /// Its safe method, or the parameter for which it has none.
    pub method: Option<Method>,
    pub unexplained: Option<String>,
    /// The core version that brought it, if that is later than 1.0.
    needs_version: Option<(u8, u8)>,
    /// The error code that `.optional()` hides.
    absent: Option<String>,
    /// The numbers that must never be asked.
    forbidden: Vec<String>,
    origin: String,
    link: String,
    extensions: Vec<String>,
    lookup: Lookup,
}

#[derive(Serialize)]
pub struct Parameter {
    pub c_type: String,
    pub rust: String,
    pub c_name: String,
    pub name: String,
    pub ty: Type,
    is_handle: bool,
}

/// Who has a command's function.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Lookup {
    Library,
    Platform,
    Loader,
    Caller,
}

impl Command {
    /// `scope` has the names at the root of the bindings.
    pub fn new(
        (name, fact, command): (&str, &Fact, &facts::Command),
        facts: &Facts,
        spec: &Spec,
        types: &mut Types,
        scope: &mut Scope,
    ) -> Result<Self> {
        let no_line = CommandLine::default();
        let line = spec.commands.get(&command.key_type).unwrap_or(&no_line);
        let (forbidden, placed): (Vec<_>, Vec<_>) = placement::keys_of(name, command, facts, spec)?
            .into_iter()
            .partition(|key| key.is_forbidden());
        let keys = keys::Builder {
            command: name,
            key_type: &command.key_type,
            prefixes: &line.prefixes,
            spec,
            placed: &placed,
        };

        let lookup = if line.caller_supplies_function {
            Lookup::Caller
        } else if origins::since(fact).is_some() {
            Lookup::Library
        } else if command.subject.is_empty() {
            Lookup::Loader
        } else {
            Lookup::Platform
        };
        let mut locals = Scope::new(&["check", "devices", "function", "key", "out", "platform_id"]);
        let subject = parameters(&command.subject, fact, facts, spec, &mut locals)?;
        let input = parameters(&command.input, fact, facts, spec, &mut locals)?;
        let takes_only_handles =
            lookup != Lookup::Caller && subject.iter().chain(&input).all(|each| each.is_handle);

        let (module, key_enum) = names::of_command(name);
        Ok(Command {
            c_name: name.to_owned(),
            key_type: command.key_type.clone(),
            module: scope.claim(module, name, &fact.at)?,
            key_enum: scope.claim(key_enum, name, &fact.at)?,
            keys: keys.build(types)?,
            is_query: name.starts_with("clGet"),
            retired: fact.source == Source::Retired,
            subject,
            input,
            takes_only_handles,
            method: None,
            unexplained: None,
            needs_version: origins::since(fact).filter(|&version| version > (1, 0)),
            absent: line.absent.as_ref().and_then(|name| facts.value(name)).map(c::to_literal),
            forbidden: forbidden.iter().map(|key| row::id_literal(key.id)).collect(),
            origin: origins::describe(fact),
            link: origins::link(fact, name),
            extensions: origins::extensions(fact).map(str::to_owned).collect(),
            lookup,
        })
    }

    /// This comes after all keys, which declare the types. `scope` has the methods' names.
    pub fn add_method(
        &mut self,
        at: &Place,
        spec: &Spec,
        types: &Types,
        scope: &mut Scope,
    ) -> Result<()> {
        if !self.is_query || self.lookup == Lookup::Caller {
            return Ok(());
        }
        let no_line = CommandLine::default();
        let line = spec.commands.get(&self.key_type).unwrap_or(&no_line);
        let parameters = Vec::from_iter(self.subject.iter().chain(&self.input));
        let is_declared = |c_type: &str| types.named.contains_key(c_type);
        match methods::entry_point(&self.key_enum, &parameters, line, is_declared) {
            EntryPoint::Method(method) => {
                scope.claim(method.name.clone(), &self.c_name, at)?;
                self.method = Some(method);
            }
            EntryPoint::Unexplained(parameter) => self.unexplained = Some(parameter),
            EntryPoint::None => {}
        }
        Ok(())
    }
}

fn parameters(
    members: &[Member],
    command: &Fact,
    facts: &Facts,
    spec: &Spec,
    locals: &mut Scope,
) -> Result<Vec<Parameter>> {
    let mut parameters = Vec::new();
    for Member { c_type, name } in members {
        let ty = types::peek(c_type, &command.at, facts, spec)?;
        let is_pointer = matches!(ty, Type::Handle(_));
        let rust = if is_pointer { Some("*const c_void".into()) } else { ty.abi() };
        let Some(rust) = rust else {
            return Err(command.at.error(format!("a `{c_type}` cannot be passed by value")));
        };
        parameters.push(Parameter {
            c_type: c_type.clone(),
            rust,
            c_name: name.clone(),
            ty,
            name: locals.claim(names::field(name), name, &command.at)?,
            is_handle: is_pointer && c_type != "void*",
        });
    }
    Ok(parameters)
}
