//! `clinfo-gen`: arguments in, one inventory, text out.

mod options;
mod output;

use cl_inventory::cl_info::printable;
use cl_inventory::format::{Listing, Overview};
use cl_inventory::{Collector, Inventory, Kind, Origin, Status};
use clap::Parser;
use options::Options;
use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

const UNUSABLE: u8 = 2;
const HAS_GAPS: u8 = 3;

fn main() -> ExitCode {
    cl_inventory::serve_if_worker();
    run(&Options::parse()).unwrap_or_else(|error| {
        say(&error);
        ExitCode::from(UNUSABLE)
    })
}

fn run(options: &Options) -> Result<ExitCode, String> {
    let mut inventory = match &options.from {
        Some(path) => read(path)?,
        None if options.sample => Inventory::sample(),
        None => collect(options).map_err(|error| error.to_string())?,
    };
    let has_gaps = inventory.has_gaps();
    let gives_way = options.or_sample && inventory.devices().next().is_none();
    // The text formats tell all this themselves, but they may be going to a file or a script.
    for library in inventory.libraries() {
        let is_the_reason = inventory.platforms.is_empty() && (gives_way || options.json);
        if library.status.is_fault() || library.status != Status::Ok && is_the_reason {
            library
                .detail
                .iter()
                .flat_map(|detail| detail.lines())
                .for_each(|line| say(&format!("{}: {line}", library.name)));
        }
    }
    if gives_way {
        say("this machine has no OpenCL device; run without --or-sample to see what to install");
        inventory = Inventory::sample();
    }
    if inventory.origin == Origin::Sample {
        say("showing the bundled sample, not this machine");
    }
    if !options.only.is_empty() {
        inventory.retain(&options.only);
    } else if !options.all && options.from.is_none() {
        inventory.retain(Kind::BASIC);
    }

    let text = render(&inventory, options);
    match &options.output {
        Some(path) => output::to_file(path, &text)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
        None => {
            output::to_stdout(&text).map_err(|error| format!("cannot write the output: {error}"))?
        }
    }
    Ok(if has_gaps { HAS_GAPS.into() } else { ExitCode::SUCCESS })
}

fn read(path: &Path) -> Result<Inventory, String> {
    if path == "-" {
        return Inventory::read(io::stdin()).map_err(|error| format!("standard input: {error}"));
    }
    let file =
        File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Inventory::read(file).map_err(|error| format!("{}: {error}", path.display()))
}

fn collect(options: &Options) -> io::Result<Inventory> {
    let kinds = match &options.only[..] {
        [] if options.all => Kind::ALL,
        [] => Kind::BASIC,
        only => only,
    };
    let collector =
        Collector::new().kinds(kinds).isolated(env::current_exe()?).timeout(options.timeout);
    match io::stderr().is_terminal() {
        true => collector.on_wait(|call| say(&format!("waiting for {call}"))).collect(),
        false => collector.collect(),
    }
}

fn render(inventory: &Inventory, options: &Options) -> String {
    let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let colour = options.output.is_none() && io::stdout().is_terminal() && !no_colour;
    match (options.json, options.all) {
        (true, _) => inventory.to_json(),
        (false, true) => Listing::new(inventory).colour(colour).to_string(),
        (false, false) => Overview::new(inventory).colour(colour).to_string(),
    }
}

/// Unlike `eprintln!`, this does not panic when stderr is closed.
fn say(message: &str) {
    let _ = writeln!(io::stderr(), "clinfo-gen: {}", printable(message));
}
