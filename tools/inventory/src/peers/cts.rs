use crate::json;
use crate::model::Scope;
use crate::model::{Answers, DeviceRecord};
use cl_info::{Key, device, platform};
use std::fmt::{self, Display};

/// The SYCL conformance suite's list of devices, with a mark on `selected`.
pub fn cts_list<'a>(scope: impl Into<Scope<'a>>, selected: Option<&DeviceRecord>) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        match scope.pairs().count() {
            0 => return writeln!(f, "No devices available."),
            count => writeln!(f, "{count} devices available (> = currently selected):")?,
        }
        writeln!(f, "  Type         Platform / Device")?;
        scope.pairs().try_for_each(|(owner, each)| {
            let mark = if selected.is_some_and(|selected| selected.filter == each.filter) {
                '>'
            } else {
                ' '
            };
            let (owner, name) =
                (owner.answers.shown(platform::NAME), each.answers.shown(device::NAME));
            writeln!(f, "{mark} {:13}{owner} / {name}", each.type_word())
        })
    })
}

/// The SYCL conformance suite's line of JSON on one device. It has no final newline.
pub fn cts_json(record: &DeviceRecord) -> impl Display {
    let (own, owner) = (&record.answers, &record.platform().answers);
    let aspect = |has| match own.value(device::EXTENSIONS.info()) {
        None => own.shown(device::EXTENSIONS),
        Some(_) if has => "Supported".into(),
        Some(_) => "Not Supported".into(),
    };
    let fields = [
        ("device-name", unescaped(own, device::NAME)),
        ("device-vendor", unescaped(own, device::VENDOR)),
        ("device-type", format!("device_type::{}", record.type_word())),
        ("device-version", unescaped(own, device::VERSION)),
        ("device-fp16", aspect(record.has_fp16())),
        ("device-fp64", aspect(record.has_fp64())),
        ("device-atomic64", aspect(record.has_atomic64())),
        ("platform-name", unescaped(owner, platform::NAME)),
        ("platform-vendor", unescaped(owner, platform::VENDOR)),
        ("platform-version", unescaped(owner, platform::VERSION)),
    ];
    format!(
        "{{{}}}",
        fields.map(|(name, value)| format!("\"{name}\": {}", json::string(&value))).join(", ")
    )
}

fn unescaped<Q>(answers: &Answers, key: Key<Q, String>) -> String {
    answers.value(key.info()).map_or_else(|| answers.shown(key), |_| answers.text(key).into())
}
