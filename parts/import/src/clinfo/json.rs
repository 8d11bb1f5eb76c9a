//! Reading what `clinfo --json` saved.

use super::spelling::{self, NO_ITEM, abi};
use crate::pasted::marks::{is_damaged, is_escaped, is_verbatim};
use cl_dump::schema::{Device, Dump, Library, Object, Platform};
use cl_dump::{Answer, Answers, Import, Kind, Origin, Pairs, ReportFormat, limits};
use cl_info::{KeyInfo, ValueKind, Version, device, platform};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct File<Holder> {
    source: Option<Origin>,
    platforms: Vec<Holder>,
    #[serde(default = "Vec::new")]
    devices: Vec<Devices<Holder>>,
    #[serde(default)]
    icd_loader: Fields,
}

#[derive(Deserialize)]
struct Devices<Holder> {
    online: Vec<Holder>,
    #[serde(default)]
    offline: Vec<serde::de::IgnoredAny>,
}

pub type Fields = Pairs<Field>;

/// An object may have a name twice, as with each version of `OpenCL C`.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Field {
    Object(Pairs<Json>),
    Plain(Json),
}

impl Field {
    fn into_json(self) -> Json {
        match self {
            Field::Object(pairs) => pairs.0.into_iter().collect(),
            Field::Plain(json) => json,
        }
    }
}

/// What stands for a platform or a device: its keys or, with `--list`, its name.
pub trait Holder {
    fn into_fields(self, name_key: &KeyInfo) -> Fields;
}

impl Holder for Fields {
    fn into_fields(self, _: &KeyInfo) -> Fields {
        self
    }
}

impl Holder for String {
    fn into_fields(self, name_key: &KeyInfo) -> Fields {
        Pairs(vec![(name_key.name().into(), Field::Plain(self.into()))])
    }
}

impl<H: Holder> File<H> {
    pub fn read(self, is_cut_short: bool) -> Result<Dump, String> {
        let lacks_devices = self.devices.len() < self.platforms.len() && !is_cut_short;
        if lacks_devices || self.devices.len() > self.platforms.len() {
            return Err("clinfo's \"platforms\" and \"devices\" differ in length".into());
        }
        let mut reader = Reader { import: Import::new(ReportFormat::ClinfoJson) };
        let mut dump = Dump::empty();
        limits::PLATFORMS.check(self.platforms.len())?;
        limits::DEVICES.check(self.devices.iter().map(|list| list.online.len()).sum())?;
        let mut lists = self.devices.into_iter();
        for (index, platform) in self.platforms.into_iter().enumerate() {
            let place = format!("platform {index}");
            let fields = platform.into_fields(platform::NAME.info()).0;
            let answers = reader.answers(Kind::Platform, &place, fields)?;
            let mut devices = Vec::new();
            if let Some(list) = lists.next() {
                for device in list.online {
                    let fields = device.into_fields(device::NAME.info());
                    devices.push(reader.device(index, devices.len(), fields)?);
                }
                if !list.offline.is_empty() {
                    let offline = format!("{} offline devices", list.offline.len());
                    reader.import.pass_over(&place, &offline);
                }
            }
            dump.platforms.push(Platform::new(index, answers, devices));
        }
        let loader = reader.answers(Kind::Loader, "loader", self.icd_loader.0)?;
        dump.loader = Some(Library::new("unknown", loader));
        dump.source = self.source.unwrap_or(Origin::Live);
        reader.import.is_cut_short |= is_cut_short;
        dump.import = Some(reader.import);
        Ok(dump)
    }
}

struct Reader {
    import: Import,
}

impl Reader {
    fn device(&mut self, platform: usize, index: usize, fields: Fields) -> Result<Device, String> {
        let place = format!("device {platform}:{index}");
        // clinfo lists one key of a kernel among the device's.
        let (of_kernel, own): (Vec<_>, _) =
            fields.0.into_iter().partition(|(name, _)| name.starts_with("CL_KERNEL_"));
        let mut device = Device::new(index, self.answers(Kind::Device, &place, own)?);
        let answers = self.answers(Kind::WorkGroup, &place, of_kernel)?;
        if !answers.is_empty() {
            device.objects.push(Kind::WorkGroup.name(), Object::new(answers));
        }
        Ok(device)
    }

    fn answers(
        &mut self,
        kind: Kind,
        place: &str,
        fields: Vec<(String, Field)>,
    ) -> Result<Answers, String> {
        let mut answers = Answers::new(Some(kind), abi());
        let mut unknown = BTreeMap::new();
        // Names such as `_detected_version` are clinfo's remarks.
        for (name, field) in fields.into_iter().filter(|(name, _)| !name.starts_with('_')) {
            let key = kind.command().and_then(|command| command.key_named(&name));
            if let Some(key) = key
                && let Some(answer) = answer(key, &field)
            {
                answers.insert(key.id(), answer);
                continue;
            }
            let json = field.into_json();
            if let Some(text) = json.as_str().filter(|text| spelling::is_failed_build(text)) {
                self.import.failed_build = Some(text.into());
            } else if key.is_some() || json.as_str().and_then(spelling::failure).is_some() {
                self.import.is_cut_short |= json.as_str().is_some_and(is_damaged);
                self.import.pass_over(place, &format!("{name}: {:.80}", json.to_string()));
            } else {
                unknown.insert(name, json);
            }
        }
        answers.foreign.info.0.extend(unknown);
        answers.hide_what_is_not_valid();
        Ok(answers)
    }
}

fn answer(key: &KeyInfo, field: &Field) -> Option<Answer> {
    let json = match field {
        Field::Object(pairs) => &object_as_in_dumps(key, &pairs.0)?,
        Field::Plain(Json::String(text)) => {
            if let Some(failure) = spelling::failure(text) {
                return Some(failure.into());
            }
            if key.value_kind() == ValueKind::Other {
                return spelling::bytes_or_address(key, text);
            }
            if !is_verbatim(key, text.trim()) && key.value_kind() == ValueKind::Text
                || is_escaped(text)
            {
                return None;
            }
            &text.as_str().into()
        }
        Field::Plain(json) if spelling::is_never_empty(key) && json[0] == NO_ITEM => &json!([]),
        // Each SPIR-V capability has its name before its number.
        Field::Plain(Json::Array(items)) if !key.number_names().is_empty() => {
            &items.iter().filter(|item| !item.is_string()).cloned().collect()
        }
        Field::Plain(json) => json,
    };
    Answer::from_json(key, json, abi())
}

fn object_as_in_dumps(key: &KeyInfo, pairs: &[(String, Json)]) -> Option<Json> {
    let raw = || pairs.iter().find(|(name, _)| name.trim() == "raw")?.1.as_u64();
    let version = |raw: u64| Some(Version::from_raw(raw.try_into().ok()?).to_string());
    match key.value_kind() {
        ValueKind::NameVersion => {
            let mut items = Vec::new();
            for (name, json) in pairs {
                items.push(json!({"name": name, "version": version(json["raw"].as_u64()?)?}));
            }
            Some(items.into())
        }
        ValueKind::Version => version(raw()?).map(Json::from),
        ValueKind::Flags(_) => raw().map(spelling::flags_in_dump),
        ValueKind::Number => raw().map(Json::from),
        _ if pairs.iter().all(|(_, json)| !json.is_object() && !json.is_array()) => {
            Some(pairs.iter().cloned().collect())
        }
        _ => None,
    }
}
