use crate::model::Platform;
use crate::model::Scope;
use cl_info::{device, platform};
use std::fmt::{self, Display};

/// dpctl's `lsplatform`, at verbosity 0, 1 or 2. Any other acts as 0.
pub fn lsplatform<'a>(scope: impl Into<Scope<'a>>, verbosity: u32) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        scope.platforms.iter().try_for_each(|each| {
            if matches!(verbosity, 1 | 2) {
                writeln!(f, "Platform  {} ::", each.index)?;
            }
            platform_info(each, verbosity).fmt(f)
        })
    })
}

/// dpctl's `print_platform_info`: one platform as [`lsplatform`] has it, without the heading.
pub fn platform_info(platform: &Platform, verbosity: u32) -> impl Display {
    fmt::from_fn(move |f| {
        let [name, version, vendor] = [platform::NAME, platform::VERSION, platform::VENDOR]
            .map(|key| platform.answers.shown(key));
        if !matches!(verbosity, 1 | 2) {
            return writeln!(f, "{name} {version}");
        }
        writeln!(f, "    Name        {name}")?;
        writeln!(f, "    Version     {version}")?;
        writeln!(f, "    Vendor      {}", if vendor.is_empty() { "unknown" } else { &vendor })?;
        writeln!(f, "    Backend     opencl")?;
        match &platform.devices_error {
            Some(failure) => writeln!(f, "    Num Devices {failure}")?,
            None => writeln!(f, "    Num Devices {}", platform.devices.len())?,
        }
        for each in platform.devices.iter().filter(|_| verbosity == 2) {
            writeln!(f, "      # {}", each.index)?;
            writeln!(f, "        Name                {}", each.answers.shown(device::NAME))?;
            writeln!(
                f,
                "        Version             {}",
                each.answers.shown(device::DRIVER_VERSION)
            )?;
            writeln!(f, "        Filter string       {}", each.filter)?;
        }
        Ok(())
    })
}
