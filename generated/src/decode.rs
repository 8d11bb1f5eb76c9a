//! From a driver's bytes to values. Nothing here trusts them.

use crate::{Abi, Handle, KeyInfo, Malformed, NameVersion, Properties, Type, Uuid, Value, Version};

type Result<T> = std::result::Result<T, Malformed>;

/// A type that a query can return. It cannot be implemented outside this crate.
pub trait Decode: Sized {
    #[doc(hidden)]
    fn decode(cell: Cell) -> Result<Self>;
}

/// Bytes that should hold one value of a type.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub(crate) ty: &'static Type,
    bytes: &'a [u8],
    abi: Abi,
}

impl KeyInfo {
    /// The value of an answer to this key, from a host with this `abi`.
    pub fn decode(&self, bytes: &[u8], abi: Abi) -> Result<Value> {
        match self.gate {
            Some(_) if bytes.is_empty() => Ok(Value::Null),
            _ => Cell::new(self.ty, bytes, abi).decode(),
        }
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub(crate) fn new(ty: &'static Type, bytes: &'a [u8], abi: Abi) -> Self {
        Self { ty, bytes, abi }
    }

    pub(crate) fn decode<T: Decode>(self) -> Result<T> {
        T::decode(self)
    }

    #[inline]
    fn exact(self) -> Result<&'a [u8]> {
        let got = self.bytes.len();
        match self.ty.size(self.abi) {
            Some(expected) if expected != got => Err(Malformed::WrongSize { expected, got }),
            _ => Ok(self.bytes),
        }
    }

    /// Read at the width that it came in, as drivers mix up 4 and 8 bytes.
    pub(crate) fn integer(self) -> Result<i128> {
        let bytes = match (self.ty.size(self.abi), self.bytes.len()) {
            (Some(4 | 8), 4 | 8) => self.bytes,
            _ => self.exact()?,
        };
        let (word, unused_bits) = (self.abi.read(bytes), 64 - 8 * bytes.len());
        Ok(match self.ty.is_signed() {
            true => ((word << unused_bits) as i64 >> unused_bits).into(),
            false => word.into(),
        })
    }

    pub(crate) fn fields(self) -> Result<impl Iterator<Item = (&'static str, Cell<'a>)>> {
        let (bytes, abi) = (self.exact()?, self.abi);
        let fields = self.ty.fields(abi);
        Ok(fields.map(move |(field, span)| (field.name, Cell::new(&field.ty, &bytes[span], abi))))
    }

    /// The items of any kind of list.
    pub(crate) fn items(self) -> Result<Items<'a>> {
        let (bytes, abi, got) = (self.exact()?, self.abi, self.bytes.len());
        let item = match self.ty {
            Type::ZeroEnded(list) if is_zero(bytes) => return Cell::new(list, &[], abi).items(),
            Type::ZeroEnded(list) => {
                let mut items = Cell::new(list, bytes, abi).items()?;
                if let Type::List(_) = list {
                    let before_zero = bytes.chunks(items.size).take_while(|item| !is_zero(item));
                    items.bytes = &bytes[..before_zero.count() * items.size];
                }
                return Ok(items);
            }
            Type::List(item) | Type::Array(item, _) | Type::Properties(item, _) => item,
            _ => &Type::Unsigned(crate::Width::Bits8),
        };
        let size = item.size(abi).unwrap_or(1);
        if got % size != 0 {
            return Err(Malformed::WrongSize { expected: size, got });
        }
        Ok(Items { item, size, bytes, abi })
    }

    fn strings(self) -> impl Iterator<Item = Cell<'a>> {
        let strings = self.bytes.split_inclusive(|&byte| byte == 0);
        strings.map(move |text| Cell::new(&Type::Text(None), text, self.abi))
    }

    fn binaries(self) -> Result<Vec<Cell<'a>>> {
        let (mut rest, mut binaries) = (self.bytes, Vec::new());
        while !rest.is_empty() {
            let cut = |rest: &'a [u8], expected: usize| {
                let got = rest.len();
                rest.split_at_checked(expected).ok_or(Malformed::WrongSize { expected, got })
            };
            let (size, after) = cut(rest, size_of::<u64>())?;
            let size = usize::try_from(self.abi.read(size)).unwrap_or(usize::MAX);
            let (binary, after) = cut(after, size)?;
            binaries.push(Cell::new(&Type::Bytes(None), binary, self.abi));
            rest = after;
        }
        Ok(binaries)
    }
}

pub(crate) struct Items<'a> {
    item: &'static Type,
    size: usize,
    bytes: &'a [u8],
    abi: Abi,
}

impl<'a> Iterator for Items<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        Some(Cell::new(self.item, self.bytes.split_off(..self.size)?, self.abi))
    }
}

pub(crate) fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Decodes the next field of a struct.
pub(crate) fn next_field<'a, T: Decode>(
    fields: &mut impl Iterator<Item = (&'static str, Cell<'a>)>,
) -> Result<T> {
    let (_, cell) = fields.next().expect("a struct and its layout are generated together");
    cell.decode()
}

macro_rules! decode_integers {
    ($($integer:ty),*) => {$(
        impl Decode for $integer {
            #[inline]
            fn decode(cell: Cell) -> Result<Self> {
                match cell.bytes.try_into() {
                    Ok(bytes) if cell.abi == Abi::NATIVE && cell.exact().is_ok() => Ok(Self::from_ne_bytes(bytes)),
                    _ => cell.integer()?.try_into().map_err(|_| Malformed::OutOfRange),
                }
            }
        }
    )*};
}

decode_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

impl Decode for bool {
    fn decode(cell: Cell) -> Result<Self> {
        Ok(cell.integer()? != 0)
    }
}

impl Decode for f32 {
    fn decode(cell: Cell) -> Result<Self> {
        Ok(f32::from_bits(cell.abi.read(cell.exact()?) as u32))
    }
}

impl Decode for String {
    fn decode(cell: Cell) -> Result<Self> {
        let text = cell.exact()?.split(|&byte| byte == 0).next();
        Ok(String::from_utf8_lossy(text.unwrap_or_default()).into_owned())
    }
}

impl Decode for Version {
    fn decode(cell: Cell) -> Result<Self> {
        cell.decode().map(Version::from_raw)
    }
}

impl Decode for NameVersion {
    fn decode(cell: Cell) -> Result<Self> {
        let fields = &mut cell.fields()?;
        Ok(Self { version: next_field(fields)?, name: next_field(fields)? })
    }
}

impl Decode for Uuid {
    fn decode(cell: Cell) -> Result<Self> {
        cell.decode().map(Uuid)
    }
}

impl Decode for Handle {
    fn decode(cell: Cell) -> Result<Self> {
        Ok(Handle::new(cell.ty, cell.abi.read(cell.exact()?)))
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(cell: Cell) -> Result<Self> {
        (!cell.bytes.is_empty()).then(|| cell.decode()).transpose()
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(cell: Cell) -> Result<Self> {
        match cell.ty {
            Type::Strings => cell.strings().map(T::decode).collect(),
            Type::Binaries => cell.binaries()?.into_iter().map(T::decode).collect(),
            _ => cell.items()?.map(T::decode).collect(),
        }
    }
}

impl<T: Decode, const N: usize> Decode for [T; N] {
    fn decode(cell: Cell) -> Result<Self> {
        let mut items = cell.items()?.map(T::decode);
        let decoded: [_; N] = std::array::from_fn(|_| items.next().and_then(Result::ok));
        match decoded.iter().all(Option::is_some) {
            true => Ok(decoded.map(|item| item.expect("all were just found"))),
            false => Err(Malformed::OutOfRange),
        }
    }
}

impl Decode for Value {
    fn decode(cell: Cell) -> Result<Self> {
        Ok(match cell.ty {
            Type::Bool | Type::Unsigned(_) | Type::Signed(_) | Type::Enum(_) | Type::Flags(_) => {
                Value::from_word(cell.ty, cell.integer()?)
            }
            Type::Handle(_) => Value::from_word(cell.ty, cell.decode::<Handle>()?.address().into()),
            Type::Float => Value::Float(cell.decode()?),
            Type::Version => Value::Version(cell.decode()?),
            Type::NameVersion => Value::NameVersion(cell.decode()?),
            Type::Uuid => Value::Uuid(cell.decode()?),
            Type::Text(_) => Value::Text(cell.decode()?),
            Type::Bytes(_) => Value::Bytes(cell.exact()?.to_vec()),
            Type::Struct(_) => {
                let fields = cell.fields()?.map(|(name, cell)| Ok((name, cell.decode()?)));
                Value::Struct(fields.collect::<Result<_>>()?)
            }
            Type::Binaries => {
                let size = |cell: &Cell| Value::Reference(format!("{} bytes", cell.bytes.len()));
                Value::List(cell.binaries()?.iter().map(size).collect())
            }
            Type::Properties(..) | Type::ZeroEnded(Type::Properties(..)) => {
                Value::List(cell.decode::<Properties>()?.items)
            }
            Type::List(_) | Type::Array(..) | Type::ZeroEnded(_) | Type::Strings => {
                Value::List(cell.decode()?)
            }
        })
    }
}
