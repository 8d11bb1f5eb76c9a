//! The command line.

use cl_inventory::{Collector, Kind};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  clinfo-gen                             an overview of this machine
  clinfo-gen --all                       every key of everything, failed ones too
  clinfo-gen --all --json -o dump.json   save it
  clinfo-gen --from dump.json            read it on another machine

Exit status: 0 done; 2 bad usage or input; 3 a driver crashed or stalled, so the output has gaps.";

/// Dump a machine's OpenCL stack
#[derive(clap::Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Options {
    /// List every key by its C name, failed ones too, and make one object of each kind
    #[arg(short, long)]
    pub all: bool,

    /// With --all: just these kinds, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', requires = "all", value_parser = kind())]
    pub only: Vec<Kind>,

    /// Print the dump, which --from reads
    #[arg(long)]
    pub json: bool,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Read a dump in place of this machine; - is standard input
    #[arg(long, value_name = "FILE", group = "source")]
    pub from: Option<PathBuf>,

    /// Read the bundled recording of a GPU in place of this machine
    #[arg(long, group = "source")]
    pub sample: bool,

    /// Read the bundled recording only if this machine has no device
    #[arg(long, group = "source")]
    pub or_sample: bool,

    /// How long one driver call may stall
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = Collector::DEFAULT_TIMEOUT.as_secs().to_string())]
    pub timeout: Duration,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let names = Kind::ALL
        .iter()
        .map(|kind| PossibleValue::new(kind.name()).alias(kind.name().replace('_', "-")));
    PossibleValuesParser::new(names)
        .try_map(|name| Kind::from_name(&name.replace('-', "_")).ok_or("no such kind"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

#[test]
fn the_definition_is_consistent() {
    <Options as clap::CommandFactory>::command().debug_assert();
}
