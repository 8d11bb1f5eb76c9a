//! What the CLI and the bindings are held against.

use crate::Result;
use cl_inventory::cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_inventory::cl_info::opencl3::platform::get_platforms;
use cl_inventory::cl_info::{DeviceInfo, InfoExt, PlatformInfo};
use std::hint::black_box;
use std::time::Instant;

/// Loads the drivers and asks each platform and device key once.
pub fn floor() -> Result {
    for platform in get_platforms()? {
        PlatformInfo::ALL.iter().for_each(|key| drop(black_box(platform.info().bytes(key.id()))));
        for device in platform
            .get_devices(CL_DEVICE_TYPE_ALL)
            .unwrap_or_default()
            .into_iter()
            .map(Device::new)
        {
            DeviceInfo::ALL.iter().for_each(|key| drop(black_box(device.info().bytes(key.id()))));
        }
    }
    Ok(())
}

/// `clinfo-gen --json` without isolation.
pub fn in_process() -> Result {
    print!("{}", cl_inventory::Collector::new().collect()?.to_json());
    Ok(())
}

pub fn scalar_query() -> Result {
    const QUERIES: u32 = 200_000;
    let device = Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?);
    let time = |query: &dyn Fn() -> Option<u32>| {
        let start = Instant::now();
        (0..QUERIES).for_each(|_| assert!(black_box(query()).is_some()));
        start.elapsed().as_secs_f64() * 1e9 / f64::from(QUERIES)
    };
    let rounds = (0..9).map(|_| {
        [
            time(&|| device.info().max_compute_units().ok()),
            time(&|| device.max_compute_units().ok()),
        ]
    });
    let [ours, theirs] =
        rounds.fold([f64::MAX; 2], |best, round| [best[0].min(round[0]), best[1].min(round[1])]);
    println!(
        "A scalar query of {}: {ours:.1} ns; with opencl3's getter, {theirs:.1} ns\n",
        device.info().name()?
    );
    Ok(())
}
