//! clinfo's formats. `docs/clinfo.md` lists where they differ from clinfo's own.

mod json;
mod list;
mod raw;
pub mod read_json;
mod spelling;

use crate::model::{Answer, Answers};
use cl_info::KeyInfo;

pub use json::clinfo_json;
pub use list::{clinfo_list, clinfo_list_json};
pub use raw::clinfo_raw;

/// Which keys clinfo's formats show. By default, those that have an answer.
#[derive(Debug, Clone, Default)]
pub struct ClinfoKeys {
    parts: Vec<String>,
    refused_too: bool,
}

impl ClinfoKeys {
    /// As clinfo's `--prop`: only keys whose name has this part, or another that is given.
    pub fn containing(mut self, part: &str) -> Self {
        self.parts.push(part.to_ascii_uppercase().replace('-', "_"));
        self
    }

    /// As clinfo's `-A`: the keys that the driver refused too.
    pub fn with_refused(self) -> Self {
        Self { refused_too: true, ..self }
    }

    /// Whether it takes any key of the machine.
    pub fn takes_any(&self, machine: &crate::model::Inventory) -> bool {
        let platforms = machine.platforms.iter().map(|platform| &platform.answers);
        let devices = machine.opencl_devices().map(|device| &device.answers);
        let mut all = platforms.chain(devices).chain([&machine.loader.answers]);
        all.any(|answers| self.of(answers).next().is_some())
    }

    fn of<'a>(
        &self,
        answers: &'a Answers,
    ) -> impl Iterator<Item = (&'static str, &'static KeyInfo, &'a Answer)> {
        let is_refused =
            |answer: &Answer| answer.value().is_err_and(|failure| failure.code().is_some());
        let shown =
            answers.iter().filter(move |(_, answer)| self.refused_too || !is_refused(answer));
        shown.flat_map(|(key, answer)| {
            self.names(key).into_iter().map(move |name| (name, key, answer))
        })
    }

    /// Aliases that clinfo lacks show only when asked for, as scripts match parts of names:
    /// `CL_DEVICE_MAX_WORK_GROUP_SIZES` would pass for `CL_DEVICE_MAX_WORK_GROUP_SIZE`.
    fn names(&self, key: &KeyInfo) -> Vec<&'static str> {
        let is_taken = |name: &&str| {
            self.parts.is_empty() || self.parts.iter().any(|part| name.contains(part))
        };
        let asked_for = key.aliases().iter().copied().filter(|&alias| {
            Some(alias) != key.clinfo_alias()
                && self.parts.iter().any(|part| {
                    part.contains('_') && alias.ends_with(part) && !key.name().contains(part)
                })
        });
        [key.name()]
            .into_iter()
            .chain(key.clinfo_alias())
            .filter(is_taken)
            .chain(asked_for)
            .collect()
    }
}
