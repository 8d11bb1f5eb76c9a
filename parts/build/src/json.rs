//! A report as JSON.

use crate::ptxas::Usage;
use crate::report::{Build, Kernel, Missing, Report};
use cl_info::Value;
use cl_machine::{Answers, Failure, Pairs, Reason, json};
use cl_query::Unmet;
use serde::Serialize;

#[derive(Serialize)]
struct ReportJson<'a> {
    passed: bool,
    builds: Vec<BuildJson<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    missing: &'a [Missing],
}

#[derive(Serialize)]
struct BuildJson<'a> {
    file: &'a str,
    filter: String,
    name: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    log: &'a str,
    #[serde(flatten)]
    keys: Keys<'a>,
    kernels: Vec<KernelJson<'a>>,
}

#[derive(Serialize)]
struct KernelJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    keys: Keys<'a>,
    args: Vec<Keys<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ptxas: Option<Usage>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unmet: &'a [Unmet],
}

/// The answers to several commands, in one set of a dump's tables.
#[derive(Default, Serialize)]
struct Keys<'a> {
    info: Pairs<&'a Value>,
    errors: Pairs<&'a Failure>,
    #[serde(skip_serializing_if = "is_empty")]
    not_asked: Pairs<&'a str>,
}

fn is_empty(table: &Pairs<&str>) -> bool {
    table.0.is_empty()
}

impl<'a> Keys<'a> {
    fn new(all: &[&'a Answers]) -> Self {
        let mut keys = Self::default();
        for (key, answer) in all.iter().flat_map(|answers| answers.iter()) {
            match answer.value() {
                Ok(value) => keys.info.push(key.name(), value),
                Err(Failure(Reason::NotAsked(why))) => keys.not_asked.push(key.name(), why),
                Err(failure) => keys.errors.push(key.name(), failure),
            }
        }
        keys
    }
}

impl Report {
    /// As `clinfo-gen build --json` prints it.
    pub fn to_json(&self) -> String {
        let builds = self.builds.iter().map(|build| self.build_json(build)).collect();
        json::pretty(&ReportJson { passed: self.passed(), builds, missing: &self.missing })
    }

    fn build_json<'a>(&'a self, build: &'a Build) -> BuildJson<'a> {
        let (_, device) = self.device(build);
        BuildJson {
            file: &build.file,
            filter: device.id.to_string(),
            name: device.name(),
            status: build.status(),
            reason: build.reason(),
            log: &build.log,
            keys: Keys::new(&[&build.program, &build.build]),
            kernels: build.kernels.iter().map(kernel_json).collect(),
        }
    }
}

fn kernel_json(kernel: &Kernel) -> KernelJson<'_> {
    let Kernel { keys, ptxas, unmet } = kernel;
    KernelJson {
        name: &keys.name,
        keys: Keys::new(&[&keys.answers, &keys.work_group, &keys.sub_group]),
        args: keys.arguments.iter().map(|argument| Keys::new(&[argument])).collect(),
        ptxas: *ptxas,
        unmet,
    }
}
