//! Holds the lines of `spec/keys.txt` against the specification's tables.

use super::tables::{Row, Tables};
use crate::facts::{Facts, Source};
use crate::report::Report;
use crate::spec::{Returns, Spec};
use crate::{c, model};

pub fn check_lines(tables: &Tables, facts: &Facts, spec: &Spec, report: &mut Report) {
    let mut confirmed = 0;
    for line in &spec.keys {
        let rows = tables.rows(&line.names);
        let (Returns::Type(c_type), Some(first)) = (&line.returns, rows.first()) else {
            continue;
        };
        let is_documented =
            |c_type: &String| rows.iter().any(|row| agrees(c_type, row, facts, spec));
        if is_documented(c_type) || line.documented.as_ref().is_some_and(is_documented) {
            confirmed += 1;
        } else if !is_retired(c_type, facts) {
            report.warn(format!(
                "{}: {} is {c_type} here, but {} at {}",
                line.at, line.names[0], first.c_type, first.at
            ));
        }
    }
    report.note(format!("the specification's tables confirm {confirmed} lines of spec/keys.txt"));
}

/// A key keeps its type when the type is promoted, or programs would no longer compile.
fn agrees(c_type: &str, row: &Row, facts: &Facts, spec: &Spec) -> bool {
    let unsuffixed = |c_type: &str| c_type.replace("_khr", "").replace("_ext", "");
    unsuffixed(c_type) == unsuffixed(&row.c_type)
        || model::peek(c_type, &row.at, facts, spec).is_ok_and(|ty| ty == row.ty)
}

/// A key also keeps a type that is renamed, and of course the tables have the new name.
fn is_retired(c_type: &str, facts: &Facts) -> bool {
    let fact = c::words(c_type).next().and_then(|name| facts.get(name));
    fact.is_some_and(|fact| fact.source == Source::Retired)
}
