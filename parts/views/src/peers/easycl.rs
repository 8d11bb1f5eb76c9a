//! EasyCL's description of a device.

use crate::scope::Scope;
use cl_info::{device, platform};
use cl_machine::{Device, Platform};
use std::fmt::{self, Display, Formatter};

/// EasyCL's `DeviceInfo`: fourteen fields for each device.
pub fn easycl<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    EasyCl(scope.into())
}

struct EasyCl<'a>(Scope<'a>);

impl Display for EasyCl<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (platform, device) in self.0.pairs() {
            for (name, value) in fields(platform, device) {
                writeln!(f, "{name}: {value}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn fields(platform: &Platform, device: &Device) -> [(&'static str, String); 14] {
    let answers = &device.answers;
    let type_bits = match device.info().device_type() {
        Ok(bits) => bits.as_raw().to_string(),
        Err(_) => answers.shown(device::TYPE),
    };
    [
        ("platformVendor", platform.answers.shown(platform::VENDOR)),
        ("platformName", platform.answers.shown(platform::NAME)),
        ("deviceType", type_bits),
        ("globalMemSize", answers.shown(device::GLOBAL_MEM_SIZE)),
        ("localMemSize", answers.shown(device::LOCAL_MEM_SIZE)),
        ("globalMemCachelineSize", answers.shown(device::GLOBAL_MEM_CACHELINE_SIZE)),
        ("maxMemAllocSize", answers.shown(device::MAX_MEM_ALLOC_SIZE)),
        ("maxComputeUnits", answers.shown(device::MAX_COMPUTE_UNITS)),
        ("maxWorkGroupSize", answers.shown(device::MAX_WORK_GROUP_SIZE)),
        ("maxWorkItemDimensions", answers.shown(device::MAX_WORK_ITEM_DIMENSIONS)),
        ("deviceName", answers.shown(device::NAME)),
        ("openClCVersion", answers.shown(device::OPENCL_C_VERSION)),
        ("deviceVersion", answers.shown(device::VERSION)),
        ("maxClockFrequency", answers.shown(device::MAX_CLOCK_FREQUENCY)),
    ]
}
