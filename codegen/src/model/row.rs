//! A key's row of the table, as the values that the template writes into a `cl_info::KeyInfo`.

use super::origins;
use super::placement::{self, Placed};
use crate::facts::Source;
use crate::input::Result;
use crate::spec::{self, KeyLine, Returns};
use serde::Serialize;
use std::collections::BTreeSet;

/// The versions and extensions that have a key under any name.
#[derive(Serialize)]
pub struct Provenance {
    since: Option<(u8, u8)>,
    deprecated: Option<(u8, u8)>,
    extensions: BTreeSet<String>,
    is_registered: bool,
}

/// How to get a key's answer and read it. Enums are by the names of their variants.
#[derive(Default, Serialize)]
pub struct Handling {
    pub need: Option<&'static str>,
    input: Option<&'static str>,
    fetch: Option<Fetch>,
    gate: Option<String>,
    large: bool,
    c_type: Option<String>,
    unit: Option<&'static str>,
    pub separator: Option<char>,
    number_names: Option<String>,
}

#[derive(Serialize)]
struct Fetch {
    variant: &'static str,
    argument: String,
}

pub fn id_literal(id: u32) -> String {
    format!("{id:#06X}")
}

impl Provenance {
    pub fn new(key: &Placed) -> Self {
        let facts = || key.names.iter().map(|name| name.fact);
        let deprecations = key.names.iter().map(|name| name.constant.deprecated.as_deref());
        Self {
            since: facts().filter_map(origins::since).min(),
            // `None` is the least, so a key that lives on under another name is not deprecated.
            deprecated: deprecations.map(|name| origins::version(name?)).min().flatten(),
            extensions: facts().flat_map(origins::extensions).map(str::to_owned).collect(),
            is_registered: facts().any(|fact| fact.source == Source::Registry),
        }
    }
}

impl Handling {
    /// `siblings` are the keys of the same command.
    pub fn new(line: &KeyLine, siblings: &[Placed]) -> Result<Self> {
        let id_of = |name: &str| Ok(id_literal(placement::sibling(name, line, siblings)?.id));
        let fetch = |variant, argument| Some(Fetch { variant, argument });
        Ok(Self {
            need: line.need,
            input: line.input,
            fetch: match &line.fetch {
                None => None,
                Some(spec::Fetch::Offer(count)) => fetch("Offer", count.to_string()),
                Some(spec::Fetch::Count(key)) => fetch("CountFrom", id_of(key)?),
                Some(spec::Fetch::Sizes(key)) => fetch("SizesFrom", id_of(key)?),
            },
            gate: line.valid_if.as_deref().map(id_of).transpose()?,
            large: line.large,
            c_type: match &line.returns {
                Returns::Type(c_type) => Some(c_type.clone()),
                _ => None,
            },
            unit: line.unit.map(|unit| unit.variant),
            separator: line.separator,
            number_names: line.number_names.as_ref().map(|set| set.to_ascii_uppercase()),
        })
    }
}
