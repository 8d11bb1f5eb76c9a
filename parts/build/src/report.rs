//! What came of building each file on each device, and whether the checks hold.

use crate::log::Locations;
use crate::options::Options;
use crate::ptxas::{self, Usage};
use crate::source::{Folders, Source};
use cl_collect::Collector;
use cl_collect::build::{self, Attempt, Batch, Outcome};
use cl_info::program_build;
use cl_machine::{Answers, Device, Fault, Inventory, Platform, Reason};
use cl_query::Unmet;
use serde::Serialize;
use std::io;

/// It prints for people, with colour from `{:#}` and a width from `{:80}`.
pub struct Report {
    /// The whole machine, before any selection.
    pub machine: Inventory,
    /// By file, and then by device.
    pub(crate) builds: Vec<Build>,
    pub(crate) missing: Vec<Missing>,
    pub(crate) options: Options,
}

/// One file on one device.
pub(crate) struct Build {
    /// The file's position among the user's, who may name a file twice.
    pub position: usize,
    pub file: String,
    place: build::Place,
    pub outcome: Outcome,
    /// With the user's file names. If the driver wrote no log of a failure, it is what it printed.
    pub log: String,
    pub program: Answers,
    pub build: Answers,
    pub kernels: Vec<Kernel>,
    pub faults: Vec<Fault>,
}

pub(crate) struct Kernel {
    pub keys: build::Kernel,
    pub ptxas: Option<Usage>,
    pub unmet: Vec<Unmet>,
}

/// A kernel that was asked for, and that no file has on a device.
#[derive(Serialize)]
pub(crate) struct Missing {
    pub filter: String,
    /// `None` if there were checks for every kernel, and no kernel at all.
    pub kernel: Option<String>,
}

impl Report {
    /// Builds each source on each device that the `collector` selects, which must be isolated.
    /// `on_progress` is told how many of how many builds are done.
    pub fn new(
        collector: &Collector,
        sources: &[Source],
        options: &Options,
        on_progress: &mut dyn FnMut(usize, usize),
    ) -> io::Result<Self> {
        let job = collector.job().filter(|_| !sources.is_empty());
        let job = job.ok_or_else(|| io::Error::other("a build needs a file, and workers"))?;
        let scratch = tempfile::tempdir().map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot make a temporary folder: {cause}"))
        })?;
        let mut folders = Folders::new(scratch.path());
        let orders = sources.iter().map(|source| source.order(options, &mut folders));
        let (orders, locations): (Vec<_>, Vec<_>) = orders.collect::<io::Result<_>>()?;

        let batch = Batch { orders: &orders, scratch: scratch.path(), at_once: options.jobs };
        let (machine, attempts) = build::build_all(job, batch, on_progress)?;
        let builds = attempts.into_iter().map(|attempt| {
            let (source, locations) = (&sources[attempt.order], &locations[attempt.order]);
            Build::new(attempt, source, locations, &machine, options)
        });
        let builds = builds.collect();
        let mut report = Self { machine, builds, missing: Vec::new(), options: options.clone() };
        report.missing = report.find_missing();
        Ok(report)
    }

    /// Whether any device was selected.
    pub fn has_devices(&self) -> bool {
        !self.builds.is_empty()
    }

    /// Whether everything was built and every check holds.
    pub fn passed(&self) -> bool {
        let is_good = |build: &Build| {
            build.is_built() && build.kernels.iter().all(|kernel| kernel.unmet.is_empty())
        };
        self.has_devices()
            && self.builds.iter().all(is_good)
            && self.missing.is_empty()
            && !self.has_faults()
    }

    /// Whether a driver crashed or stalled, in a build or while the devices were listed.
    pub fn has_faults(&self) -> bool {
        self.machine.has_gaps() || self.builds.iter().any(|build| !build.faults.is_empty())
    }

    /// The builds of each file.
    pub(crate) fn files(&self) -> impl Iterator<Item = &[Build]> {
        self.builds.chunk_by(|a, b| a.position == b.position)
    }

    pub(crate) fn device(&self, build: &Build) -> (&Platform, &Device) {
        device_at(&self.machine, build.place)
    }

    /// A misspelt name or an `#ifdef` must not open a gate.
    fn find_missing(&self) -> Vec<Missing> {
        let mut missing = Vec::new();
        for first in self.files().next().unwrap_or_default() {
            let builds = Vec::from_iter(self.builds.iter().filter(|it| it.place == first.place));
            // A file that did not build may well have the kernel.
            if !builds.iter().all(|build| build.is_built()) {
                continue;
            }
            let kernels = builds.iter().flat_map(|build| &build.kernels);
            let names = Vec::from_iter(kernels.map(|kernel| &kernel.keys.name));
            let filter = self.device(first).1.id.to_string();
            for name in self.options.kernels.iter().filter(|name| !names.contains(name)) {
                missing.push(Missing { filter: filter.clone(), kernel: Some(name.clone()) });
            }
            if names.is_empty()
                && self.options.kernels.is_empty()
                && !self.options.checks.is_empty()
            {
                missing.push(Missing { filter, kernel: None });
            }
        }
        missing
    }
}

fn device_at(machine: &Inventory, place: build::Place) -> (&Platform, &Device) {
    let platform = &machine.platforms[place.platform];
    (platform, &platform.devices[place.device])
}

impl Build {
    fn new(
        attempt: Attempt,
        source: &Source,
        locations: &Locations,
        machine: &Inventory,
        options: &Options,
    ) -> Self {
        let Attempt { order, place, outcome, program, build, kernels, printed, faults } = attempt;
        let mut log = locations.rewrite(build.text(program_build::LOG));
        if log.is_empty() && outcome != Outcome::Built {
            log = locations.rewrite(&printed.join("\n"));
        }
        let (platform, device) = device_at(machine, place);
        let usages = ptxas::read(&log);
        let kernels = kernels.into_iter().map(|keys| {
            let answers = [&keys.answers, &keys.work_group, &keys.sub_group, &program, &build];
            let checks = options.checks.iter();
            let unmet =
                checks.filter_map(|check| check.unmet_by_kernel(platform, device, &answers));
            Kernel { unmet: unmet.collect(), ptxas: usages.get(&*keys.name).copied(), keys }
        });
        let (file, kernels) = (source.name(), kernels.collect());
        Self { position: order, file, place, outcome, log, program, build, kernels, faults }
    }

    pub fn is_built(&self) -> bool {
        self.outcome == Outcome::Built
    }

    /// One word, as JSON has it.
    pub fn status(&self) -> &'static str {
        match &self.outcome {
            Outcome::Built => "built",
            Outcome::NoCompiler | Outcome::NoSpirv => "unsupported",
            Outcome::DeviceGone => "failed",
            Outcome::Failed(call) => match call.failure.0 {
                Reason::Crashed(_) => "crashed",
                Reason::Timeout(_) => "timeout",
                _ => "failed",
            },
        }
    }

    /// Why it was not built.
    pub fn reason(&self) -> Option<String> {
        Some(match &self.outcome {
            Outcome::Built => return None,
            Outcome::NoCompiler => "the device has no compiler".into(),
            Outcome::NoSpirv => "the device does not take SPIR-V".into(),
            Outcome::DeviceGone => "the device was no longer there".into(),
            Outcome::Failed(call) => match &call.failure.0 {
                Reason::Crashed(detail) | Reason::Timeout(detail) => detail.clone(),
                _ => format!("{} from {}", call.failure.text(), call.function),
            },
        })
    }
}
