//! What one series of workers is to do, and how each is started.

use super::supervise::supervise;
use crate::collector::finish;
use crate::plan::{Places, Request};
use crate::registration::Environment;
use crate::{assemble, os};
use cl_machine::{Inventory, Selector};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fmt, io, panic, thread};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub request: &'a Request,
    pub choice: Choice<'a>,
    pub drivers: Drivers<'a>,
    /// How the environment in which OpenCL is judged differs from this process's.
    pub environment: &'a Environment,
    /// Set in the worker's environment besides.
    pub variables: &'a [(&'a str, &'a OsStr)],
    /// A temporary folder that those variables name.
    pub scratch: Option<&'a Path>,
    pub timeout: Duration,
    pub on_wait: &'a (dyn Fn(&str) + Sync),
    pub cancelled: &'a AtomicBool,
}

/// The program that serves as a worker.
#[derive(Debug)]
pub enum Program {
    This,
    At(PathBuf),
}

/// The devices that get a context.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Selected(&'a Selector),
    /// For a driver that is asked alone, where the machine's filter strings do not apply.
    Listed(&'a Places),
    /// Whichever this function names, once it has seen the machine.
    Decided(&'a (dyn Fn(&mut Inventory) -> Places + Sync)),
}

/// The drivers that the loader is to find.
#[derive(Clone, Copy)]
pub enum Drivers<'a> {
    All,
    Only(&'a str),
    None,
}

impl Job<'_> {
    /// Runs workers until the walk is done. There is no fallback: if the loader cannot list
    /// platforms, its entry has the fault and there are none.
    pub(crate) fn run(self) -> io::Result<Inventory> {
        Ok(supervise(self, &mut |_| {})?.inventory)
    }

    /// As `run`, with the inventory finished as [`Collector::collect`](crate::Collector::collect)
    /// finishes it.
    pub fn inventory(self) -> io::Result<Inventory> {
        Ok(finish(self.run()?, &self.request.kinds))
    }

    /// As [`Job::inventory`], and with the retries and the fallback that a fault calls for.
    pub fn whole_inventory(self) -> io::Result<Inventory> {
        Ok(finish(super::collect(self)?, &self.request.kinds))
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = match self.program {
            Program::This => os::this_program(),
            Program::At(path) => Command::new(path),
        };
        for (name, value) in self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        match self.drivers {
            Drivers::All => {}
            Drivers::Only(library) => os::show_only(&mut command, Some(library)),
            Drivers::None => os::show_only(&mut command, None),
        }
        command.envs(self.variables.iter().copied());
        command
    }
}

impl Choice<'_> {
    pub(crate) fn places(self, machine: &mut Inventory) -> Places {
        match self {
            Choice::Selected(selector) => assemble::chosen(machine, selector),
            Choice::Listed(places) => places.clone(),
            Choice::Decided(decide) => decide(machine),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Program::This => f.write_str("a second copy of this program"),
            Program::At(path) => path.display().fmt(f),
        }
    }
}

const AT_ONCE: usize = 16;

/// Runs jobs that mostly wait, such as workers, side by side. The results are in the order of the items.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    for batch in items.chunks(AT_ONCE) {
        thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|item| scope.spawn(|| job(item))).collect();
            for thread in threads {
                results.push(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
        });
    }
    results
}
