//! `get`: bare values, for scripts and spreadsheets.

use super::operands::is_source;
use crate::options::{KeyName, Selection};
use crate::output::{Output, Status, Stop, say};
use crate::source::{Files, NO_DEVICE, Opened, Request, SourceOptions};
use cl_machine::Selector;
use cl_query::{Column, Values};

const EXAMPLES: &str = "\
Examples:
  # The first GPU's memory, in bytes
  clinfo-gen get global_mem_size --filter gpu:0
  # A table for a spreadsheet
  clinfo-gen get name driver_version global_mem_size --csv
  # Which node runs which driver?
  clinfo-gen get driver_version fleet/
  # Which device has double precision?
  clinfo-gen get filter cl_khr_fp64";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from", SourceOptions::taking_many))]
pub struct Get {
    /// A C name in any letter case, with or without CL_DEVICE_ or CL_PLATFORM_; an extension; or
    /// the word filter. A file or a folder is read as by --from
    #[arg(value_name = "KEY", required = true)]
    #[arg(value_parser = KeyName, hide_possible_values = true)]
    keys: Vec<String>,

    /// Print CSV with a header, in place of rows separated by tabs
    #[arg(long, conflicts_with_all = ["json", "format"])]
    csv: bool,

    /// Print the result as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,

    #[arg(long, value_name = "NAME", hide = true)]
    format: Option<Format>,

    #[arg(short, long, hide = true)]
    all: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    Json,
}

impl Get {
    pub fn run(mut self) -> Result<Output, Stop> {
        let mut columns = Vec::new();
        for word in &self.keys {
            // A key wins over a file of the same name.
            match word.split(',').map(str::parse).collect::<Result<Vec<Column>, _>>() {
                Ok(named) => columns.extend(named),
                Err(_) if is_source(word) => self.source.add(word.into())?,
                Err(cause) => return Err(cause.into()),
            }
        }
        if columns.is_empty() {
            let file = &self.keys[0];
            return Err(Stop::unusable(format!("get needs a key, as in `get name {file}`")));
        }
        let request = Request::new(self.selection.selector()?, self.all);
        let mut values = Values::from_columns(columns);
        let mut status = if let Some(files) = self.source.many()? {
            add_files(&mut values, &files, &request.selector)
        } else {
            let Opened { whole, status, has_match } = self.source.one()?.open(&request)?;
            if !has_match {
                return Ok(Output::nothing(status));
            }
            if whole.devices().next().is_none() {
                say(NO_DEVICE);
            }
            values.add(None, &whole.select(&request.selector));
            status
        };
        for failure in values.failures() {
            say(&failure);
        }
        if values.is_empty() {
            status = status.max(Status::No);
        }
        Ok(Output { text: self.render(&values), status, is_result: !values.is_empty() })
    }

    fn render(&self, values: &Values) -> String {
        if self.csv || self.format == Some(Format::Csv) {
            values.to_csv()
        } else if self.json || self.format == Some(Format::Json) {
            values.to_json()
        } else {
            values.to_string()
        }
    }
}

fn add_files(values: &mut Values, files: &Files, selector: &Selector) -> Status {
    let mut without_a_row = Vec::new();
    let tally = files.read_each(selector, |name, machine| {
        let selected = machine.select(selector);
        if selected.devices().next().is_none() {
            without_a_row.push(name.to_owned());
        }
        values.add(Some(name), &selected);
    });
    let what = if selector.is_empty() { "no device" } else { "no device matches the selection" };
    for name in without_a_row {
        say(&format!("{name}: {what}"));
    }
    tally.status(if tally.has_gaps { Status::HasGaps } else { Status::Done })
}
