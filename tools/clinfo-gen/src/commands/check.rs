//! `check`: whether devices meet some conditions.

use crate::options::{Json, Selection};
use crate::output::{Output, Screen, Status, Stop, labelled};
use crate::source::{Request, SourceOptions};
use cl_inventory::query::{self, Condition};

#[derive(clap::Args)]
pub struct Check {
    /// Such as 'global_mem_size >= 8GiB', 'type == gpu', 'name ~ h200' or cl_khr_fp64
    #[arg(value_name = "CONDITION")]
    conditions: Vec<String>,

    /// How many devices must qualify, at least
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

    /// Also make one object of each kind
    #[arg(short, long)]
    all: bool,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

impl Check {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let mut conditions: Vec<Condition> = Vec::new();
        for text in &self.conditions {
            conditions.push(text.parse()?);
        }
        let request = Request::new(self.selection.selector()?, self.all);
        let selected = self.source.one()?.open(&request)?.whole.select(&request.selector);
        let verdict = query::check(&selected, &conditions, self.count as usize);
        let text = if self.json.is_wanted() {
            verdict.to_json()
        } else {
            labelled(&selected, screen.render(&verdict))
        };
        // No program would get as far as these devices, so a gate must not open.
        if verdict.passed() && selected.provisional {
            return Ok(Output { text, status: Status::HasGaps });
        }
        Ok(Output::answer(verdict.passed(), text))
    }
}
