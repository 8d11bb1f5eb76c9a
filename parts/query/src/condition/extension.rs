//! A bare word in a condition: the name of an extension or of an OpenCL C feature.

use super::syntax::Mistake;
use super::{Candidate, Outcome};
use crate::property::{Property, filter_advice};
use crate::words::nearest;
use cl_info::{Extension, ValueKind, device};
use cl_machine::Backend;

#[derive(Debug, Clone)]
pub struct ExtensionName {
    /// In lower case.
    name: String,
    /// Says which names are nearest to it, if the registry does not have it.
    nearest: Option<String>,
}

impl ExtensionName {
    /// Any word is taken, since drivers have extensions that the registry lacks. Under `not` the
    /// word must be known, because a misspelt one would pass on every device.
    pub(super) fn parse(word: &str, is_negated: bool) -> Result<Self, Mistake<'_>> {
        let name = word.to_ascii_lowercase();
        if Self::is_known(word) {
            return Ok(Self { name, nearest: None });
        }
        let booleans = Property::all().filter(|it| it.key().value_kind() == ValueKind::Bool);
        let extensions = Extension::all().iter().map(|extension| extension.name().to_owned());
        let known = extensions.chain(booleans.map(Property::short_name));
        let nearest = filter_advice(word).unwrap_or_else(|| nearest(word, known));
        if !is_negated {
            return Ok(Self { name, nearest: Some(nearest) });
        }
        let list = if word.starts_with("__") { "opencl_c_features" } else { "extensions" };
        let cause = format!(
            "{word} is no known extension, feature or key; {nearest}. \
         For a name that the registry lacks, write: not {list} has {word}"
        );
        Err(Mistake::new(cause, word))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_known(word: &str) -> bool {
        Self::find(word).is_some()
    }

    pub fn find(word: &str) -> Option<&'static Extension> {
        Extension::all().iter().find(|extension| extension.name().eq_ignore_ascii_case(word))
    }

    /// The error says why the device's answers do not tell.
    pub fn is_listed(extension: &Extension, candidate: Candidate) -> Result<bool, String> {
        let name = Self { name: extension.name().to_ascii_lowercase(), nearest: None };
        let Outcome { holds, found } = name.test(candidate);
        holds.ok_or(found)
    }

    /// Whether `word` starts as the names of extensions and features do.
    pub fn could_be(word: &str) -> bool {
        ["cl_", "cles_", "__"].iter().any(|prefix| word.to_ascii_lowercase().starts_with(prefix))
    }

    pub(super) fn test(&self, candidate: Candidate) -> Outcome {
        let device = candidate.device;
        let is_feature = self.name.starts_with("__");
        let list =
            if is_feature { device::OPENCL_C_FEATURES.info() } else { device::EXTENSIONS.info() };
        let mut is_listed = device.supports(&self.name);
        if candidate.is_refusal_unknown && device.answers.value(list).is_none() {
            is_listed = is_listed.filter(|&is_listed| is_listed);
        }
        match (is_listed, &self.nearest) {
            (Some(false), Some(nearest)) => Outcome::known(
                false,
                format!("not listed, and no known extension, feature or key; {nearest}"),
            ),
            (Some(is_listed), _) => Outcome::listed(is_listed),
            (None, _) if device.id.backend != Backend::OpenCl => {
                Outcome::unknown(format!("{} does not tell", device.id.backend.name()))
            }
            (None, _) => Outcome::unknown(candidate.no_answer(device.answers.get(list.id()))),
        }
    }
}
