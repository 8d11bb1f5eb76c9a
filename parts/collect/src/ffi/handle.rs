//! What all of OpenCL's objects have in common.

use super::call::Id;
use cl_info::{Command, raw};

/// A live OpenCL object.
///
/// # Safety
/// `id` must return an object of the type `c_type` that lives as long as `self`.
pub unsafe trait Handle {
    /// Such as `cl_context`.
    fn c_type(&self) -> &'static str;
    fn id(&self) -> Id;
}

type Release = unsafe extern "system" fn(Id) -> i32;

/// One reference to an object, which is given back when this is dropped.
pub struct Owned {
    pub id: Id,
    /// A library that can make nothing, such as the replay driver, may lack the function.
    release: Option<Release>,
}

impl Owned {
    /// # Safety
    /// The caller must hold a reference to `id`, and `release` be the function that releases it.
    pub unsafe fn new(id: Id, release: Option<Release>) -> Self {
        Self { id, release }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: this is the one release of our reference. If it fails, nothing can be done.
            unsafe { release(self.id) };
        }
    }
}

/// Implements [`Handle`] for a struct whose field `object` is an [`Owned`].
macro_rules! owns {
    ($name:ident, $c_type:literal) => {
        // SAFETY: the field holds a reference to an object of that type.
        unsafe impl super::handle::Handle for $name {
            fn c_type(&self) -> &'static str {
                $c_type
            }

            fn id(&self) -> super::call::Id {
                self.object.id
            }
        }
    };
}
pub(super) use owns;

/// Asks a command that no hand-written code knows, giving it the first of `objects` of each type
/// that it takes. `None` if it takes something else.
pub fn ask_any_command(
    command: &'static Command,
    objects: &[&dyn Handle],
    key: u32,
) -> Option<cl_info::Result<Vec<u8>>> {
    let find = |c_type: &str| {
        let object = objects.iter().find(|object| object.c_type() == c_type)?;
        Some(object.id().cast_const())
    };
    let arguments: Option<Vec<_>> = command.parameters().iter().map(|name| find(name)).collect();
    // SAFETY: each argument is a live object of its parameter's type.
    unsafe { raw::ask_with_handles(command, find("cl_platform_id")?, &arguments?, key) }
}
