//! The facts and `spec/` joined: everything that the templates print, named and escaped.

mod clinfo;
mod commands;
mod functions;
mod keys;
mod lists;
mod methods;
mod names;
mod origins;
mod placement;
mod policy;
mod prose;
mod references;
mod row;
mod rules;
mod ty;
mod types;
mod values;

use crate::facts::Facts;
use crate::input::{Error, Result};
use crate::spec::Spec;
pub use commands::Command;
use keys::Key;
use names::Scope;
use serde::Serialize;
use std::collections::BTreeSet;
pub use ty::{Integer, Type};
use types::Types;
pub use types::peek;

/// Names at the root of the bindings that a command must not take.
const RESERVED: &[&str] =
    &["functions", "meanings", "objects", "raw", "sys", "types", "Info", "KeyInfo", "LiveInfo"];

#[derive(Serialize)]
pub struct Model {
    pub commands: Vec<Command>,
    pub named: Vec<types::Named>,
    pub structs: Vec<types::Struct>,
    pub extensions: Vec<lists::Extension>,
    functions: Vec<functions::Function>,
    number_names: Vec<lists::List>,
    policies: Vec<policy::Policy>,
    clinfo: clinfo::Clinfo,
    rules: Vec<rules::Rule>,
    unnamed_errors: Vec<(i32, String)>,
    /// The name, the number and the group of each constant that the bindings have no use for.
    other_constants: Vec<(String, String, Option<prose::Literal>)>,
}

impl Model {
    /// `is_pinned` tells that the facts are those of the revision that `spec/` was written for.
    pub fn resolve(facts: &Facts, spec: &Spec, is_pinned: bool) -> Result<Self> {
        check_key_types(facts, spec)?;
        let mut types = Types::new(facts, spec);
        // The core needs the error codes, which no key returns.
        let Some(error_code) = facts.get("cl_error_code") else {
            return Err(Error::new("spec/extra-facts.txt: cl_error_code is missing".into()));
        };
        types.resolve("cl_error_code", &error_code.at)?;

        let mut scope = Scope::new(RESERVED);
        let mut commands = Vec::new();
        for command in facts.commands() {
            commands.push(Command::new(command, facts, spec, &mut types, &mut scope)?);
        }
        let mut methods = Scope::new(&[]);
        for (command, (_, fact, _)) in commands.iter_mut().zip(facts.commands()) {
            command.add_method(&fact.at, spec, &types, &mut methods)?;
        }
        commands.sort_by(|a, b| a.module.cmp(&b.module));
        let named = Vec::from_iter(types.named.into_values());
        let references = references::References { commands: &commands, named: &named, is_pinned };
        let extensions = lists::extensions(facts, spec);
        let clinfo = clinfo::resolve(&spec.clinfo, &references)?;
        let rules = rules::resolve(&spec.rules, &references, &extensions)?;
        for key in commands.iter_mut().flat_map(|command| &mut command.keys) {
            key.guarantees = rules::guarantees(&rules, &key.names[0].c_name);
        }
        let used = names_in_use(&commands, &named);
        let mut other_constants = Vec::new();
        for (name, _, constant) in facts.constants().filter(|(name, ..)| !used.contains(name)) {
            let group = constant.groups.iter().find(|group| group.starts_with("cl_"));
            other_constants.push((
                name.to_owned(),
                constant.value.to_string(),
                group.cloned().map(Into::into),
            ));
        }
        Ok(Model {
            other_constants,
            clinfo,
            rules,
            unnamed_errors: lists::unnamed_errors(spec),
            policies: policy::table(&commands),
            commands,
            named,
            structs: types.structs.into_values().collect(),
            extensions,
            functions: functions::resolve(facts, spec)?,
            number_names: lists::number_names(spec),
        })
    }

    /// Every key, with its command.
    pub fn keys(&self) -> impl Iterator<Item = (&Command, &Key)> {
        self.commands.iter().flat_map(|command| command.keys.iter().map(move |key| (command, key)))
    }

    /// The constants that look like keys, but that no command takes and no type has.
    pub fn strays(&self, facts: &Facts, spec: &Spec) -> Vec<String> {
        placement::strays(facts, spec, &names_in_use(&self.commands, &self.named))
    }
}

/// The C names of all keys, and of the constants that they answer with.
fn names_in_use<'a>(commands: &'a [Command], named: &'a [types::Named]) -> BTreeSet<&'a str> {
    let mut used = BTreeSet::new();
    for key in commands.iter().flat_map(|command| &command.keys) {
        used.extend(key.names.iter().map(|name| name.c_name.as_str()));
    }
    for named in named {
        used.extend(named.values.iter().map(|value| value.c_name.as_str()));
    }
    used
}

/// A line for a key that this revision lacks is skipped, but a mistyped command is a mistake.
fn check_key_types(facts: &Facts, spec: &Spec) -> Result<()> {
    let registered = facts.commands().map(|(_, _, command)| &command.key_type);
    let known: BTreeSet<_> = registered.chain(spec.commands.keys()).collect();
    for line in &spec.keys {
        let is_present = line.names.iter().any(|name| facts.get(name).is_some());
        if is_present && !known.contains(&line.key_type) {
            return Err(line.at.error(format!("no command takes a `{}`", line.key_type)));
        }
    }
    Ok(())
}
