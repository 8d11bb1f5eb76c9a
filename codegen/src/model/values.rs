//! The constants of an enum or a bitfield.

use super::names::{self, Scope};
use super::ty::Integer;
use super::{origins, prose};
use crate::c;
use crate::facts::{Constant, Fact, Facts, Source};
use crate::input::Result;
use crate::spec::Spec;
use serde::Serialize;

#[derive(Serialize)]
pub struct NamedValue {
    pub c_name: String,
    pub name: String,
    pub literal: String,
    /// Whether only an earlier revision of the registry has it.
    pub retired: bool,
    /// False for an old C name whose successor has the same Rust name.
    pub has_constant: bool,
    doc: String,
    /// As string literals.
    label: String,
    meaning: Option<String>,
}

/// The constants of a type, by number. Where two share a number, the first is the one printed.
pub fn constants_of<'a>(
    c_type: &str,
    facts: &'a Facts,
    spec: &Spec,
) -> Vec<(&'a str, &'a Fact, &'a Constant)> {
    let added = spec.types.get(c_type).map_or(&[][..], |line| &line.values);
    let mut members = Vec::new();
    for (name, fact, constant) in facts.constants() {
        let is_added = added.iter().any(|added| added == name || constant.groups.contains(added));
        if is_added || constant.groups.contains(c_type) {
            members.push((name, fact, constant));
        }
    }
    members.sort_by_key(|(_, fact, constant)| {
        (constant.value.unsigned_abs(), origins::seniority(fact))
    });
    members
}

pub fn values_of(
    c_type: &str,
    base: Integer,
    facts: &Facts,
    spec: &Spec,
) -> Result<Vec<NamedValue>> {
    let prefixes = spec.types.get(c_type).map_or(&[][..], |line| &line.prefixes);
    let members = constants_of(c_type, facts, spec);
    let is_retired = |fact: &Fact| fact.source == Source::Retired;
    let mut scope = Scope::new(&["FIELDS", "NAMES"]);
    let mut values: Vec<NamedValue> = Vec::new();
    for &(c_name, fact, constant) in &members {
        if !base.fits(constant.value) {
            return Err(fact.at.error(format!("{c_name} does not fit {c_type}")));
        }
        // With no sentence of its own, it takes that of another name for its number.
        let mut synonyms = vec![c_name];
        // A retired name with another number keeps the Rust name that it had.
        let mut rivals = Vec::new();
        for &(other_name, other_fact, other) in &members {
            if other.value == constant.value {
                synonyms.push(other_name);
            } else if is_retired(other_fact) {
                rivals.push(other_name);
            }
        }
        let meaning = spec.meanings.find(c_type, &synonyms);
        let summary = format!("`{c_name}`. Origin: {}.", origins::describe(fact));
        let name = names::stem_beside(c_name, prefixes, &rivals);
        let literal = c::to_literal(constant.value);
        let has_constant =
            !values.iter().any(|other| other.name == name && other.literal == literal);
        if has_constant {
            scope.claim(name.clone(), c_name, &fact.at)?;
        }
        values.push(NamedValue {
            c_name: c_name.to_owned(),
            literal,
            has_constant,
            retired: is_retired(fact),
            doc: prose::item_doc(meaning, &summary),
            label: format!("{:?}", names::label(&name, &spec.overview)),
            meaning: meaning.map(|text| prose::literal(text, 20)),
            name,
        });
    }
    Ok(values)
}
