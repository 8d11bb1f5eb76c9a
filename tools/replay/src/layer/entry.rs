//! What a loader looks for in a layer: its version, and the functions that it replaces.

use super::{programs, queries, real, work};
use crate::notice;
use crate::protocol::{Id, Table, give_bytes, status, store};
use cl_info::LayerInfo;
use cl_info::sys::{self, Function};
use cl_info::types::ErrorCode;

/// `CL_LAYER_API_VERSION_100`, the only one that loaders take.
const API_VERSION: u32 = 100;

/// Makes the compiler check a replacement against the registry's signature.
const fn with_signature<F: Copy>(_: Function<F>, replacement: F) -> F {
    replacement
}

macro_rules! replace {
    ($($name:ident = $replacement:path;)*) => {
        /// A loader fills the slots that stay null from the table underneath.
        static TABLE: Table = {
            let mut table = Table::EMPTY;
            $(
                let replacement = with_signature(sys::$name, $replacement);
                table.set(sys::$name.dispatch_slot(), replacement as *const ());
            )*
            table
        };
    };
}

replace! {
    clGetPlatformIDs = queries::platform_ids;
    clGetPlatformInfo = queries::platform_info;
    clGetDeviceIDs = queries::device_ids;
    clGetDeviceInfo = queries::device_info;
    clCreateSubDevices = queries::create_sub_devices;
    clCreateSubDevicesEXT = queries::create_sub_devices_ext;
    clCreateContext = queries::create_context;
    clCreateContextFromType = queries::create_context_from_type;
    clGetSupportedImageFormats = queries::supported_image_formats;
    clGetProgramInfo = queries::program_info;
    clGetKernelWorkGroupInfo = queries::work_group_info;

    clCreateProgramWithSource = programs::create_program;
    clBuildProgram = programs::build_program;
    clCompileProgram = programs::compile_program;

    clCreateCommandQueue = work::create_queue;
    clCreateCommandQueueWithProperties = work::create_queue_with_properties;
    clCreateBuffer = work::create_buffer;
    clCreateBufferWithProperties = work::create_buffer_with_properties;
    clCreateSubBuffer = work::create_sub_buffer;
    clSVMAlloc = work::svm_alloc;
    clCreateImage = work::create_image;
    clCreateImageWithProperties = work::create_image_with_properties;
    clCreateImage2D = work::create_image_2d;
    clCreateImage3D = work::create_image_3d;
    clEnqueueNDRangeKernel = work::enqueue_kernel;
    clEnqueueTask = work::enqueue_task;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(key: u32, room: usize, out: Id, size: *mut usize) -> i32 {
    status(|| {
        let bytes: &[u8] = match LayerInfo::from_id(key) {
            Some(LayerInfo::ApiVersion) => &API_VERSION.to_ne_bytes(),
            Some(LayerInfo::Name) => b"cl-replay\0",
            _ => return Err(ErrorCode::INVALID_VALUE),
        };
        // SAFETY: the loader passes pointers that are null or valid for their size.
        unsafe { give_bytes(bytes, room, out, size) }
    })
}

/// It reads no file, and does not fail for a bad one: a loader skips a layer that fails here in
/// silence, and the program would run on the real device as if that were the recorded one.
unsafe fn init(
    count: u32,
    next: *const *const (),
    own_count: *mut u32,
    own: *mut *const Table,
) -> i32 {
    if next.is_null() || count < real::SLOTS_NEEDED || own_count.is_null() || own.is_null() {
        notice::say("the layer is not in use, as this loader lacks the functions of OpenCL 3.0");
        return ErrorCode::INVALID_VALUE.as_raw();
    }
    // SAFETY: a loader's table has `count` functions and outlives its layers' calls, and the loader
    // passes writable pointers.
    unsafe {
        real::set_table(next);
        store(own_count, count.min(Table::SLOTS as u32));
        store(own, &raw const TABLE);
    }
    ErrorCode::SUCCESS.as_raw()
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    count: u32,
    next: *const *const (),
    own_count: *mut u32,
    own: *mut *const Table,
) -> i32 {
    // SAFETY: the loader keeps to the specification of layers.
    unsafe { init(count, next, own_count, own) }
}

/// Recent releases of Khronos's loader call only this one. No property is defined yet.
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    count: u32,
    next: *const *const (),
    own_count: *mut u32,
    own: *mut *const Table,
    _properties: Id,
) -> i32 {
    // SAFETY: the loader keeps to the specification of layers.
    unsafe { init(count, next, own_count, own) }
}
