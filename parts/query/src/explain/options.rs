//! A key's options in JSON: how to ask it, and how to read and compare its answer.

use cl_info::{Command, Fetch, KeyInfo, ValueKind};
use cl_keys::{Better, KeyPolicy};
use serde_json::{Map, Value, json};

pub type Options = Map<String, Value>;

/// Only those that the key has. Another key is given by its C name.
pub fn options(command: &Command, key: &KeyInfo) -> Options {
    let mut options = Options::new();
    let mut add = |name: &str, value: Value| {
        if !matches!(value, Value::Null | Value::Bool(false)) {
            options.insert(name.into(), value);
        }
    };
    let name_of = |id| command.key(id).map(KeyInfo::name);

    add("needs", key.needs().map(|need| need.to_string()).into());
    add("input", key.input().map(|input| input.to_string()).into());
    match key.fetch() {
        Fetch::Offer(count) => add("offer", count.into()),
        Fetch::CountFrom(id) => add("count", name_of(id).into()),
        Fetch::SizesFrom(id) => add("sizes", name_of(id).into()),
        _ => {}
    }
    add("valid_if", key.valid_if().and_then(name_of).into());

    add("documented", key.documented_type().into());
    add("split", key.separator().map(String::from).into());
    add("zero_ended", key.is_zero_ended().into());
    add("pairs", pairs(key).into());
    add("names", table(key.number_names().iter().map(|&(n, name)| (n.to_string(), name.into()))));
    add("no_limit", json!(key.no_limit()));
    add("versions_of", key.unversioned_twin().map(KeyInfo::name).into());
    add("version", key.holds_version().into());

    add("ordered", key.is_ordered().into());
    add("varies", key.varies().into());
    add("identifies", key.identifies().into());
    let better = key.better().map(|way| if way == Better::Larger { "larger" } else { "smaller" });
    add("better", better.into());

    let deprecated = key.deprecated_names().iter();
    let deprecated =
        deprecated.map(|&(name, (major, minor))| (name.into(), format!("{major}.{minor}").into()));
    add("deprecated_names", table(deprecated));
    options
}

/// For a list of properties, the names whose values have known types.
fn pairs(key: &KeyInfo) -> Option<Vec<Value>> {
    let name_of = |number| match key.value_kind() {
        ValueKind::Enum(names) => names.by_value(number).map(|constant| constant.name),
        _ => None,
    };
    let properties = key.properties()?.into_iter().map(|it| {
        json!({"name": name_of(it.name), "number": it.name, "type": it.c_type, "until": it.until})
    });
    Some(properties.collect())
}

/// An object, or null if it would be empty.
fn table(rows: impl Iterator<Item = (String, Value)>) -> Value {
    Some(Map::from_iter(rows)).filter(|table| !table.is_empty()).into()
}
