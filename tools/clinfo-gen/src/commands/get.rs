//! `get`: bare values, for scripts and spreadsheets.

use crate::options::{Json, KeyName, Selection};
use crate::output::{Output, Status, Stop, say};
use crate::source::{NO_DEVICE, Opened, Request, SourceOptions};
use cl_inventory::query;

#[derive(clap::Args)]
pub struct Get {
    /// A C name in any letter case, with or without CL_DEVICE_ or CL_PLATFORM_
    #[arg(value_parser = KeyName, hide_possible_values = true)]
    key: String,

    #[arg(short, long, hide = true)]
    all: bool,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

impl Get {
    pub fn run(&self) -> Result<Output, Stop> {
        let property = self.key.parse()?;
        let request = Request::new(self.selection.selector()?, self.all);
        let Opened { whole, status, has_match } = self.source.one()?.open(&request)?;
        if !has_match {
            return Ok(Output { text: String::new(), status });
        }
        let selected = whole.select(&request.selector);
        let values = query::get(&selected, property);
        values.failures().for_each(|failure| say(&failure));
        if selected.devices().next().is_none() {
            say(NO_DEVICE);
        }
        let text = if self.json.is_wanted() { values.to_json() } else { values.to_string() };
        Ok(Output { text, status: if values.is_empty() { status.max(Status::No) } else { status } })
    }
}
