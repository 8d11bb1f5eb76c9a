//! `clinfo-gen`: arguments in, one library call, text out.
//!
//! `arguments` parses the command line into one of the `commands`. That command reads its machines
//! from a `source`, and returns a text and an exit status for `output` to deliver.

mod arguments;
mod as_clinfo;
mod commands;
mod options;
mod output;
mod source;

use arguments::Arguments;
use commands::Command;
use output::{Status, Stop};
use std::process::ExitCode;

fn main() -> ExitCode {
    cl_collect::serve_if_worker();
    cl_collect::adopt_workers();
    let _hurry = cl_collect::hurry_workers();
    let status = run().unwrap_or_else(|stop| {
        stop.say();
        stop.status
    });
    ExitCode::from(status as u8)
}

fn run() -> Result<Status, Stop> {
    let arguments = Arguments::read(as_clinfo::translate(std::env::args_os().collect())?);
    let screen = arguments.destination.screen();
    if let (Some(Command::Build(build)), Some(file)) =
        (&arguments.command, arguments.destination.file())
    {
        build.refuse_to_overwrite(file)?;
    }
    let output = match arguments.command {
        Some(command) => command.run(screen, Arguments::definition)?,
        None => arguments.show.run(screen)?,
    };
    arguments.destination.write(&output)?;
    Ok(output.status)
}
