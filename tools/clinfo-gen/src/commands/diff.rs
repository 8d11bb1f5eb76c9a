//! `diff`: what changed between dumps, or which machines differ from the rest.

use crate::options::{Json, KeyName, Selection};
use crate::output::{Output, Screen, Status, Stop, say};
use crate::source::{Files, Live, Request, Source};
use cl_machine::{Inventory, Selector};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  # What did the upgrade change?
  clinfo-gen diff before.json --live
  # Fail only if it took something away
  clinfo-gen diff before.json --live --lost
  # Which nodes are not like the others?
  clinfo-gen diff fleet/ --ignore driver_version";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// Dumps, saved reports or folders of them; - is standard input
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,

    /// Add this machine, as the last
    #[arg(long)]
    live: bool,

    /// Count only what the first has and another lacks: a device, an extension, a higher limit
    #[arg(long)]
    lost: bool,

    /// Leave this key out; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    #[arg(value_parser = KeyName, hide_possible_values = true)]
    ignore: Vec<String>,

    /// Include the keys that vary between runs, or identify one card
    #[arg(short, long)]
    all: bool,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    this_machine: Live,
}

impl Diff {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let mut comparison = self.comparison()?;
        let selector = self.selection.selector()?;
        let files = Files::find(&self.sources)?.allowing_notes();
        if files.len() + usize::from(self.live) < 2 {
            return Err(Stop::unusable("diff needs two dumps or more, or one and --live"));
        }

        let mut has_match = selector.is_empty();
        let mut has_objects = false;
        let tally = files.read_each(&selector, |name, machine| {
            let selected = machine.select(&selector);
            has_match |= selected.devices().next().is_some();
            has_objects |= selected.devices().any(|device| !device.objects.is_empty());
            comparison.add(name, &selected);
        });
        if tally.read + usize::from(self.live) < 2 {
            return Err(Stop::unusable("fewer than two dumps are left to compare"));
        }
        let mut has_gaps = false;
        if self.live {
            let machine = self.ask_this_machine(&selector, has_objects)?;
            has_gaps = machine.has_gaps();
            has_match |= machine.devices().next().is_some();
            comparison.add("this machine", &machine);
        }

        if !has_match {
            say("no device in any dump matches the selection");
            return Ok(Output::nothing(tally.status(Status::No)));
        }
        let status = if !comparison.all_equal() {
            Status::No
        } else if has_gaps {
            Status::HasGaps
        } else {
            Status::Done
        };
        let text =
            if self.json.is_wanted() { comparison.to_json() } else { screen.render(&comparison) };
        Ok(Output::new(text, tally.status(status)))
    }

    fn comparison(&self) -> Result<cl_query::Diff, Stop> {
        let mut comparison =
            if self.all { cl_query::Diff::with_every_key() } else { cl_query::Diff::new() };
        for key in &self.ignore {
            comparison = comparison.ignoring(key)?;
        }
        Ok(if self.lost { comparison.only_losses() } else { comparison })
    }

    /// It makes objects only if a file has some to compare them with.
    fn ask_this_machine(&self, selector: &Selector, objects: bool) -> Result<Inventory, Stop> {
        let request = Request::new(selector.clone(), objects);
        Ok(Source::Live(self.this_machine.clone()).open(&request)?.whole.select(selector))
    }
}
