//! The layout of a key's answer, for programs that describe it to others.

use super::KeyInfo;
use crate::{Abi, Type, ValueKind};

/// A member of a C struct.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its C name.
    pub name: &'static str,
    /// Such as `cl_uint` or `char[64]`.
    pub c_type: &'static str,
    /// The bytes before it.
    pub offset: usize,
    /// The bytes that it takes.
    pub size: usize,
    /// The kind of its value, with the constants of an enum or a bitfield.
    pub kind: ValueKind,
}

/// A name in a list of properties whose value has a known type. Any other has one plain number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PropertyInfo {
    /// The number of the name.
    pub name: i128,
    /// The C type of its value.
    pub c_type: &'static str,
    /// The word that closes its values, if it has a run of them.
    pub until: Option<i128>,
}

impl KeyInfo {
    /// The bytes of its answer on a host with this `abi`, if every answer has the same number.
    pub fn size(&self, abi: Abi) -> Option<usize> {
        self.ty.size(abi)
    }

    /// The bytes of each item, if its answer is a list of items of one size.
    pub fn item_size(&self, abi: Abi) -> Option<usize> {
        self.ty.item()?.size(abi)
    }

    /// The members of its struct, or of each item's, without the padding. Other keys have none.
    pub fn members(&self, abi: Abi) -> Vec<Member> {
        let fields = self.ty.item().unwrap_or(self.ty).fields(abi);
        let members = fields.map(|(field, span)| Member {
            name: field.name,
            c_type: field.c_type,
            offset: span.start,
            size: span.len(),
            kind: ValueKind::of(&field.ty),
        });
        members.collect()
    }

    /// Whether a zero may end its list.
    pub fn is_zero_ended(&self) -> bool {
        matches!(self.ty, Type::ZeroEnded(_))
    }

    /// The names whose values have known types, if its answer is a list of properties.
    pub fn properties(&self) -> Option<Vec<PropertyInfo>> {
        let (Type::Properties(_, known) | Type::ZeroEnded(Type::Properties(_, known))) = self.ty
        else {
            return None;
        };
        Some(known.iter().map(|property| property.info).collect())
    }
}
