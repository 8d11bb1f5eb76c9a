//! dpctl's descriptions of devices and platforms.

use crate::scope::Scope;
use cl_info::{device, platform};
use cl_machine::Platform;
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
            writeln!(f, "    Filter string   {}", device.id)?;
        }
        Ok(())
    }
}

/// dpctl's `lsplatform`, at verbosity 0, 1 or 2. Any other acts as 0.
pub fn lsplatform<'a>(scope: impl Into<Scope<'a>>, verbosity: u32) -> impl Display {
    PlatformList { scope: scope.into(), verbosity }
}

/// dpctl's `print_platform_info`: one platform as [`lsplatform`] has it, without the heading.
pub fn platform_info(platform: &Platform, verbosity: u32) -> impl Display {
    PlatformInfo { platform, verbosity }
}

struct PlatformList<'a> {
    scope: Scope<'a>,
    verbosity: u32,
}

struct PlatformInfo<'a> {
    platform: &'a Platform,
    verbosity: u32,
}

impl Display for PlatformList<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for platform in self.scope.all_platforms() {
            if matches!(self.verbosity, 1 | 2) {
                writeln!(f, "Platform  {} ::", platform.index)?;
            }
            platform_info(platform, self.verbosity).fmt(f)?;
        }
        Ok(())
    }
}

impl Display for PlatformInfo<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { platform, verbosity } = *self;
        let name = platform.answers.shown(platform::NAME);
        let version = platform.answers.shown(platform::VERSION);
        if !matches!(verbosity, 1 | 2) {
            return writeln!(f, "{name} {version}");
        }

        let vendor = platform.answers.shown(platform::VENDOR);
        writeln!(f, "    Name        {name}")?;
        writeln!(f, "    Version     {version}")?;
        writeln!(f, "    Vendor      {}", if vendor.is_empty() { "unknown" } else { &vendor })?;
        writeln!(f, "    Backend     {}", platform.backend.name())?;
        match &platform.devices_error {
            Some(failure) => writeln!(f, "    Num Devices {failure}")?,
            None => writeln!(f, "    Num Devices {}", platform.devices.len())?,
        }
        if verbosity == 1 {
            return Ok(());
        }

        for device in &platform.devices {
            let answers = &device.answers;
            writeln!(f, "      # {}", device.index)?;
            writeln!(f, "        Name                {}", answers.shown(device::NAME))?;
            writeln!(f, "        Version             {}", answers.shown(device::DRIVER_VERSION))?;
            writeln!(f, "        Filter string       {}", device.id)?;
        }
        Ok(())
    }
}
