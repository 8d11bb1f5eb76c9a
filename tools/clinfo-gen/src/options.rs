//! Options that several subcommands share. Those that name a source are in `source`.

use crate::output::{Stop, say};
use crate::source::SourceOptions;
use cl_machine::{Backend, Error, Selector};
use cl_query::Property;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, Args};
use std::ffi::OsStr;

#[derive(Default, Args)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Devices such as gpu, nvidia or opencl:gpu:0
    #[arg(long)]
    filter: Vec<String>,

    /// Devices whose "PLATFORM NAME / DEVICE NAME" has a match
    #[arg(long = "match", value_name = "REGEX")]
    patterns: Vec<String>,

    /// A device by its platform's number and its own
    #[arg(short, long, value_name = "P:D", value_parser = platform_and_device)]
    device: Vec<(usize, usize)>,
}

impl Selection {
    pub fn selector(&self) -> Result<Selector, Stop> {
        let mut selector = Selector::new();
        for &(platform, device) in &self.device {
            selector = selector.device(platform, device);
        }
        for list in &self.filter {
            selector = selector.filter(list).map_err(|cause| refuse_filter(list, &cause))?;
        }
        for pattern in &self.patterns {
            selector = selector.matching(pattern)?;
        }
        for backend in selector.backends().filter(|backend| !Backend::OTHERS.contains(backend)) {
            say(&format!("{} is a backend that OpenCL cannot see", backend.name()));
        }
        Ok(selector)
    }
}

/// Names the option that the text of a wrong filter may have been meant for.
fn refuse_filter(list: &str, cause: &Error) -> Stop {
    let is_a_name =
        !list.trim().is_empty() && list.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
    if platform_and_device(list).is_ok() {
        Stop::unusable(format!("{cause}\nfor a platform's and a device's number, write -d {list}"))
    } else if is_a_name {
        Stop::unusable(format!("{cause}\nto select by name, write --match '(?i){list}'"))
    } else {
        Stop::unusable(cause.to_string())
    }
}

fn platform_and_device(text: &str) -> Result<(usize, usize), &'static str> {
    if let Some((platform, device)) = text.split_once(':')
        && let (Ok(platform), Ok(device)) = (platform.parse(), device.parse())
    {
        return Ok((platform, device));
    }
    Err("expected a platform's and a device's number, such as 0:1")
}

// For a subcommand whose only other format is JSON.
#[derive(Args)]
pub struct Json {
    /// Print the result as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,

    #[arg(long, value_name = "NAME", value_parser = ["json"], hide = true)]
    format: Option<String>,
}

impl Json {
    pub fn is_wanted(&self) -> bool {
        self.json || self.format.is_some()
    }
}

/// For a subcommand that looks at no machine: the options that choose one, hidden. They are
/// accepted so that a wrapper script can pass the same ones to every subcommand.
pub fn ignored() -> Vec<Arg> {
    let all = Arg::new("all").short('a').long("all").action(ArgAction::SetTrue);
    let options = clap::Command::new("ignored").arg(all);
    let options = SourceOptions::augment_args(Selection::augment_args(options));
    options.get_arguments().map(|option| option.clone().hide(true)).collect()
}

/// Takes any text, and offers the keys' names to shells.
#[derive(Clone)]
pub struct KeyName;

impl TypedValueParser for KeyName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Property::all().map(|property| PossibleValue::new(property.short_name()))))
    }
}
