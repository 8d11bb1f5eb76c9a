//! Holds `spec/keys.txt` against the specification's tables.

mod tables;

use crate::facts::Facts;
use crate::input::{Input, Result};
use crate::model::{self, Model, Type};
use crate::report::Report;
use crate::spec::{Returns, Spec};
use std::collections::BTreeMap;
use tables::Documented;

/// Checks the lines of `spec/keys.txt`, and returns new ones for the keys that have none.
pub fn consult(
    pages: &[Input],
    facts: &Facts,
    spec: &Spec,
    report: &mut Report,
) -> Result<Vec<(&'static str, String)>> {
    let comparison = Comparison { documented: tables::mine(pages), facts, spec };
    comparison.check_lines(report);
    let mut lines = Vec::new();
    for (command, key) in Model::resolve(facts, spec)?.keys() {
        if key.ty.is_some() || key.reason.is_some() {
            continue;
        }
        let types = comparison.types_of(key.names.iter().map(|name| &name.c_name));
        // Buffers for the driver to fill need a `sizes=`, which no table gives.
        if let Some((ty, found)) = types.first_key_value()
            && types.len() == 1
            && *ty != Type::Binaries
        {
            let line = format!("{}  {}  {}", command.key_type, key.names[0].c_name, found.c_type);
            lines.push(("spec/keys.txt", line));
        }
    }
    lines.sort();
    lines.dedup();
    Ok(lines)
}

struct Comparison<'a> {
    documented: BTreeMap<String, Vec<Documented>>,
    facts: &'a Facts,
    spec: &'a Spec,
}

impl Comparison<'_> {
    fn check_lines(&self, report: &mut Report) {
        let mut confirmed = 0;
        for line in &self.spec.keys {
            let Returns::Type(c_type) = &line.returns else {
                continue;
            };
            let types = self.types_of(&line.names);
            let Some(found) = types.values().next() else {
                continue;
            };
            let is_documented = |c_type: &String| {
                let ty = model::peek(c_type, &line.at, self.facts, self.spec);
                ty.is_ok_and(|ty| types.contains_key(&ty))
            };
            if is_documented(c_type) || line.documented.as_ref().is_some_and(is_documented) {
                confirmed += 1;
            } else {
                report.warn(format!(
                    "{}: {} is {c_type} here, but {} at {}",
                    line.at, line.names[0], found.c_type, found.at
                ));
            }
        }
        report
            .note(format!("the specification's tables confirm {confirmed} lines of spec/keys.txt"));
    }

    /// The different types that the tables give these names.
    fn types_of<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> BTreeMap<Type, &Documented> {
        let mut types = BTreeMap::new();
        for found in names.into_iter().filter_map(|name| self.documented.get(name)).flatten() {
            if let Ok(ty) = model::peek(&found.c_type, &found.at, self.facts, self.spec) {
                types.insert(ty, found);
            }
        }
        types
    }
}
