//! The calls that return lists. opencl3's own would allocate whatever count a driver claims.

use super::Id;
use crate::model::Failure;
use cl_info::types::{DeviceType, ErrorCode, MemFlags, MemObjectType};
use std::ptr::null_mut;

const MAX_ITEMS: u32 = 4096;
/// Room after the list, for a driver that ignores its length.
const SLACK: usize = 64;

pub fn platforms() -> Result<Vec<Id>, Failure> {
    // `CL_PLATFORM_NOT_FOUND_KHR` is how a loader says that there are none.
    handles(ErrorCode::PLATFORM_NOT_FOUND_KHR, |count, items, found| {
        opencl()?.clGetPlatformIDs(count, items, found)
    })
}

/// # Safety
/// `platform` must be a platform.
pub unsafe fn devices(platform: Id) -> Result<Vec<Id>, Failure> {
    handles(ErrorCode::DEVICE_NOT_FOUND, |count, items, found| {
        opencl()?.clGetDeviceIDs(platform, DeviceType::ALL.as_raw(), count, items, found)
    })
}

/// Channel orders and types.
///
/// # Safety
/// `context` must be a context.
pub unsafe fn image_formats(
    context: Id,
    access: MemFlags,
    image: MemObjectType,
) -> Result<Vec<[u32; 2]>, Failure> {
    list([0; 2], ErrorCode::SUCCESS, |count, items, found| {
        opencl()?.clGetSupportedImageFormats(
            context,
            access.as_raw(),
            image.as_raw(),
            count,
            items.cast(),
            found,
        )
    })
}

pub fn handles(
    none: ErrorCode,
    call: impl Fn(u32, *mut Id, *mut u32) -> Option<i32>,
) -> Result<Vec<Id>, Failure> {
    let handles = list(null_mut(), none, call)?;
    match handles.iter().any(|handle| handle.is_null()) {
        true => Err(Failure::parse("malformed: the list has a null handle".into())),
        false => Ok(handles),
    }
}

fn list<T: Clone>(
    blank: T,
    none: ErrorCode,
    call: impl Fn(u32, *mut T, *mut u32) -> Option<i32>,
) -> Result<Vec<T>, Failure> {
    let ask = |count, items| {
        let mut found = 0;
        match call(count, items, &mut found).map(ErrorCode::from_raw) {
            Some(ErrorCode::SUCCESS) => Ok(found),
            Some(code) if code == none => Ok(0),
            Some(code) => Err(Failure::from(code)),
            None => Err(Failure::parse("malformed: the library has no such function".into())),
        }
    };
    let count = match ask(0, null_mut())? {
        0 => return Ok(Vec::new()),
        count @ ..=MAX_ITEMS => count,
        count => {
            return Err(Failure::parse(format!(
                "malformed: a count of {count} is past the limit of {MAX_ITEMS}"
            )));
        }
    };
    let mut items = vec![blank; count as usize + SLACK];
    // Some drivers give the count only when they are given no list.
    let filled = Some(ask(count, items.as_mut_ptr())?).filter(|&filled| filled != 0);
    items.truncate(filled.unwrap_or(count).min(count) as usize);
    Ok(items)
}

pub fn opencl() -> Option<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().ok()
}
