//! `explain`: what a key, an error code or an extension is.

use crate::options::{self, Json, KeyName};
use crate::output::{Output, Screen, Stop};

const EXAMPLES: &str = "\
Examples:
  # A key, by its name or its number
  clinfo-gen explain max_mem_alloc_size
  clinfo-gen explain 0x1002
  # An error code
  clinfo-gen explain -30
  # An extension, with its keys
  clinfo-gen explain cl_khr_device_uuid
  # Whatever is about this
  clinfo-gen explain free memory";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args = options::ignored())]
pub struct Explain {
    /// The name or number of a key, error code, constant or extension, a part of a name, or words
    #[arg(value_parser = KeyName, hide_possible_values = true, allow_negative_numbers = true)]
    #[arg(required = true)]
    key: Vec<String>,

    #[command(flatten)]
    json: Json,
}

impl Explain {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let found = cl_query::explain(&self.key.join(" "))?;
        Ok(Output::done(if self.json.is_wanted() { found.to_json() } else { screen.render(found) }))
    }
}
