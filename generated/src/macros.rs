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

        impl crate::Query for $name {
            const COMMAND: &'static Command = &COMMAND;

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
    ($name:ident, $raw:ty, $variant:ident) => {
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

        display_as_value!($name);
        debug_as_display!($name);
    };
}

macro_rules! enum_type {
    ($name:ident, $raw:ty) => {
        newtype!($name, $raw, Enum);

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
        }
    };
}

macro_rules! flags_type {
    ($name:ident) => {
        newtype!($name, u64, Flags);

        impl $name {
            /// Whether it has every bit of `other`.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether it has no bit.
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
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
    };
}
