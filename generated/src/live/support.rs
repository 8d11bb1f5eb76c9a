//! The checks that come before a safe query, since drivers and loaders do not make them.
//!
//! A loader exports every command, and jumps to a null pointer for one that the driver lacks. A
//! driver takes any device for one of its own, and divides by the sizes that it is given.

use super::function::is_at_least;
use crate::types::ErrorCode;
use crate::{Command, DeviceInfo, ErrorKind, Handle, Input, LiveInfo, Version, raw};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::null;

type Check = Result<(), ErrorKind>;
type Id = *const c_void;

/// More levels of sub-devices than any machine has, so that a circle of parents ends.
const MAX_DEPTH: usize = 16;
/// Drivers keep sizes and counts in 32 bits, where a larger one could turn into 0.
const MAX_SIZE: usize = i32::MAX as usize;

/// The devices behind an object that is borrowed for `'a`: those of its context.
pub struct Devices<'a> {
    ids: Vec<Id>,
    object: PhantomData<&'a ()>,
}

impl Devices<'_> {
    /// # Safety
    /// `device` must be a device, and stay alive.
    pub unsafe fn of_device(device: Id) -> Self {
        Self { ids: vec![device], object: PhantomData }
    }

    /// # Safety
    /// `context` must be a context, and stay alive.
    pub unsafe fn of_context(context: Id) -> Self {
        // SAFETY: the caller vouches for it.
        let handles = unsafe { raw::context(context) }.devices().unwrap_or_default();
        let ids = handles.iter().map(|device| device.as_ptr().cast_const()).collect();
        Self { ids, object: PhantomData }
    }

    /// From an object's answer for its context. With no answer there is no device.
    ///
    /// # Safety
    /// The object must stay alive.
    pub unsafe fn of_owner(context: crate::Result<Handle>) -> Self {
        match context {
            // SAFETY: an object keeps its context alive.
            Ok(context) if !context.is_null() => unsafe { Self::of_context(context.as_ptr()) },
            _ => Self { ids: Vec::new(), object: PhantomData },
        }
    }

    fn infos(&self) -> impl Iterator<Item = LiveInfo<'_, DeviceInfo>> {
        // SAFETY: the object keeps its devices alive.
        self.ids.iter().map(|&id| unsafe { raw::device(id) })
    }

    fn platform(&self) -> Option<Id> {
        Some(self.infos().next()?.platform().ok()?.as_ptr().cast_const())
    }

    /// Whether their platform has this version of OpenCL.
    pub fn have_version(&self, wanted: Version) -> Check {
        let platform = self.platform().ok_or(ErrorKind::UnsupportedCommand)?;
        // SAFETY: the driver named it as a platform, and platforms are never released.
        supported(is_at_least(unsafe { raw::platform(platform) }, wanted))
    }

    /// Sub-groups are optional from OpenCL 3.0, and a driver without them may lack the function.
    pub fn have_sub_groups(&self) -> Check {
        supported(self.infos().any(|info| info.max_num_sub_groups().is_ok_and(|count| count > 0)))
    }

    /// The platform in which to look `command` up, and whether a device lists an extension that
    /// has it. The platform is null if none does.
    pub fn find_extension(&self, command: &Command) -> (Id, Check) {
        let is_listed = self.infos().any(|info| {
            let listed = info.extensions().unwrap_or_default();
            listed.split_whitespace().any(|name| command.extensions().contains(&name))
        });
        let platform = self.platform().filter(|_| is_listed);
        (platform.unwrap_or(null()), supported(platform.is_some()))
    }

    /// Whether `device` is one of them, or a part of the same hardware. Null passes, since the
    /// specification says what each command makes of it.
    ///
    /// # Safety
    /// `device` must be null or a device.
    pub unsafe fn include(&self, device: Id) -> Check {
        if device.is_null() || self.ids.contains(&device) {
            return Ok(());
        }
        // SAFETY: the caller vouches for `device`, and the object keeps its own alive.
        if unsafe { self.ids.iter().any(|&own| root_of(own) == root_of(device)) } {
            return Ok(());
        }
        Err(ErrorKind::InvalidArgument(ErrorCode::INVALID_DEVICE))
    }
}

fn supported(is_there: bool) -> Check {
    if is_there { Ok(()) } else { Err(ErrorKind::UnsupportedCommand) }
}

/// # Safety
/// `device` must be a device.
unsafe fn root_of(mut device: Id) -> Id {
    for _ in 0..MAX_DEPTH {
        // SAFETY: the caller vouches for the first, and a sub-device keeps its parent alive.
        match unsafe { raw::device(device) }.parent_device() {
            Ok(parent) if !parent.is_null() => device = parent.as_ptr(),
            _ => break,
        }
    }
    device
}

fn is_size(size: usize) -> bool {
    (1..=MAX_SIZE).contains(&size)
}

/// Whether an image can have this width or height.
pub fn image_size(size: usize) -> Check {
    if is_size(size) {
        Ok(())
    } else {
        Err(ErrorKind::InvalidArgument(ErrorCode::INVALID_IMAGE_SIZE))
    }
}

/// What `input` is valid as, for a query about sub-groups.
pub fn sub_group_inputs(input: &[usize]) -> &'static [Input] {
    let product = input.iter().try_fold(1_usize, |product, &size| product.checked_mul(size));
    match input.len() {
        _ if !product.is_some_and(is_size) => &[],
        1 => &[Input::LocalSize, Input::SubGroupCount],
        2 | 3 => &[Input::LocalSize],
        _ => &[],
    }
}
