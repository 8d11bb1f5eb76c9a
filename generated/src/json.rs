//! Values as dumps have them.

use crate::properties::Position;
use crate::{Abi, KeyInfo, NameVersion, Names, Type, Uuid, Value, Version};
use serde_json::Value as Json;

impl Value {
    /// The value as a dump has it. To keep a struct's fields in order, serialize the value itself.
    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl KeyInfo {
    /// The reverse of [`Value::to_json`], or `None` if `json` has not the shape of this key's type.
    /// Whether numbers and lengths fit is for [`KeyInfo::encode`] to say.
    pub fn value_from_json(&self, json: &Json) -> Option<Value> {
        match json {
            Json::Null if self.gate.is_some() => Some(Value::Null),
            _ => parse(self.ty, json),
        }
    }
}

fn parse(ty: &'static Type, json: &Json) -> Option<Value> {
    let list = |item| json.as_array()?.iter().map(|json| parse(item, json)).collect::<Option<_>>();
    Some(match (ty, json) {
        (Type::Bool, _) => Value::Bool(json.as_bool()?),
        (Type::Enum(names), Json::String(name)) => Value::Enum(names, names.by_name(name)?.value),
        (Type::Unsigned(_) | Type::Signed(_) | Type::Enum(_), _) => {
            Value::from_word(ty, json.as_number()?.as_i128()?)
        }
        (Type::Flags(names), _) => Value::Flags(names, flags(names, json.as_array()?)?),
        (Type::Float, Json::String(text)) => Value::Float(text.parse().ok()?),
        (Type::Float, _) => Value::Float(json.as_f64()? as f32),
        (Type::Version, _) => Value::Version(version(json)?),
        (Type::NameVersion, _) => Value::NameVersion(NameVersion {
            name: json.get("name")?.as_str()?.to_owned(),
            version: version(json.get("version")?)?,
        }),
        (Type::Uuid, _) => {
            Value::Uuid(Uuid(hex::decode(json.as_str()?.replace('-', "")).ok()?.try_into().ok()?))
        }
        (Type::Handle(_), Json::Null) => Value::Null,
        (Type::Handle(_), _) => Value::Reference(json.as_str()?.to_owned()),
        (Type::Text(_), _) => Value::Text(json.as_str()?.to_owned()),
        (Type::Bytes(_), _) => Value::Bytes(hex::decode(json.as_str()?).ok()?),
        (Type::Struct(_), _) => {
            let fields = ty.fields(Abi::NATIVE).map(|(field, _)| field);
            let fields =
                fields.map(|field| Some((field.name, parse(&field.ty, json.get(field.name)?)?)));
            let fields: Vec<_> = fields.collect::<Option<_>>()?;
            (fields.len() == json.as_object()?.len()).then_some(Value::Struct(fields))?
        }
        (Type::List(item) | Type::Array(item, _), _) => Value::List(list(item)?),
        (Type::Strings, _) => Value::List(list(&Type::Text(None))?),
        (Type::Binaries, _) => Value::List(list(&Type::Handle("void*"))?),
        (Type::Properties(..), _) => Value::List(properties(ty, json.as_array()?)?),
        (Type::ZeroEnded(list), _) => parse(list, json)?,
    })
}

fn flags(names: &Names, items: &[Json]) -> Option<u64> {
    items.iter().try_fold(0, |bits, item| {
        let name = item.as_str()?;
        let more = match name.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).ok()?,
            None => names.by_name(name)?.value as u64,
        };
        Some(bits | more)
    })
}

fn version(json: &Json) -> Option<Version> {
    let text = json.as_str()?;
    let mut parts = text.split('.');
    let mut part = || parts.next()?.parse().ok();
    let version = Version::new(part()?, part()?, part()?);
    (version.to_string() == text).then_some(version)
}

fn properties(ty: &'static Type, items: &[Json]) -> Option<Vec<Value>> {
    let mut position = Position::start(ty);
    let values = items.iter().map(|json| {
        let value = parse(position.type_of(*json == 0), json)?;
        position.advance(value.as_word(&|_| Some(1))?);
        Some(value)
    });
    values.collect()
}
