//! `clinfo -l`: the names of platforms and devices.

use super::spelling::NOTHING;
use crate::scope::Scope;
use cl_info::{device, platform};
use cl_machine::{Platform, json};
use serde::Serialize;
use std::fmt::Display;

/// `clinfo -l` or, if `raw`, `clinfo -l --raw`.
pub fn clinfo_list<'a>(scope: impl Into<Scope<'a>>, raw: bool) -> impl Display {
    let lines = if raw { numbered_lines } else { tree };
    scope.into().platforms.iter().map(lines).collect::<String>()
}

fn tree(platform: &Platform) -> String {
    let name = platform.answers.shown(platform::NAME);
    let mut text = format!("Platform #{}: {name}\n", platform.index);
    for device in &platform.devices {
        let is_last = device.index.saturating_add(1) == platform.listed;
        let branch = if is_last { "`--" } else { "+--" };
        let name = device.answers.shown(device::NAME);
        let name = if name.is_empty() { NOTHING } else { &name };
        text += &format!(" {branch} Device #{}: {name}\n", device.index);
    }
    text
}

fn numbered_lines(platform: &Platform) -> String {
    let mut text = format!("{}: {}\n", platform.index, platform.answers.shown(platform::NAME));
    for device in &platform.devices {
        let name = device.answers.shown(device::NAME);
        text += &format!("{}.{}: {name}\n", platform.index, device.index);
    }
    text
}

#[derive(Default, Serialize)]
struct Names {
    platforms: Vec<String>,
    devices: Vec<DeviceNames>,
}

#[derive(Serialize)]
struct DeviceNames {
    online: Vec<String>,
}

/// `clinfo --list --json`: the layout of clinfo's JSON, with a name in place of each object.
pub fn clinfo_list_json<'a>(scope: impl Into<Scope<'a>>) -> impl Display {
    let mut names = Names::default();
    for platform in scope.into().platforms {
        names.platforms.push(platform.answers.text(platform::NAME).into());
        let devices = platform.devices.iter();
        let online = devices.map(|device| device.answers.text(device::NAME).into()).collect();
        names.devices.push(DeviceNames { online });
    }
    json::pretty(&names)
}
