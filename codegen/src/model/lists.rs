//! The plain lists of the bindings: extensions, and the names of numbers.

use super::prose;
use crate::facts::Facts;
use crate::spec::Spec;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// An extension or an OpenCL C feature.
#[derive(Serialize)]
pub struct Extension {
    pub name: String,
    /// As a string literal.
    pub meaning: Option<String>,
    registered: bool,
}

/// A static slice, whose items are Rust text.
#[derive(Serialize)]
pub struct List {
    name: String,
    items: Vec<String>,
}

/// Those of the registry and those that have a meaning, by name.
pub fn extensions(facts: &Facts, spec: &Spec) -> Vec<Extension> {
    let meanings = &spec.meanings.extensions;
    let registered: BTreeSet<_> = facts.extensions().collect();
    let all: BTreeSet<_> = facts.extensions().chain(meanings.keys()).collect();
    let mut extensions = Vec::new();
    for name in all {
        extensions.push(Extension {
            name: name.clone(),
            meaning: meanings.get(name).map(|meaning| prose::literal(&meaning.text, 12)),
            registered: registered.contains(name),
        });
    }
    extensions
}

/// Each set of names that a key asks for, by number.
pub fn number_names(spec: &Spec) -> Vec<List> {
    let sets: BTreeSet<_> =
        spec.keys.iter().filter_map(|line| line.number_names.as_ref()).collect();
    let no_names = BTreeMap::new();
    let mut lists = Vec::new();
    for set in sets {
        let names = spec.meanings.number_names.get(set).unwrap_or(&no_names);
        let items = names.iter().map(|pair| format!("{pair:?}")).collect();
        lists.push(List { name: set.to_ascii_uppercase(), items });
    }
    lists
}

/// The error codes that have a sentence and no name. The sentence is a string literal.
pub fn unnamed_errors(spec: &Spec) -> Vec<(i32, String)> {
    let errors = spec.meanings.unnamed_errors.iter();
    errors.map(|(code, sentence)| (*code, prose::literal(sentence, 12))).collect()
}
