//! `diff`: what changed between dumps, or which machines differ from the rest.

use crate::options::{Json, Selection};
use crate::output::{Output, Screen, Status, Stop};
use crate::source::{Files, Live};
use cl_inventory::query::Comparison;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Diff {
    /// Two dumps or more, or folders of them
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,

    /// Include the keys that vary between runs, or identify one card
    #[arg(short, long)]
    all: bool,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    live: Live,
}

impl Diff {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let files = Files::find(&self.sources)?;
        if files.len() < 2 {
            return Err(Stop::unusable("diff needs two dumps or more, or a folder of .json files"));
        }
        let selector = self.selection.selector()?;
        let mut comparison = if self.all { Comparison::of_every_key() } else { Comparison::new() };
        let mut has_match = selector.is_empty();
        let tally = files.read_each(|name, machine| {
            let selected = machine.select(&selector);
            has_match |= selected.devices().next().is_some();
            comparison.add(name, &selected);
        });
        if tally.read < 2 {
            return Ok(Output { text: String::new(), status: Status::Unusable });
        }
        if !has_match {
            return Err(Stop::no("no device in any dump matches the selection"));
        }
        let text =
            if self.json.is_wanted() { comparison.to_json() } else { screen.render(&comparison) };
        let status = if comparison.all_equal() { Status::Done } else { Status::No };
        Ok(Output { text, status: tally.status(status) })
    }
}
