//! The repository's chores, run as `cargo xtask`.

mod bench;
mod checkout;
mod dist;
mod regen;
mod tree;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The repository's chores")]
enum Task {
    /// Regenerate the bindings from the OpenCL registry
    ///
    /// With no option it reads spec/cl.xml if there is one, and else spec/facts.txt.
    Regen(regen::Options),
    /// Time the CLI beside clinfo and a bare program, on the drivers that the loader finds
    Bench,
    /// Build the archives for Linux and Windows, in target/dist
    Dist(dist::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Regen(options) => regen::run(&options),
        Task::Bench => bench::run(),
        Task::Dist(options) => dist::run(&options),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
