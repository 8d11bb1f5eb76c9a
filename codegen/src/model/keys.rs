//! A placed key with its Rust names, its type and its row of the table.

use super::names::{self, Scope};
use super::origins;
use super::placement::Placed;
use super::types::{Type, Types};
use crate::input::Result;
use crate::spec::{Fetch, KeyLine, Overview, Returns};
use heck::ToUpperCamelCase;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Serialize)]
pub struct Key {
    pub id: String,
    /// The name that dumps use, then its aliases.
    pub names: Vec<Name>,
    /// `None` leaves it to be read as bytes.
    pub ty: Option<Type>,
    pub c_type: String,
    /// Why it has no type, where `spec/` says.
    pub reason: Option<String>,
    label: String,
    /// Calls that complete its `KeyInfo`.
    details: Vec<String>,
}

#[derive(Serialize)]
pub struct Name {
    pub c_name: String,
    variant: String,
    constant: String,
    method: String,
    origin: String,
    link: String,
}

/// Builds the keys of one command.
pub struct Builder<'a> {
    pub command: &'a str,
    pub prefixes: &'a [String],
    pub overview: &'a Overview,
    pub placed: &'a [Placed<'a>],
}

impl Builder<'_> {
    pub fn build(&self, types: &mut Types) -> Result<Vec<Key>> {
        // Variants, constants and methods differ in case, so one scope serves for all three.
        let mut scope = Scope::new(&["ALL", "COMMAND", "KEYS", "bytes", "get", "new", "value"]);
        self.placed.iter().map(|key| self.key(key, types, &mut scope)).collect()
    }

    fn key(&self, key: &Placed, types: &mut Types, scope: &mut Scope) -> Result<Key> {
        let names = self.names(key, scope)?;
        let (ty, c_type, reason) = match key.line.map(|line| (line, &line.returns)) {
            Some((line, Returns::Type(c_type))) => {
                (Some(type_of(line, c_type, types)?), c_type.clone(), None)
            }
            Some((_, Returns::Unknown { reason })) => (None, "?".into(), Some(reason.clone())),
            _ => (None, "?".into(), None),
        };
        let known_as = key.line.into_iter().flat_map(|line| &line.names);
        let mut known_as = known_as.chain(names.iter().map(|name| &name.c_name));
        let row = known_as.find_map(|name| self.overview.rows.get(name));
        let label = row.and_then(|row| row.label.clone());
        let label = label.unwrap_or_else(|| names::label(&names[0].constant, self.overview));
        let mut details = provenance(key);
        // A key that lives on under another name is not deprecated.
        let deprecated = key
            .names
            .iter()
            .map(|name| origins::version(name.2.deprecated.as_deref()?))
            .min()
            .flatten();
        details.extend(deprecated.map(|(major, minor)| format!("deprecated_in({major}, {minor})")));
        details.push(format!("documented({:?}, {:?})", names[0].method, names[0].link));
        details.extend(row.map(|row| format!("in_section({:?}, {})", row.section, row.rank)));
        if let Some(line) = key.line {
            details.extend(self.handling(line)?);
        }
        Ok(Key {
            id: format!("{:#06X}", key.id),
            names,
            ty,
            c_type,
            reason,
            label: format!("{label:?}"),
            details,
        })
    }

    fn names(&self, key: &Placed, scope: &mut Scope) -> Result<Vec<Name>> {
        let mut names = Vec::new();
        for &(c_name, fact, constant) in &key.names {
            let stem = names::stem(c_name, self.prefixes);
            let variant = stem.to_upper_camel_case();
            if variant != stem {
                scope.claim(variant.clone(), c_name, &fact.at)?;
            }
            let mut origin = origins::describe(fact);
            if let Some((major, minor)) = constant.deprecated.as_deref().and_then(origins::version)
            {
                origin += &format!("; deprecated in {major}.{minor}");
            }
            names.push(Name {
                c_name: c_name.to_owned(),
                variant,
                constant: scope.claim(stem, c_name, &fact.at)?,
                method: scope.claim(names::method(c_name, self.prefixes), c_name, &fact.at)?,
                origin,
                link: origins::link(fact, self.command),
            });
        }
        Ok(names)
    }

    /// How to fetch and show it.
    fn handling(&self, line: &KeyLine) -> Result<Vec<String>> {
        let mut calls = Vec::new();
        calls.extend(line.unit.map(|unit| format!("in_unit(crate::Unit::{unit})")));
        calls.extend(line.separator.map(|c| format!("split_at({c:?})")));
        if let Some(gate) = &line.valid_if {
            calls.push(format!("valid_if({})", self.id_of(gate, line)?));
        }
        let fetch = match &line.fetch {
            None => None,
            Some(Fetch::Offer(count @ 1..=64)) => Some(format!("Offer({count})")),
            Some(Fetch::Offer(_)) => return Err(line.at.error("offer= takes 1 to 64")),
            Some(Fetch::Count(key)) => Some(format!("CountFrom({})", self.id_of(key, line)?)),
            Some(Fetch::Sizes(key)) => Some(format!("SizesFrom({})", self.id_of(key, line)?)),
        };
        calls.extend(fetch.map(|fetch| format!("fetched(crate::table::Fetch::{fetch})")));
        calls.extend(line.large.then(|| "large()".into()));
        calls.extend(line.varies.then(|| "varying()".into()));
        calls.extend(line.identifies.then(|| "identifying()".into()));
        calls.extend(line.clinfo.iter().map(|name| format!("in_clinfo({name:?})")));
        Ok(calls)
    }

    /// The number of another key of this command, under any of its names.
    fn id_of(&self, name: &str, user: &KeyLine) -> Result<String> {
        let has_name = |line: &KeyLine| line.names.iter().any(|known| known == name);
        match self.placed.iter().find(|key| key.line.is_some_and(has_name)) {
            Some(key) => Ok(format!("{:#06X}", key.id)),
            None => Err(user.at.error(format!("{name} is not a key of {}", self.command))),
        }
    }
}

fn type_of(line: &KeyLine, c_type: &str, types: &mut Types) -> Result<Type> {
    let mut ty = match line.pairs {
        true => types.properties(c_type, &line.at)?,
        false => types.resolve(c_type, &line.at)?,
    };
    if (ty.row == "Type::Binaries") != matches!(line.fetch, Some(Fetch::Sizes(_))) {
        return Err(line.at.error("the type cl_uchar*[] and the option sizes= go together"));
    }
    let is_list = ty.row.starts_with("Type::List(");
    let needs_list = matches!(line.fetch, Some(Fetch::Offer(_) | Fetch::Count(_)));
    if !is_list && (needs_list || line.zero_ended && !line.pairs) {
        return Err(line.at.error("offer=, count= and zero-ended need a list type"));
    }
    if line.zero_ended {
        ty.row = format!("Type::ZeroEnded(&{})", ty.row);
    }
    if line.valid_if.is_some() {
        ty.rust = format!("Option<{}>", ty.rust);
    }
    Ok(ty)
}

/// Its aliases, and the versions and extensions that have it under any name.
fn provenance(key: &Placed) -> Vec<String> {
    let facts = || key.names.iter().map(|&(_, fact, _)| fact);
    let aliases: Vec<_> = key.names[1..].iter().map(|(name, ..)| name).collect();
    let extensions: BTreeSet<_> = facts().flat_map(origins::extensions).collect();
    let extensions: Vec<_> = extensions.into_iter().collect();
    let since = facts().filter_map(origins::since).min();
    let calls = [
        (!aliases.is_empty()).then(|| format!("with_aliases(&{aliases:?})")),
        since.map(|(major, minor)| format!("core_since({major}, {minor})")),
        (!extensions.is_empty()).then(|| format!("with_extensions(&{extensions:?})")),
        facts().all(|fact| !fact.registered).then(|| "unregistered()".into()),
    ];
    calls.into_iter().flatten().collect()
}
