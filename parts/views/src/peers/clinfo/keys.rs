//! Choosing the keys that clinfo's formats show, and the names that they go by.

use cl_info::KeyInfo;
use cl_keys::KeyPolicy;
use cl_machine::{Answer, Answers, Inventory};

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
    pub fn takes_any(&self, machine: &Inventory) -> bool {
        let platforms = machine.platforms.iter().map(|platform| &platform.answers);
        let devices = machine.opencl_devices().map(|device| &device.answers);
        let mut all = platforms.chain(devices).chain([&machine.loader.answers]);
        all.any(|answers| !self.rows(answers).is_empty())
    }

    pub fn takes_every_name(&self) -> bool {
        self.parts.is_empty()
    }

    /// The answers to show, each with a name and its key. A key may show under two names.
    pub fn rows<'a>(
        &self,
        answers: &'a Answers,
    ) -> Vec<(&'static str, &'static KeyInfo, &'a Answer)> {
        let mut rows = Vec::new();
        for (key, answer) in answers.iter() {
            let is_refused = answer
                .value()
                .is_err_and(|failure| failure.code().is_some() || failure.is_not_asked());
            if self.refused_too || !is_refused {
                rows.extend(self.names(key).into_iter().map(|name| (name, key, answer)));
            }
        }
        rows
    }

    fn names(&self, key: &KeyInfo) -> Vec<&'static str> {
        let mut names = vec![key.name()];
        names.extend(key.clinfo_alias());
        names.retain(|name| {
            self.takes_every_name() || self.parts.iter().any(|part| name.contains(part))
        });
        // Aliases that clinfo lacks show only when asked for, as scripts match parts of names:
        // `CL_DEVICE_MAX_WORK_GROUP_SIZES` would pass for `CL_DEVICE_MAX_WORK_GROUP_SIZE`.
        for &alias in key.aliases() {
            let asks_for_it = |part: &String| {
                part.contains('_') && alias.ends_with(part) && !key.name().contains(part)
            };
            if Some(alias) != key.clinfo_alias() && self.parts.iter().any(asks_for_it) {
                names.push(alias);
            }
        }
        names
    }
}
