//! The output of the SYCL conformance suite's device manager.

use crate::scope::Scope;
use cl_info::{Key, device, platform};
use cl_machine::{Answers, Device, DeviceRecord, json};
use std::fmt::{self, Display, Formatter};

/// The SYCL conformance suite's list of devices, with a mark on `selected`.
pub fn cts_list<'a>(scope: impl Into<Scope<'a>>, selected: Option<&DeviceRecord>) -> impl Display {
    DeviceList { scope: scope.into(), selected }
}

/// The SYCL conformance suite's line of JSON on one device. It has no final newline.
pub fn cts_json(record: &DeviceRecord) -> impl Display {
    DeviceJson(record)
}

struct DeviceList<'a, 'b> {
    scope: Scope<'a>,
    selected: Option<&'b DeviceRecord>,
}

struct DeviceJson<'a>(&'a DeviceRecord);

impl Display for DeviceList<'_, '_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let count = self.scope.pairs().count();
        if count == 0 {
            return writeln!(f, "No devices available.");
        }
        writeln!(f, "{count} devices available (> = currently selected):")?;
        writeln!(f, "  Type         Platform / Device")?;
        for (platform, device) in self.scope.pairs() {
            let is_selected = self.selected.is_some_and(|selected| selected.id == device.id);
            let mark = if is_selected { '>' } else { ' ' };
            let platform_name = platform.answers.shown(platform::NAME);
            let device_name = device.answers.shown(device::NAME);
            writeln!(f, "{mark} {:13}{platform_name} / {device_name}", device.type_word())?;
        }
        Ok(())
    }
}

impl Display for DeviceJson<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (device, platform) = (self.0, self.0.platform());
        let fields = [
            ("device-name", raw_text(&device.answers, device::NAME)),
            ("device-vendor", raw_text(&device.answers, device::VENDOR)),
            ("device-type", format!("device_type::{}", device.type_word())),
            ("device-version", raw_text(&device.answers, device::VERSION)),
            ("device-fp16", aspect(device, &["cl_khr_fp16"])),
            ("device-fp64", aspect(device, &["cl_khr_fp64"])),
            (
                "device-atomic64",
                aspect(device, &["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"]),
            ),
            ("platform-name", raw_text(&platform.answers, platform::NAME)),
            ("platform-vendor", raw_text(&platform.answers, platform::VENDOR)),
            ("platform-version", raw_text(&platform.answers, platform::VERSION)),
        ];
        // The suite puts a space after each colon and comma, which serde_json does not.
        let members = fields.map(|(name, value)| format!("\"{name}\": {}", json::string(&value)));
        write!(f, "{{{}}}", members.join(", "))
    }
}

/// The driver's text with no escaping for a terminal, or the error in its place.
fn raw_text<Q>(answers: &Answers, key: Key<Q, String>) -> String {
    match answers.value(key.info()) {
        Some(_) => answers.text(key).into(),
        None => answers.shown(key),
    }
}

/// Whether the device has all of an aspect's extensions, or the error if that is not known.
fn aspect(device: &Device, extensions: &[&str]) -> String {
    match extensions.iter().map(|name| device.supports(name)).collect::<Option<Vec<_>>>() {
        None => device.answers.shown(device::EXTENSIONS),
        Some(each) if each.contains(&false) => "Not Supported".into(),
        Some(_) => "Supported".into(),
    }
}
