//! The C types of answers, and how a host lays them out.

use crate::{Names, Property};
use std::ops::Range;

/// The host that an answer comes from, as far as it shapes the bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Abi {
    pointer_size: usize,
    big_endian: bool,
}

impl Abi {
    /// This host.
    pub const NATIVE: Self =
        Self { pointer_size: size_of::<usize>(), big_endian: cfg!(target_endian = "big") };

    /// `None` unless `pointer_bits` is 32 or 64.
    pub fn new(pointer_bits: u32, big_endian: bool) -> Option<Self> {
        match pointer_bits {
            32 | 64 => Some(Self { pointer_size: pointer_bits as usize / 8, big_endian }),
            _ => None,
        }
    }

    /// The width of a pointer and of `size_t`.
    pub fn pointer_bits(self) -> u32 {
        self.pointer_size as u32 * 8
    }

    /// Whether the most significant byte comes first.
    pub fn is_big_endian(self) -> bool {
        self.big_endian
    }

    /// An integer of at most 8 bytes.
    #[inline]
    pub(crate) fn read(self, bytes: &[u8]) -> u64 {
        let push = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    pub(crate) fn write(self, word: u64, size: usize, out: &mut Vec<u8>) {
        if self.big_endian {
            out.extend(&word.to_be_bytes()[8 - size..]);
        } else {
            out.extend(&word.to_le_bytes()[..size]);
        }
    }
}

/// The size of an integer.
#[derive(Debug, Clone, Copy)]
#[allow(dead_code, reason = "which variants are used depends on the registry")]
pub(crate) enum Width {
    Bits8,
    Bits16,
    Bits32,
    Bits64,
    Pointer,
}

/// The C type of an answer, as far as decoding it depends on that.
#[derive(Debug)]
#[allow(dead_code, reason = "which variants are used depends on the registry")]
pub(crate) enum Type {
    Bool,
    Unsigned(Width),
    Signed(Width),
    Float,
    Version,
    NameVersion,
    Uuid,
    Enum(&'static Names),
    Flags(&'static Names),
    /// An object or other pointer, by its C type.
    Handle(&'static str),
    /// `char[]` or `char[N]`.
    Text(Option<usize>),
    Bytes(Option<usize>),
    Struct(&'static [Field]),
    Array(&'static Type, usize),
    List(&'static Type),
    /// Words of the given type: a name, its value, and so on until a zero.
    Properties(&'static Type, &'static [Property]),
    /// A list that a zero may end, and that is a lone zero when empty.
    ZeroEnded(&'static Type),
    /// `char*[]` with its pointers followed: each string and its terminator.
    Strings,
    /// `unsigned char*[]` with its pointers followed: each buffer after its size, a `cl_ulong`.
    Binaries,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub c_type: &'static str,
    pub ty: Type,
}

impl Width {
    #[inline]
    fn size(self, abi: Abi) -> usize {
        match self {
            Width::Bits8 => 1,
            Width::Bits16 => 2,
            Width::Bits32 => 4,
            Width::Bits64 => 8,
            Width::Pointer => abi.pointer_size,
        }
    }
}

impl Field {
    pub const fn new(name: &'static str, c_type: &'static str, ty: Type) -> Self {
        Self { name, c_type, ty }
    }
}

pub(crate) const NAME_VERSION: &[Field] = &[
    Field::new("version", "cl_version", Type::Version),
    Field::new("name", "char[64]", Type::Text(Some(64))),
];

impl Type {
    /// `None` if answers differ in size.
    #[inline]
    pub fn size(&self, abi: Abi) -> Option<usize> {
        // Apart from the recursion, so that the usual case is inlined.
        match self {
            Type::Unsigned(width) => Some(width.size(abi)),
            _ => self.any_size(abi),
        }
    }

    fn any_size(&self, abi: Abi) -> Option<usize> {
        Some(match self {
            Type::Unsigned(width) | Type::Signed(width) => width.size(abi),
            Type::Bool | Type::Float | Type::Version => 4,
            Type::Uuid => 16,
            Type::Handle(_) => abi.pointer_size,
            Type::Enum(names) | Type::Flags(names) => names.base.size(abi)?,
            Type::Text(size) | Type::Bytes(size) => (*size)?,
            Type::Array(item, count) => item.size(abi)? * count,
            Type::Struct(_) | Type::NameVersion => {
                let (_, last_field) = self.spans(abi).last()?;
                last_field.end.next_multiple_of(self.alignment(abi))
            }
            Type::List(_) | Type::Properties(..) | Type::ZeroEnded(_) => return None,
            Type::Strings | Type::Binaries => return None,
        })
    }

    /// OpenCL aligns each scalar to its size, on 32-bit hosts too.
    fn alignment(&self, abi: Abi) -> usize {
        match self {
            Type::Text(_) | Type::Bytes(_) | Type::Uuid => 1,
            Type::Array(item, _) => item.alignment(abi),
            Type::Struct(_) | Type::NameVersion => {
                let fields = self.all_fields().iter();
                fields.map(|field| field.ty.alignment(abi)).max().unwrap_or(1)
            }
            _ => self.size(abi).unwrap_or(1),
        }
    }

    fn all_fields(&self) -> &'static [Field] {
        match self {
            Type::Struct(fields) => fields,
            Type::NameVersion => NAME_VERSION,
            _ => &[],
        }
    }

    /// Each field of a struct, padding included, and the bytes that it takes.
    fn spans(&self, abi: Abi) -> impl Iterator<Item = (&'static Field, Range<usize>)> + use<> {
        self.all_fields().iter().scan(0_usize, move |end, field| {
            let start = end.next_multiple_of(field.ty.alignment(abi));
            *end = start + field.ty.size(abi)?;
            Some((field, start..*end))
        })
    }

    /// The fields of a struct, but for padding, and where each lies.
    pub fn fields(&self, abi: Abi) -> impl Iterator<Item = (&'static Field, Range<usize>)> + use<> {
        self.spans(abi).filter(|(field, _)| field.name != "_")
    }

    /// The type of each item, if its values are lists.
    pub fn item(&self) -> Option<&'static Type> {
        match self {
            Type::List(item) | Type::Array(item, _) | Type::Properties(item, _) => Some(item),
            Type::ZeroEnded(list) => list.item(),
            Type::Strings => Some(&Type::Text(None)),
            Type::Binaries => Some(&Type::Bytes(None)),
            _ => None,
        }
    }

    pub fn may_hold_addresses(&self) -> bool {
        match self {
            Type::Handle(_) | Type::Properties(..) => true,
            Type::List(item) | Type::Array(item, _) => item.may_hold_addresses(),
            _ => self.all_fields().iter().any(|field| field.ty.may_hold_addresses()),
        }
    }

    #[inline]
    pub fn is_signed(&self) -> bool {
        match self {
            Type::Enum(names) => matches!(names.base, Type::Signed(_)),
            _ => matches!(self, Type::Signed(_)),
        }
    }
}
