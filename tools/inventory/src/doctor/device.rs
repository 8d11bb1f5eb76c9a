//! Whether a listed device is of any use.

use crate::model::{Device, Kind};

pub fn is_usable(device: &Device) -> bool {
    why_unavailable(device).is_none() && !device.fails_test()
}

/// Why no program could start on it, by its own answers and the objects that `--all` made.
pub fn why_unavailable(device: &Device) -> Option<&str> {
    if device.info().available().is_ok_and(|available| !available) {
        return Some("CL_DEVICE_AVAILABLE is false");
    }
    let refuses_all = device.answers.iter().all(|(_, answer)| answer.value().is_err());
    if refuses_all && !device.answers.is_empty() {
        return Some("it answers no key");
    }
    device.object(Kind::Context)?.not_made.as_deref()
}
