//! Prints every key of a kernel and of a buffer.

use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_info::opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use cl_info::opencl3::{context::Context, kernel::Kernel, program::Program};
use cl_info::{InfoExt, LocalSize};

const SOURCE: &str =
    "__kernel void scale(__global float *data, float by) { data[get_global_id(0)] *= by; }";

/// Uses the first device.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?);
    let context = Context::from_device(&device)?;
    let program = Program::create_and_build_from_source(&context, SOURCE, "-cl-kernel-arg-info")?;
    let kernel = Kernel::create(&program, "scale")?;

    println!("Kernel\n{}", kernel.info());
    for index in 0..kernel.info().num_args()? {
        println!("\nArgument {index}\n{}", kernel.arg_info(index));
    }
    println!("\nWork-groups\n{}", kernel.work_group_info(&device));
    println!("\nSub-groups\n{}", kernel.sub_group_info(&device, &LocalSize([64])));

    #[allow(unsafe_code)]
    // SAFETY: the buffer has no host pointer.
    let buffer =
        unsafe { Buffer::<f32>::create(&context, CL_MEM_READ_WRITE, 256, std::ptr::null_mut()) }?;
    println!("\nBuffer\n{}", buffer.info());
    Ok(())
}
