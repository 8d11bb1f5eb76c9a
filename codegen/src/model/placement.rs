//! Decides which constants are keys of which command.

use super::origins;
use crate::facts::{Command, Constant, Fact, Facts, Source};
use crate::input::Result;
use crate::spec::{KeyLine, Returns, Spec};
use std::collections::{BTreeMap, BTreeSet};

/// One number of one command.
pub struct Placed<'a> {
    pub id: u32,
    /// The name that dumps use, then its aliases.
    pub names: Vec<PlacedName<'a>>,
    pub line: Option<&'a KeyLine>,
}

pub struct PlacedName<'a> {
    pub c_name: &'a str,
    pub fact: &'a Fact,
    pub constant: &'a Constant,
    /// Whether only an earlier revision of the registry has it.
    pub retired: bool,
}

/// The constants that the registry files under `command` or that have a line for it, by number.
pub fn keys_of<'a>(
    command_name: &str,
    command: &Command,
    facts: &'a Facts,
    spec: &'a Spec,
) -> Result<Vec<Placed<'a>>> {
    let lines = lines_by_name(&command.key_type, spec)?;
    let spellings = [&command.key_type, command_name, &command_name.replacen("Get", "", 1)];
    let is_this_command = |group: &String| spellings.iter().any(|known| same_words(known, group));
    let mut keys: BTreeMap<u32, Placed> = BTreeMap::new();
    for (c_name, fact, constant) in facts.constants() {
        let line = lines.get(c_name).copied();
        let is_key = match line {
            Some(line) => !matches!(line.returns, Returns::NotAKey),
            // Zero is no key, but the end of a list that is filed with the keys.
            None => constant.value != 0 && constant.groups.iter().any(is_this_command),
        };
        if !is_key {
            continue;
        }
        let Ok(id) = u32::try_from(constant.value) else {
            return Err(fact.at.error(format!("the key {c_name} does not fit a cl_uint")));
        };
        let key = keys.entry(id).or_insert(Placed { id, names: Vec::new(), line });
        if let (Some(first), Some(line)) = (key.line, line)
            && !std::ptr::eq(first, line)
        {
            return Err(line.at.error(format!(
                "{c_name} has the number of {} ({}): make it an alias= there",
                first.names[0], first.at
            )));
        }
        key.line = key.line.or(line);
        let retired = fact.source == Source::Retired;
        key.names.push(PlacedName { c_name, fact, constant, retired });
    }
    for key in keys.values_mut() {
        let line = key.line;
        let is_chosen = |c_name: &str| match line {
            Some(line) => line.names[0] == c_name,
            None => spec.dump_names.contains(c_name),
        };
        key.names.sort_by_key(|name| (!is_chosen(name.c_name), origins::seniority(name.fact)));
    }
    Ok(keys.into_values().collect())
}

impl Placed<'_> {
    pub fn is_forbidden(&self) -> bool {
        self.line.is_some_and(|line| matches!(line.returns, Returns::Forbidden))
    }
}

/// The key of the same command that an option of `line` names.
pub fn sibling<'a>(name: &str, line: &KeyLine, keys: &'a [Placed]) -> Result<&'a Placed<'a>> {
    let found = keys.iter().find(|key| key.line.is_some_and(|line| line.has_name(name)));
    found.ok_or_else(|| line.at.error(format!("{name} is not a `{}`", line.key_type)))
}

fn lines_by_name<'a>(key_type: &str, spec: &'a Spec) -> Result<BTreeMap<&'a str, &'a KeyLine>> {
    let mut lines = BTreeMap::new();
    for line in spec.keys.iter().filter(|line| line.key_type == key_type) {
        for name in &line.names {
            if let Some(first) = lines.insert(name.as_str(), line) {
                return Err(line.at.error(format!("{name} has a line already, at {}", first.at)));
            }
        }
    }
    Ok(lines)
}

/// The registry's comments move underscores about: `cl_kernel_workgroup_info`.
fn same_words(a: &str, b: &str) -> bool {
    let letters = |text| str::bytes(text).filter(|&c| c != b'_').map(|c| c.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

/// The constants that look like keys, but have no line and are not among the `used` names.
pub fn strays(facts: &Facts, spec: &Spec, used: &BTreeSet<&str>) -> Vec<String> {
    /// Below the first platform key, numbers are sizes, bits and the like.
    const FIRST_KEY: i128 = 0x0900;
    let prefixes: Vec<_> = spec.commands.values().flat_map(|line| &line.prefixes).collect();
    let mut strays = Vec::new();
    for (name, fact, constant) in facts.constants() {
        if used.contains(name) || constant.value == 0 || fact.source == Source::Retired {
            continue;
        }
        let filed_as_key = constant.groups.iter().any(|g| g.to_ascii_lowercase().contains("info"));
        let named_as_key = constant.value >= FIRST_KEY
            && prefixes.iter().any(|prefix| name.starts_with(*prefix))
            && !constant.groups.iter().any(|group| facts.is_typedef(group));
        if (filed_as_key || named_as_key) && !spec.keys.iter().any(|line| line.has_name(name)) {
            strays.push(name.to_owned());
        }
    }
    strays
}
