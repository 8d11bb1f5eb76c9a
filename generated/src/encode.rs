//! From values back to a driver's bytes, so that a recording can be checked, edited and replayed.

use crate::{Abi, KeyInfo, Type, Value};

impl KeyInfo {
    /// The bytes with which a driver would answer `value`, or `None` if it does not fit the type.
    /// `resolve` gives the address that a [`Value::Reference`] stands for.
    pub fn encode(
        &self,
        value: &Value,
        abi: Abi,
        resolve: impl Fn(&str) -> Option<u64>,
    ) -> Option<Vec<u8>> {
        if self.gate.is_some() && *value == Value::Null {
            return Some(vec![0; self.ty.size(abi)?]);
        }
        let mut encoder = Encoder { out: Vec::new(), abi, resolve: &resolve };
        encoder.value(self.ty, value)?;
        Some(encoder.out)
    }

    /// Drops what is no part of an answer: bytes after a string's terminator, and padding.
    /// Drivers leave stale memory there.
    pub fn normalise(&self, bytes: &mut Vec<u8>, abi: Abi) {
        if let (Type::Text(None), Some(end)) = (self.ty, bytes.iter().position(|&byte| byte == 0)) {
            bytes.truncate(end + 1);
        }
        scrub(self.ty, bytes, abi);
    }
}

fn scrub(ty: &Type, bytes: &mut [u8], abi: Abi) {
    match ty {
        Type::Text(_) => bytes.iter_mut().skip_while(|byte| **byte != 0).for_each(|byte| *byte = 0),
        Type::List(item) | Type::Array(item, _) => {
            let items = bytes.chunks_exact_mut(item.size(abi).unwrap_or(1));
            items.for_each(|bytes| scrub(item, bytes, abi));
        }
        Type::Struct(_) | Type::NameVersion if ty.size(abi) == Some(bytes.len()) => {
            let mut end = 0;
            for (field, span) in ty.fields(abi) {
                bytes[end..span.start].fill(0);
                end = span.end;
                scrub(&field.ty, &mut bytes[span], abi);
            }
            bytes[end..].fill(0);
        }
        _ => {}
    }
}

struct Encoder<'a> {
    out: Vec<u8>,
    abi: Abi,
    resolve: &'a dyn Fn(&str) -> Option<u64>,
}

impl Encoder<'_> {
    fn value(&mut self, ty: &Type, value: &Value) -> Option<()> {
        let start = self.out.len();
        match (ty, value) {
            (Type::Float, Value::Float(number)) => self.word(ty, number.to_bits().into())?,
            (Type::Version, Value::Version(version)) => self.word(ty, version.as_raw().into())?,
            (Type::Uuid, Value::Uuid(uuid)) => self.out.extend(uuid.0),
            (Type::Bytes(_), Value::Bytes(bytes)) => self.out.extend(bytes),
            (Type::Text(size), Value::Text(text)) => self.text(text, *size)?,
            (Type::NameVersion, Value::NameVersion(pair)) => {
                self.fields(ty, [&Value::Version(pair.version), &Value::Text(pair.name.clone())])?;
            }
            (Type::Struct(_), Value::Struct(fields)) => {
                self.fields(ty, fields.iter().map(|(_, value)| value))?
            }
            (_, Value::List(items)) => self.list(ty, items)?,
            (
                Type::Bool
                | Type::Unsigned(_)
                | Type::Signed(_)
                | Type::Enum(_)
                | Type::Flags(_)
                | Type::Handle(_),
                _,
            ) => {
                self.word(ty, value.as_word(self.resolve)?)?;
            }
            _ => return None,
        }
        let written = self.out.len() - start;
        ty.size(self.abi).is_none_or(|size| size == written).then_some(())
    }

    fn word(&mut self, ty: &Type, word: i128) -> Option<()> {
        let size = ty.size(self.abi)?;
        let count = 1_i128 << (8 * size);
        let lowest = if ty.is_signed() { -count / 2 } else { 0 };
        let fits = (lowest..lowest + count).contains(&word);
        fits.then(|| self.abi.write(word as u64, size, &mut self.out))
    }

    fn text(&mut self, text: &str, size: Option<usize>) -> Option<()> {
        let zeros = size.map_or(Some(1), |size| size.checked_sub(text.len()))?;
        self.out.extend(text.bytes().chain(std::iter::repeat_n(0, zeros)));
        (!text.contains('\0')).then_some(())
    }

    fn fields<'v>(&mut self, ty: &Type, values: impl IntoIterator<Item = &'v Value>) -> Option<()> {
        let (start, mut values) = (self.out.len(), values.into_iter());
        for (field, span) in ty.fields(self.abi) {
            self.out.resize(start + span.start, 0);
            self.value(&field.ty, values.next()?)?;
        }
        self.out.resize(start + ty.size(self.abi)?, 0);
        Some(())
    }

    fn list(&mut self, ty: &Type, items: &[Value]) -> Option<()> {
        let mut items = items.iter();
        match ty {
            Type::ZeroEnded(Type::List(word) | Type::Properties(word, _)) if items.len() == 0 => {
                self.word(word, 0)
            }
            Type::ZeroEnded(list) => self.list(list, items.as_slice()),
            Type::List(item) | Type::Array(item, _) => {
                items.try_for_each(|value| self.value(item, value))
            }
            Type::Strings => items.try_for_each(|value| self.value(&Type::Text(None), value)),
            // A word holds values of many types, signed or not, so it takes their low bits.
            Type::Properties(word, _) => items.try_for_each(|value| {
                let (bits, size) = (value.as_word(self.resolve)?, word.size(self.abi)?);
                self.abi.write(bits as u64, size, &mut self.out);
                Some(())
            }),
            // Only their sizes are kept, so at best they are empty.
            Type::Binaries => items.try_for_each(|value| {
                value.as_word(self.resolve)?;
                self.abi.write(0, size_of::<u64>(), &mut self.out);
                Some(())
            }),
            _ => None,
        }
    }
}
