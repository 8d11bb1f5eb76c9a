//! Lists the devices with typed queries, then counts the keys that each answers.

use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_info::{DeviceInfo, InfoExt, Optional};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for id in get_all_devices(CL_DEVICE_TYPE_ALL)? {
        let device = Device::new(id);
        let info = device.info();
        println!("{} ({})", info.name()?, info.device_type()?);
        println!(
            "  {} compute units, {} bytes",
            info.max_compute_units()?,
            info.global_mem_size()?
        );
        if let Some(warp) = info.warp_size_nv().optional()? {
            println!("  warps of {warp}");
        }
        let answered = DeviceInfo::ALL.iter().filter(|&&key| info.value(key).is_ok()).count();
        println!("  answers {answered} of {} keys", DeviceInfo::ALL.len());
    }
    Ok(())
}
