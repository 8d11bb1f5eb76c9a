//! Prefixes for new commands and types. One that was added later would rename public items.

use crate::model::Model;
use crate::public_names::PublicNames;
use crate::spec::{COMMANDS, Spec, TYPES};

/// Each new line, after the path of its file.
pub fn new_lines(
    model: &Model,
    spec: &Spec,
    released: &PublicNames,
) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for command in &model.commands {
        let key_type = &command.key_type;
        let mut sharers = model.commands.iter().filter(|other| other.key_type == *key_type);
        if spec.commands.contains_key(key_type) || sharers.any(|other| released.has(&other.c_name))
        {
            continue;
        }
        let names: Vec<_> = command.keys.iter().map(|key| key.names[0].c_name.as_str()).collect();
        if let Some(prefix) = shared_prefix(&names, key_type) {
            lines.push((COMMANDS, format!("{key_type}  prefix={prefix}")));
        }
    }
    for named in &model.named {
        if spec.types.contains_key(&named.c_name) || released.has(&named.c_name) {
            continue;
        }
        let names: Vec<_> = named.values.iter().map(|value| value.c_name.as_str()).collect();
        if let Some(prefix) = shared_prefix(&names, &named.c_name) {
            lines.push((TYPES, format!("type {}  prefix={prefix}", named.c_name)));
        }
    }
    lines
}

/// The words that start all `names`, if they are more than `CL_`.
/// A lone name is compared with the name of its type.
fn shared_prefix(names: &[&str], c_type: &str) -> Option<String> {
    let type_name = c_type.to_ascii_uppercase() + "_";
    let (first, mut others) = names.split_first()?;
    let type_name = [type_name.as_str()];
    if others.is_empty() {
        others = &type_name;
    }
    for (end, _) in first.rmatch_indices('_') {
        let prefix = &first[..=end];
        if prefix != "CL_" && others.iter().all(|name| name.starts_with(prefix)) {
            return Some(prefix.to_owned());
        }
    }
    None
}
