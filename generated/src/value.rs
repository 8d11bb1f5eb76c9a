//! A value of any type, and its text.

use crate::{Handle, NameVersion, Names, Type, Uuid, Version};
use std::borrow::Cow;
use std::fmt;

/// The value of any key. `Display` gives its text, which is safe to print on a terminal.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A null handle, or a value that the driver says is not valid.
    Null,
    /// A `cl_bool`.
    Bool(bool),
    /// An integer of any width.
    Integer(i128),
    /// A `cl_float`.
    Float(f32),
    /// A string, up to its terminator.
    Text(String),
    /// A `cl_version`.
    Version(Version),
    /// A `cl_name_version`.
    NameVersion(NameVersion),
    /// A UUID.
    Uuid(Uuid),
    /// An enum's value, named or not.
    Enum(&'static Names, i128),
    /// A bitfield's bits, named or not.
    Flags(&'static Names, u64),
    /// An object or an address in this process.
    Handle(Handle),
    /// What stands for something that a recording cannot hold: "device 0", "4096 bytes".
    Reference(String),
    /// Binary data, or a value of an unknown type.
    Bytes(Vec<u8>),
    /// An array or a list.
    List(Vec<Value>),
    /// A struct's fields, by their C names.
    Struct(Vec<(&'static str, Value)>),
}

/// Which variant of [`Value`] a key gives.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum ValueKind {
    /// A truth.
    Bool,
    /// An integer or a float.
    Number,
    /// A string.
    Text,
    /// A version.
    Version,
    /// A name with a version.
    NameVersion,
    /// One of these constants, or another number.
    Enum(&'static Names),
    /// Any of these bits, and others.
    Flags(&'static Names),
    /// A handle, a struct, a UUID or bytes.
    Other,
}

impl ValueKind {
    pub(crate) fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Unsigned(_) | Type::Signed(_) | Type::Float => Self::Number,
            Type::Text(_) => Self::Text,
            Type::Version => Self::Version,
            Type::NameVersion => Self::NameVersion,
            Type::Enum(names) => Self::Enum(names),
            Type::Flags(names) => Self::Flags(names),
            _ => ty.item().map_or(Self::Other, Self::of),
        }
    }
}

impl Value {
    /// Calls `visit` on each value in it that is neither a list nor a struct.
    pub fn for_each_leaf(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Value::List(items) => {
                for item in items {
                    item.for_each_leaf(visit);
                }
            }
            Value::Struct(fields) => {
                for (_, field) in fields {
                    field.for_each_leaf(visit);
                }
            }
            leaf => visit(leaf),
        }
    }

    pub(crate) fn has_reference(&self) -> bool {
        match self {
            Value::Reference(_) => true,
            Value::List(items) => items.iter().any(Value::has_reference),
            Value::Struct(fields) => fields.iter().any(|(_, field)| field.has_reference()),
            _ => false,
        }
    }

    pub(crate) fn from_word(ty: &Type, word: i128) -> Self {
        match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Enum(names) => Value::Enum(names, word),
            Type::Flags(names) => Value::Flags(names, word as u64),
            Type::Handle(_) if word == 0 => Value::Null,
            Type::Handle(_) => Value::Handle(Handle::new(ty, word as u64, false)),
            _ => Value::Integer(word),
        }
    }

    pub(crate) fn as_word(&self, resolve: &dyn Fn(&str) -> Option<u64>) -> Option<i128> {
        match self {
            Value::Null => Some(0),
            Value::Bool(truth) => Some((*truth).into()),
            Value::Integer(word) | Value::Enum(_, word) => Some(*word),
            Value::Flags(_, bits) => Some((*bits).into()),
            Value::Handle(handle) => Some(handle.address().into()),
            Value::Reference(name) => resolve(name).map(Into::into),
            _ => None,
        }
    }
}

macro_rules! value_from {
    ($($variant:ident: $($from:ty),*;)*) => {$($(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Value::$variant(value.into())
            }
        }
    )*)*};
}

value_from! {
    Bool: bool;
    Integer: u8, u16, u32, u64, i8, i16, i32, i64;
    Float: f32;
    Text: String, &str;
    Version: Version;
    NameVersion: NameVersion;
    Uuid: Uuid;
    Handle: Handle;
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Value::Integer(value as i128)
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Value::List(items.map(Into::into).into())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Null => f.pad("null"),
            Value::Bool(truth) => truth.fmt(f),
            Value::Integer(number) => number.fmt(f),
            Value::Float(number) => number.fmt(f),
            Value::Text(text) | Value::Reference(text) => f.pad(&printable(text)),
            Value::Version(version) => version.fmt(f),
            Value::NameVersion(pair) => pair.fmt(f),
            Value::Uuid(uuid) => uuid.fmt(f),
            Value::Enum(names, value) => names.write_enum(*value, f),
            Value::Flags(names, bits) => names.write_flags(*bits, f),
            Value::Handle(handle) => handle.fmt(f),
            Value::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Value::List(items) => braces(items.iter().map(Value::to_string), f),
            Value::Struct(fields) => {
                braces(fields.iter().map(|(name, value)| format!("{name}: {value}")), f)
            }
        }
    }
}

fn braces(items: impl IntoIterator<Item = String>, f: &mut fmt::Formatter) -> fmt::Result {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() {
        return f.pad("{}");
    }
    f.pad(&format!("{{ {} }}", items.join(", ")))
}

/// `text` with whatever could steer a terminal escaped, as `\n` or `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(steers) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if steers(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}
