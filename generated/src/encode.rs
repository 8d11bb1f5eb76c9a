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
        encode(self.ty, value, abi, &resolve)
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

pub(crate) fn encode(
    ty: &Type,
    value: &Value,
    abi: Abi,
    resolve: &dyn Fn(&str) -> Option<u64>,
) -> Option<Vec<u8>> {
    let mut encoder = Encoder { out: Vec::new(), abi, resolve };
    encoder.value(ty, value)?;
    Some(encoder.out)
}

fn scrub(ty: &Type, bytes: &mut [u8], abi: Abi) {
    match ty {
        Type::Text(_) => {
            if let Some(end) = bytes.iter().position(|&byte| byte == 0) {
                bytes[end..].fill(0);
            }
        }
        Type::List(item) | Type::Array(item, _) => {
            for item_bytes in bytes.chunks_exact_mut(item.size(abi).unwrap_or(1)) {
                scrub(item, item_bytes, abi);
            }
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
            (Type::Unsigned(_) | Type::Signed(_) | Type::Bool, _)
            | (Type::Enum(_) | Type::Flags(_) | Type::Handle(_), _) => {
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
        if !(lowest..lowest + count).contains(&word) {
            return None;
        }
        self.abi.write(word as u64, size, &mut self.out);
        Some(())
    }

    fn text(&mut self, text: &str, size: Option<usize>) -> Option<()> {
        let size = size.unwrap_or(text.len() + 1);
        if text.len() > size || text.contains('\0') {
            return None;
        }
        let end = self.out.len() + size;
        self.out.extend(text.bytes());
        self.out.resize(end, 0);
        Some(())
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
        match ty {
            Type::ZeroEnded(list) if items.is_empty() => self.word(list.item()?, 0)?,
            Type::ZeroEnded(list) => self.list(list, items)?,
            Type::List(_) | Type::Array(..) | Type::Strings => {
                for item in items {
                    self.value(ty.item()?, item)?;
                }
            }
            // A word holds values of many types, signed or not, so it takes their low bits.
            Type::Properties(word, _) => {
                for item in items {
                    let number = item.as_word(self.resolve)?;
                    let bits = match i64::try_from(number) {
                        Ok(signed) => signed.cast_unsigned(),
                        Err(_) => u64::try_from(number).ok()?,
                    };
                    self.abi.write(bits, word.size(self.abi)?, &mut self.out);
                }
            }
            // Only their sizes are kept, so at best they are empty.
            Type::Binaries => {
                for item in items {
                    let binary = match item {
                        Value::Bytes(binary) => &binary[..],
                        // A recording has only the size, so an empty binary stands for it.
                        _ => item.as_word(self.resolve).and(Some(&[][..]))?,
                    };
                    self.abi.write(binary.len() as u64, size_of::<u64>(), &mut self.out);
                    self.out.extend(binary);
                }
            }
            _ => return None,
        }
        Some(())
    }
}
