//! The specification's rules, with each name in them checked.

use super::keys::Key;
use super::lists::Extension;
use super::prose::{self, Literal};
use super::references::References;
use super::ty::Type;
use crate::input::{Place, Result};
use crate::spec::rules::{self as spec, Test};
use serde::Serialize;

/// What a condition may leave off a key's name, in the order in which `check` tries them.
const PREFIXES: [&str; 3] = ["CL_DEVICE_", "CL_", "CL_PLATFORM_"];
/// A guard on these only says which kind of device a clause is for.
const KINDS_OF_DEVICE: [&str; 3] = ["CL_DEVICE_PROFILE", "CL_DEVICE_TYPE", "CL_DEVICE_VERSION"];

#[derive(Serialize)]
pub struct Rule {
    id: String,
    #[serde(skip)]
    sentence: String,
    sentence_literal: String,
    /// The C names of the keys, extensions and features that it requires something of.
    subjects: Vec<String>,
    clauses: Vec<Clause>,
}

#[derive(Serialize)]
struct Clause {
    guards: Vec<Literal>,
    requirement: Literal,
    /// The subjects, then the other names that tell why it applies.
    names: Vec<String>,
}

/// The names in one clause.
struct Names<'a> {
    references: &'a References<'a>,
    extensions: &'a [Extension],
    at: &'a Place,
    found: Vec<String>,
    /// False if this revision lacks one.
    is_complete: bool,
}

pub fn resolve(
    rules: &[spec::Rule],
    references: &References,
    extensions: &[Extension],
) -> Result<Vec<Rule>> {
    let mut resolved = Vec::new();
    for rule in rules {
        let (mut subjects, mut clauses) = (Vec::new(), Vec::new());
        for clause in &rule.clauses {
            let mut names = Names {
                references,
                extensions,
                at: &clause.at,
                found: Vec::new(),
                is_complete: true,
            };
            clause.alternatives.iter().try_for_each(|test| names.add(test))?;
            let required = names.found.clone();
            clause.guards.iter().try_for_each(|test| names.add(test))?;
            if !names.is_complete {
                continue;
            }
            names
                .found
                .retain(|name| required.contains(name) || !KINDS_OF_DEVICE.contains(&&**name));
            // A key that only serves as a bound is not guaranteed anything.
            for test in &clause.alternatives {
                let mut own = Names { found: Vec::new(), ..names };
                own.add(test)?;
                own.found.into_iter().take(1).for_each(|name| push_new(&mut subjects, name));
            }
            let alternatives = Vec::from_iter(clause.alternatives.iter().map(Test::text));
            clauses.push(Clause {
                guards: clause.guards.iter().map(|test| test.text().into()).collect(),
                requirement: alternatives.join(" or ").into(),
                names: names.found,
            });
        }
        if !clauses.is_empty() {
            resolved.push(Rule {
                id: rule.id.clone(),
                sentence: rule.sentence.clone(),
                sentence_literal: prose::literal(&rule.sentence, 12),
                subjects,
                clauses,
            });
        }
    }
    Ok(resolved)
}

/// The documentation of what the rules require of a key. It is empty if they require nothing.
pub fn guarantees(rules: &[Rule], c_name: &str) -> String {
    let about_it = rules.iter().filter(|rule| rule.subjects.iter().any(|name| name == c_name));
    let sentences = Vec::from_iter(about_it.map(|rule| rule.sentence.as_str()));
    if sentences.is_empty() {
        return String::new();
    }
    format!(
        "///\n/// # What the specification guarantees\n{}\n",
        prose::paragraph(&sentences.join(" "))
    )
}

fn push_new(names: &mut Vec<String>, name: String) {
    if !names.contains(&name) {
        names.push(name);
    }
}

impl<'a> Names<'a> {
    fn add(&mut self, test: &Test) -> Result<()> {
        let (name, key) = (&test.name, self.key(&test.name));
        match (key, &test.comparison) {
            (None, None) => self.add_extension(name),
            (None, Some((_, parts))) if name == "image_format" => {
                for part in parts.split(',') {
                    self.is_complete &= !self.references.constant(part, self.at)?.is_empty();
                }
                Ok(())
            }
            (None, Some(_)) => self.require(false, name, "key"),
            (Some(key), comparison) => {
                push_new(&mut self.found, key.names[0].c_name.clone());
                match comparison {
                    None => self.require(key.ty == Some(Type::Bool), name, "boolean key"),
                    Some((operator, _)) if operator.ends_with('~') => Ok(()),
                    Some((operator, word)) if operator == "is" => {
                        self.require(word == "unique", word, "word after `is`")
                    }
                    Some((_, value)) => {
                        value.split(',').try_for_each(|item| self.add_value(key, item))
                    }
                }
            }
        }
    }

    /// One item of the value that `key` is compared with.
    fn add_value(&mut self, key: &Key, item: &str) -> Result<()> {
        if item.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(());
        }
        let without_divisor = item.split_once('/').map_or(item, |(key, _)| key);
        if let Some(other) = self.key(without_divisor) {
            push_new(&mut self.found, other.names[0].c_name.clone());
            return Ok(());
        }
        match key.ty.as_ref().map(item_type) {
            Some(Type::Enum(name, _) | Type::Flags(name)) => {
                let named = self.references.named.iter().filter(|named| named.name == *name);
                let is_known = named.flat_map(|named| &named.values).any(|it| it.c_name == item);
                self.require(is_known, item, &format!("value of {}", key.names[0].c_name))
            }
            // Plain text starts with a capital letter, so that a misspelt name is never taken for it.
            Some(Type::Text(_) | Type::Strings) if item.starts_with(char::is_uppercase) => Ok(()),
            _ => self.add_extension(item),
        }
    }

    fn add_extension(&mut self, name: &str) -> Result<()> {
        push_new(&mut self.found, name.to_owned());
        let is_known = self.extensions.iter().any(|extension| extension.name == name);
        self.require(is_known, name, "key, extension or feature")
    }

    /// The device's or platform's key with this short name.
    fn key(&self, name: &str) -> Option<&'a Key> {
        let commands = self.references.commands(&["clGetDeviceInfo", "clGetPlatformInfo"]);
        PREFIXES.iter().find_map(|prefix| {
            let wanted = format!("{prefix}{name}");
            let mut keys = commands.iter().flat_map(|command| &command.keys);
            keys.find(|key| key.names.iter().any(|it| it.c_name.eq_ignore_ascii_case(&wanted)))
        })
    }

    fn require(&mut self, is_found: bool, name: &str, what: &str) -> Result<()> {
        self.is_complete &= is_found;
        self.references.require(is_found, name, what, self.at)
    }
}

fn item_type(ty: &Type) -> &Type {
    match ty {
        Type::List(item) | Type::ZeroEnded(item) | Type::Optional(item) => item_type(item),
        _ => ty,
    }
}
