//! `explain`: what a key, an error code or an extension is.

use crate::options::{self, Json, KeyName};
use crate::output::{Output, Screen, Stop};
use cl_query::{Export, Topic};
use std::ffi::OsString;

const EXAMPLES: &str = "\
Examples:
  # A key, by its name or its number
  clinfo-gen explain max_mem_alloc_size
  clinfo-gen explain 0x1002
  # Error codes
  clinfo-gen explain -30 -5
  # An extension or a command, with its keys
  clinfo-gen explain cl_khr_device_uuid
  clinfo-gen explain clGetKernelInfo
  # A finding of doctor
  clinfo-gen explain node-closed
  # Whatever is about this
  clinfo-gen explain free memory
  # The whole table, for other programs
  clinfo-gen explain --all --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args = options::ignored(), mut_arg("all", shown))]
pub struct Explain {
    /// Names or numbers of keys, error codes, constants or extensions; a part of a name; or words
    #[arg(value_parser = KeyName, hide_possible_values = true, allow_negative_numbers = true)]
    #[arg(required_unless_present = "all")]
    key: Vec<String>,

    #[command(flatten)]
    json: Json,
}

impl Explain {
    /// `definition` is the whole command line.
    pub fn run(&self, screen: Screen, definition: &clap::Command) -> Result<Output, Stop> {
        let is_json = self.json.is_wanted();
        if self.key.is_empty() {
            let all = Export::from_table();
            return Ok(Output::done(if is_json { all.to_json() } else { screen.render(all) }));
        }
        let found = cl_query::explain_with(&self.key.join(" "), topics(definition))?;
        Ok(Output::done(if is_json { found.to_json() } else { screen.render(found) }))
    }
}

fn shown(all: clap::Arg) -> clap::Arg {
    all.hide(false).help("With no KEY: every key, error code, constant, extension and feature")
}

fn topics(definition: &clap::Command) -> Vec<Topic> {
    let findings = cl_doctor::Id::all().map(|id| Topic::finding(id.name(), id.meaning()));
    let subcommands = definition.get_subcommands().filter_map(|subcommand| {
        Some(Topic::subcommand(subcommand.get_name(), &format!("{}.", subcommand.get_about()?)))
    });
    findings.chain(subcommands).collect()
}

/// Cuts `-30,-5` into numbers, as the parser would take the whole for options.
pub fn split_codes(argument: OsString) -> Vec<OsString> {
    let text = argument.to_string_lossy();
    let codes = Vec::from_iter(text.split([',', ' ']).filter(|code| !code.is_empty()));
    if text.starts_with('-') && codes.iter().all(|code| code.parse::<i64>().is_ok()) {
        return codes.into_iter().map(Into::into).collect();
    }
    vec![argument]
}
