//! Lines for the keys that have none: from the specification's tables, or else by a guess.

use super::guess;
use super::tables::{Row, Tables};
use crate::facts::Facts;
use crate::model::{Command, Model, Type};
use crate::public_names::PublicNames;
use crate::report::Report;
use crate::spec::{KEYS, Returns, Spec, TYPES};

/// Each new line, after the path of its file. A key that was `released` as bytes gets no guess, as
/// a type would break the programs that use it.
pub fn new_lines(
    model: &Model,
    tables: &Tables,
    facts: &Facts,
    spec: &Spec,
    released: &PublicNames,
    report: &mut Report,
) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for (command, key) in model.keys() {
        if key.ty.is_some() || key.reason.is_some() {
            continue;
        }
        let name = &key.names[0].c_name;
        let rows = tables.rows(key.names.iter().map(|name| &name.c_name));
        let (properties, queries): (Vec<&Row>, Vec<&Row>) =
            rows.into_iter().partition(|row| row.is_property);
        if let Some(row) = queries.first() {
            // Buffers for the driver to fill need a `sizes=`, which no table gives.
            if queries.iter().all(|other| other.ty == row.ty) && row.ty != Type::Binaries {
                lines.push((KEYS, key_line(command, name, &row.c_type, row.unit, facts)));
            }
        } else if let Some(row) = properties.first() {
            report.guess(format!("{name} is no key: {} has it only as a property", row.at));
            lines.extend(property_lines(command, name, row, spec));
        } else if !released.has(name)
            && let Some(guess) = guess::type_of(name, facts, spec)
        {
            report.guess(format!("{name} is a `{}`, {}; no table has it", guess.c_type, guess.why));
            let line = key_line(command, name, &guess.c_type, None, facts);
            lines.push((KEYS, format!("{line}  # a guess, {}", guess.why)));
        }
    }
    lines
}

fn key_line(
    command: &Command,
    name: &str,
    c_type: &str,
    unit: Option<&str>,
    facts: &Facts,
) -> String {
    let mut line = format!("{}  {name}  {c_type}", command.key_type);
    if c_type.strip_suffix("[]").is_some_and(|element| facts.is_property_word(element)) {
        line += "  pairs";
    }
    if let Some(unit) = unit {
        line += &format!("  unit={unit}");
    }
    if name.contains("_REFERENCE_COUNT") {
        line += "  varies";
    }
    line
}

/// Makes `name` no key of `command`, but a name in the list of properties that the command returns.
fn property_lines(
    command: &Command,
    name: &str,
    row: &Row,
    spec: &Spec,
) -> Vec<(&'static str, String)> {
    let mut lines = vec![(KEYS, format!("{}  {name}  -", command.key_type))];
    let list = spec.keys.iter().find(|line| line.key_type == command.key_type && line.pairs);
    if let Some(Returns::Type(list_type)) = list.map(|line| &line.returns) {
        lines.push((TYPES, format!("type {}  values={name}", list_type.trim_end_matches("[]"))));
        if row.ty.abi().is_some() && !spec.properties.contains_key(name) {
            lines.push((TYPES, format!("property {name}  {}", row.c_type)));
        }
    }
    lines
}
