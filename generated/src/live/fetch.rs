//! The protocol of a query, made safe against drivers that get it wrong.

use super::pointers;
use crate::decode::{Cell, is_zero};
use crate::types::ErrorCode;
use crate::{Abi, ErrorKind, Fetch, KeyInfo, Malformed, Type, Width};

type Result<T> = std::result::Result<T, ErrorKind>;

/// The largest answer. Extension lists, the longest usual ones, take some 10 KiB.
pub(super) const LIMIT: usize = 1 << 20;
/// The largest source, log or set of binaries.
pub(super) const LARGE_LIMIT: usize = 256 << 20;
/// Room after each buffer, so that a driver that overshoots a little harms nothing.
pub(super) const SLACK: usize = 128;
/// Fixed-size answers up to this size stay on the stack.
const SMALL: usize = 128;
const ALIGNMENT: usize = 16;
/// How often an answer may grow between the size and the fetch, as a build log can.
const RETRIES: usize = 3;

/// One `clGet*Info` on one object.
pub(super) trait Driver {
    /// Offers the first `offered` bytes of `buffer`, or none to ask for the size.
    /// Returns the size that the driver reports.
    fn call(&self, key: u32, buffer: &mut [u8], offered: usize) -> Result<usize>;
}

#[inline(always)]
pub(super) fn answer<T>(
    driver: &impl Driver,
    key: &KeyInfo,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    answer_of_size(driver, key, key.ty.size(Abi::NATIVE), read)
}

/// `size` is that of the key's type, if it has one.
#[inline(always)]
pub(super) fn answer_of_size<T>(
    driver: &impl Driver,
    key: &KeyInfo,
    size: Option<usize>,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    if let Some(size @ ..=SMALL) = size {
        #[repr(align(16))]
        struct Aligned([u8; SMALL + SLACK]);
        let buffer = &mut Aligned([0; SMALL + SLACK]).0;
        match driver.call(key.id(), buffer, size) {
            Ok(reported) if reported <= size => {
                return Ok(read(written(&buffer[..size], reported)));
            }
            // The value may only be larger than it should be, which its size will show.
            Ok(_) | Err(ErrorKind::Unsupported) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(read(&variable(driver, key)?))
}

/// Some drivers fill the buffer and report no size.
#[inline]
fn written(buffer: &[u8], reported: usize) -> &[u8] {
    match reported {
        0 if !is_zero(buffer) => buffer,
        _ => &buffer[..reported],
    }
}

fn variable(driver: &dyn Driver, key: &KeyInfo) -> Result<Vec<u8>> {
    let (id, limit) = (key.id(), if key.large { LARGE_LIMIT } else { LIMIT });
    let items = |count: u64| {
        let item_size = if let Type::List(item) = key.ty { item.size(Abi::NATIVE) } else { None };
        within(count.saturating_mul(item_size.unwrap_or(1) as u64), limit)
    };
    let bytes = match key.fetch {
        Fetch::Usual => size_then_bytes(driver, id, limit)?,
        Fetch::Offer(count) => fill(driver, id, items(count as u64)?, limit)?,
        Fetch::CountFrom(counter) => {
            let count = size_then_bytes(driver, counter, LIMIT)?;
            let count = Cell::new(&Type::Unsigned(Width::Bits32), &count, Abi::NATIVE).decode()?;
            fill(driver, id, items(count)?, limit)?
        }
        Fetch::SizesFrom(sizer) => {
            const SIZES: &Type = &Type::List(&Type::Unsigned(Width::Pointer));
            let sizes = size_then_bytes(driver, sizer, LIMIT)?;
            let sizes: Vec<usize> = Cell::new(SIZES, &sizes, Abi::NATIVE).decode()?;
            let total = sizes.iter().fold(0, |sum, &size| u64::saturating_add(sum, size as u64));
            within(total, limit)?;
            pointers::binaries(driver, id, &sizes)?
        }
    };
    match key.ty {
        Type::Strings => Ok(pointers::strings(&bytes)?),
        _ => Ok(bytes),
    }
}

fn within(size: u64, limit: usize) -> Result<usize> {
    match usize::try_from(size) {
        Ok(size) if size <= limit => Ok(size),
        _ => Err(Malformed::TooLarge(size).into()),
    }
}

fn size_then_bytes(driver: &dyn Driver, id: u32, limit: usize) -> Result<Vec<u8>> {
    let size = within(driver.call(id, &mut [], 0)? as u64, limit)?;
    fill(driver, id, size, limit).map_err(|error| match error {
        // It knew the key a moment ago.
        ErrorKind::Unsupported => ErrorKind::Driver(ErrorCode::INVALID_VALUE),
        other => other,
    })
}

/// Fetches an answer that should have `size` bytes.
fn fill(driver: &dyn Driver, id: u32, mut size: usize, limit: usize) -> Result<Vec<u8>> {
    for _ in 0..=RETRIES {
        // NVIDIA fails the fetch of an empty list.
        if size == 0 {
            return Ok(Vec::new());
        }
        let mut buffer = Buffer::new(size);
        let reported = match driver.call(id, buffer.space(), size) {
            Err(ErrorKind::Unsupported) => match driver.call(id, &mut [], 0) {
                Ok(grown) if grown > size => grown,
                _ => return Err(ErrorKind::Unsupported),
            },
            result => result?,
        };
        if reported <= size {
            let bytes = buffer.contents()?;
            return Ok(if reported == 0 { bytes } else { &bytes[..reported] }.to_vec());
        }
        size = within(reported as u64, limit)?;
    }
    Err(Malformed::Unstable.into())
}

/// Zeroed and aligned memory for a driver to write to, with slack behind it.
pub(super) struct Buffer {
    memory: Vec<u8>,
    start: usize,
    size: usize,
}

impl Buffer {
    pub fn new(size: usize) -> Self {
        let memory = vec![0; ALIGNMENT + size + SLACK];
        let start = memory.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Self { memory, start, size }
    }

    pub fn space(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..]
    }

    pub fn contents(&self) -> Result<&[u8]> {
        let (contents, slack) = self.memory[self.start..].split_at(self.size);
        if !is_zero(slack) {
            return Err(Malformed::Overrun.into());
        }
        Ok(contents)
    }
}
