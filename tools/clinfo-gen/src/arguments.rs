//! The command line as a whole. Each subcommand's own arguments are in its file in `commands`.

use crate::commands::{Command, explain, show};
use crate::output::{Destination, Screen};
use cl_info::REGISTRY;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::ffi::OsString;
use std::path::Path;

/// The width of the help in a pipe, where a pager is the likely reader.
const HELP_WIDTH: usize = 80;

/// Dump a machine's OpenCL stack
#[derive(Default, Parser)]
#[command(version = format!("{} (OpenCL registry {REGISTRY})", env!("CARGO_PKG_VERSION")))]
#[command(after_help = show::short_help(), after_long_help = show::long_help())]
#[command(args_override_self = true, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub destination: Destination,

    #[command(flatten)]
    pub show: show::Show,
}

impl Arguments {
    /// Exits if the arguments are wrong, or ask for help.
    pub fn read(mut arguments: Vec<OsString>) -> Self {
        // The overview is the commonest command, and setting the parser up takes a millisecond.
        if arguments.len() <= 1 {
            return Self::default();
        }
        let definition = Self::definition();
        // Options may stand on both sides of a subcommand, and all of them are the subcommand's.
        if let Some(position) = find_subcommand(&definition, &arguments) {
            arguments[1..=position].rotate_right(1);
            if arguments[1] == "explain" {
                arguments = arguments.into_iter().flat_map(explain::split_codes).collect();
            }
        }
        let matches = definition.get_matches_from(arguments);
        let arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(file) = arguments.show.files.first() {
            refuse_misspelt_subcommand(file);
        }
        arguments
    }

    pub fn definition() -> clap::Command {
        Self::command().term_width(Screen::stdout().width.unwrap_or(HELP_WIDTH))
    }
}

fn find_subcommand(definition: &clap::Command, arguments: &[OsString]) -> Option<usize> {
    // In `--match get`, the word is the option's value.
    let is_a_value = |position: usize| {
        let before = definition.clone().try_get_matches_from(&arguments[..position]);
        before.is_err_and(|error| error.kind() == ErrorKind::InvalidValue)
    };
    for (position, word) in arguments.iter().enumerate().skip(1) {
        if word == "--" || (position == 1 && word == "help") {
            break;
        }
        if definition.find_subcommand(word).is_some() && (position == 1 || !is_a_value(position)) {
            return Some(position);
        }
    }
    None
}

/// `clinfo-gen docter` names no file, and was not meant to.
fn refuse_misspelt_subcommand(file: &Path) {
    let word = file.to_string_lossy();
    if file.exists() || !word.chars().all(char::is_alphabetic) {
        return;
    }
    // Without the argument FILE, clap names the nearest subcommands.
    Command::augment_subcommands(clap::Command::new("clinfo-gen"))
        .get_matches_from(["clinfo-gen", &word]);
}

#[test]
fn the_definition_is_consistent() {
    Arguments::definition().debug_assert();
}

/// An option that gains a default value must get the same one in its struct's `Default`.
#[test]
fn no_arguments_mean_the_same_without_the_parser() {
    let definition = Arguments::definition();
    let options = definition.get_arguments().filter(|option| option.get_action().takes_values());
    let with_default = options.filter(|option| !option.get_default_values().is_empty());
    assert_eq!(Vec::from_iter(with_default.map(clap::Arg::get_id)), ["timeout"]);
}
