//! The behaviour of generated types, so that generated code is only declarations.
//!
//! All of it is `#[inline]`, so that only what a program uses is compiled.

macro_rules! debug_as_display {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

macro_rules! display_as_value {
    ($name:ident) => {
        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                crate::Value::from(self.clone()).fmt(f)
            }
        }
    };
}

/// Serializes a type as its `Display` and `FromStr` spell it.
macro_rules! serde_as_text {
    ($name:ident) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Serializes a type as a dump spells a [`Value`](crate::Value) of the C type `$ty`.
macro_rules! serde_as_value {
    ($name:ident, $ty:expr) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                crate::Value::from(self.clone()).serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                const TYPE: &crate::Type = &$ty;
                crate::deserialize::typed(input, TYPE, stringify!($name))
            }
        }
    };
}

/// For the enum of a command's keys, whose `ALL` runs parallel to the module's `KEYS`.
macro_rules! key_enum {
    ($name:ident) => {
        impl $name {
            /// The key with this number.
            #[inline]
            pub fn from_id(id: u32) -> Option<Self> {
                Self::ALL.get(COMMAND.position(id)?).copied()
            }

            /// The key with this C name or alias.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                Self::from_id(COMMAND.key_named(name)?.id())
            }

            /// Its number.
            #[inline]
            pub fn id(self) -> u32 {
                self.info().id()
            }

            /// Its C name.
            #[inline]
            pub fn name(self) -> &'static str {
                self.info().name()
            }

            /// Its row of the table.
            #[inline]
            pub fn info(self) -> &'static KeyInfo {
                &COMMAND.keys()[Self::ALL.partition_point(|key| *key < self)]
            }
        }

        impl crate::info::Sealed for $name {}

        /// From a C name or alias.
        impl std::str::FromStr for $name {
            type Err = crate::ParseError;

            #[inline]
            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::from_name(name).ok_or_else(|| crate::ParseError::no_key(name, &COMMAND))
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(key: $name) -> u32 {
                key.id()
            }
        }

        serde_as_text!($name);

        impl crate::Query for $name {
            const COMMAND: &'static Command = &COMMAND;
            const ALL: &'static [Self] = Self::ALL;

            #[inline]
            fn info(self) -> &'static KeyInfo {
                self.info()
            }
        }

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// For the enum of a `clSet*Info` command's keys, which has no function in `raw`.
#[allow(unused_macros, reason = "only live queries use it")]
macro_rules! never_called {
    ($name:ty) => {
        impl crate::live::Call for $name {
            type Arguments = std::convert::Infallible;

            unsafe fn call(_: *const c_void, never: Self::Arguments, _: u32, _: Out) -> i32 {
                match never {}
            }
        }
    };
}

macro_rules! newtype {
    ($name:ident, $raw:ty, $variant:ident, $parse:ident) => {
        impl $name {
            /// From any number, named or not.
            pub const fn from_raw(raw: $raw) -> Self {
                Self(raw)
            }

            /// The number, as C has it.
            pub const fn as_raw(self) -> $raw {
                self.0
            }
        }

        impl crate::Decode for $name {
            #[inline]
            fn decode(cell: crate::decode::Cell) -> Result<Self, crate::Malformed> {
                cell.decode().map(Self)
            }
        }

        impl From<$name> for crate::Value {
            #[inline]
            fn from(value: $name) -> Self {
                Self::$variant($name::NAMES, value.0 as _)
            }
        }

        impl From<$raw> for $name {
            #[inline]
            fn from(raw: $raw) -> Self {
                Self(raw)
            }
        }

        impl From<$name> for $raw {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        /// From its text: C names, or numbers.
        impl std::str::FromStr for $name {
            type Err = crate::ParseError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                crate::parse::$parse(text, Self::NAMES).map(Self)
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.cmp(&other.0)
            }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        display_as_value!($name);
        debug_as_display!($name);
        serde_as_value!($name, crate::Type::$variant($name::NAMES));
    };
}

macro_rules! enum_type {
    ($name:ident, $raw:ty) => {
        newtype!($name, $raw, Enum, constant);

        impl $name {
            /// The value with this C name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                Self::NAMES.by_name(name).map(|constant| Self(constant.value as $raw))
            }

            /// Its C name, if it has one.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                Self::NAMES.by_value(self.0 as i128).map(|constant| constant.name)
            }

            /// What it stands for, in one sentence.
            #[inline]
            pub fn meaning(self) -> Option<&'static str> {
                Self::NAMES.meaning_of(self.0 as i128)
            }
        }
    };
}

macro_rules! struct_type {
    ($name:ident, $($field:ident),*) => {
        impl crate::Decode for $name {
            #[inline]
            fn decode(cell: crate::decode::Cell) -> Result<Self, crate::Malformed> {
                let fields = &mut cell.fields()?;
                Ok(Self { $($field: crate::decode::next_field(fields)?),* })
            }
        }

        impl From<$name> for crate::Value {
            #[inline]
            fn from(value: $name) -> Self {
                let fields = Type::Struct($name::FIELDS).fields(crate::Abi::NATIVE);
                let names = fields.map(|(field, _)| field.name);
                Self::Struct(names.zip([$(value.$field.into()),*]).collect())
            }
        }

        display_as_value!($name);
        serde_as_value!($name, Type::Struct($name::FIELDS));
    };
}
