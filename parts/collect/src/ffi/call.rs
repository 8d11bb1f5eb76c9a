//! Finding OpenCL's functions, and the three ways in which they return their results.

use cl_info::library;
use cl_info::sys::Function;
use cl_info::types::ErrorCode;
use cl_machine::Failure;
use std::ffi::{CStr, c_void};
use std::ptr::{NonNull, null_mut};

pub type Id = *mut c_void;

const MAX_ITEMS: u32 = 4096;
/// Room after a list, for a driver that ignores its length.
const SLACK: usize = 64;

/// A library can be older than the driver behind it, as Wine's is.
pub fn has_function(name: &CStr) -> bool {
    matches!(library::export(name), Ok(Some(_)))
}

/// A function that the OpenCL library exports.
pub fn exported<F: Copy>(function: Function<F>) -> Result<F, Failure> {
    let address = library::export(function.name()).ok().flatten();
    // SAFETY: an OpenCL library exports each function with the registry's signature.
    unsafe { typed(function, address.map_or(null_mut(), NonNull::as_ptr)) }
}

/// # Safety
/// `address` must be null or the function that `function` names.
pub unsafe fn typed<F: Copy>(function: Function<F>, address: Id) -> Result<F, Failure> {
    if address.is_null() {
        let name = function.name().to_string_lossy();
        return Err(Failure::malformed(format!("the library has no {name}")));
    }
    // SAFETY: `F` is the pointer type of that function, as the generator declares no other.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}

pub fn check(status: i32) -> Result<(), Failure> {
    match ErrorCode::from_raw(status) {
        ErrorCode::SUCCESS => Ok(()),
        error => Err(error.into()),
    }
}

/// Calls a function that returns an object, and its status through a pointer.
pub fn create(call: impl FnOnce(*mut i32) -> Id) -> Result<Id, Failure> {
    let mut status = 0;
    let id = call(&mut status);
    check(status)?;
    not_null(id)
}

/// Calls a function that returns its status, and an object through a pointer.
pub fn receive(call: impl FnOnce(*mut Id) -> i32) -> Result<Id, Failure> {
    let mut id = null_mut();
    check(call(&mut id))?;
    not_null(id)
}

fn not_null(id: Id) -> Result<Id, Failure> {
    if id.is_null() { Err(Failure::malformed("it returned null")) } else { Ok(id) }
}

/// As [`list`], for handles. `none` is the error by which the function says that there are none.
pub fn handles(
    none: ErrorCode,
    call: impl Fn(u32, *mut Id, *mut u32) -> i32,
) -> Result<Vec<Id>, Failure> {
    match list(null_mut(), call) {
        Err(failure) if failure.code() == Some(none) => Ok(Vec::new()),
        Ok(ids) if ids.contains(&null_mut()) => {
            Err(Failure::malformed("the list has a null handle"))
        }
        listed => listed,
    }
}

/// Calls a function once for the length of a list, and again for its items.
pub fn list<T: Clone>(
    blank: T,
    call: impl Fn(u32, *mut T, *mut u32) -> i32,
) -> Result<Vec<T>, Failure> {
    let mut count = 0;
    check(call(0, null_mut(), &mut count))?;
    if count == 0 {
        return Ok(Vec::new());
    }
    if count > MAX_ITEMS {
        let detail = format!("a count of {count} is past the limit of {MAX_ITEMS}");
        return Err(Failure::malformed(detail));
    }
    let mut items = vec![blank; count as usize + SLACK];
    let mut filled = 0;
    check(call(count, items.as_mut_ptr(), &mut filled))?;
    // Some drivers give the count only when they are given no list.
    let length = if filled == 0 { count } else { filled.min(count) };
    items.truncate(length as usize);
    Ok(items)
}
