//! What a format shows.

use crate::model::{Device, DeviceRecord, Inventory, Platform};

/// A machine, one platform or one device: a reference to any of them converts into it.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    pub(crate) machine: Option<&'a Inventory>,
    pub(crate) platforms: &'a [Platform],
}

impl<'a> Scope<'a> {
    pub(crate) fn pairs(self) -> impl Iterator<Item = (&'a Platform, &'a Device)> {
        self.platforms.iter().flat_map(Platform::pairs)
    }
}

impl<'a> From<&'a Inventory> for Scope<'a> {
    fn from(machine: &'a Inventory) -> Self {
        Self { machine: Some(machine), platforms: &machine.platforms }
    }
}

impl<'a> From<&'a Platform> for Scope<'a> {
    fn from(platform: &'a Platform) -> Self {
        Self { machine: None, platforms: std::slice::from_ref(platform) }
    }
}

impl<'a> From<&'a DeviceRecord> for Scope<'a> {
    fn from(record: &'a DeviceRecord) -> Self {
        record.platform().into()
    }
}
