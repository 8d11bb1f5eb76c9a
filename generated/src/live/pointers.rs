//! The two kinds of answer that hold pointers. Both come out as plain bytes.

use super::fetch::{Buffer, Driver, LIMIT};
use crate::decode::Cell;
use crate::{Abi, ErrorKind, Malformed, Type, Width};

/// Has the driver fill a buffer of each size.
pub(super) fn binaries(
    driver: &dyn Driver,
    id: u32,
    sizes: &[usize],
) -> Result<Vec<u8>, ErrorKind> {
    let mut binaries: Vec<_> = sizes.iter().map(|&size| Buffer::new(size)).collect();
    // With no binary to fetch, some drivers fail and others write through null pointers.
    if sizes.iter().any(|&size| size != 0) {
        let addresses = binaries.iter_mut().map(|binary| binary.space().as_mut_ptr() as usize);
        let addresses: Vec<_> = addresses.flat_map(usize::to_ne_bytes).collect();
        let mut table = Buffer::new(addresses.len());
        table.space()[..addresses.len()].copy_from_slice(&addresses);
        driver.call(id, table.space(), addresses.len())?;
    }
    let mut flat = Vec::new();
    for binary in &binaries {
        let binary = binary.contents()?;
        flat.extend((binary.len() as u64).to_ne_bytes());
        flat.extend(binary);
    }
    Ok(flat)
}

/// Follows each pointer of a `char*[]`.
pub(super) fn strings(pointers: &[u8]) -> Result<Vec<u8>, Malformed> {
    const POINTERS: &Type = &Type::List(&Type::Unsigned(Width::Pointer));
    let addresses: Vec<usize> = Cell::new(POINTERS, pointers, Abi::NATIVE).decode()?;
    let mut memory = Memory::open().ok_or(Malformed::BadPointer)?;
    let mut flat = Vec::new();
    for address in addresses {
        for address in address..=usize::MAX {
            let byte = memory.read(address).ok_or(Malformed::BadPointer)?;
            flat.push(byte);
            if flat.len() > LIMIT {
                return Err(Malformed::TooLarge(flat.len() as u64));
            } else if byte == 0 {
                break;
            }
        }
    }
    Ok(flat)
}

/// Reads this process's memory through a pipe, so that a wild pointer is an error and no crash.
#[cfg(unix)]
struct Memory {
    pipe: (std::io::PipeReader, std::io::PipeWriter),
    block: [u8; Self::BLOCK],
    block_start: Option<usize>,
}

#[cfg(unix)]
impl Memory {
    /// An aligned block lies in one page, so it is readable if any byte of it is.
    const BLOCK: usize = 256;

    fn open() -> Option<Self> {
        Some(Self { pipe: std::io::pipe().ok()?, block: [0; Self::BLOCK], block_start: None })
    }

    fn read(&mut self, address: usize) -> Option<u8> {
        use std::io::Read;
        use std::os::fd::AsRawFd;
        let start = address - address % Self::BLOCK;
        if self.block_start != Some(start) {
            // SAFETY: only the kernel reads the address, and it fails the call if it cannot.
            let copied =
                unsafe { libc::write(self.pipe.1.as_raw_fd(), start as *const _, Self::BLOCK) };
            if copied != Self::BLOCK as isize {
                return None;
            }
            self.pipe.0.read_exact(&mut self.block).ok()?;
            self.block_start = Some(start);
        }
        Some(self.block[address - start])
    }
}

#[cfg(not(unix))]
struct Memory;

#[cfg(not(unix))]
impl Memory {
    fn open() -> Option<Self> {
        Some(Self)
    }

    fn read(&mut self, address: usize) -> Option<u8> {
        // SAFETY: the specification promises a string that lives as long as the device.
        unsafe { (address as *const u8).as_ref().copied() }
    }
}
