//! The smallest programs that use a compiler and no cache. `doctor` and `build` are held against them.

use crate::Result;
use cl_inventory::cl_info::opencl3::command_queue::CommandQueue;
use cl_inventory::cl_info::opencl3::context::Context;
use cl_inventory::cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_inventory::cl_info::opencl3::kernel::{ExecuteKernel, Kernel, create_program_kernels};
use cl_inventory::cl_info::opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY};
use cl_inventory::cl_info::opencl3::program::Program;
use cl_inventory::cl_info::opencl3::types::CL_BLOCKING;
use std::hash::{BuildHasher, RandomState};

/// Builds a file on the first device, and makes its kernels.
pub fn build(file: &str) -> Result {
    let source = std::fs::read_to_string(file)?;
    let folder = std::path::absolute(file)?.with_file_name("");
    let context = Context::from_device(&first_device()?)?;
    // An option that is new in every run keeps the program out of every cache.
    let options = format!("-I {} -DRUN={}", folder.display(), RandomState::new().hash_one(()));
    create_program_kernels(&Program::create_and_build_from_source(&context, &source, &options)?)?;
    Ok(())
}

fn first_device() -> Result<Device> {
    Ok(Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?))
}

/// Has the first device write one number, which is new in every run and so in no cache.
pub fn run() -> Result {
    let number = RandomState::new().hash_one(()) as u32;
    let source = format!("kernel void store(global uint *out) {{ *out = {number}u; }}");

    let context = Context::from_device(&first_device()?)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let program = Program::create_and_build_from_source(&context, &source, "")?;
    let kernel = Kernel::create(&program, "store")?;
    let mut result = [0_u32];
    // SAFETY: the buffer has no host pointer, and holds the one number that is written and read.
    unsafe {
        let buffer = Buffer::<u32>::create(&context, CL_MEM_WRITE_ONLY, 1, std::ptr::null_mut())?;
        ExecuteKernel::new(&kernel)
            .set_arg(&buffer)
            .set_global_work_size(1)
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut result, &[])?;
    }
    if result != [number] {
        return Err("the kernel gave a wrong result".into());
    }
    Ok(())
}
