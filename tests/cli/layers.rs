//! The modules of cl-inventory use one another in one direction only.

use crate::rig::repository;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A layer may use only those with a lower number.
const LAYERS: [(&str, u8); 9] = [
    ("json", 0),
    ("model", 1),
    ("dump", 2),
    ("peers", 3),
    ("collect", 4),
    ("query", 5),
    ("doctor", 5),
    ("report", 6),
    ("format", 7),
];

/// Such as `["collect", "walk", "keys"]`.
type Module = Vec<String>;

/// The paths that one file uses, each from the root of the crate.
#[derive(Default)]
struct Imports {
    used: Vec<Module>,
    re_exported: Vec<Module>,
}

fn read_modules(folder: &Path, module: &[String], found: &mut BTreeMap<Module, Imports>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_modules(&path, &own, found);
        } else if path.extension().unwrap() == "rs"
            && !["generated", "lib", "tests"].contains(&&*own[own.len() - 1])
        {
            found.insert(own.clone(), imports(&fs::read_to_string(path).unwrap(), &own));
        }
    }
}

fn imports(source: &str, module: &Module) -> Imports {
    // A file's own tests come last, and may use anything.
    let code = source.split("\n#[cfg(test)]\nmod tests {").next().unwrap();
    let code = code.split("\n#[test]").next().unwrap();
    let mut lines = code.lines().map(|line| line.split("//").next().unwrap().trim());

    let mut imports = Imports::default();
    while let Some(line) = lines.next() {
        let is_public = line.starts_with("pub use ") || line.starts_with("pub(crate) use ");
        if !is_public && !line.starts_with("use ") {
            let words = line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            imports.used.extend(words.filter(|w| w.contains("::")).map(|w| from_root(w, module)));
            continue;
        }
        let mut tree = line.split_once("use ").unwrap().1.to_owned();
        while !tree.ends_with(';') {
            tree += lines.next().unwrap();
        }
        let list = if is_public { &mut imports.re_exported } else { &mut imports.used };
        list.extend(expand(tree.trim_end_matches(';')).iter().map(|path| from_root(path, module)));
    }
    imports
}

/// `a::{b, c::{d}}` gives `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<String> {
    let Some(close) = tree.find('}') else {
        return tree.split(',').map(|path| path.trim().split(' ').next().unwrap().into()).collect();
    };
    let open = tree[..close].rfind('{').unwrap();
    let start = tree[..open].rfind(['{', ',']).map_or(0, |position| position + 1);
    let items = tree[open + 1..close].split(',').filter(|item| !item.trim().is_empty());
    let items: Vec<_> =
        items.map(|item| format!("{}{}", &tree[start..open], item.trim())).collect();
    expand(&format!("{}{}{}", &tree[..start], items.join(","), &tree[close + 1..]))
}

fn from_root(path: &str, module: &Module) -> Module {
    let mut absolute = module.clone();
    for segment in path.split("::") {
        match segment {
            "crate" => absolute.clear(),
            "super" => _ = absolute.pop(),
            "self" => {}
            name => absolute.push(name.into()),
        }
    }
    absolute
}

/// The module that defines `path`, behind any re-exports.
fn home_of(path: &[String], modules: &BTreeMap<Module, Imports>) -> Option<Module> {
    let length = (1..=path.len()).rev().find(|&length| modules.contains_key(&path[..length]))?;
    let re_exports = &modules[&path[..length]].re_exported;
    match re_exports.iter().find(|target| target.last() == path.get(length)) {
        Some(target) if target[..] != path[..=length] => home_of(target, modules),
        _ => Some(path[..length].to_vec()),
    }
}

/// For each module, the others that it uses.
fn graph() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(&repository().join("tools/inventory/src"), &[], &mut modules);
    let mut graph = BTreeMap::new();
    for (module, imports) in &modules {
        for path in &imports.used {
            let is_layer = |name: &String| LAYERS.iter().any(|(layer, _)| layer == name);
            assert!(
                path.first().is_none_or(is_layer),
                "{module:?} must name the layer of {path:?}"
            );
        }
        let homes = imports.used.iter().filter_map(|path| home_of(path, &modules));
        graph.insert(module.clone(), homes.filter(|home| home != module).collect());
    }
    graph
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let rank = |module: &Module| LAYERS.iter().find(|(name, _)| *name == module[0]).unwrap().1;
    let mut crossings = 0;
    for (module, used) in graph() {
        for other in used.iter().filter(|other| other[0] != module[0]) {
            assert!(rank(other) < rank(&module), "{module:?} uses {other:?}");
            crossings += 1;
        }
    }
    assert!(crossings > 100, "the imports were not found");
}

#[test]
fn no_files_use_one_another_in_a_circle() {
    let mut graph = graph();
    // A module that uses none of those that are left, or that none of them uses, is in no circle.
    loop {
        let used: BTreeSet<Module> = graph.values().flatten().cloned().collect();
        let is_end = |(module, uses): &(&Module, &BTreeSet<Module>)| {
            !used.contains(*module) || !uses.iter().any(|other| graph.contains_key(other))
        };
        let ends: Vec<Module> =
            graph.iter().filter(is_end).map(|(module, _)| module.clone()).collect();
        if ends.is_empty() {
            break;
        }
        graph.retain(|module, _| !ends.contains(module));
    }
    assert_eq!(Vec::from_iter(graph.keys().map(|module| module.join("/"))), [""; 0]);
}
