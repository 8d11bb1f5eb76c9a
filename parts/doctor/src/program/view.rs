//! From a program's trace to an inventory of what that program can use.

use super::choice::choose_process;
use super::run::{self, Run};
use super::{Driver, Launcher, Program};
use crate::host::linker_trace::{Attempt, Process, Trace};
use crate::host::{self, Host};
use crate::knowledge::{KnownDriver, is_loader, stem};
use cl_collect::{Environment, Job, Request, home, os};
use cl_machine::{Cause, Device, Ending, Inventory, Kind, Library, Status};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::{env, fs, io};

pub type Changes = Vec<(OsString, Option<OsString>)>;

/// Runs `command`, and then `job` in that program's setting.
pub fn examine(job: Job, command: &[OsString]) -> io::Result<(Inventory, Host)> {
    let launcher = command.first().and_then(launcher_of);
    let run = run::run(command, launcher, job)?;
    let mut program = Program { launcher, ..ended(command, &run) };

    let listing = Request { kinds: Kind::BASIC.into(), ..Request::default() };
    let own = Job { request: &listing, ..job }.whole_inventory()?;
    let Some(process) = choose_process(&run, command, &own, &mut program) else {
        let mut machine = job.whole_inventory()?;
        let host = host::gather(Some(job), &[], &mut machine)?;
        return Ok((machine, Host { program: Some(program), ..host }));
    };
    note_loader(&process, &own, &mut program);
    let variables = run.variables(&process, command);
    program.variables_seen = variables.is_some();
    program.confinement = run.confinement(&process);
    let mut changes = variables.as_ref().map(changes_to).unwrap_or_default();
    // No program but this one reads it.
    changes.push(("OPENCL_DYLIB_PATH".into(), None));

    // Its variables may have paths that start from the folder that a script has entered.
    let folder =
        changes.iter().find(|(name, _)| name == "PWD").and_then(|(_, folder)| folder.as_ref());
    let own_folder = env::current_dir()
        .ok()
        .filter(|_| folder.is_some_and(|it| env::set_current_dir(it).is_ok()));
    let found = examine_process(job, &process, &own, &changes, program);
    own_folder.map_or(Ok(()), env::set_current_dir)?;
    found
}

/// `own` is what the doctor sees, and `changes` turn its variables into those of `process`.
fn examine_process(
    job: Job,
    process: &Process,
    own: &Inventory,
    changes: &Environment,
    mut program: Program,
) -> io::Result<(Inventory, Host)> {
    let mut setting = changes.to_vec();
    let loader = process.loaded(is_loader);
    setting.push(("OPENCL_DYLIB_PATH".into(), loader.map(|path| plain(path).into())));
    let (mut machine, mut workers) = traced_inventory(job, &setting)?;
    let tried = drivers_in(process, own, &machine);

    // The trace is the truth. A program may set variables itself, or have a loader built in.
    let folder = tempfile::tempdir()?;
    program.steers_itself = !tried.is_empty() && !are_registered(process, &tried, &machine);
    if program.steers_itself {
        for (number, &root) in tried.iter().enumerate() {
            let file = folder.path().join(format!("{number}.icd"));
            fs::write(file, format!("{}\n", process.attempts[root].name))?;
        }
        setting.push(("OCL_ICD_VENDORS".into(), Some(folder.path().join("").into())));
        setting.push(("OCL_ICD_FILENAMES".into(), None));
        (machine, workers) = traced_inventory(job, &setting)?;
        machine.drivers.iter_mut().for_each(|driver| driver.registered_by = None);
    }
    let job = Job { environment: &setting, ..job };
    let host = host::gather(Some(job), changes, &mut machine)?;

    program.drivers = tried.iter().map(|&root| fate(process, root, &machine, &workers)).collect();
    if let Some(last) = tried.last().map(|&root| &process.attempts[root])
        && program.has_failed()
        && (last.is_loaded && !last.is_linked && !last.has_returned)
        && let Some(driver) = program.drivers.last_mut()
    {
        (driver.loaded, driver.has_ended_it) = (false, true);
        driver.error = Some("the program ended while it was being loaded".into());
    }
    drop_drivers_that_failed(&program, &mut machine);
    compare(own, &machine, changes, &mut program);
    Ok((machine, Host { program: Some(program), ..host }))
}

/// A snap's command is a link to `snap`.
fn launcher_of(program: &OsString) -> Option<Launcher> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let file = env::split_paths(&folders).map(|it| it.join(program)).find(|it| it.is_file());
    let target = file.and_then(|file| file.read_link().ok());
    let names = [Some(Path::new(program)), target.as_deref()];
    names.into_iter().flatten().find_map(|name| Launcher::of(name.to_str()?))
}

fn ended(command: &[OsString], run: &Run) -> Program {
    #[cfg(unix)]
    let number = std::os::unix::process::ExitStatusExt::signal(&run.status).unwrap_or_default();
    #[cfg(not(unix))]
    let number = 0;
    Program {
        command: command.iter().map(|word| home::hide(&word.to_string_lossy())).collect(),
        status: run.status.code().unwrap_or(128 + number),
        interrupted: run.is_interrupted,
        signal: if let Ending::Signal(name) = os::ending(run.status) { Some(name) } else { None },
        ..Program::default()
    }
}

/// The linker keeps the `..` of a search path such as `$ORIGIN/../lib`.
pub fn plain(path: &str) -> String {
    let without_dots = || {
        let (folder, file) = path.rsplit_once('/').filter(|_| path.contains("/../"))?;
        Some(format!("{}/{file}", fs::canonicalize(folder).ok()?.display()))
    };
    without_dots().unwrap_or_else(|| path.into())
}

pub fn is_same_file(library: Option<&str>, other: Option<&str>) -> bool {
    let file = |library: &str| Path::new(&home::restore(library)).canonicalize().ok();
    library.and_then(file) == other.and_then(file)
}

fn is_driver(library: &str, machine: &Inventory) -> bool {
    machine.drivers.iter().any(|driver| stem(&driver.name) == stem(library))
}

fn note_loader(process: &Process, own: &Inventory, program: &mut Program) {
    program.process = Some(home::hide(&process.program));
    program.loader = process.loaded(is_loader).map(|path| home::hide(&plain(path)));
    program.own_loader = (own.loader.status != Status::LoadFailed).then(|| own.loader.name.clone());
    for attempt in process.attempts.iter().filter(|it| is_loader(&it.name) && !it.is_loaded) {
        let name = home::hide(&attempt.name);
        if attempt.path.is_some() {
            program.loader_error = Some(home::hide(&why_not(process, attempt).0));
        }
        if !program.looked_for.contains(&name) {
            program.looked_for.push(name);
        }
    }
}

/// What turns this process's variables into `theirs`, apart from those that made the trace.
pub fn changes_to(theirs: &HashMap<OsString, OsString>) -> Changes {
    let unset = env::vars_os().filter(|(name, _)| !theirs.contains_key(name));
    let set = theirs.iter().filter(|(name, value)| env::var_os(name).as_ref() != Some(value));
    let mut changes = Changes::from_iter(unset.map(|(name, _)| (name, None)));
    changes.extend(set.map(|(name, value)| (name.clone(), Some(value.clone()))));
    changes.retain(|(name, _)| !name.is_empty() && name != "LD_DEBUG" && name != "LD_DEBUG_OUTPUT");
    changes.sort();
    changes
}

/// The inventory, and what the workers that took it loaded.
fn traced_inventory(job: Job, environment: &Environment) -> io::Result<(Inventory, Vec<Process>)> {
    let trace = Trace::new()?;
    let (variables, scratch) = (&trace.variables(), Some(trace.folder.path()));
    let machine = Job { environment, variables, scratch, ..job }.whole_inventory()?;
    Ok((machine, trace.processes().collect()))
}

/// The positions of the attempts to load a driver. `machine` tells layers from drivers.
pub fn drivers_in(process: &Process, own: &Inventory, machine: &Inventory) -> Vec<usize> {
    // A vendor's library that stands in the loader's place opens only its helpers.
    let is_its_own_driver = machine.drivers.iter().any(|driver| driver.name == machine.loader.name);
    let mut roots: Vec<usize> = Vec::new();
    for (position, attempt) in process.attempts.iter().enumerate() {
        let name = &attempt.name;
        let is_a_driver = if is_its_own_driver {
            is_loader(name) && attempt.is_loaded
        } else if is_loader(&attempt.wanted_by) {
            !attempt.is_linked && !machine.layers.iter().any(|it| stem(&it.name) == stem(name))
        } else {
            // A loader that is built into the program has the program's name.
            let is_known = is_driver(name, own) || is_driver(name, machine);
            let has_known_name = !attempt.is_linked && KnownDriver::find(name).is_some();
            let is_a_helper =
                |&root: &usize| process.attempts_under(root).iter().any(|it| it.name == *name);
            (is_known || has_known_name) && !is_loader(name) && !roots.iter().any(is_a_helper)
        };
        if is_a_driver && !roots.iter().any(|&root| process.attempts[root].name == *name) {
            roots.push(position);
        }
    }
    roots
}

/// Whether the drivers that were `tried` are those of `machine`.
fn are_registered(process: &Process, tried: &[usize], machine: &Inventory) -> bool {
    let names = Vec::from_iter(tried.iter().map(|&root| home::hide(&process.attempts[root].name)));
    let is_tried = |driver: &Library| {
        driver.causes.iter().any(Cause::is_in_file)
            || names.iter().any(|name| stem(name) == stem(&driver.name))
    };
    // Two copies of one driver differ only in their folders.
    let is_registered = |name: &String| {
        let is_other_copy = |it: &Library| it.registered_by.is_some() && it.name != *name;
        let is_same = |it: &&Library| stem(&it.name) == stem(name);
        let mut same = machine.drivers.iter().filter(is_same);
        same.any(|it| !is_other_copy(it) || it.causes.iter().any(Cause::is_in_file))
    };
    machine.drivers.iter().all(is_tried) && names.iter().all(is_registered)
}

/// A driver has failed if it did not load, or if a helper did not that `workers` loaded. Any other
/// helper is one that it merely probes for.
fn fate(process: &Process, root: usize, machine: &Inventory, workers: &[Process]) -> Driver {
    let copy_in = |process: &Process, library: &str| {
        process.loaded(|name| stem(name) == stem(library)).map(|path| home::hide(&plain(path)))
    };
    let in_workers = |library: &str| workers.iter().find_map(|worker| copy_in(worker, library));
    let attempts = process.attempts_under(root);
    let name = home::hide(&attempts[0].name);
    let same = machine.drivers.iter().filter(|driver| stem(&driver.name) == stem(&name));
    let entry = same.max_by_key(|driver| driver.name == name);
    let mut driver = Driver {
        library: entry.map_or(name, |entry| entry.name.clone()),
        loaded: true,
        loads_in_worker: workers.iter().any(|it| it.loaded(|it| it == attempts[0].name).is_some())
            || entry.is_some_and(|entry| entry.status == Status::Ok),
        ..Driver::default()
    };
    let is_missed = |helper: &&&Attempt| {
        !helper.is_linked
            && copy_in(process, &helper.name).is_none()
            && in_workers(&helper.name).is_some()
    };
    let failed =
        if attempts[0].is_loaded { attempts.iter().find(is_missed) } else { attempts.first() };
    if let Some(failed) = failed {
        let (error, file) = why_not(process, failed);
        let bringer =
            process.attempts.iter().find(|it| it.is_loaded && it.path.as_ref() == Some(&file));
        driver.loaded = false;
        driver.error = Some(home::hide(&error));
        driver.brought_by = bringer.map(|attempt| home::hide(&attempt.wanted_by));
        driver.at_fault = Some(home::hide(&file));
        driver.working_copy =
            in_workers(&file).filter(|copy| Some(copy) != driver.at_fault.as_ref());
    }
    driver
}

/// Why an attempt failed, and the file at fault.
pub fn why_not(process: &Process, attempt: &Attempt) -> (String, String) {
    if let Some(error) = &process.attempts[attempt.group].error {
        return (error.clone(), error.split(": ").next().unwrap_or_default().into());
    }
    let mut group = process.attempts.iter().filter(|other| other.group == attempt.group);
    match group.find(|other| other.path.is_none()) {
        Some(Attempt { name, is_linked: false, .. }) => {
            (format!("{name} is not found"), name.clone())
        }
        Some(Attempt { name, wanted_by, .. }) => {
            (format!("{name}, which {wanted_by} needs, is not found"), name.clone())
        }
        None => {
            let file = attempt.path.clone().unwrap_or_default();
            (format!("{file} is found, and does not load"), file)
        }
    }
}

/// Takes out the devices of the drivers that loaded only in the workers.
fn drop_drivers_that_failed(program: &Program, machine: &mut Inventory) {
    for (index, library) in machine.drivers.iter_mut().enumerate() {
        if let Some(error) = program.disagrees_on(&library.name).and_then(|it| it.error.clone()) {
            library.add_cause(Cause::DependencyMissing { error });
            machine.platforms.retain(|platform| platform.driver != Some(index));
        }
    }
}

fn compare(own: &Inventory, machine: &Inventory, changes: &Environment, program: &mut Program) {
    let mut differences = Vec::new();
    let process = program.process.clone().unwrap_or_default();
    for (index, driver) in own.drivers.iter().enumerate() {
        let is_same = |library: &str| stem(library) == stem(&driver.name);
        let mut theirs = machine.drivers.iter().enumerate().filter(|(_, it)| is_same(&it.name));
        let has_devices = theirs.any(|(index, _)| machine.devices_of(index).next().is_some());
        let tried = program.drivers.iter().find(|it| is_same(&it.library));
        let difference = match tried {
            _ if own.devices_of(index).next().is_none() => continue,
            None => format!("{process} does not try it"),
            Some(tried) if !tried.loaded => format!("does not load in {process}"),
            Some(tried) if tried.loads_in_worker && !has_devices => format!("none for {process}"),
            Some(_) => continue,
        };
        // A program that was cut short may not have come to it.
        let is_cut_short = tried.is_none() && (program.signal.is_some() || program.interrupted);
        if !has_devices && !is_cut_short {
            let gpu = own.gpus().find(|gpu| own.devices_of(index).any(|it| it.id == gpu.id));
            program.lost.push((driver.name.clone(), gpu.map(Device::vendor)));
        }
        differences.push(format!("{} has devices for the doctor, but {difference}", driver.name));
    }
    for driver in program.drivers.iter().filter(|driver| !is_driver(&driver.library, own)) {
        differences.push(format!("{process} tries {}, and the doctor does not", driver.library));
    }
    if let Some(loader) = &program.loader
        && !is_same_file(Some(loader), program.own_loader.as_deref())
    {
        let own = program.own_loader.as_deref().unwrap_or("none");
        differences.push(format!("{process} takes {loader}, and the doctor {own}"));
    }
    for (name, value) in changes {
        let name = name.to_string_lossy();
        if host::steering_variables().any(|it| it == name) && name != "OPENCL_DYLIB_PATH" {
            differences.push(match value {
                Some(value) => {
                    format!("{process} has {name}={}", home::hide(&value.to_string_lossy()))
                }
                None => format!("{process} does not have {name}"),
            });
        }
    }
    differences.extend(program.confinement.map(|it| format!("{process} runs {it}")));
    program.differences = differences;
}
