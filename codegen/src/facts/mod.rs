//! What the generator keeps of cl.xml: names, numbers and signatures, and none of its prose.

mod text;

use crate::c;
use crate::input::{Place, Result};
use std::collections::{BTreeMap, BTreeSet};

/// Facts by their C name.
#[derive(Clone, Default)]
pub struct Facts {
    items: BTreeMap<String, Fact>,
    /// Apart from the items, where a query has its [`Command`] under the same name.
    pub functions: BTreeMap<String, Function>,
}

#[derive(Clone)]
pub struct Fact {
    pub at: Place,
    pub kind: Kind,
    /// The core versions (`CL_VERSION_1_2`) and extensions that require it.
    pub origins: BTreeSet<String>,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Registry,
    /// An earlier revision of the registry had it.
    Retired,
    /// Only `spec/extra-facts.txt` has it.
    Extra,
}

#[derive(Clone)]
pub enum Kind {
    Command(Command),
    Constant(Constant),
    Extension,
    Struct(Vec<Member>),
    Typedef(String),
}

/// A function that takes a key.
#[derive(Clone)]
pub struct Command {
    /// The type of `param_name`.
    pub key_type: String,
    /// The parameters before `param_name`.
    pub subject: Vec<Member>,
    /// The parameters between `param_name` and `param_value_size`.
    pub input: Vec<Member>,
}

#[derive(Clone, Default)]
pub struct Constant {
    pub value: i128,
    /// The types and blocks that the registry files it under, or once did.
    pub groups: BTreeSet<String>,
    /// The core version that deprecated it.
    pub deprecated: Option<String>,
}

/// The signature of a C function. Its types keep their `const` and every `*`.
#[derive(Clone)]
pub struct Function {
    pub returns: String,
    pub parameters: Vec<Member>,
}

/// A field or a parameter.
#[derive(Clone)]
pub struct Member {
    pub c_type: String,
    pub name: String,
}

impl Facts {
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.items.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Fact> {
        self.items.get_mut(name)
    }

    pub fn constants(&self) -> impl Iterator<Item = (&str, &Fact, &Constant)> {
        self.items.iter().filter_map(|(name, fact)| Some((name.as_str(), fact, fact.constant()?)))
    }

    pub fn commands(&self) -> impl Iterator<Item = (&str, &Fact, &Command)> {
        self.items.iter().filter_map(|(name, fact)| match &fact.kind {
            Kind::Command(command) => Some((name.as_str(), fact, command)),
            _ => None,
        })
    }

    pub fn extensions(&self) -> impl Iterator<Item = &String> {
        let extensions = self.items.iter().filter(|(_, fact)| matches!(fact.kind, Kind::Extension));
        extensions.map(|(name, _)| name)
    }

    /// The number of a constant.
    pub fn value(&self, name: &str) -> Option<i128> {
        Some(self.get(name)?.constant()?.value)
    }

    pub fn is_typedef(&self, name: &str) -> bool {
        self.get(name).is_some_and(|fact| matches!(fact.kind, Kind::Typedef(_)))
    }

    /// Whether a list of this type is names, each followed by its value.
    pub fn is_property_word(&self, c_type: &str) -> bool {
        match self.get(c_type).map(|fact| &fact.kind) {
            Some(Kind::Typedef(base)) => base != "cl_bitfield" && c_type.contains("_properties"),
            _ => false,
        }
    }

    pub fn add(&mut self, name: &str, at: &Place, kind: Kind) -> Result<&mut Fact> {
        let name = c::identifier(name, at)?;
        if let Some(first) = self.get(&name) {
            return Err(at.error(format!("name clash: {name} is also defined at {}", first.at)));
        }
        let fact =
            Fact { at: at.clone(), kind, origins: BTreeSet::new(), source: Source::Registry };
        Ok(self.items.entry(name).or_insert(fact))
    }

    /// Adds the facts of `other` that these lack. Retired facts also add a constant's old groups.
    pub fn fill_from(&mut self, other: &Facts, source: Source) {
        for (name, fact) in &other.items {
            let Some(ours) = self.items.get_mut(name) else {
                self.items.insert(name.clone(), Fact { source, ..fact.clone() });
                continue;
            };
            if source == Source::Retired
                && let (Kind::Constant(ours), Some(old)) = (&mut ours.kind, fact.constant())
            {
                ours.groups.extend(old.groups.clone());
            }
        }
        for (name, function) in &other.functions {
            self.functions.entry(name.clone()).or_insert_with(|| function.clone());
        }
    }

    /// The names that `newer` lacks.
    pub fn missing_from<'a>(
        &'a self,
        newer: &'a Facts,
    ) -> impl Iterator<Item = (&'a str, &'a Fact)> {
        let missing = self.items.iter().filter(|(name, _)| newer.get(name).is_none());
        missing.map(|(name, fact)| (name.as_str(), fact))
    }

    /// The origins that are core versions, such as `CL_VERSION_1_2`.
    pub fn core_versions(&self) -> BTreeSet<&str> {
        let origins = self.items.values().flat_map(|fact| &fact.origins).map(String::as_str);
        origins.filter(|origin| origin.starts_with("CL_VERSION_")).collect()
    }

    /// The facts that `newer` lacks, and the constants that it has taken out of a group.
    pub fn dropped_by(&self, newer: &Facts) -> Facts {
        let mut dropped = self.clone();
        dropped.functions.retain(|name, _| !newer.functions.contains_key(name));
        dropped.items.retain(|name, fact| {
            let Some(current) = newer.get(name) else {
                return true;
            };
            let (Kind::Constant(old), Some(current)) = (&mut fact.kind, current.constant()) else {
                return false;
            };
            old.groups = &old.groups - &current.groups;
            !old.groups.is_empty()
        });
        dropped
    }
}

impl Fact {
    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            Kind::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}
