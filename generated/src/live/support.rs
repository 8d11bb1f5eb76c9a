//! The checks that come before a safe query, since drivers and loaders do not make them.
//!
//! A loader exports every command, and jumps to a null pointer for one that the driver lacks. A
//! driver takes any device for one of its own, and divides by the sizes that it is given.

use super::function::is_at_least;
use crate::types::ErrorCode;
use crate::{Command, DeviceInfo, ErrorKind, Handle, Input, LiveInfo, SubGroupInput, Version, raw};
use std::ffi::c_void;
use std::ptr::null;

type Check = Result<(), ErrorKind>;
type Id = *const c_void;

/// More levels of sub-devices than any machine has, so that a circle of parents ends.
const MAX_DEPTH: usize = 16;
/// Drivers keep sizes and counts in 32 bits, where a larger one could turn into 0.
const MAX_SIZE: usize = i32::MAX as usize;

/// The devices behind an object: those of its context. It must not outlive the object.
#[derive(Default)]
pub struct Devices {
    ids: Vec<Id>,
    /// Only where the object is a platform, which stands for no device.
    platform: Option<Id>,
}

/// Each function takes a live object that names its context.
macro_rules! devices_of_owners {
    ($($function:ident: $info:expr;)*) => {$(
        pub unsafe fn $function(object: Id) -> Self {
            // SAFETY: the caller vouches for the object, and an object keeps its context alive.
            unsafe {
                match $info(object) {
                    Ok(context) if !Handle::is_null(context) => Self::of_context(context.as_ptr()),
                    _ => Self::default(),
                }
            }
        }
    )*};
}

/// Generated methods use the function that is named after their object. For each, the handle must
/// be a live object of that type.
#[allow(dead_code, reason = "which objects have a command depends on the registry")]
impl Devices {
    pub unsafe fn of_platform(platform: Id) -> Self {
        Self { ids: Vec::new(), platform: Some(platform) }
    }

    pub unsafe fn of_device(device: Id) -> Self {
        Self { ids: vec![device], platform: None }
    }

    pub unsafe fn of_context(context: Id) -> Self {
        // SAFETY: the caller vouches for it.
        let handles = unsafe { raw::context(context) }.devices().unwrap_or_default();
        let ids = handles.iter().map(|device| device.as_ptr().cast_const()).collect();
        Self { ids, platform: None }
    }

    devices_of_owners! {
        of_command_buffer: |id| raw::command_buffer_khr(null(), id).context_khr();
        of_command_queue: |id| raw::command_queue(id).context();
        of_event: |id| raw::event(id).context();
        of_kernel: |id| raw::kernel(id).context();
        of_mem: |id| raw::mem_object(id).context();
        of_program: |id| raw::program(id).context();
        of_sampler: |id| raw::sampler(id).context();
    }

    /// Whether a second object belongs to the same driver.
    pub fn share_platform(&self, other: &Self) -> Check {
        if self.platform().is_some() && self.platform() == other.platform() {
            return Ok(());
        }
        Err(ErrorKind::InvalidArgument(ErrorCode::INVALID_CONTEXT))
    }
}

impl Devices {
    fn infos(&self) -> impl Iterator<Item = LiveInfo<'_, DeviceInfo>> {
        // SAFETY: the object keeps its devices alive.
        self.ids.iter().map(|&id| unsafe { raw::device(id) })
    }

    fn platform(&self) -> Option<Id> {
        self.platform.or_else(|| Some(self.infos().next()?.platform().ok()?.as_ptr().cast_const()))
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
        // SAFETY: platforms are never released.
        let of_platform = self.platform.map(|id| unsafe { raw::platform(id) }.extensions());
        let mut lists = self.infos().map(|info| info.extensions()).chain(of_platform).flatten();
        let is_listed = lists
            .any(|list| list.split_whitespace().any(|name| command.extensions().contains(&name)));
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
        let is_own = unsafe {
            match self.platform {
                Some(_) => self.platform == Self::of_device(device).platform(),
                None => self.ids.iter().any(|&own| root_of(own) == root_of(device)),
            }
        };
        if is_own {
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

/// Some drivers answer a bad index as they do a key that they lack.
///
/// # Safety
/// `kernel` must be a kernel.
pub unsafe fn arg_index(kernel: Id, index: u32) -> Check {
    // SAFETY: the caller vouches for it.
    match unsafe { raw::kernel(kernel) }.num_args() {
        Ok(count) if index >= count => {
            Err(ErrorKind::InvalidArgument(ErrorCode::INVALID_ARG_INDEX))
        }
        _ => Ok(()),
    }
}

/// What `input` is valid as, for a query about sub-groups.
pub fn sub_group_inputs(input: &(impl SubGroupInput + ?Sized)) -> &'static [Input] {
    let numbers = input.numbers();
    let product = numbers.iter().try_fold(1_usize, |product, &size| product.checked_mul(size));
    match (input.meaning(), numbers.len()) {
        _ if !product.is_some_and(is_size) => &[],
        (None, 1) => &[Input::LocalSize, Input::SubGroupCount],
        (Some(Input::SubGroupCount), _) => &[Input::SubGroupCount],
        (_, 1..=3) => &[Input::LocalSize],
        _ => &[],
    }
}

pub fn address_of(numbers: &[usize]) -> Id {
    if numbers.is_empty() { null() } else { numbers.as_ptr().cast() }
}
