//! How the tools show and compare each key. It goes into the crate that reads it, so that the
//! bindings carry none of it.

use super::commands::Command;
use super::names;
use super::placement::{self, Placed};
use super::prose::Literal;
use super::row::id_literal;
use super::ty::Type;
use crate::input::Result;
use crate::spec::Overview;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize)]
pub struct Policy {
    id: String,
    key_type: String,
    /// The module of the bindings in which its twin is looked up.
    module: String,
    c_name: String,
    label: Literal,
    /// The title, and the key's rank among all keys.
    section: Option<(Literal, usize)>,
    table_cell: Option<(Literal, Literal)>,
    /// The fields that are true.
    flags: Vec<&'static str>,
    better: Option<&'static str>,
    stand_in: Option<&'static str>,
    zero_without: Option<String>,
    documented_type: Option<Literal>,
    clinfo_alias: Option<String>,
    no_limit: Option<String>,
    /// By their numbers.
    versioned_twin: Option<String>,
    unversioned_twin: Option<String>,
}

impl Policy {
    /// `known_as` has the key's C names, and `stem` is its constant's name in Rust.
    pub fn new(
        key: &Placed,
        ty: Option<&Type>,
        known_as: &[&str],
        stem: &str,
        siblings: &[Placed],
        overview: &Overview,
    ) -> Result<Self> {
        let mut policy = Policy {
            id: id_literal(key.id),
            c_name: key.names[0].c_name.to_owned(),
            label: names::label(stem, overview).into(),
            ..Policy::default()
        };
        if let Some(row) = known_as.iter().find_map(|name| overview.rows.get(*name)) {
            policy.label = row.label.clone().map_or(policy.label, Literal::from);
            policy.section = Some((row.section.clone().into(), row.rank));
            policy.table_cell = row.cell.clone().map(|(row, column)| (row.into(), column.into()));
            policy.flags.extend(row.gates_section.then_some("gates_section"));
            policy.flags.extend(row.always_shown.then_some("always_shown"));
        }
        let Some(line) = key.line else { return Ok(policy) };
        policy.flags.extend(&line.flags);
        // The order of a fixed array or of a list of properties always matters.
        if (matches!(ty, Some(Type::Array(..))) || line.pairs) && !policy.flags.contains(&"ordered")
        {
            policy.flags.push("ordered");
        }
        policy.better = line.better;
        policy.stand_in = line.stand_in;
        policy.zero_without = line.zero_without.clone();
        policy.documented_type = line.documented.clone().map(Literal::from);
        policy.clinfo_alias = line.clinfo_alias.clone();
        policy.no_limit = line.no_limit.map(crate::c::to_literal);
        if let Some(name) = &line.versions_of {
            policy.unversioned_twin =
                Some(id_literal(placement::sibling(name, line, siblings)?.id));
        }
        let repeats_this = |other: &&Placed| {
            let name = other.line.and_then(|other| other.versions_of.as_ref());
            name.is_some_and(|name| line.has_name(name))
        };
        policy.versioned_twin = siblings.iter().find(repeats_this).map(|twin| id_literal(twin.id));
        Ok(policy)
    }
}

/// One policy for each number of each type of key, in that order, which the tools search.
pub fn table(commands: &[Command]) -> Vec<Policy> {
    let mut table = BTreeMap::new();
    for command in commands {
        for key in &command.keys {
            table.entry((key.number, &command.key_type)).or_insert_with(|| Policy {
                key_type: command.key_type.clone(),
                module: command.module.clone(),
                ..key.policy.clone()
            });
        }
    }
    table.into_values().collect()
}
