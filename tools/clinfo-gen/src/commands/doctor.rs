//! `doctor`: whether the devices work, and if not, why.

use crate::options::Selection;
use crate::output::{Output, Screen, Stop};
use crate::source::{Request, Source, SourceOptions};
use cl_doctor::Diagnosis;
use cl_machine::Origin;

const EXAMPLES: &str = "\
Examples:
  # Does my GPU work, and if not, why?
  clinfo-gen doctor --filter gpu
  # A report for a bug tracker
  clinfo-gen doctor --format markdown";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Doctor {
    /// Also make one object of each kind on each selected device
    #[arg(short, long)]
    all: bool,

    /// Run no test kernel, and make no context
    #[arg(long, conflicts_with = "all")]
    no_run: bool,

    /// Show every note in full
    #[arg(short, long)]
    verbose: bool,

    /// Print the findings as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print in this format
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Json,
}

impl Doctor {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let mut request = Request::new(self.selection.selector()?, self.all);
        request.test_kernel = !self.no_run;
        request.is_diagnosis = true;
        let source = self.source.one()?;
        let whole = source.open(&request)?.whole;
        let diagnosis = match &source {
            Source::Live(live) | Source::LiveOrSample(live) if whole.origin == Origin::Live => {
                Diagnosis::from_this_machine(&live.collector(&request)?, whole, &request.selector)?
            }
            _ => Diagnosis::from_dump(whole, &request.selector),
        };
        let format = if self.json { Some(Format::Json) } else { self.format };
        let text = match format {
            Some(Format::Json) => diagnosis.to_json(),
            Some(Format::Markdown) => diagnosis.to_markdown(),
            None if self.verbose => screen.render(diagnosis.verbose()),
            None => screen.render(&diagnosis),
        };
        Ok(Output::answer(diagnosis.is_healthy(), text))
    }
}
