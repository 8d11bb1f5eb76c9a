//! opencl3's objects: their handles, and their own commands. The rest of [`InfoExt`] is generated.

use super::LiveInfo;
use crate::*;
use opencl3::device::{Device, SubDevice};
use opencl3::memory::{Buffer, Image, Pipe};
use std::ffi::c_void;
use std::ptr::null;
use std::rc::Rc;
use std::sync::Arc;

pub use opencl3::command_buffer::CommandBuffer;
pub use opencl3::command_queue::CommandQueue;
pub use opencl3::context::Context;
pub use opencl3::event::Event;
pub use opencl3::kernel::Kernel;
pub use opencl3::memory::{ClMem, Sampler};
pub use opencl3::platform::Platform;
pub use opencl3::program::Program;
pub use opencl3::types::{cl_image_desc, cl_image_format};

/// Keeps other crates from implementing [`InfoExt`] and [`AsDevice`].
pub trait Sealed {}

/// A `Device` or a `SubDevice` of opencl3, or a pointer to one.
pub trait AsDevice: Sealed {
    /// Its handle.
    fn device_id(&self) -> *mut c_void;
}

impl AsDevice for Device {
    fn device_id(&self) -> *mut c_void {
        self.id()
    }
}

impl AsDevice for SubDevice {
    fn device_id(&self) -> *mut c_void {
        self.id()
    }
}

macro_rules! pointer_to_device {
    ($($pointer:ty),*) => {$(
        impl<T: AsDevice + ?Sized> Sealed for $pointer {}

        impl<T: AsDevice + ?Sized> AsDevice for $pointer {
            fn device_id(&self) -> *mut c_void {
                T::device_id(self)
            }
        }
    )*};
}

pointer_to_device!(&T, &mut T, Box<T>, Rc<T>, Arc<T>);

/// Generated methods get an object's handle from the function that is named after the object.
macro_rules! handles {
    ($($function:ident: $object:ty, $accessor:ident;)*) => {$(
        #[allow(dead_code, reason = "which objects have a command depends on the registry")]
        pub fn $function(object: &$object) -> *const c_void {
            object.$accessor()
        }
    )*};
}

handles! {
    command_buffer_handle: CommandBuffer, get;
    command_queue_handle: CommandQueue, get;
    context_handle: Context, get;
    device_handle: (impl AsDevice + ?Sized), device_id;
    event_handle: Event, get;
    kernel_handle: Kernel, get;
    mem_handle: (impl ClMem + ?Sized), get;
    platform_handle: Platform, id;
    program_handle: Program, get;
    sampler_handle: Sampler, get;
}

/// `$object` answers `$query` through `raw::$function`, which takes its `$handle()`.
macro_rules! info_ext {
    ($object:ident $(<$element:ident>)?, $query:ident, $function:ident, $handle:ident) => {
        impl$(<$element>)? Sealed for $object$(<$element>)? {}

        impl$(<$element>)? InfoExt for $object$(<$element>)? {
            type Query = $query;

            #[inline]
            fn info(&self) -> LiveInfo<'_, $query> {
                // SAFETY: the borrow keeps the object alive, and the command came with the object.
                unsafe { raw::$function(self.$handle()) }
            }
        }
    };
}

info_ext!(Platform, PlatformInfo, platform, id);
info_ext!(Device, DeviceInfo, device, id);
info_ext!(SubDevice, DeviceInfo, device, id);
info_ext!(Context, ContextInfo, context, get);
info_ext!(CommandQueue, CommandQueueInfo, command_queue, get);
info_ext!(Buffer<T>, MemObjectInfo, mem_object, get);
info_ext!(Image, ImageInfo, image, get);
info_ext!(Pipe, PipeInfo, pipe, get);
info_ext!(Sampler, SamplerInfo, sampler, get);
info_ext!(Program, ProgramInfo, program, get);
info_ext!(Kernel, KernelInfo, kernel, get);
info_ext!(Event, EventInfo, event, get);

impl Sealed for CommandBuffer {}

impl InfoExt for CommandBuffer {
    type Query = CommandBufferInfoKhr;

    fn info(&self) -> LiveInfo<'_, CommandBufferInfoKhr> {
        // SAFETY: the borrow keeps the object alive. opencl3 can only make one where the library
        // exports the extension's functions, so no platform is needed to find them.
        unsafe { raw::command_buffer_khr(null(), self.get()) }
    }
}
