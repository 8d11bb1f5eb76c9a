//! The type of an answer, and the Rust text that stands for it.

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The generator's side of `cl_info::Type`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Integer(Integer),
    Float,
    Version,
    NameVersion,
    Uuid,
    /// An object or other pointer, by its C type.
    Handle(String),
    /// With its length, if that is fixed.
    Text(Option<usize>),
    Bytes(Option<usize>),
    /// By its Rust name, as are flags and structs.
    Enum(String, Integer),
    Flags(String),
    Struct(String),
    Array(Box<Type>, usize),
    List(Box<Type>),
    Properties(Box<Type>, Vec<Property>),
    ZeroEnded(Box<Type>),
    Strings,
    Binaries,
    /// Valid only if another key says so.
    Optional(Box<Type>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integer {
    /// With its number of bits.
    Unsigned(u32),
    Signed(u32),
    /// `size_t`
    Size,
    /// `intptr_t`
    SignedSize,
}

/// A name in a list of properties, and what follows it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Property {
    pub name: i128,
    pub c_type: String,
    pub ty: Type,
    pub until: Option<i128>,
}

impl Type {
    /// The types that the bindings know without the registry.
    pub fn builtin(c_type: &str) -> Option<Type> {
        Some(match c_type {
            "cl_bool" => Type::Bool,
            "cl_uchar" => Type::Integer(Integer::Unsigned(8)),
            "cl_ushort" => Type::Integer(Integer::Unsigned(16)),
            "cl_uint" => Type::Integer(Integer::Unsigned(32)),
            "cl_ulong" | "cl_bitfield" | "cl_properties" => Type::Integer(Integer::Unsigned(64)),
            "size_t" => Type::Integer(Integer::Size),
            "cl_char" => Type::Integer(Integer::Signed(8)),
            "cl_short" => Type::Integer(Integer::Signed(16)),
            "cl_int" => Type::Integer(Integer::Signed(32)),
            "cl_long" => Type::Integer(Integer::Signed(64)),
            "intptr_t" => Type::Integer(Integer::SignedSize),
            "cl_float" => Type::Float,
            "cl_version" | "cl_version_khr" => Type::Version,
            "cl_name_version" | "cl_name_version_khr" => Type::NameVersion,
            "void*" => Type::Handle(c_type.to_owned()),
            "char[]" => Type::Text(None),
            "cl_uchar[]" => Type::Bytes(None),
            "char*[]" => Type::Strings,
            "cl_uchar*[]" => Type::Binaries,
            _ => return None,
        })
    }

    /// What a typed query returns.
    pub fn rust(&self) -> String {
        match self {
            Type::Bool => "bool".into(),
            Type::Integer(integer) => integer.rust(),
            Type::Float => "f32".into(),
            Type::Version => "crate::Version".into(),
            Type::NameVersion => "crate::NameVersion".into(),
            Type::Uuid => "crate::Uuid".into(),
            Type::Handle(_) => "crate::Handle".into(),
            Type::Text(_) => "String".into(),
            Type::Bytes(None) => "Vec<u8>".into(),
            Type::Bytes(Some(length)) => format!("[u8; {length}]"),
            Type::Enum(name, _) | Type::Flags(name) | Type::Struct(name) => {
                format!("types::{name}")
            }
            Type::Array(item, length) => format!("[{}; {length}]", item.rust()),
            Type::List(item) => format!("Vec<{}>", item.rust()),
            Type::Properties(..) => "crate::Properties".into(),
            Type::ZeroEnded(list) => list.rust(),
            Type::Strings => "Vec<String>".into(),
            Type::Binaries => "Vec<Vec<u8>>".into(),
            Type::Optional(inner) => format!("Option<{}>", inner.rust()),
        }
    }

    /// How a C function takes it by value, if one can.
    pub fn abi(&self) -> Option<String> {
        match self {
            Type::Bool | Type::Version => Some("u32".into()),
            Type::Integer(integer) | Type::Enum(_, integer) => Some(integer.abi()),
            Type::Flags(_) => Some("u64".into()),
            Type::Float => Some("f32".into()),
            Type::Handle(_) => Some("*mut c_void".into()),
            _ => None,
        }
    }

    /// An expression of `cl_info::Type`, for the table of keys.
    pub fn expression(&self) -> String {
        match self {
            Type::Bool => "Type::Bool".into(),
            Type::Integer(integer) => integer.expression(),
            Type::Float => "Type::Float".into(),
            Type::Version => "Type::Version".into(),
            Type::NameVersion => "Type::NameVersion".into(),
            Type::Uuid => "Type::Uuid".into(),
            Type::Handle(c_type) => format!("Type::Handle({c_type:?})"),
            Type::Text(length) => format!("Type::Text({length:?})"),
            Type::Bytes(length) => format!("Type::Bytes({length:?})"),
            Type::Enum(name, _) => format!("Type::Enum(types::{name}::NAMES)"),
            Type::Flags(name) => format!("Type::Flags(types::{name}::NAMES)"),
            Type::Struct(name) => format!("Type::Struct(types::{name}::FIELDS)"),
            Type::Array(item, length) => format!("Type::Array(&{}, {length})", item.expression()),
            Type::List(item) => format!("Type::List(&{})", item.expression()),
            Type::Properties(word, properties) => {
                let properties: Vec<_> = properties.iter().map(Property::expression).collect();
                format!("Type::Properties(&{}, &[{}])", word.expression(), properties.join(","))
            }
            Type::ZeroEnded(list) => format!("Type::ZeroEnded(&{})", list.expression()),
            Type::Strings => "Type::Strings".into(),
            Type::Binaries => "Type::Binaries".into(),
            Type::Optional(inner) => inner.expression(),
        }
    }
}

/// Templates see a type as its two texts.
impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut texts = serializer.serialize_struct("Type", 2)?;
        texts.serialize_field("rust", &self.rust())?;
        texts.serialize_field("expression", &self.expression())?;
        texts.end()
    }
}

impl Integer {
    /// Whether it can hold `value` on every host.
    pub fn fits(self, value: i128) -> bool {
        match self {
            Integer::Unsigned(bits) => (0..1 << bits).contains(&value),
            Integer::Signed(bits) => (-(1 << (bits - 1))..1 << (bits - 1)).contains(&value),
            Integer::Size => Integer::Unsigned(32).fits(value),
            Integer::SignedSize => Integer::Signed(32).fits(value),
        }
    }

    fn abi(self) -> String {
        match self {
            Integer::Unsigned(bits) => format!("u{bits}"),
            Integer::Signed(bits) => format!("i{bits}"),
            Integer::Size => "usize".into(),
            Integer::SignedSize => "isize".into(),
        }
    }

    fn rust(self) -> String {
        if self == Integer::SignedSize { "i64".into() } else { self.abi() }
    }

    fn expression(self) -> String {
        match self {
            Integer::Unsigned(bits) => format!("Type::Unsigned(Width::Bits{bits})"),
            Integer::Signed(bits) => format!("Type::Signed(Width::Bits{bits})"),
            Integer::Size => "Type::Unsigned(Width::Pointer)".into(),
            Integer::SignedSize => "Type::Signed(Width::Pointer)".into(),
        }
    }
}

impl Property {
    fn expression(&self) -> String {
        let Property { name, c_type, ty, until } = self;
        format!("Property::new({name:#X}, {c_type:?}, {}, {until:?})", ty.expression())
    }
}
