//! The libraries in a process that has the replay driver as its OpenCL.
#![allow(unsafe_code)]

use crate::machines::*;
use crate::rig::*;
use cl_inventory::cl_info::opencl3::device::{self, Device};
use cl_inventory::cl_info::opencl3::platform::get_platforms;
use cl_inventory::cl_info::{InfoExt, Optional};
use cl_inventory::{Collector, DeviceRecord, Inventory, Selector, format};
use std::env;
use std::ptr::null_mut;

/// Runs the calling test again, in a process that `rig` sets up, and there runs `body`.
fn in_own_process(rig: impl FnOnce() -> Rig, body: impl FnOnce()) {
    if env::var_os("IN_OWN_PROCESS").is_some() {
        return body();
    }
    let (rig, thread) = (rig().with("IN_OWN_PROCESS", "1"), std::thread::current());
    let run = rig.run_program(
        env::current_exe().unwrap(),
        &["--include-ignored", "--exact", thread.name().unwrap()],
    );
    assert_has(&run.exits(0), "1 passed");
}

fn on_several_devices(body: impl FnOnce()) {
    in_own_process(|| Rig::replaying(&several(), ""), body);
}

#[test]
fn a_record_leads_to_a_live_device_and_back() {
    fn shareable(_: &(impl Send + Sync)) {}
    on_several_devices(|| {
        let machine = Collector::new().collect().unwrap();
        assert_eq!((machine.devices().count(), machine.gpus().count()), (5, 3));
        assert_eq!(machine.devices().nth(3).unwrap().name(), "Calm 3");
        let live = machine.pick(&Selector::new().filter("gpu:1").unwrap()).unwrap().live().unwrap();
        assert_eq!(live.name().unwrap(), "Gale 1");

        // SAFETY: it is a device.
        let record = unsafe { DeviceRecord::from_raw(live.id()) }.unwrap();
        shareable(&record);
        assert_eq!(
            (record.platform().name(), &*record.id.to_string()),
            ("Other CL", "opencl:gpu:1")
        );
        assert_eq!(
            format::easycl(&record).to_string(),
            format::easycl(&machine.pick(&Selector::new().filter("gpu:1").unwrap()).unwrap())
                .to_string()
        );
        let elsewhere = Inventory::sample().default_device().unwrap().live();
        assert_has(
            &elsewhere.unwrap_err().to_string(),
            "this machine has no \"NVIDIA H200\" at 0:0",
        );
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_sub_devices_record_does_not_lead_to_its_root() {
    let on_pocl = || Rig::new().with("OCL_ICD_VENDORS", "libpocl.so.2");
    in_own_process(on_pocl, || {
        let root = Collector::new().collect().unwrap().default_device().unwrap().live().unwrap();
        let one_unit_each = [device::CL_DEVICE_PARTITION_EQUALLY, 1, 0];
        let parts = root.create_sub_devices(&one_unit_each).unwrap();
        let record = DeviceRecord::of(&Device::new(parts[0].id())).unwrap();
        assert_eq!(record.info().max_compute_units().unwrap(), 1);
        assert_eq!(record.live().unwrap_err().kind(), cl_inventory::ErrorKind::NotFound);
    });
}

#[test]
fn a_null_device_is_an_error() {
    // SAFETY: null is allowed.
    on_several_devices(|| assert!(unsafe { DeviceRecord::from_raw(null_mut()) }.is_err()));
}

#[test]
fn the_replay_driver_keeps_the_specifications_rules() {
    on_several_devices(|| {
        let platform = get_platforms().unwrap()[0];
        let gpus = platform.get_devices(device::CL_DEVICE_TYPE_GPU).unwrap();
        assert_eq!(platform.get_devices(device::CL_DEVICE_TYPE_DEFAULT).unwrap().len(), 1);
        assert_eq!(platform.get_devices(1 << 20).unwrap_err().0, -31);
        let gpu = Device::new(gpus[0]);
        assert_eq!(gpu.info().max_work_item_sizes().unwrap(), [1024, 1024, 64]);
        assert_eq!(gpu.info().warp_size_nv().optional().unwrap(), None);
        let wild = Device::new(platform.id()).info().name().unwrap_err();
        assert_eq!(wild.code().unwrap().name(), Some("CL_INVALID_DEVICE"));
        assert_eq!(device::get_device_data(gpu.id(), 0x102B).unwrap(), b"Zephyr 9\0");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn no_library_is_an_error_of_its_own() {
    in_own_process(Rig::without_opencl, || {
        let error = Device::new(null_mut()).info().name().unwrap_err();
        use cl_inventory::cl_info::ErrorKind::NoLibrary;
        assert!(matches!(error.kind(), NoLibrary(_)), "{error}");
        assert_eq!(error.key(), Some("CL_DEVICE_NAME"));
    });
}
