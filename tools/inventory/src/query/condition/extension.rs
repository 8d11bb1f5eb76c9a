//! A bare word in a condition: the name of an extension or of an OpenCL C feature.

use super::found::{Found, Outcome};
use crate::model::Device;
use crate::query::get::Missing;
use crate::query::property::{Property, nearest};
use cl_info::{Extension, KeyInfo, Value, ValueKind, device};

#[derive(Debug, Clone)]
pub struct ExtensionName {
    /// In lower case.
    name: String,
    /// What to say of a device that does not list it.
    absent: Found,
}

impl ExtensionName {
    /// Any word is taken, since drivers have extensions that the registry lacks.
    pub fn new(word: &str) -> Self {
        let known = Extension::all().iter().map(|extension| extension.name());
        let absent = if known.clone().any(|name| name.eq_ignore_ascii_case(word)) {
            Found::NotListed
        } else if let Some(property) = Property::named(word) {
            Found::KeyAlone(property.key())
        } else {
            let booleans = Property::all().filter(|it| it.key().value_kind() == ValueKind::Bool);
            let names = known.map(str::to_owned).chain(booleans.map(Property::short_name));
            Found::UnknownWord(nearest(word, names))
        };
        Self { name: word.to_ascii_lowercase(), absent }
    }

    pub fn test(&self, device: &Device) -> Outcome {
        let extensions = [device::EXTENSIONS.info(), device::EXTENSIONS_WITH_VERSION.info()];
        let features = [device::OPENCL_C_FEATURES.info()];
        if extensions.iter().chain(&features).any(|key| self.is_in(key, device)) {
            return Outcome::known(true, Found::Listed);
        }

        let is_feature = self.name.starts_with("__");
        let looks_like_a_name = is_feature || self.name.starts_with("cl");
        if !looks_like_a_name || matches!(self.absent, Found::KeyAlone(_)) {
            // A slip of the pen must not pass under `not`.
            return Outcome::unknown(self.absent.clone());
        }

        let lists: &[&KeyInfo] = if is_feature { &features } else { &extensions };
        if lists.iter().any(|key| device.answers.value(key).is_some()) {
            return Outcome::known(false, self.absent.clone());
        }
        let failure = device.answers.get(lists[0].id()).and_then(|answer| answer.value().err());
        match failure.cloned().map_or(Missing::NotRecorded, Missing::Failed) {
            missing if missing.is_unsupported() => Outcome::known(false, self.absent.clone()),
            missing => Outcome::unknown(Found::Missing(missing)),
        }
    }

    fn is_in(&self, list: &KeyInfo, device: &Device) -> bool {
        let is_it = |name: &str| name.eq_ignore_ascii_case(&self.name);
        match device.answers.value(list) {
            Some(Value::Text(names)) => names.split_whitespace().any(is_it),
            Some(Value::List(items)) => {
                items.iter().any(|item| matches!(item, Value::NameVersion(it) if is_it(&it.name)))
            }
            _ => false,
        }
    }
}
