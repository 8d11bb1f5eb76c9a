//! What a format shows.

use cl_machine::{Device, DeviceRecord, Inventory, OtherBackend, Platform};

/// A machine, one platform or one device: a reference to any of them converts into it.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    pub machine: Option<&'a Inventory>,
    /// Of a machine, these are only OpenCL's.
    pub platforms: &'a [Platform],
}

impl<'a> Scope<'a> {
    pub fn other_backends(self) -> &'a [OtherBackend] {
        self.machine.map_or(&[], |machine| &machine.backends)
    }

    pub fn all_platforms(self) -> impl Iterator<Item = &'a Platform> {
        self.platforms.iter().chain(self.other_backends().iter().flat_map(|other| &other.platforms))
    }

    pub fn pairs(self) -> impl Iterator<Item = (&'a Platform, &'a Device)> {
        self.all_platforms().flat_map(Platform::pairs)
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
