//! One device with its platform, apart from the rest of the machine.

use crate::model::{Device, Platform};
use std::ops::Deref;

/// The answers of one device and of its platform. It dereferences to the [`Device`], and no query
/// of it calls a driver.
#[derive(Debug, Clone)]
pub struct DeviceRecord(Platform);

impl DeviceRecord {
    /// Its platform, which lists only this device.
    pub fn platform(&self) -> &Platform {
        &self.0
    }
}

impl From<(&Platform, &Device)> for DeviceRecord {
    fn from((platform, device): (&Platform, &Device)) -> Self {
        Self(Platform {
            answers: platform.answers.clone(),
            devices_error: None,
            devices: vec![device.clone()],
            ..*platform
        })
    }
}

impl Deref for DeviceRecord {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0.devices[0]
    }
}
