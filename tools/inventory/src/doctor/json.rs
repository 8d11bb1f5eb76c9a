//! A diagnosis for scripts. Fields are only ever added.

use super::chain::Chain;
use super::device::is_usable;
use super::{Diagnosis, Finding};
use crate::json;
use crate::model::system::{Gpu, System};
use crate::model::{Device, Origin, TestOutcome, TestStep};
use serde::Serialize;

#[derive(Serialize)]
struct DiagnosisJson<'a> {
    source: Origin,
    healthy: bool,
    usable_devices: usize,
    tested_devices: usize,
    findings: &'a [Finding],
    chain: Chain<'a>,
    skipped: Vec<&'static str>,
    system: Option<SystemJson<'a>>,
    devices: Vec<DeviceJson<'a>>,
}

#[derive(Serialize)]
struct SystemJson<'a> {
    name: &'a str,
    kernel: Option<&'a str>,
    architecture: &'a str,
    gpus: Option<Vec<GpuJson<'a>>>,
}

#[derive(Serialize)]
struct GpuJson<'a> {
    vendor: &'a str,
    model: &'a str,
    address: &'a str,
    module: Option<&'a str>,
}

#[derive(Serialize)]
struct DeviceJson<'a> {
    filter: &'a str,
    name: &'a str,
    usable: bool,
    test: &'static str,
    stopped_at: Option<TestStep>,
}

impl Diagnosis {
    /// As `clinfo-gen doctor --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(&DiagnosisJson {
            source: self.inventory.origin,
            healthy: self.is_healthy(),
            usable_devices: self.usable_devices(),
            tested_devices: self.tested_devices(),
            findings: self.findings(),
            chain: Chain::new(&self.inventory, self.host.as_ref()),
            skipped: self.skipped(),
            system: self.host.as_ref().map(|host| system(&host.system)),
            devices: self.selected.devices().map(device).collect(),
        })
    }
}

fn system(system: &System) -> SystemJson<'_> {
    SystemJson {
        name: &system.name,
        kernel: system.kernel.as_deref(),
        architecture: system.architecture,
        gpus: system.gpus.as_ref().map(|gpus| gpus.iter().map(gpu).collect()),
    }
}

fn gpu(gpu: &Gpu) -> GpuJson<'_> {
    GpuJson {
        vendor: gpu.vendor.name(),
        model: &gpu.model,
        address: &gpu.address,
        module: gpu.module.as_deref(),
    }
}

fn device(device: &Device) -> DeviceJson<'_> {
    let (test, stopped_at) = match device.kernel_test().map(|test| &test.outcome) {
        None => ("not-run", None),
        Some(TestOutcome::Passed) => ("passed", None),
        Some(TestOutcome::NoCompiler) => ("no-compiler", None),
        Some(outcome) if outcome.is_busy() => ("busy", Some(TestStep::Context)),
        Some(TestOutcome::Failed { step, .. }) => ("failed", Some(*step)),
        Some(TestOutcome::WrongResult { .. }) => ("wrong-result", None),
    };
    DeviceJson {
        filter: &device.filter,
        name: device.name(),
        usable: is_usable(device),
        test,
        stopped_at,
    }
}
