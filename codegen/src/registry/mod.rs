//! Distils cl.xml into facts. Only identifiers and numbers come through, never its prose.

mod xml;

use crate::c;
use crate::facts::{Command, Constant, Fact, Facts, Function, Kind, Member};
use crate::input::{Input, Result};
use std::collections::BTreeSet;
use xml::Element;

pub fn distil(file: &Input) -> Result<Facts> {
    let root = xml::parse(file)?;
    if root.name != "registry" {
        return Err(root.at.error(format!("not an OpenCL registry: its root is <{}>", root.name)));
    }
    let mut facts = Facts::default();
    for element in root.all("types").flat_map(|types| types.all("type")) {
        if let Some((name, kind)) = type_definition(element) {
            facts.add(name, &element.at, kind)?;
        }
    }
    for element in root.all("commands").flat_map(|all| all.all("command")) {
        if let Some((name, command)) = keyed_command(element)? {
            facts.add(name, &element.at, Kind::Command(command))?;
        }
        if let Some((name, function)) = function(element) {
            facts.functions.insert(name, function);
        }
    }
    if facts.get("clGetDeviceInfo").is_none() {
        return Err(root.at.error("not an OpenCL registry: it has no clGetDeviceInfo"));
    }
    add_constants(&root, &mut facts)?;
    let extensions = root.all("extensions").flat_map(|all| all.all("extension"));
    for origin in root.all("feature").chain(extensions) {
        let name = c::identifier(origin.required("name")?, &origin.at)?;
        add_requirements(origin, &name, &mut facts)?;
        if origin.name == "extension" && facts.get(&name).is_none() {
            facts.add(&name, &origin.at, Kind::Extension)?;
        }
    }
    Ok(facts)
}

/// A plain typedef or struct. No query returns the others: macros, unions and the like.
fn type_definition(element: &Element) -> Option<(&str, Kind)> {
    if element.attribute("category") == Some("struct") {
        let members = declarations(element, "member", c::type_spelling)?;
        let name = element.attribute("name")?;
        return (!members.is_empty()).then_some((name, Kind::Struct(members)));
    }
    let name = name_of(element)?;
    let typedef = element.text.trim_start().strip_prefix("typedef")?;
    let base = c::type_spelling(typedef.rsplit_once(name)?.0)?;
    Some((name, Kind::Typedef(base)))
}

fn name_of(element: &Element) -> Option<&str> {
    Some(element.all("name").next()?.text.trim())
}

/// The name that an element declares, and its type as `spell` spells it.
fn declaration(element: &Element, spell: fn(&str) -> Option<String>) -> Option<Member> {
    let name = name_of(element).filter(|name| c::is_identifier(name))?;
    // A callback's own parameters follow its name, and may repeat it.
    let end = element.text.find(')').unwrap_or(element.text.len());
    let (before, after) = element.text[..end].rsplit_once(name)?;
    Some(Member { c_type: spell(&format!("{before}{after}"))?, name: name.to_owned() })
}

/// The declarations in the children called `tag`, if all of them can be read.
fn declarations(
    parent: &Element,
    tag: &str,
    spell: fn(&str) -> Option<String>,
) -> Option<Vec<Member>> {
    parent.all(tag).map(|child| declaration(child, spell)).collect()
}

fn function(element: &Element) -> Option<(String, Function)> {
    let prototype = declaration(element.all("proto").next()?, c::parameter_spelling)?;
    let parameters = declarations(element, "param", c::parameter_spelling)?;
    Some((prototype.name, Function { returns: prototype.c_type, parameters }))
}

/// A `clGet*Info*` or `clSet*Info*` command that takes a `param_name`.
fn keyed_command(element: &Element) -> Result<Option<(&str, Command)>> {
    let name = element.all("proto").find_map(name_of).unwrap_or_default();
    let is_query = name.starts_with("clGet");
    if !name.contains("Info") || !(is_query || name.starts_with("clSet")) {
        return Ok(None);
    }
    let position = |wanted| element.all("param").position(|p| name_of(p) == Some(wanted));
    let Some(key) = position("param_name") else {
        return Ok(None);
    };
    let unusual = || element.at.error(format!("{name} has an unusual signature"));
    let params = declarations(element, "param", c::type_spelling).ok_or_else(unusual)?;
    let size = position("param_value_size").ok_or_else(unusual)?;
    // The size, the value and, for a query, the size returned.
    let last_params = if is_query { 3 } else { 2 };
    if size < key || size + last_params != params.len() {
        return Err(unusual());
    }
    let command = Command {
        key_type: c::identifier(&params[key].c_type, &element.at)?,
        subject: params[..key].to_vec(),
        input: params[key + 1..size].to_vec(),
    };
    Ok(Some((name, command)))
}

/// Adds the constants that are integers; the others are limits of floats and the like.
fn add_constants(root: &Element, facts: &mut Facts) -> Result<()> {
    let mut by_reference = Vec::new();
    for block in root.all("enums") {
        for element in block.all("enum") {
            let value = match element.attribute("bitpos") {
                Some(bit) => Some(c::number(&format!("1 << {bit}"), &element.at)?),
                None => element.attribute("value").and_then(c::integer),
            };
            match value {
                Some(value) => add_constant(block, element, value, facts)?,
                None => by_reference.push((block, element)),
            }
        }
    }
    for (block, element) in by_reference {
        let target = element.attribute("value").or(element.attribute("alias"));
        if let Some(value) = target.and_then(|name| facts.value(name)) {
            add_constant(block, element, value, facts)?;
        }
    }
    Ok(())
}

fn add_constant(block: &Element, element: &Element, value: i128, facts: &mut Facts) -> Result<()> {
    let mut constant = Constant { value, ..Constant::default() };
    // A block with a `start` is a range of numbers, whose name says little of what is in it.
    if let Some(group) = c::words(block.attribute("name").unwrap_or_default()).next()
        && (group == "ErrorCodes" || block.attribute("start").is_none())
        && c::is_identifier(group)
    {
        constant.groups.insert(group.to_owned());
    }
    constant.groups.extend(declared_groups(element));
    // In a range of numbers, a constant's own group takes the place of the block's.
    if element.attribute("group").is_none() || block.attribute("start").is_none() {
        constant.groups.extend(declared_groups(block));
    }
    let name = element.required("name")?;
    // A name that is in two groups may be defined in the block of each.
    if let Some(Fact { kind: Kind::Constant(first), .. }) = facts.get_mut(name)
        && first.value == value
    {
        first.groups.extend(constant.groups);
        return Ok(());
    }
    facts.add(name, &element.at, Kind::Constant(constant))?;
    Ok(())
}

/// Notes what `parent` requires. Old revisions nest one `<require>` in another.
fn add_requirements(parent: &Element, origin: &str, facts: &mut Facts) -> Result<()> {
    for require in parent.all("require") {
        let comment = require.attribute("comment").unwrap_or_default();
        // Beside a `group`, the comment is only prose.
        let groups = match require.attribute("group") {
            Some(_) => declared_groups(require).collect(),
            None => groups_in(comment),
        };
        for item in require.all("enum").chain(require.all("command")) {
            let name = item.required("name")?;
            let Some(fact) = facts.get_mut(name) else {
                if item.name == "enum" && groups.iter().any(|group| group.contains("_info")) {
                    let cause = format!("the key {name:?} is not defined as an integer");
                    return Err(item.at.error(cause));
                }
                continue;
            };
            fact.origins.insert(origin.to_owned());
            if let Kind::Constant(constant) = &mut fact.kind {
                constant.groups.extend(groups.iter().cloned());
                constant.deprecated = deprecation_in(comment).or(constant.deprecated.take());
            }
        }
        add_requirements(require, origin, facts)?;
    }
    Ok(())
}

/// The attribute `group`, which Khronos has proposed for `<require>`, `<enums>` and `<enum>`. It
/// is a list with commas, and what follows a dot only tells blocks of one group apart.
fn declared_groups(element: &Element) -> impl Iterator<Item = String> {
    let list = element.attribute("group").unwrap_or_default().split(',');
    let groups = list.filter_map(|group| c::words(group).next());
    groups.filter(|group| c::is_identifier(group)).map(str::to_owned)
}

/// The types that a comment names, or the command of "clGetProgramInfo param_name".
fn groups_in(comment: &str) -> BTreeSet<String> {
    let prefix = if comment.trim_end().ends_with("param_name") { "cl" } else { "cl_" };
    c::words(comment).filter(|word| word.starts_with(prefix)).map(str::to_owned).collect()
}

fn deprecation_in(comment: &str) -> Option<String> {
    let (_, version) = comment.split_once("deprecated in OpenCL")?;
    let mut numbers = c::words(version);
    let major: u8 = numbers.next()?.parse().ok()?;
    let minor: u8 = numbers.next()?.parse().ok()?;
    Some(format!("CL_VERSION_{major}_{minor}"))
}
