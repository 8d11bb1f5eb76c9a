//! `compare`: devices side by side.

use crate::options::Selection;
use crate::output::{Output, Screen, Status, Stop, say};
use crate::source::{Files, Live, NO_DEVICE, Request, Source};
use cl_machine::{Kind, Selector};
use cl_query::{Common, Comparison};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  # The devices of this machine
  clinfo-gen compare
  # A saved dump and a pasted report beside this machine
  clinfo-gen compare h200.json radeon.txt --live
  # What can a program assume on all of its users' GPUs?
  clinfo-gen compare reports/ --filter gpu --common
  # A folder of dumps, as a web page
  clinfo-gen compare dumps/ --format html -o all.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Dumps, reports or folders of them; with none, this machine
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// Add this machine's devices after those of the sources
    #[arg(long = "live")]
    adds_live: bool,

    /// Show every row, and not only those that differ
    #[arg(short, long)]
    all: bool,

    /// Show what all the devices offer: the weakest of each limit, and how many have each extension
    #[arg(long)]
    common: bool,

    /// Name the files in Markdown and HTML, which otherwise number them
    #[arg(long)]
    file_names: bool,

    /// Print the table as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print in this format
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    live: Live,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Html,
    Markdown,
    Json,
}

impl Compare {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let selector = self.selection.selector()?;
        let mut table = if self.all { Comparison::with_every_row() } else { Comparison::new() };
        if self.file_names {
            table.show_file_names();
        }
        let mut status = self.add_files(&mut table, &selector)?;
        if self.adds_live || self.sources.is_empty() {
            status = status.max(self.add_this_machine(&mut table, &selector)?);
        }
        if table.is_empty() {
            let cause = if !selector.is_empty() {
                "no device matches the selection"
            } else if self.sources.is_empty() {
                NO_DEVICE
            } else {
                "the sources have no device to compare"
            };
            say(cause);
            status = status.max(if selector.is_empty() { Status::Done } else { Status::No });
        }
        let format = if self.json { Some(Format::Json) } else { self.format };
        let text = match (format, self.common.then(|| Common::new(&table))) {
            (Some(Format::Json), Some(common)) => common.to_json(),
            (Some(Format::Json), None) => table.to_json(),
            _ if table.is_empty() => String::new(),
            (Some(Format::Html), Some(common)) => common.to_html(),
            (Some(Format::Html), None) => table.to_html(),
            (Some(Format::Markdown), Some(common)) => common.to_markdown(),
            (Some(Format::Markdown), None) => table.to_markdown(),
            (None, Some(common)) => screen.render(&common),
            (None, None) => screen.render(&table),
        };
        Ok(Output { text, status, is_result: !table.is_empty() })
    }

    fn add_files(&self, table: &mut Comparison, selector: &Selector) -> Result<Status, Stop> {
        let mut added = Ok(());
        let tally = Files::find(&self.sources)?.read_each(selector, |name, machine| {
            if added.is_ok() {
                added = table.add(Some(name), &machine.select(selector));
            }
        });
        added?;
        for (position, name, cause) in &tally.failures {
            table.add_unreadable(*position, name, cause);
        }
        Ok(tally.status(Status::Done))
    }

    fn add_this_machine(
        &self,
        table: &mut Comparison,
        selector: &Selector,
    ) -> Result<Status, Stop> {
        let mut request = Request::new(selector.clone(), false);
        request.kinds.push(Kind::ImageFormats);
        let machine = Source::Live(self.live.clone()).open(&request)?.whole;
        let status = if machine.has_gaps() { Status::HasGaps } else { Status::Done };
        table.add(None, &machine.select(selector))?;
        Ok(status)
    }
}
