//! Picks a GPU or else a CPU, prints it, and sizes and runs a kernel on it through opencl3.

use cl_inventory::cl_info::InfoExt;
use cl_inventory::cl_info::opencl3::command_queue::CommandQueue;
use cl_inventory::cl_info::opencl3::context::Context;
use cl_inventory::cl_info::opencl3::kernel::{ExecuteKernel, Kernel};
use cl_inventory::cl_info::opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY};
use cl_inventory::cl_info::opencl3::program::Program;
use cl_inventory::cl_info::opencl3::types::CL_BLOCKING;
use cl_inventory::{Collector, DeviceRecord, Selector, format};

const SOURCE: &str =
    "__kernel void square(__global uint *out) { uint i = get_global_id(0); out[i] = i * i; }";
const ITEMS: usize = 1000;

#[allow(unsafe_code)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let machine = Collector::new().collect()?;
    let device =
        machine.pick(&Selector::new().filter("gpu,cpu")?).ok_or("no GPU and no CPU")?.live()?;

    // Code that holds only the device gets its record once, and asks that from then on.
    let record = DeviceRecord::of(&device)?;
    print!("{}", format::device_info(&record));

    let context = Context::from_device(&device)?;
    let program = Program::create_and_build_from_source(&context, SOURCE, "")?;
    let kernel = Kernel::create(&program, "square")?;
    let multiple = record.work_group_multiple().map_or(1, |multiple| multiple.size);
    let local =
        64_usize.next_multiple_of(multiple).min(kernel.work_group_info(&device).work_group_size()?);
    let mut squares = vec![0_u32; ITEMS.next_multiple_of(local)];

    let queue = CommandQueue::create_default(&context, 0)?;
    // SAFETY: the buffer has an item for each work-item, and the read blocks.
    unsafe {
        let out = Buffer::<u32>::create(
            &context,
            CL_MEM_WRITE_ONLY,
            squares.len(),
            std::ptr::null_mut(),
        )?;
        let mut run = ExecuteKernel::new(&kernel);
        run.set_arg(&out)
            .set_global_work_size(squares.len())
            .set_local_work_size(local)
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&out, CL_BLOCKING, 0, &mut squares, &[])?;
    }
    println!(
        "vendor {}, work-groups of {local}: {} squared is {}",
        record.vendor(),
        ITEMS - 1,
        squares[ITEMS - 1]
    );
    Ok(())
}
