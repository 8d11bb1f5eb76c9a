//! The two devices: which recorded one is shown, and which real one does the work.

use super::prelude::prelude;
use super::profile::Profile;
use super::real;
use crate::protocol::{Result, check_type};
use crate::{notice, recording};
use cl_info::types::DeviceType;
use cl_info::{Value, device, kernel_work_group};
use cl_machine::{Basis, DeviceRecord, ImageFormat, Inventory, Kind, Selector};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// It is made at a program's first call, as a loader cannot be called while it loads its layers.
static STAND_IN: LazyLock<Option<StandIn>> = LazyLock::new(|| {
    let refuse = |cause: &String| notice::say(&format!("{cause}; the program sees no platform"));
    StandIn::new().inspect_err(refuse).ok()
});

pub struct StandIn {
    pub platform: Profile,
    pub device: Profile,
    /// What goes before the source of each program.
    pub prelude: String,
    /// `None` if the file does not state them.
    pub image_formats: Option<BTreeSet<ImageFormat<'static>>>,
    record: &'static DeviceRecord,
}

impl StandIn {
    /// `None` if it could not be set up, which has been said. The program then sees no platform.
    pub fn get() -> Option<&'static Self> {
        STAND_IN.as_ref()
    }

    fn new() -> std::result::Result<Self, String> {
        let record: &DeviceRecord = Box::leak(Box::new(choose(recording::open()?)?));
        let (real_platform, real_device) =
            real::Object::first().ok_or("no real OpenCL device is there to stand in")?;
        let mut device = Profile::new(real_device, &record.answers, None);
        if let Some(multiple) = stated_multiple(record) {
            device.infer_from_multiple(multiple);
        }
        let platform = Profile::new(real_platform, &record.platform().answers, Some(&device));

        let real_name = real_device.answer(device::NAME.info());
        notice::say(&format!("{real_name} stands in for {} ({})", record.name(), record.id));
        for line in platform.changes().iter().chain(&device.changes()) {
            notice::say(line);
        }
        let (prelude, image_formats) = (prelude(&device), record.image_formats());
        Ok(Self { platform, device, prelude, image_formats, record })
    }

    /// Whether a program that asks for devices of these types gets the stand-in.
    pub fn is_of_type(&self, wanted: DeviceType) -> Result<bool> {
        check_type(wanted)?;
        // The only device is also the default one, and `ALL` has that bit.
        if wanted.contains(DeviceType::DEFAULT) {
            return Ok(true);
        }
        let own = self.device.value(device::TYPE.info());
        Ok(matches!(own, Some(Value::Flags(_, bits)) if bits & wanted.as_raw() != 0))
    }

    /// What the recorded device's kernels prefer their work-groups to be a multiple of.
    pub fn work_group_multiple(&self) -> Option<usize> {
        stated_multiple(self.record)
    }
}

fn stated_multiple(record: &DeviceRecord) -> Option<usize> {
    let key = kernel_work_group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE.info();
    let of_kernel = record.object(Kind::WorkGroup).and_then(|it| it.answers.value(key));
    if let Some(&Value::Integer(size @ 1..)) = of_kernel {
        return size.try_into().ok();
    }
    let multiple = record.work_group_multiple();
    multiple.filter(|it| it.basis != Basis::VendorCustom).map(|it| it.size)
}

/// The default device, or the one that `CL_REPLAY_DEVICE` picks.
fn choose(mut machine: Inventory) -> std::result::Result<DeviceRecord, String> {
    // The devices of CUDA and Level Zero answer too few of OpenCL's keys.
    machine.backends.clear();
    let Some(default) = machine.default_device() else {
        return Err("the file in CL_REPLAY has no OpenCL device".into());
    };
    let filter = std::env::var_os("CL_REPLAY_DEVICE").unwrap_or_default();
    let filter = filter.to_string_lossy();
    if filter.is_empty() {
        return Ok(default);
    }
    let refuse = |cause: String| {
        let devices = machine.devices().map(|device| format!("{} ({})", device.id, device.name()));
        let devices = Vec::from_iter(devices).join(", ");
        format!("CL_REPLAY_DEVICE={filter} {cause}; the file has {devices}")
    };
    let selector = Selector::new().filter(&filter);
    let selector = selector.map_err(|error| refuse(format!("is no filter: {error}")))?;
    machine.pick(&selector).ok_or_else(|| refuse("matches no device".into()))
}
