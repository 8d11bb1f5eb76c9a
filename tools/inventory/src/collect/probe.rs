//! One more look at the machine, under other conditions, to test a suspicion.

use super::collector::{Collector, finish};
use super::home;
use super::isolate::{self, Choice, Drivers, Job};
use super::plan::Request;
use crate::model::{Inventory, Selector};
use std::ffi::OsStr;
use std::io;

#[derive(Default)]
pub struct Probe<'a> {
    /// The one driver to load, by its name in an inventory. By default all are loaded.
    pub driver: Option<&'a str>,
    /// Set in the worker's environment.
    pub variables: &'a [(&'a str, &'a OsStr)],
    /// A temporary folder that those variables name.
    pub scratch: Option<&'a std::path::Path>,
    /// By default, platforms and devices are only listed.
    pub request: Request,
    /// The devices to work on, by their numbers in this probe.
    pub selector: Selector,
}

impl Collector {
    /// `None` unless it is isolated. If the loader cannot list platforms, its entry has the fault,
    /// and no driver is tried alone.
    pub(super) fn probe(&self, probe: &Probe) -> io::Result<Option<Inventory>> {
        let Some(job) = self.job() else { return Ok(None) };
        let driver = probe.driver.map(home::restore);
        let machine = isolate::run(Job {
            request: &probe.request,
            choice: Choice::Selected(&probe.selector),
            drivers: driver.as_deref().map_or(Drivers::All, Drivers::Only),
            variables: probe.variables,
            scratch: probe.scratch,
            ..job
        })?;
        Ok(Some(finish(machine, &probe.request.kinds)))
    }
}
