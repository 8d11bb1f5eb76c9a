//! Which of a program's processes is judged.

use super::run::Run;
use super::view::{Changes, changes_to, drivers_in, is_same_file, plain, why_not};
use super::{Confinement, Launcher, Program};
use crate::host;
use crate::host::linker_trace::{Process, Trace};
use crate::knowledge::is_loader;
use cl_collect::home;
use cl_machine::Inventory;
use std::ffi::OsString;

/// How many programs a row of the report names.
const MAX_NAMED: usize = 4;

/// A process that looks for OpenCL.
struct Candidate {
    process: Process,
    /// Its loader, how its variables steer OpenCL otherwise than the doctor's do, and its confinement.
    setting: (Option<String>, Changes, Option<Confinement>),
    tries_drivers: bool,
    has_failed_driver: bool,
}

/// Of the processes that look for OpenCL, the last of those that have the most to tell: one in
/// which a driver fails, then one that tries no driver in a setting that is not the doctor's, then
/// one that other variables steer or that is confined, then one that tries drivers.
pub fn choose_process(
    run: &Run,
    command: &[OsString],
    own: &Inventory,
    program: &mut Program,
) -> Option<Process> {
    let mut candidates = one_for_each_setting(run, command, own, program);
    let weight = |candidate: &Candidate| {
        let (loader, steering, confinement) = &candidate.setting;
        let is_steered = !steering.is_empty() || confinement.is_some();
        let differs = is_steered || !is_same_file(loader.as_deref(), Some(&own.loader.name));
        let tries_drivers = candidate.tries_drivers;
        (candidate.has_failed_driver, differs && !tries_drivers, is_steered, tries_drivers)
    };
    candidates.sort_by_cached_key(weight);
    let chosen = candidates.pop()?;
    let others = candidates.iter().rev().take(MAX_NAMED);
    program.passed_over = others.map(|other| home::hide(&other.process.program)).collect();
    Some(chosen.process)
}

/// Processes with one setting get the same devices, so the one that came furthest stands for all.
fn one_for_each_setting(
    run: &Run,
    command: &[OsString],
    own: &Inventory,
    program: &mut Program,
) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for process in run.trace.iter().flat_map(Trace::processes) {
        let name = home::hide(&process.program);
        program.launcher = program.launcher.or(Launcher::of(&name));
        if program.traced.len() < MAX_NAMED && !program.traced.contains(&name) {
            program.traced.push(name.clone());
        }
        if let Some(error) = fault_of_other_library(&process) {
            program.other_error = Some(home::hide(&format!("{name}: {error}")));
            continue;
        }
        let drivers = drivers_in(&process, own, own);
        if drivers.is_empty() && !process.attempts.iter().any(|it| is_loader(&it.name)) {
            continue;
        }
        let mut steering =
            run.variables(&process, command).as_ref().map(changes_to).unwrap_or_default();
        steering.retain(|(name, _)| host::steering_variables().any(|it| name == it));
        let candidate = Candidate {
            setting: (process.loaded(is_loader).map(plain), steering, run.confinement(&process)),
            tries_drivers: !drivers.is_empty(),
            has_failed_driver: drivers.iter().any(|&root| !process.attempts[root].is_loaded),
            process,
        };
        let progress = |it: &Candidate| (it.has_failed_driver, it.tries_drivers);
        match candidates.iter_mut().find(|other| other.setting == candidate.setting) {
            Some(other) if progress(other) > progress(&candidate) => {}
            Some(other) => *other = candidate,
            None => candidates.push(candidate),
        }
    }
    candidates
}

/// Why the process did not start, or got no loader, if that is the fault of some other library.
fn fault_of_other_library(process: &Process) -> Option<String> {
    if process.loaded(is_loader).is_some() {
        return None;
    }
    let mut found_loaders =
        process.attempts.iter().filter(|it| is_loader(&it.name) && it.path.is_some());
    let failed =
        process.attempts.first().filter(|first| !first.is_loaded).or(found_loaders.next())?;
    let group = || process.attempts.iter().filter(|it| it.group == failed.group);
    let has_cause = group().any(|it| it.path.is_none() || it.error.is_some());
    let (error, file) = why_not(process, failed);
    (has_cause && !is_loader(&file)).then_some(error)
}
