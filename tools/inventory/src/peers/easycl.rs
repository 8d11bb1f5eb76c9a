use crate::model::Scope;
use cl_info::{device, platform};
use std::fmt::{self, Display};

/// EasyCL's `DeviceInfo`: fourteen fields for each device.
pub fn easycl<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        for (owner, each) in scope.pairs() {
            let answers = &each.answers;
            let bits = each.info().device_type().map(|bits| bits.as_raw().to_string());
            let fields = [
                ("platformVendor", owner.answers.shown(platform::VENDOR)),
                ("platformName", owner.answers.shown(platform::NAME)),
                ("deviceType", bits.unwrap_or_else(|_| answers.shown(device::TYPE))),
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
            ];
            fields.iter().try_for_each(|(name, value)| writeln!(f, "{name}: {value}"))?;
            writeln!(f)?;
        }
        Ok(())
    })
}
