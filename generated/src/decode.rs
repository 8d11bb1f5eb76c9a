//! From a driver's bytes to values. Nothing here trusts them.

use crate::{Abi, Handle, KeyInfo, Malformed, NameVersion, Properties, Type, Uuid, Value, Version};

type Result<T> = std::result::Result<T, Malformed>;

/// A type that a query can return. It cannot be implemented outside this crate.
pub trait Decode: Sized {
    #[doc(hidden)]
    fn decode(cell: Cell) -> Result<Self>;
}

/// Bytes that should hold one value of a type.
#[derive(Debug, Clone, Copy)]
pub struct Cell<'a> {
    pub(crate) ty: &'static Type,
    bytes: &'a [u8],
    abi: Abi,
    /// Whether its handles only stand for those of a recording.
    is_recorded: bool,
}

impl KeyInfo {
    /// The value of an answer to this key, from a host with this `abi`, as a dump keeps it. That
    /// has only the size of each of a program's binaries; [`Info::value`](crate::Info::value) has
    /// their bytes.
    pub fn decode(&self, bytes: &[u8], abi: Abi) -> Result<Value> {
        self.decode_whole(bytes, abi).map(|value| self.abridge(value))
    }

    /// Puts "N bytes" in the place of each binary.
    pub(crate) fn abridge(&self, mut value: Value) -> Value {
        if let Type::Binaries = self.ty {
            value.for_each_leaf(&mut |leaf| {
                if let Value::Bytes(binary) = leaf {
                    *leaf = Value::Reference(format!("{} bytes", binary.len()));
                }
            });
        }
        value
    }

    pub(crate) fn decode_whole(&self, bytes: &[u8], abi: Abi) -> Result<Value> {
        match self.gate {
            Some(_) if bytes.is_empty() => Ok(Value::Null),
            _ => Cell::new(self.ty, bytes, abi).decode(),
        }
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub(crate) fn new(ty: &'static Type, bytes: &'a [u8], abi: Abi) -> Self {
        Self { ty, bytes, abi, is_recorded: false }
    }

    pub(crate) fn recorded(self) -> Self {
        Self { is_recorded: true, ..self }
    }

    /// A field or an item of this value.
    fn part(self, ty: &'static Type, bytes: &'a [u8]) -> Self {
        Self { ty, bytes, ..self }
    }

    pub(crate) fn word_as_value(self, ty: &Type, word: i128) -> Value {
        match ty {
            Type::Handle(_) if word != 0 => Handle::new(ty, word as u64, self.is_recorded).into(),
            _ => Value::from_word(ty, word),
        }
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
        if self.ty.is_signed() {
            // Shifting up and back copies the sign into the unused bits.
            return Ok(((word << unused_bits) as i64 >> unused_bits).into());
        }
        Ok(word.into())
    }

    pub(crate) fn fields(self) -> Result<impl Iterator<Item = (&'static str, Cell<'a>)>> {
        let bytes = self.exact()?;
        let fields = self.ty.fields(self.abi);
        Ok(fields.map(move |(field, span)| (field.name, self.part(&field.ty, &bytes[span]))))
    }

    /// The items of any kind of list.
    pub(crate) fn items(self) -> Result<Items<'a>> {
        let bytes = self.exact()?;
        let item = match self.ty {
            Type::ZeroEnded(list) => return self.part(list, bytes).items_before_zero(),
            Type::List(item) | Type::Array(item, _) | Type::Properties(item, _) => item,
            _ => &Type::Unsigned(crate::Width::Bits8),
        };
        let size = item.size(self.abi).unwrap_or(1);
        if bytes.len() % size != 0 {
            return Err(Malformed::WrongSize { expected: size, got: bytes.len() });
        }
        Ok(Items { rest: self.part(item, bytes), size })
    }

    fn items_before_zero(self) -> Result<Items<'a>> {
        // Zeros are an empty list, even too few of them for one item.
        if is_zero(self.bytes) {
            return self.part(self.ty, &[]).items();
        }
        let mut items = self.items()?;
        // In a list of properties a zero may be a value, so that list finds its own end.
        if let Type::List(_) = self.ty {
            let count = self.bytes.chunks(items.size).take_while(|item| !is_zero(item)).count();
            items.rest.bytes = &self.bytes[..count * items.size];
        }
        Ok(items)
    }

    fn strings(self) -> impl Iterator<Item = Cell<'a>> {
        let strings = self.bytes.split_inclusive(|&byte| byte == 0);
        strings.map(move |text| self.part(&Type::Text(None), text))
    }

    fn binaries(self) -> Result<Vec<Cell<'a>>> {
        let mut rest = self.bytes;
        let mut binaries = Vec::new();
        while !rest.is_empty() {
            let size = self.abi.read(take(&mut rest, size_of::<u64>())?);
            let binary = take(&mut rest, usize::try_from(size).unwrap_or(usize::MAX))?;
            binaries.push(self.part(&Type::Bytes(None), binary));
        }
        Ok(binaries)
    }
}

/// Removes the first `expected` bytes.
fn take<'a>(bytes: &mut &'a [u8], expected: usize) -> Result<&'a [u8]> {
    let got = bytes.len();
    bytes.split_off(..expected).ok_or(Malformed::WrongSize { expected, got })
}

pub(crate) struct Items<'a> {
    /// The type of one item, with the bytes of all that are left.
    rest: Cell<'a>,
    size: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        let bytes = self.rest.bytes.split_off(..self.size)?;
        Some(self.rest.part(self.rest.ty, bytes))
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
                if cell.abi == Abi::NATIVE
                    && let Ok(bytes) = cell.bytes.try_into()
                    && cell.exact().is_ok()
                {
                    return Ok(Self::from_ne_bytes(bytes));
                }
                cell.integer()?.try_into().map_err(|_| Malformed::OutOfRange)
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
        Ok(Handle::new(cell.ty, cell.abi.read(cell.exact()?), cell.is_recorded))
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(cell: Cell) -> Result<Self> {
        if cell.bytes.is_empty() {
            return Ok(None);
        }
        cell.decode().map(Some)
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
        if decoded.iter().any(Option::is_none) {
            return Err(Malformed::OutOfRange);
        }
        Ok(decoded.map(|item| item.expect("all were just found")))
    }
}

impl Decode for Value {
    fn decode(cell: Cell) -> Result<Self> {
        Ok(match cell.ty {
            Type::Bool | Type::Unsigned(_) | Type::Signed(_) | Type::Enum(_) | Type::Flags(_) => {
                Value::from_word(cell.ty, cell.integer()?)
            }
            Type::Handle(_) => cell.word_as_value(cell.ty, cell.abi.read(cell.exact()?).into()),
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
            Type::Properties(..) | Type::ZeroEnded(Type::Properties(..)) => {
                Value::List(cell.decode::<Properties>()?.items)
            }
            Type::List(_)
            | Type::Array(..)
            | Type::ZeroEnded(_)
            | Type::Strings
            | Type::Binaries => Value::List(cell.decode()?),
        })
    }
}
