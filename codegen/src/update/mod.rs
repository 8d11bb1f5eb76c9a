//! The lines of `spec/` that a new revision of the registry calls for, where a rule can write them.

mod check;
mod guess;
mod keys;
mod prefixes;
mod tables;

use crate::facts::Facts;
use crate::input::{Input, Result};
use crate::model::Model;
use crate::public_names::PublicNames;
use crate::report::Report;
use crate::spec::{Spec, SpecFiles};
use tables::Tables;

/// Adds those lines to `files`, and returns `spec/` as it is then. `released` has the names that
/// the bindings had before, and `pages` the specification, if it is at hand.
pub fn complete(
    files: &mut SpecFiles,
    facts: &Facts,
    pages: &[Input],
    released: &PublicNames,
    report: &mut Report,
) -> Result<Spec> {
    // Without the tables, a guess would take the place of a type that they state.
    if !pages.is_empty() {
        let spec = Spec::parse(files, released.dump_names())?;
        let tables = Tables::mine(pages, facts, &spec);
        check::check_lines(&tables, facts, &spec, report);
        let model = Model::resolve(facts, &spec, false)?;
        let lines = keys::new_lines(&model, &tables, facts, &spec, released, report);
        append(files, lines, report);
    }
    // With no names from before, nothing tells a new type from one that was left without a prefix.
    if !released.is_empty() {
        let spec = Spec::parse(files, released.dump_names())?;
        let model = Model::resolve(facts, &spec, false)?;
        append(files, prefixes::new_lines(&model, &spec, released), report);
    }
    Spec::parse(files, released.dump_names())
}

fn append(files: &mut SpecFiles, mut lines: Vec<(&str, String)>, report: &mut Report) {
    // Two commands may take one type of key.
    lines.sort();
    lines.dedup();
    for (path, line) in lines {
        report.note(format!("new line in {path}: {line}"));
        files.append(path, &line);
    }
}
