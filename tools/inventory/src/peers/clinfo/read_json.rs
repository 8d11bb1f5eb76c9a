//! Reading what `clinfo --json` saved.

use super::spelling::{Field, NO_PARTITION, PCI, is_partition};
use crate::json::Pairs;
use crate::model::{
    Answer, Answers, Device, Failure, Import, Inventory, Kind, Object, Origin, Platform,
    ReportFormat,
};
use cl_info::types::ErrorCode;
use cl_info::{Abi, KeyInfo, ValueKind, Version};
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
pub struct File {
    source: Option<Origin>,
    platforms: Vec<Pairs<Field>>,
    #[serde(default)]
    devices: Vec<Devices>,
    #[serde(default)]
    icd_loader: Pairs<Field>,
}

#[derive(Deserialize)]
struct Devices {
    online: Vec<Pairs<Field>>,
    #[serde(default)]
    offline: Vec<serde::de::IgnoredAny>,
}

impl TryFrom<File> for Inventory {
    type Error = String;

    fn try_from(file: File) -> Result<Self, String> {
        if file.devices.len() != file.platforms.len() {
            return Err("clinfo's \"platforms\" and \"devices\" differ in length".into());
        }
        // The file does not say, and nothing in it is bytes.
        let abi = Abi::new(64, false).expect("64 is a width");
        let mut inventory = Inventory::new("unknown".into(), abi);
        let lost = &mut inventory.not_carried_over;
        let mut read =
            |kind, place: &str, fields| answers(Answers::new(Some(kind), abi), fields, place, lost);
        let mut offline = 0;
        for (index, (platform, devices)) in file.platforms.into_iter().zip(file.devices).enumerate()
        {
            let answers = read(Kind::Platform, &format!("platform {index}"), platform);
            let online = devices.online.into_iter().enumerate().map(|(number, fields)| {
                let place = format!("device {index}:{number}");
                // clinfo lists one key of a kernel among the device's.
                let (of_kernel, own) =
                    fields.0.into_iter().partition(|(name, _)| name.starts_with("CL_KERNEL_"));
                let answers = read(Kind::WorkGroup, &place, Pairs(of_kernel));
                let kernel = Object::new(Kind::WorkGroup.name(), answers);
                let objects =
                    Vec::from_iter(Some(kernel).filter(|kernel| !kernel.answers.is_empty()));
                Device { objects, ..Device::new(number, read(Kind::Device, &place, Pairs(own))) }
            });
            inventory.platforms.push(Platform::new(index, None, answers, online.collect()));
            offline += devices.offline.len();
        }
        inventory.loader.answers = read(Kind::Loader, "loader", file.icd_loader);
        lost.extend((offline > 0).then(|| format!("{offline} offline devices")));
        let mut import = Import::new(ReportFormat::ClinfoJson);
        import.unread_count = lost.len();
        import.unread_rows.clone_from(lost);
        inventory.import = Some(import);
        inventory.origin = file.source.unwrap_or(Origin::Live);
        inventory.number_devices();
        Ok(inventory)
    }
}

fn answers(
    mut answers: Answers,
    fields: Pairs<Field>,
    place: &str,
    lost: &mut Vec<String>,
) -> Answers {
    let mut foreign = serde_json::Map::new();
    for (name, field) in fields.0 {
        match answers.command().and_then(|command| command.key_named(&name)) {
            Some(key) => match answer(key, &field, answers.abi()) {
                Some(answer) => answers.insert(key.id(), answer),
                None => lost.push(format!("{place}: {name}: {:.80}", json!(field).to_string())),
            },
            // Names such as `_detected_version` are clinfo's remarks.
            None if name.starts_with('_') => {}
            None => match failure(&field) {
                Some(_) => lost.push(format!("{place}: {name}: an error")),
                None => _ = foreign.insert(name, json!(field)),
            },
        }
    }
    answers.foreign.info.0.extend(foreign);
    answers.hide_what_is_not_valid();
    answers
}

fn answer(key: &KeyInfo, field: &Field, abi: Abi) -> Option<Answer> {
    if let Some(failure) = failure(field) {
        return Some(failure.into());
    }
    Answer::from_json(key, &as_in_our_dumps(key, field)?, abi)
}

/// From such as `<printDeviceInfo:1: get CL_DEVICE_NAME : error -30>`.
fn failure(field: &Field) -> Option<Failure> {
    let Field::Plain(Json::String(text)) = field else { return None };
    let (_, code) = text.strip_prefix('<')?.strip_suffix('>')?.rsplit_once(" : error ")?;
    code.parse().ok().filter(|&code| code != 0).map(|code| ErrorCode::from_raw(code).into())
}

fn as_in_our_dumps(key: &KeyInfo, field: &Field) -> Option<Json> {
    let raw = |json: &Json| json.get("raw").or(json.get(" raw "))?.as_u64();
    let version = |json: &Json| Some(Version::from_raw(raw(json)?.try_into().ok()?).to_string());
    Some(match (key.value_kind(), field) {
        (ValueKind::NameVersion, Field::Object(pairs)) => {
            let pair = |(name, json): &(String, Json)| {
                Some(json!({"name": name, "version": version(json)?}))
            };
            pairs.0.iter().map(pair).collect::<Option<_>>()?
        }
        (ValueKind::Version, Field::Object(_)) => version(&json!(field))?.into(),
        (ValueKind::Flags(_), Field::Object(_)) => json!([format!("{:#x}", raw(&json!(field))?)]),
        (ValueKind::Number, Field::Object(_)) => raw(&json!(field))?.into(),
        (_, Field::Plain(json)) if is_partition(key) && *json == json!([NO_PARTITION]) => json!([]),
        (ValueKind::Other, Field::Plain(Json::String(text))) => match text.strip_prefix(PCI) {
            Some(address) => pci_address(key, address)?,
            None => text.replace('-', "").into(),
        },
        _ => json!(field),
    })
}

fn pci_address(key: &KeyInfo, address: &str) -> Option<Json> {
    let numbers = address.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok());
    let [domain, bus, device, function] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(match key.c_type()? {
        // clinfo takes AMD's bus for signed, and prints c1 as ffffffc1.
        "cl_device_topology_amd" => {
            let bus = if bus >= 0xffff_ff80 { bus & 0xff } else { bus };
            json!({"type": 1, "bus": bus, "device": device, "function": function})
        }
        _ => {
            json!({"pci_domain": domain, "pci_bus": bus, "pci_device": device, "pci_function": function})
        }
    })
}
