//! The command line.

use crate::output::Stop;
use cl_inventory::cl_info::REGISTRY;
use cl_inventory::query::Property;
use cl_inventory::{Collector, Kind, Selector};
use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser, error::ErrorKind};
use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  clinfo-gen                                   an overview of this machine
  clinfo-gen --all                             every key of everything, failed ones too
  clinfo-gen doctor                            why a device is missing
  clinfo-gen --format summary                  a row for each device
  clinfo-gen --all --json -o dump.json         save it all
  clinfo-gen --from dump.json                  read it on another machine
  clinfo-gen get global_mem_size --filter gpu  one bare value
  clinfo-gen check 'version >= 3.0' cl_khr_fp64

Exit status: 0 done; 1 the answer is no; 2 bad usage or input; 3 a driver crashed or stalled, so the output has gaps.";

const SOURCE: &str = "Source";
const SELECTION: &str = "Selection";

/// Dump a machine's OpenCL stack
#[derive(Parser)]
#[command(version = format!("{} (OpenCL registry {REGISTRY})", env!("CARGO_PKG_VERSION")))]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Every key by its C name, failed ones too, and one object of each kind
    #[arg(short, long, global = true)]
    pub all: bool,

    /// With --all: just these kinds, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', requires = "all", value_parser = kind())]
    pub only: Vec<Kind>,

    /// Print JSON: the dump that --from reads, or a subcommand's result
    #[arg(long, global = true, conflicts_with = "format")]
    json: bool,

    /// Print in this format
    #[arg(long, value_name = "NAME", global = true)]
    format: Option<Format>,

    /// More detail, for lsplatform and urinfo; -vv is more still
    #[arg(short, action = clap::ArgAction::Count)]
    v: u8,

    /// The level of detail: 0 to 2 for lsplatform, 0 or 1 for urinfo
    #[arg(long, value_name = "N")]
    verbosity: Option<u32>,

    /// List platforms and devices by name, as clinfo does
    #[arg(short, long, conflicts_with_all = ["json", "format"])]
    pub list: bool,

    /// Print keys and values as clinfo --raw does
    #[arg(long, conflicts_with_all = ["json", "format"])]
    pub raw: bool,

    /// As --raw, but only the keys whose name has this part
    #[arg(long, value_name = "NAME")]
    pub prop: Vec<String>,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", global = true)]
    pub output: Option<PathBuf>,

    /// Devices by filter string, such as opencl:gpu:0 or gpu,cpu
    #[arg(long, global = true, help_heading = SELECTION)]
    filter: Vec<String>,

    /// Devices whose "PLATFORM NAME / DEVICE NAME" has a match
    #[arg(long = "match", value_name = "REGEX", global = true, help_heading = SELECTION)]
    pub patterns: Vec<String>,

    /// A device by its platform's number and its own
    #[arg(short, long, value_name = "P:D", global = true, value_parser = place, help_heading = SELECTION)]
    device: Vec<(usize, usize)>,

    /// Read a dump, or a file of clinfo --json, in place of this machine; - is standard input
    #[arg(long, value_name = "FILE", global = true, conflicts_with_all = ["sample", "or_sample"], help_heading = SOURCE)]
    pub from: Option<PathBuf>,

    /// Read the bundled recording of a GPU in place of this machine
    #[arg(long, global = true, conflicts_with = "or_sample", help_heading = SOURCE)]
    pub sample: bool,

    /// Read the bundled recording only if this machine has no device
    #[arg(long, global = true, help_heading = SOURCE)]
    pub or_sample: bool,

    /// How long one driver call may stall
    #[arg(long, value_name = "SECONDS", global = true, value_parser = seconds, help_heading = SOURCE)]
    #[arg(default_value = Collector::DEFAULT_TIMEOUT.as_secs().to_string())]
    pub timeout: Duration,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print one key's bare value, a line for each selected device
    Get {
        /// A C name in any letter case, with or without CL_DEVICE_ or CL_PLATFORM_
        #[arg(value_parser = KeyName, hide_possible_values = true)]
        key: String,
    },
    /// Exit with 0 if a selected device meets all conditions, and else with 1
    Check {
        /// Such as 'global_mem_size >= 8GiB', 'type == gpu', 'name ~ h200' or cl_khr_fp64
        #[arg(value_name = "CONDITION")]
        conditions: Vec<String>,
        /// How many devices must, at least
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        count: u32,
    },
    /// Show how dumps differ; --all includes keys that vary or identify a card
    Diff {
        /// Two dumps or more, or folders of .json files
        #[arg(value_name = "DUMP", required = true)]
        dumps: Vec<PathBuf>,
    },
    /// Say what the registry knows of a key
    Explain {
        /// A key's name or a part of it, a number, an error code or an extension
        #[arg(value_parser = KeyName, hide_possible_values = true, allow_negative_numbers = true)]
        key: String,
    },
    /// Say why a device is missing, and how to fix it
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Summary,
    Markdown,
    Json,
    ClinfoJson,
    DeviceInfo,
    Lsplatform,
    Urinfo,
    Easycl,
    CtsList,
    CtsJson,
}

impl Options {
    /// Exits if the arguments are wrong, or ask for help.
    pub fn read(mut arguments: Vec<OsString>) -> Self {
        // With options on both sides of a subcommand, clap would take only one side's.
        let command = Self::command();
        let is_subcommand = |&at: &usize| {
            let awaits_value = || {
                command
                    .clone()
                    .try_get_matches_from(&arguments[..at])
                    .is_err_and(|error| error.kind() == ErrorKind::InvalidValue)
            };
            command.find_subcommand(&arguments[at]).is_some() && (at == 1 || !awaits_value())
        };
        if let Some(at) =
            (1..arguments.len()).find(is_subcommand).filter(|_| arguments[1] != "help")
        {
            arguments[1..=at].rotate_right(1);
        }
        Self::from_arg_matches(&command.get_matches_from(arguments))
            .unwrap_or_else(|error| error.exit())
    }

    pub fn verbosity(&self) -> u32 {
        self.verbosity.unwrap_or(self.v.into())
    }

    pub fn format(&self) -> Option<Format> {
        self.format.or(self.json.then_some(Format::Json))
    }

    pub fn selector(&self) -> Result<Selector, Stop> {
        let places =
            self.device.iter().fold(Selector::new(), |selector, &(p, d)| selector.device(p, d));
        let filtered =
            self.filter.iter().try_fold(places, |selector, list| selector.filter(list))?;
        let selector = self
            .patterns
            .iter()
            .try_fold(filtered, |selector, pattern| selector.matching(pattern))?;
        for backend in selector.other_backends() {
            crate::output::say(&format!("{backend} is a backend that OpenCL cannot see"));
        }
        Ok(selector)
    }

    /// `text`, with its escape codes if they are wanted.
    pub fn coloured(&self, text: impl std::fmt::Display) -> String {
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self.output.is_none() && std::io::stdout().is_terminal() && !no_colour {
            true => format!("{text:#}"),
            false => format!("{text}"),
        }
    }
}

/// Takes any text, and offers the keys' names to shells.
#[derive(Clone)]
struct KeyName;

impl TypedValueParser for KeyName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Property::all().map(|property| PossibleValue::new(property.short_name()))))
    }
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let names = Kind::ALL
        .iter()
        .map(|kind| PossibleValue::new(kind.name()).alias(kind.name().replace('_', "-")));
    PossibleValuesParser::new(names)
        .try_map(|name| Kind::from_name(&name.replace('-', "_")).ok_or("no such kind"))
}

fn place(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once(':').and_then(|(p, d)| p.parse().ok().zip(d.parse().ok()));
    numbers.ok_or("expected a platform's and a device's number, such as 0:1")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

#[test]
fn the_definition_is_consistent() {
    Options::command().debug_assert();
}
