//! The conventions of the C API, which the driver and the layer both follow.

use cl_info::types::{DeviceType, ErrorCode};
use std::ffi::c_void;

/// A handle, or a pointer to something whose type does not matter.
pub type Id = *mut c_void;
pub type Result<T> = std::result::Result<T, ErrorCode>;

/// `cl_icd_dispatch`, with room to grow.
#[repr(C)]
pub struct Table([*const (); Table::SLOTS]);

// SAFETY: it holds only addresses of functions.
unsafe impl Sync for Table {}

impl Table {
    pub const SLOTS: usize = 192;
    pub const EMPTY: Self = Self([std::ptr::null(); Self::SLOTS]);

    pub const fn set(&mut self, slot: Option<usize>, function: *const ()) {
        if let Some(slot) = slot {
            self.0[slot] = function;
        }
    }
}

/// What a function returns for the outcome of `call`.
pub fn status(call: impl FnOnce() -> Result<()>) -> i32 {
    call().err().unwrap_or(ErrorCode::SUCCESS).as_raw()
}

/// The outcome of a function that returned `status`.
pub fn outcome(status: i32) -> Result<()> {
    match ErrorCode::from_raw(status) {
        ErrorCode::SUCCESS => Ok(()),
        code => Err(code),
    }
}

/// Refuses a value that names no type of device.
pub fn check_type(wanted: DeviceType) -> Result<()> {
    let known = DeviceType::DEFAULT
        | DeviceType::CPU
        | DeviceType::GPU
        | DeviceType::ACCELERATOR
        | DeviceType::CUSTOM;
    if wanted != DeviceType::ALL && (wanted.is_empty() || !known.contains(wanted)) {
        return Err(ErrorCode::INVALID_DEVICE_TYPE);
    }
    Ok(())
}

/// # Safety
/// `target` must be null or writable.
pub unsafe fn store<T>(target: *mut T, value: T) {
    if !target.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { target.write_unaligned(value) };
    }
}

/// What a function that makes an object returns for the outcome of `make`.
///
/// # Safety
/// `error` must be null or writable.
pub unsafe fn give_object(error: *mut i32, make: impl FnOnce() -> Result<Id>) -> Id {
    let made = make();
    // SAFETY: the caller vouches for it.
    unsafe { store(error, status(|| made.map(drop))) };
    made.unwrap_or(std::ptr::null_mut())
}

/// `none` is the error for an empty list.
///
/// # Safety
/// `out` must be null or have room for `room` handles, and `count` be null or writable.
pub unsafe fn give_list(
    ids: &[Id],
    none: ErrorCode,
    room: u32,
    out: *mut Id,
    count: *mut u32,
) -> Result<()> {
    if out.is_null() && count.is_null() {
        return Err(ErrorCode::INVALID_VALUE);
    }
    // SAFETY: the caller vouches for both.
    unsafe { give_items(ids, room, out, count) }?;
    if ids.is_empty() { Err(none) } else { Ok(()) }
}

/// # Safety
/// `out` must be null or have room for `room` items, and `count` be null or writable.
pub unsafe fn give_items<T: Copy>(
    items: &[T],
    room: u32,
    out: *mut T,
    count: *mut u32,
) -> Result<()> {
    if !out.is_null() && room == 0 {
        return Err(ErrorCode::INVALID_VALUE);
    }
    // SAFETY: the caller vouches for both.
    unsafe {
        store(count, items.len() as u32);
        if !out.is_null() {
            out.copy_from_nonoverlapping(items.as_ptr(), items.len().min(room as usize));
        }
    }
    Ok(())
}

/// # Safety
/// `out` must be null or have room for `room` bytes, and `size` be null or writable.
pub unsafe fn give_bytes(bytes: &[u8], room: usize, out: Id, size: *mut usize) -> Result<()> {
    if !out.is_null() && room < bytes.len() {
        return Err(ErrorCode::INVALID_VALUE);
    }
    // SAFETY: the caller vouches for both.
    unsafe {
        store(size, bytes.len());
        if !out.is_null() {
            out.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
    Ok(())
}
