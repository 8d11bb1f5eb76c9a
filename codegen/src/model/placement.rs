//! Decides which constants are keys of which command.

use super::origins;
use crate::facts::{Command, Constant, Fact, Facts, Kind};
use crate::input::Result;
use crate::spec::{KeyLine, Returns, Spec};
use std::collections::{BTreeMap, BTreeSet};

/// One number of one command.
pub struct Placed<'a> {
    pub id: u32,
    /// The name that dumps use, then its aliases.
    pub names: Vec<(&'a str, &'a Fact, &'a Constant)>,
    pub line: Option<&'a KeyLine>,
}

/// The constants that the registry files under `command` or that have a line for it, by number.
pub fn keys_of<'a>(
    name: &str,
    command: &Command,
    facts: &'a Facts,
    spec: &'a Spec,
) -> Result<Vec<Placed<'a>>> {
    let mut lines = BTreeMap::new();
    for line in spec.keys.iter().filter(|line| line.key_type == command.key_type) {
        for name in &line.names {
            if let Some(first) = lines.insert(name.as_str(), line) {
                return Err(line.at.error(format!("{name} has a line already, at {}", first.at)));
            }
        }
    }
    let spellings = [&command.key_type, name, &name.replacen("Get", "", 1)];
    let is_filed_here = |group: &String| spellings.iter().any(|known| same_words(known, group));
    let mut keys: BTreeMap<u32, Placed> = BTreeMap::new();
    for (name, fact, constant) in facts.constants() {
        let line = lines.get(name).copied();
        let is_key = match line {
            Some(line) => !matches!(line.returns, Returns::NotAKey),
            None => constant.groups.iter().any(is_filed_here),
        };
        if !is_key {
            continue;
        }
        let too_big = |_| fact.at.error(format!("the key {name} does not fit a cl_uint"));
        let id = u32::try_from(constant.value).map_err(too_big)?;
        let key = keys.entry(id).or_insert(Placed { id, names: Vec::new(), line });
        if let (Some(first), Some(line)) = (key.line, line)
            && !std::ptr::eq(first, line)
        {
            return Err(line.at.error(format!(
                "{name} has the number of {} ({}): make it an alias= there",
                first.names[0], first.at
            )));
        }
        key.line = key.line.or(line);
        key.names.push((name, fact, constant));
    }
    for key in keys.values_mut() {
        let chosen = key.line.map(|line| line.names[0].as_str());
        key.names.sort_by_key(|&(name, fact, _)| (Some(name) != chosen, origins::seniority(fact)));
    }
    Ok(keys.into_values().collect())
}

/// The registry's comments move underscores about: `cl_kernel_workgroup_info`.
fn same_words(a: &str, b: &str) -> bool {
    let letters = |text| str::bytes(text).filter(|&c| c != b'_').map(|c| c.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

/// Warnings for constants that look like keys and are not `used`, and for lines that match nothing.
pub fn strays(facts: &Facts, spec: &Spec, used: &BTreeSet<&str>) -> Vec<String> {
    /// Below the first platform key, numbers are sizes, bits and the like.
    const FIRST_KEY: i128 = 0x0900;
    let prefixes: Vec<_> = spec.commands.values().flat_map(|line| &line.prefixes).collect();
    let is_type =
        |group: &String| facts.get(group).is_some_and(|f| matches!(f.kind, Kind::Typedef(_)));
    let has_line = |name| spec.keys.iter().flat_map(|line| &line.names).any(|known| known == name);
    let mut warnings = Vec::new();
    for (name, fact, constant) in facts.constants() {
        let filed_as_key = constant.groups.iter().any(|g| g.to_ascii_lowercase().contains("info"));
        let named_as_key = constant.value >= FIRST_KEY
            && prefixes.iter().any(|prefix| name.starts_with(*prefix))
            && !constant.groups.iter().any(is_type);
        if (filed_as_key || named_as_key) && !used.contains(name) && !has_line(name) {
            warnings.push(format!(
                "{}: {name} looks like a key, but no command takes it; give it a line in spec/keys.txt",
                fact.at
            ));
        }
    }
    warnings
}
