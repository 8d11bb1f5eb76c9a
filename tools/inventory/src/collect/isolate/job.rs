//! What one series of workers is to do, and how each is started.

use crate::collect::assemble;
use crate::collect::os;
use crate::collect::plan::{Places, Request};
use crate::model::{Inventory, Selector};
use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub request: &'a Request,
    pub choice: Choice<'a>,
    pub drivers: Drivers<'a>,
    /// Set in the worker's environment.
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
}

/// The drivers that the loader is to find.
#[derive(Clone, Copy)]
pub enum Drivers<'a> {
    All,
    Only(&'a str),
    None,
}

impl Job<'_> {
    pub fn command(&self) -> Command {
        let mut command = match self.program {
            Program::This => os::this_program(),
            Program::At(path) => Command::new(path),
        };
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
    pub fn places(self, machine: &mut Inventory) -> Places {
        match self {
            Choice::Selected(selector) => assemble::chosen(machine, selector),
            Choice::Listed(places) => places.clone(),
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
