//! dpctl's description of a device.

use crate::model::Scope;
use cl_info::device;
use std::fmt::{self, Display, Formatter};

/// dpctl's `print_device_info`: five lines for each device.
pub fn device_info<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    DeviceInfo(scope.into())
}

struct DeviceInfo<'a>(Scope<'a>);

impl Display for DeviceInfo<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (position, (_, device)) in self.0.pairs().enumerate() {
            if position > 0 {
                writeln!(f)?;
            }
            writeln!(f, "    Name            {}", device.answers.shown(device::NAME))?;
            writeln!(f, "    Driver version  {}", device.answers.shown(device::DRIVER_VERSION))?;
            writeln!(f, "    Vendor          {}", device.answers.shown(device::VENDOR))?;
            writeln!(f, "    Profile         {}", device.answers.shown(device::PROFILE))?;
            writeln!(f, "    Filter string   {}", device.filter)?;
        }
        Ok(())
    }
}
