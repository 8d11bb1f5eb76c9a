//! The subcommands, a file for each: its arguments, its examples and what it does.

mod build;
mod check;
mod compare;
mod diff;
mod doctor;
pub mod explain;
mod get;
mod install;
mod operands;
pub mod show;

use crate::output::{Output, Screen, Stop};

// Only the subcommand that is named has its arguments defined, which makes each start quicker.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the devices, a line for each
    List(show::List),
    /// Test each device, and say why one is missing or does not work
    Doctor(doctor::Doctor),
    /// Print bare values, a row for each selected device
    Get(get::Get),
    /// Exit with 0 if a device meets all conditions, and else with 1
    Check(check::Check),
    /// Build kernels on each device, and show errors and costs
    Build(build::Build),
    /// Put devices side by side, and show how they differ
    Compare(compare::Compare),
    /// Show what changed between dumps, or which machines differ
    Diff(diff::Diff),
    /// Say what a key, an error code or an extension is
    Explain(explain::Explain),
    /// Print a shell's completion script
    Completions(install::Completions),
    /// Print the man page
    Man(install::Man),
}

impl Command {
    /// `definition` gives the whole command line, for the subcommands that describe it.
    pub fn run(self, screen: Screen, definition: fn() -> clap::Command) -> Result<Output, Stop> {
        match self {
            Command::List(list) => list.run(screen),
            Command::Doctor(doctor) => doctor.run(screen),
            Command::Get(get) => get.run(),
            Command::Check(check) => check.run(screen),
            Command::Build(build) => build.run(screen),
            Command::Compare(compare) => compare.run(screen),
            Command::Diff(diff) => diff.run(screen),
            Command::Explain(explain) => explain.run(screen, &definition()),
            Command::Completions(completions) => Ok(completions.run(definition())),
            Command::Man(man) => man.run(definition()),
        }
    }
}
