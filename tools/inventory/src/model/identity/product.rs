//! What a card is sold as, and whether its driver runs on top of another API.

use crate::model::{Device, Platform};
use cl_info::device;

/// Drivers that translate OpenCL into another API: a platform's name, and that API.
const LAYERED_PLATFORMS: [(&str, &str); 3] =
    [("OpenCLOn12", "Direct3D 12"), ("clvk", "Vulkan"), ("ANGLE Vulkan", "Vulkan")];

impl Device {
    /// The name on the box, where the device's own name is that of its chip, such as `gfx1100`.
    pub(crate) fn marketing_name(&self) -> Option<&str> {
        let name = self.answers.text(device::BOARD_NAME_AMD).trim();
        (!name.is_empty() && name != self.name()).then_some(name)
    }

    /// The API through which `platform` drives this device, if it has no driver of its own for it.
    pub(crate) fn layered_on(&self, platform: &Platform) -> Option<&'static str> {
        // Mesa's Zink driver names each device "zink Vulkan 1.3(...)".
        if self.name().starts_with("zink") {
            return Some("Vulkan");
        }
        let known = LAYERED_PLATFORMS.iter().find(|(name, _)| *name == platform.name());
        known.map(|&(_, api)| api)
    }
}
