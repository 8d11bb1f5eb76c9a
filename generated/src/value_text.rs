//! Reading a key's [`Value`], of whatever type, back from the text that it prints as.

use crate::parse::{constant, flags};
use crate::properties::Position;
use crate::{Abi, KeyInfo, NameVersion, Type, Value};

impl KeyInfo {
    /// The reverse of printing a [`Value`], or `None` if `text` is no value of this key's type.
    /// Whether numbers and lengths fit is for [`KeyInfo::encode`] to say.
    pub fn value_from_text(&self, text: &str) -> Option<Value> {
        match text {
            "null" if self.gate.is_some() => Some(Value::Null),
            _ => parse(self.ty, text),
        }
    }
}

fn parse(ty: &'static Type, text: &str) -> Option<Value> {
    let list = |item| items(text)?.into_iter().map(|text| parse(item, text)).collect::<Option<_>>();
    Some(match ty {
        Type::Bool => Value::Bool(text.parse().ok()?),
        Type::Unsigned(_) | Type::Signed(_) => Value::Integer(text.parse().ok()?),
        Type::Float => Value::Float(text.parse().ok()?),
        Type::Enum(names) => Value::Enum(names, constant(text, names).ok()?),
        Type::Flags(names) => Value::Flags(names, flags(text, names).ok()?),
        Type::Version => Value::Version(text.parse().ok()?),
        Type::NameVersion => {
            let (name, number) = text.rsplit_once(' ')?;
            let name = unescape(name.trim_end())?;
            Value::NameVersion(NameVersion { name, version: number.parse().ok()? })
        }
        Type::Uuid => Value::Uuid(text.parse().ok()?),
        Type::Handle(_) if text == "null" => Value::Null,
        Type::Handle(_) => Value::Reference(unescape(text)?),
        Type::Text(_) => Value::Text(unescape(text)?),
        Type::Bytes(_) => Value::Bytes(bytes(text)?),
        Type::Struct(_) => Value::Struct(fields(ty, text)?),
        Type::List(item) | Type::Array(item, _) => Value::List(list(item)?),
        Type::Strings => Value::List(list(&Type::Text(None))?),
        Type::Binaries => {
            Value::List(list(&Type::Bytes(None)).or_else(|| list(&Type::Handle("void*")))?)
        }
        Type::Properties(..) => Value::List(properties(ty, text)?),
        Type::ZeroEnded(list) => parse(list, text)?,
    })
}

/// The parts of `{ a, { b, c } }`.
fn items(text: &str) -> Option<Vec<&str>> {
    let inner = text.strip_prefix('{')?.strip_suffix('}')?.trim();
    let mut depth = 0_isize;
    let parts_items = |c| {
        depth += isize::from(c == '{') - isize::from(c == '}');
        c == ',' && depth == 0
    };
    Some(inner.split_terminator(parts_items).map(str::trim).collect())
}

pub(crate) fn bytes(hex: &str) -> Option<Vec<u8>> {
    if !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
    (0..hex.len()).step_by(2).map(byte).collect()
}

fn fields(ty: &'static Type, text: &str) -> Option<Vec<(&'static str, Value)>> {
    let mut items = items(text)?.into_iter();
    let mut fields = Vec::new();
    for (field, _) in ty.fields(Abi::NATIVE) {
        let value = items.next()?.strip_prefix(field.name)?.strip_prefix(':')?;
        fields.push((field.name, parse(&field.ty, value.trim_start())?));
    }
    items.next().is_none().then_some(fields)
}

fn properties(ty: &'static Type, text: &str) -> Option<Vec<Value>> {
    let mut position = Position::start(ty);
    let mut values = Vec::new();
    for item in items(text)? {
        let value = parse(position.type_of(item == "0"), item)?;
        position.advance(value.as_word(&|_| Some(1))?);
        values.push(value);
    }
    Some(values)
}

/// The reverse of [`printable`](crate::printable). That does not escape a backslash, so a text
/// that has one of its own is refused: its other escapes could be its own too.
fn unescape(text: &str) -> Option<String> {
    let mut pieces = text.split('\\');
    let mut plain = pieces.next()?.to_owned();
    for piece in pieces {
        let (escaped, rest) = match piece.split_at_checked(1)? {
            ("n", rest) => ('\n', rest),
            ("r", rest) => ('\r', rest),
            ("t", rest) => ('\t', rest),
            ("u", rest) => {
                let (hex, rest) = rest.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, rest)
            }
            _ => return None,
        };
        plain.push(escaped);
        plain.push_str(rest);
    }
    Some(plain)
}
