//! `explain`: what a key, an error code or an extension is.

use crate::options::{self, Json, KeyName};
use crate::output::{Output, Screen, Stop};
use cl_inventory::query;

const EXAMPLES: &str = "\
Examples:
  # A key, by its name or its number
  clinfo-gen explain max_mem_alloc_size
  clinfo-gen explain 0x1002
  # An error code
  clinfo-gen explain -30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args = options::ignored())]
pub struct Explain {
    /// A key's name or a part of it, a number, an error code or an extension
    #[arg(value_parser = KeyName, hide_possible_values = true, allow_negative_numbers = true)]
    key: String,

    #[command(flatten)]
    json: Json,
}

impl Explain {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let found = query::explain(&self.key)?;
        Ok(Output::done(if self.json.is_wanted() { found.to_json() } else { screen.render(found) }))
    }
}
