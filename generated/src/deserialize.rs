//! Reading values as dumps spell them.

use crate::decode::Cell;
use crate::properties::Position;
use crate::{Abi, COMMANDS, Decode, KeyInfo, NameVersion, Names, Type, Value, Version};
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value as Json;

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

/// With no key to give the type, a version, a UUID or a constant's name comes back as text, which
/// serializes the same. [`KeyInfo::value_from_json`] gives the very value.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(input)?;
        untyped(&json).ok_or_else(|| D::Error::custom("no key has a value of this shape"))
    }
}

fn untyped(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => match number.as_i128() {
            Some(integer) => Value::Integer(integer),
            None => Value::Float(number.as_f64()? as f32),
        },
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(untyped).collect::<Option<_>>()?),
        // The names of the fields tell which struct it is.
        Json::Object(_) => {
            let keys = COMMANDS.iter().flat_map(|command| command.keys());
            let mut types = keys.map(|key| key.ty.item().unwrap_or(key.ty));
            types.find_map(|ty| parse(ty, json))?
        }
    })
}

/// Reads a `T`, whose C type is `ty`. It goes by way of the bytes that a driver would give, so the
/// one decoder checks that numbers and lengths fit.
pub(crate) fn typed<'de, T: Decode, D: Deserializer<'de>>(
    input: D,
    ty: &'static Type,
    type_name: &str,
) -> Result<T, D::Error> {
    let json = Json::deserialize(input)?;
    // An address that was written down is one of another process.
    let address = |name: &str| match name.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => Some(crate::primitives::stand_in(name)),
    };
    if let Some(value) = parse(ty, &json)
        && let Some(bytes) = crate::encode::encode(ty, &value, Abi::NATIVE, &address)
        && let Ok(decoded) = Cell::new(ty, &bytes, Abi::NATIVE).recorded().decode()
    {
        return Ok(decoded);
    }
    let text = json.to_string();
    Err(D::Error::custom(format_args!("{:.100} is no {type_name}", crate::printable(&text))))
}

fn parse(ty: &'static Type, json: &Json) -> Option<Value> {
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
        (Type::NameVersion, _) => {
            let name = json.get("name")?.as_str()?;
            Value::NameVersion(NameVersion::new(name, version(json.get("version")?)?))
        }
        (Type::Uuid, _) => Value::Uuid(json.as_str()?.parse().ok()?),
        (Type::Handle(_), Json::Null) => Value::Null,
        (Type::Handle(_), _) => Value::Reference(json.as_str()?.to_owned()),
        (Type::Text(_), _) => Value::Text(json.as_str()?.to_owned()),
        (Type::Bytes(_), _) => Value::Bytes(crate::value_text::bytes(json.as_str()?)?),
        (Type::Struct(_), _) => fields(ty, json.as_object()?)?,
        (Type::List(item) | Type::Array(item, _), _) => list(item, json)?,
        (Type::Strings, _) => list(&Type::Text(None), json)?,
        (Type::Binaries, _) => {
            list(&Type::Bytes(None), json).or_else(|| list(&Type::Handle("void*"), json))?
        }
        (Type::Properties(..), _) => properties(ty, json.as_array()?)?,
        (Type::ZeroEnded(list), _) => parse(list, json)?,
    })
}

fn list(item: &'static Type, json: &Json) -> Option<Value> {
    let items = json.as_array()?.iter().map(|json| parse(item, json));
    Some(Value::List(items.collect::<Option<_>>()?))
}

fn fields(ty: &Type, object: &serde_json::Map<String, Json>) -> Option<Value> {
    let mut fields = Vec::new();
    for (field, _) in ty.fields(Abi::NATIVE) {
        fields.push((field.name, parse(&field.ty, object.get(field.name)?)?));
    }
    if fields.len() != object.len() {
        return None;
    }
    Some(Value::Struct(fields))
}

fn flags(names: &Names, items: &[Json]) -> Option<u64> {
    let mut bits = 0;
    for item in items {
        let name = item.as_str()?;
        bits |= match name.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok()?,
            None => names.by_name(name)?.value as u64,
        };
    }
    Some(bits)
}

/// A dump has all three parts, and nothing more.
fn version(json: &Json) -> Option<Version> {
    let text = json.as_str()?;
    text.parse().ok().filter(|version: &Version| version.to_string() == text)
}

fn properties(ty: &'static Type, items: &[Json]) -> Option<Value> {
    let mut position = Position::start(ty);
    let mut values = Vec::new();
    for json in items {
        let value = parse(position.type_of(*json == 0), json)?;
        position.advance(value.as_word(&|_| Some(1))?);
        values.push(value);
    }
    Some(Value::List(values))
}
