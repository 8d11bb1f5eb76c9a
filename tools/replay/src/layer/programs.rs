//! The replaced functions that take source code and compile it.
//!
//! Callers promise what the specification asks: each pointer is null or valid for its size.

use super::prelude;
use super::real::{made, next};
use super::work::stand_in;
use crate::protocol::{Id, Result, give_object, outcome, status};
use cl_info::sys;
use cl_info::types::ErrorCode;
use std::ffi::{CStr, CString, c_char, c_void};
use std::slice;

pub unsafe extern "system" fn create_program(
    context: Id,
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    error: *mut i32,
) -> Id {
    // SAFETY: the caller keeps to the specification, and the new source is as long as it says.
    unsafe {
        give_object(error, || {
            let source = prelude::insert(&stand_in()?.prelude, &join(count, strings, lengths)?);
            let (start, length) = (source.as_ptr().cast(), source.len());
            made(|error| next(sys::clCreateProgramWithSource)(context, 1, &start, &length, error))
        })
    }
}

/// # Safety
/// The arguments must be valid for `clCreateProgramWithSource`, or null.
unsafe fn join(
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
) -> Result<Vec<u8>> {
    if count == 0 || strings.is_null() {
        return Err(ErrorCode::INVALID_VALUE);
    }
    let mut source = Vec::new();
    for index in 0..count as usize {
        // SAFETY: both lists have `count` items, and a string with no length has a terminator.
        unsafe {
            let string = strings.add(index).read();
            let length = if lengths.is_null() { 0 } else { lengths.add(index).read() };
            source.extend_from_slice(match length {
                _ if string.is_null() => return Err(ErrorCode::INVALID_VALUE),
                0 => CStr::from_ptr(string).to_bytes(),
                _ => slice::from_raw_parts(string.cast(), length),
            });
        }
    }
    Ok(source)
}

pub unsafe extern "system" fn build_program(
    program: Id,
    count: u32,
    devices: *const Id,
    options: *const c_char,
    notify: *const c_void,
    data: Id,
) -> i32 {
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        let options = with_language(options)?;
        outcome(next(sys::clBuildProgram)(program, count, devices, options.as_ptr(), notify, data))
    })
}

pub unsafe extern "system" fn compile_program(
    program: Id,
    count: u32,
    devices: *const Id,
    options: *const c_char,
    header_count: u32,
    headers: *const Id,
    names: *const *const c_char,
    notify: *const c_void,
    data: Id,
) -> i32 {
    let compile = next(sys::clCompileProgram);
    // SAFETY: the caller keeps to the specification.
    status(|| unsafe {
        let options = with_language(options)?;
        let options = options.as_ptr();
        outcome(compile(
            program,
            count,
            devices,
            options,
            header_count,
            headers,
            names,
            notify,
            data,
        ))
    })
}

/// The options, with the version of OpenCL C that the recorded device would take by default.
///
/// # Safety
/// `options` must be null or a C string.
unsafe fn with_language(options: *const c_char) -> Result<CString> {
    // SAFETY: the caller vouches for it.
    let options = if options.is_null() { c"" } else { unsafe { CStr::from_ptr(options) } };
    let more = stand_in()?.language_option(&options.to_string_lossy())?;
    Ok(CString::new([options.to_bytes(), more.as_bytes()].concat()).unwrap_or_default())
}
