//! One device with its platform, apart from the rest of the machine.

use crate::device::Device;
use crate::inventory::Platform;
use std::ops::Deref;

/// The answers of one device and of its platform. It dereferences to the [`Device`], and no query
/// of it calls a driver.
#[derive(Debug, Clone)]
pub struct DeviceRecord {
    platform: Platform,
    /// Whether the device was partitioned from the one that has its numbers.
    #[cfg_attr(not(feature = "opencl3"), allow(dead_code))]
    pub(crate) is_sub_device: bool,
}

impl DeviceRecord {
    /// Its platform, which lists only this device.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }
}

impl From<(&Platform, &Device)> for DeviceRecord {
    fn from((platform, device): (&Platform, &Device)) -> Self {
        let platform = Platform {
            answers: platform.answers.clone(),
            devices_error: None,
            devices: vec![device.clone()],
            ..*platform
        };
        Self { platform, is_sub_device: false }
    }
}

impl Deref for DeviceRecord {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.platform.devices[0]
    }
}
