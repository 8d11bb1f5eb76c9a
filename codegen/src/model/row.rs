//! A key's row of the table: the fields of its `cl_info::KeyInfo` that are not blank.

use super::origins;
use super::placement::Placed;
use super::ty::Type;
use crate::facts::Source;
use crate::input::Result;
use crate::spec::{Fetch, KeyLine, OverviewRow, Returns};
use serde::Serialize;
use std::collections::BTreeSet;

/// Each field as Rust text: `name: value`.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Row(Vec<String>);

pub fn id_literal(id: u32) -> String {
    format!("{id:#06X}")
}

impl Row {
    pub fn set(&mut self, field: &str, expression: String) {
        self.0.push(format!("{field}: {expression}"));
    }

    pub fn set_text(&mut self, field: &str, text: &str) {
        self.set(field, format!("{text:?}"));
    }

    pub fn set_some(&mut self, field: &str, expression: Option<String>) {
        if let Some(expression) = expression {
            self.set(field, format!("Some({expression})"));
        }
    }

    fn set_flag(&mut self, field: &str, is_set: bool) {
        if is_set {
            self.set(field, "true".into());
        }
    }

    fn set_list(&mut self, field: &str, texts: &[&str]) {
        if !texts.is_empty() {
            self.set(field, format!("&{texts:?}"));
        }
    }

    fn set_variant(&mut self, field: &str, enum_name: &str, variant: Option<&str>) {
        self.set_some(field, variant.map(|variant| format!("crate::{enum_name}::{variant}")));
    }

    /// Its aliases, and the versions and extensions that have it under any name.
    pub fn add_provenance(&mut self, key: &Placed) {
        let mut extensions = BTreeSet::new();
        let mut versions = Vec::new();
        let mut deprecations = Vec::new();
        for name in &key.names {
            extensions.extend(origins::extensions(name.fact));
            versions.extend(origins::since(name.fact));
            deprecations.push(name.constant.deprecated.as_deref().and_then(origins::version));
        }
        // `None` is the least, so a key that lives on under another name is not deprecated.
        let deprecated = deprecations.into_iter().min().flatten();
        let aliases: Vec<_> = key.names[1..].iter().map(|name| name.c_name).collect();
        let is_registered = key.names.iter().any(|name| name.fact.source == Source::Registry);

        self.set_list("aliases", &aliases);
        self.set_some("since", versions.iter().min().map(|version| format!("{version:?}")));
        self.set_some("deprecated", deprecated.map(|version| format!("{version:?}")));
        self.set_list("extensions", &Vec::from_iter(extensions));
        self.set_flag("unregistered", !is_registered);
    }

    pub fn add_overview(&mut self, row: &OverviewRow) {
        self.set("section", format!("Some(({:?}, {}))", row.section, row.rank));
        self.set_flag("gates_section", row.gates_section);
        self.set_flag("always_shown", row.always_shown);
        self.set_some("table_cell", row.cell.as_ref().map(|cell| format!("{cell:?}")));
    }

    /// How to get its answer. `siblings` are the keys of the same command.
    pub fn add_fetching(&mut self, line: &KeyLine, siblings: &[Placed]) -> Result<()> {
        let id_of = |name: &str| {
            let has_name = |key: &&Placed| key.line.is_some_and(|line| line.has_name(name));
            match siblings.iter().find(has_name) {
                Some(key) => Ok(id_literal(key.id)),
                None => Err(line.at.error(format!("{name} is not a `{}`", line.key_type))),
            }
        };
        self.set_variant("need", "Need", line.need);
        self.set_variant("input", "Input", line.input);
        if let Some(gate) = &line.valid_if {
            self.set_some("gate", Some(id_of(gate)?));
        }
        if let Some(fetch) = &line.fetch {
            let variant = match fetch {
                Fetch::Offer(count) => format!("Offer({count})"),
                Fetch::Count(key) => format!("CountFrom({})", id_of(key)?),
                Fetch::Sizes(key) => format!("SizesFrom({})", id_of(key)?),
            };
            self.set("fetch", format!("crate::table::Fetch::{variant}"));
        }
        Ok(())
    }

    /// How to decode, show and compare its answer.
    pub fn add_reading(&mut self, line: &KeyLine, ty: Option<&Type>) {
        if let (Returns::Type(c_type), Some(ty)) = (&line.returns, ty) {
            self.set("c_type", format!("Some({c_type:?})"));
            self.set("ty", format!("&{}", ty.expression()));
        }
        self.set_variant("unit", "Unit", line.unit.map(|unit| unit.variant));
        self.set_some("separator", line.separator.map(|separator| format!("{separator:?}")));
        if let Some(set) = &line.number_names {
            self.set("number_names", format!("super::meanings::{}", set.to_ascii_uppercase()));
        }
        self.set_variant("better", "Better", line.better);
        for flag in &line.flags {
            self.set_flag(flag, true);
        }
        self.set_some("clinfo_alias", line.clinfo_alias.as_ref().map(|name| format!("{name:?}")));
    }
}
