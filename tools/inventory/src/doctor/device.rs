//! Whether a listed device is of any use.

use crate::model::{Device, Kind};

pub fn is_usable(device: &Device) -> bool {
    why_unavailable(device).is_none() && !device.fails_test()
}

/// Why no program could start on it, by its own answers and the objects that `--all` made.
pub fn why_unavailable(device: &Device) -> Option<String> {
    let failed_context = || Some(device.object(Kind::Context)?.failed_call.as_ref()?.to_string());
    device.why_unavailable().map(str::to_owned).or_else(failed_context)
}
