//! Writing values as dumps spell them.

use crate::{Properties, Value};
use serde::ser::{Serialize, SerializeStruct, Serializer};

impl Value {
    /// The value as a dump has it. To keep a struct's fields in order, serialize the value itself.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.items)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_none(),
            Value::Handle(handle) if handle.is_null() => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Integer(number) => integer(*number, serializer),
            Value::Float(number) if number.is_finite() => {
                serializer.serialize_f64((*number).into())
            }
            Value::Text(text) | Value::Reference(text) => serializer.serialize_str(text),
            Value::NameVersion(pair) => {
                let mut fields = serializer.serialize_struct("NameVersion", 2)?;
                fields.serialize_field("name", &pair.name)?;
                fields.serialize_field("version", &pair.version.to_string())?;
                fields.end()
            }
            Value::Enum(names, number) => match names.by_value(*number) {
                Some(constant) => serializer.serialize_str(constant.name),
                None => integer(*number, serializer),
            },
            Value::Flags(names, bits) => serializer.collect_seq(names.spell(*bits)),
            Value::List(items) => serializer.collect_seq(items),
            Value::Struct(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
            Value::Float(_)
            | Value::Version(_)
            | Value::Uuid(_)
            | Value::Handle(_)
            | Value::Bytes(_) => serializer.collect_str(self),
        }
    }
}

/// Many formats have no 128-bit numbers, and no driver answers with one.
fn integer<S: Serializer>(number: i128, serializer: S) -> Result<S::Ok, S::Error> {
    if let Ok(unsigned) = u64::try_from(number) {
        serializer.serialize_u64(unsigned)
    } else if let Ok(signed) = i64::try_from(number) {
        serializer.serialize_i64(signed)
    } else {
        serializer.serialize_i128(number)
    }
}
