//! `clinfo-gen`: arguments in, one library call, text out.

mod as_clinfo;
mod commands;
mod options;
mod output;
mod show;
mod source;

use options::Options;
use output::{Output, Status, Stop};
use std::process::ExitCode;

fn main() -> ExitCode {
    cl_inventory::serve_if_worker();
    let status = run().unwrap_or_else(|stop| {
        stop.say();
        stop.status
    });
    ExitCode::from(status as u8)
}

fn run() -> Result<Status, Stop> {
    let options = Options::read(as_clinfo::translate(std::env::args_os())?);
    let Output { text, status } = match &options.command {
        Some(command) => commands::run(command, &options)?,
        None => show::show(&options)?,
    };
    match options.output.as_ref().filter(|path| *path != "-") {
        Some(path) => output::to_file(path, &text)
            .map_err(|cause| Stop::unusable(format!("cannot write {}: {cause}", path.display())))?,
        None => output::to_stdout(&text)
            .map_err(|cause| Stop::unusable(format!("cannot write the output: {cause}")))?,
    }
    Ok(status)
}
