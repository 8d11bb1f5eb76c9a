use crate::model::Scope;
use cl_info::device;
use std::fmt::{self, Display};

/// dpctl's `print_device_info`: five lines for each device.
pub fn device_info<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        for (position, (_, each)) in scope.pairs().enumerate() {
            if position > 0 {
                writeln!(f)?;
            }
            writeln!(f, "    Name            {}", each.answers.shown(device::NAME))?;
            writeln!(f, "    Driver version  {}", each.answers.shown(device::DRIVER_VERSION))?;
            writeln!(f, "    Vendor          {}", each.answers.shown(device::VENDOR))?;
            writeln!(f, "    Profile         {}", each.answers.shown(device::PROFILE))?;
            writeln!(f, "    Filter string   {}", each.filter)?;
        }
        Ok(())
    })
}
