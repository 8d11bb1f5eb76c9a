//! Builds a kernel, saves the program's binary, loads it again and asks about the kernel.

use cl_info::InfoExt;
use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_info::opencl3::{context::Context, kernel::Kernel, program::Program};

const SOURCE: &str =
    "__kernel void scale(__global float *data, float by) { data[get_global_id(0)] *= by; }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?);
    let context = Context::from_device(&device)?;
    let program = Program::create_and_build_from_source(&context, SOURCE, "")?;

    let binaries = program.info().binaries()?;
    let program = Program::create_and_build_from_binary(&context, &[&binaries[0]], "")?;
    println!("from {} bytes: {}", binaries[0].len(), program.build_info(&device).status()?);

    let kernel = Kernel::create(&program, "scale")?;
    println!("{} takes {} arguments", kernel.info().function_name()?, kernel.info().num_args()?);
    println!("in work-groups of up to {}", kernel.work_group_info(&device).work_group_size()?);
    Ok(())
}
