//! A bare word in a condition: the name of an extension or of an OpenCL C feature.

use super::found::{Found, Outcome};
use super::syntax::Mistake;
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
    /// Any word is taken, since drivers have extensions that the registry lacks. Under `not` the
    /// word must be known, because a misspelt one would pass on every device.
    pub fn parse(word: &str, is_negated: bool) -> Result<Self, Mistake<'_>> {
        let name = word.to_ascii_lowercase();
        if Self::is_known(word) {
            return Ok(Self { name, absent: Found::NotListed });
        }
        let booleans = Property::all().filter(|it| it.key().value_kind() == ValueKind::Bool);
        let extensions = Extension::all().iter().map(|extension| extension.name().to_owned());
        let nearest = nearest(word, extensions.chain(booleans.map(Property::short_name)));
        if !is_negated {
            return Ok(Self { name, absent: Found::UnknownWord(nearest) });
        }
        let list = if word.starts_with("__") { "opencl_c_features" } else { "extensions" };
        let cause = format!(
            "{word} is no known extension, feature or key; the nearest are {nearest}. \
         For a name that the registry lacks, write: not {list} has {word}"
        );
        Err(Mistake::new(cause, word))
    }

    pub fn is_known(word: &str) -> bool {
        Extension::all().iter().any(|extension| extension.name().eq_ignore_ascii_case(word))
    }

    pub fn test(&self, device: &Device) -> Outcome {
        let extensions = [device::EXTENSIONS.info(), device::EXTENSIONS_WITH_VERSION.info()];
        let features = [device::OPENCL_C_FEATURES.info()];
        if extensions.iter().chain(&features).any(|key| self.is_in(key, device)) {
            return Outcome::known(true, Found::Listed);
        }

        let is_feature = self.name.starts_with("__");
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
