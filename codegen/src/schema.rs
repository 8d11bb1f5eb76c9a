//! The JSON Schema of dumps, with the type of each key's value.

use crate::model::{Integer, Model, Type};
use std::collections::{BTreeMap, BTreeSet};

pub const SCHEMA_FILE: &str = "docs/dump.schema.json";

const TEMPLATE: &str = include_str!("../templates/dump.schema.json");
/// The line of the template that the keys replace.
const PLACEHOLDER: &str = r#"        "KEYS": {}"#;

pub fn render(model: &Model) -> String {
    // Two commands may give one name different types.
    let mut schemas: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (_, key) in model.keys().filter(|(command, _)| command.is_query) {
        let schema = of_type(key.ty.as_ref().unwrap_or(&Type::Bytes(None)), model);
        for name in &key.names {
            schemas.entry(&name.c_name).or_default().insert(schema.clone());
        }
    }
    let mut lines = Vec::new();
    for (name, schemas) in schemas {
        lines.push(format!(r#"        "{name}": {}"#, any_of(Vec::from_iter(schemas))));
    }
    TEMPLATE.replace(PLACEHOLDER, &lines.join(",\n"))
}

fn of_type(ty: &Type, model: &Model) -> String {
    let simple = |name: &str| format!(r#"{{"type": "{name}"}}"#);
    let defined = |name: &str| format!(r##"{{"$ref": "#/$defs/{name}"}}"##);
    match ty {
        Type::Bool => simple("boolean"),
        Type::Integer(Integer::Unsigned(_) | Integer::Size) => defined("unsigned"),
        Type::Integer(_) => simple("integer"),
        Type::Float => defined("float"),
        Type::Version => defined("version"),
        Type::NameVersion => defined("name_version"),
        Type::Uuid => defined("uuid"),
        Type::Handle(_) => defined("handle"),
        Type::Text(_) => simple("string"),
        Type::Bytes(_) => defined("hex"),
        Type::Enum(..) => defined("enum"),
        Type::Flags(_) => defined("bitfield"),
        Type::Strings | Type::Binaries => defined("strings"),
        Type::Properties(..) => simple("array"),
        Type::List(item) | Type::Array(item, _) => {
            format!(r#"{{"type": "array", "items": {}}}"#, of_type(item, model))
        }
        Type::ZeroEnded(list) => of_type(list, model),
        Type::Optional(inner) => any_of(vec![of_type(inner, model), simple("null")]),
        Type::Struct(name) => {
            let declarations = model.structs.iter().filter(|each| each.name == *name);
            let mut members = Vec::new();
            for field in declarations.flat_map(|each| &each.fields).filter(|it| it.name.is_some()) {
                members.push(format!(r#""{}": {}"#, field.c_name, of_type(&field.ty, model)));
            }
            format!(r#"{{"type": "object", "properties": {{{}}}}}"#, members.join(", "))
        }
    }
}

fn any_of(schemas: Vec<String>) -> String {
    match &schemas[..] {
        [only] => only.clone(),
        _ => format!(r#"{{"anyOf": [{}]}}"#, schemas.join(", ")),
    }
}
