//! A diagnosis as text, JSON and Markdown.

use super::bug_report;
use super::document::{Document, Section};
use super::private_names::private_names;
use crate::doctor::Step;
use crate::doctor::is_ocl_icd;
use crate::doctor::{Diagnosis, Finding};
use crate::json;
use crate::model::{Origin, Status};
use cl_info::icd_loader_oclicd::{NAME, VENDOR, VERSION};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

/// From a program to its devices.
#[derive(Serialize)]
struct Chain<'a> {
    library: Option<&'a str>,
    loader: Option<String>,
    looks_in: Option<&'a str>,
    variables: BTreeMap<&'a str, &'a str>,
    drivers: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    registered_by: Option<&'a str>,
    library: &'a str,
    step: Step,
    devices: usize,
}

impl Diagnosis {
    /// As `clinfo-gen doctor --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(&serde_json::json!({
            "source": self.inventory.origin,
            "healthy": self.is_healthy(),
            "usable_devices": self.usable,
            "findings": self.findings,
            "chain": self.chain(),
            "skipped": self.skipped(),
        }))
    }

    /// A report for a bug tracker, with what [`format::markdown`](crate::format::markdown) leaves
    /// out left out.
    pub fn to_markdown(&self) -> String {
        let mut page = Document::new("OpenCL diagnosis");
        if self.inventory.origin == Origin::Sample {
            page.paragraph(Origin::SAMPLE_NOTICE);
        }
        page.paragraph(self.verdict());
        for finding in self.findings.iter().filter(|finding| finding.is_problem()) {
            page.bullet(finding.id, finding.seen.clone());
        }
        self.chain_and_findings(page.folded("The chain and all findings"));
        bug_report::devices(&mut page, &self.inventory);
        page.redacted(&private_names()).to_markdown()
    }

    fn chain_and_findings(&self, page: &mut Section) {
        let chain = self.chain();
        page.value_column(18);
        if self.inventory.origin == Origin::Sample {
            page.line(Origin::SAMPLE_NOTICE);
        }
        page.row("OpenCL library", chain.library.unwrap_or("none").to_owned());
        if let Some(loader) = chain.loader {
            page.row("Loader", loader);
        }
        if let Some(place) = chain.looks_in {
            page.row("Looks in", place.to_owned());
        }
        for (name, value) in chain.variables {
            page.row("Variable", format!("{name}={value}"));
        }
        for link in &chain.drivers {
            let source =
                link.registered_by.map(|source| format!("{source} -> ")).unwrap_or_default();
            let devices = if link.devices > 0 {
                format!(" (devices: {})", link.devices)
            } else {
                String::new()
            };
            page.row(
                "Driver",
                format!("{source}{}: {}{devices}", link.library, link.step.describe()),
            );
        }
        for checks in self.skipped() {
            page.row("Not checked", checks);
        }
        for each in &self.findings {
            finding(page, each);
        }
        page.section(self.verdict());
    }

    fn verdict(&self) -> String {
        let problems = self.findings.iter().filter(|finding| finding.is_problem()).count();
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let counts = [
            (self.usable, "usable device"),
            (problems, "problem"),
            (self.findings.len() - problems, "note"),
        ];
        let word = if self.is_healthy() { "Healthy" } else { "Not healthy" };
        format!("{word}: {}.", counts.map(|(count, noun)| counted(count, noun)).join(", "))
    }

    fn skipped(&self) -> Vec<&'static str> {
        match &self.host {
            None => vec![
                "variables, files, hardware and each driver alone: a dump does not record them",
            ],
            Some(host) if host.linux.is_none() => vec![
                "library paths, .icd files, kernel modules and device nodes: they are checked only on Linux",
            ],
            Some(_) => Vec::new(),
        }
    }

    fn chain(&self) -> Chain<'_> {
        let machine = &self.inventory;
        let has_loaded = machine.loader.status != Status::LoadFailed;
        let [name, vendor, version] =
            [NAME, VENDOR, VERSION].map(|key| machine.loader.answers.text(key));
        let loader = match name {
            _ if is_ocl_icd(machine) => format!("ocl-icd {version}"),
            "" => "it does not say, as Khronos's did not before 2023".into(),
            _ => format!("{name} {version} ({vendor})"),
        };
        let drivers = machine.drivers.iter().enumerate().map(|(index, driver)| {
            let platforms =
                machine.platforms.iter().filter(|platform| platform.driver == Some(index));
            let (step, devices) =
                (Step::of(machine, index), platforms.map(|platform| platform.devices.len()).sum());
            Link {
                registered_by: driver.registered_by.as_deref(),
                library: &driver.name,
                step,
                devices,
            }
        });
        let variables = self.host.iter().flat_map(|host| &host.variables);
        let linux = self.host.as_ref().and_then(|host| host.linux.as_ref());
        Chain {
            library: has_loaded.then_some(&machine.loader.name),
            loader: has_loaded.then_some(loader),
            looks_in: linux.filter(|_| has_loaded).map(|linux| linux.looks_in.as_str()),
            variables: variables.map(|(&name, variable)| (name, variable.value.as_str())).collect(),
            drivers: drivers.collect(),
        }
    }
}

/// With `{:#}` it has a terminal's escape codes.
impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut page = Document::new("OpenCL diagnosis");
        self.chain_and_findings(&mut page);
        page.fmt(out)
    }
}

fn finding(page: &mut Section, finding: &Finding) {
    let word = if finding.is_problem() { "PROBLEM" } else { "note" };
    let rows = page.section(format!("{word}: {}", finding.id));
    rows.value_column(9);
    rows.row("seen", finding.seen.clone());
    rows.row(if finding.guess { "guess" } else { "means" }, finding.means.clone());
    rows.row("fix", finding.fix.clone());
}
