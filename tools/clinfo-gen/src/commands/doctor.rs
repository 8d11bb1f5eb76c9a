//! `doctor`: whether the devices work, and if not, why.

use crate::options::Selection;
use crate::output::{Output, Screen, Stop};
use crate::source::{Request, SourceOptions};
use cl_doctor::Diagnosis;
use std::ffi::OsString;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  # Does my GPU work, and if not, why?
  clinfo-gen doctor --filter gpu
  # Why does this program find no device?
  clinfo-gen doctor -- python3 train.py
  # A report for a bug tracker
  clinfo-gen doctor --format markdown";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Doctor {
    /// A dump or a saved report to judge, as with --from
    #[arg(value_name = "FILE", conflicts_with_all = ["sample", "or_sample"])]
    files: Vec<PathBuf>,

    /// Run this program, and judge OpenCL as it sees it
    #[arg(last = true, value_name = "PROGRAM")]
    #[arg(conflicts_with_all = ["files", "from", "sample", "or_sample"])]
    program: Vec<OsString>,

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
    pub fn run(mut self, screen: Screen) -> Result<Output, Stop> {
        self.source.from.append(&mut self.files);
        let mut request = Request::new(self.selection.selector()?, self.all);
        request.test_kernel = !self.no_run;
        request.is_diagnosis = true;
        let diagnosis = self.diagnose(&request)?;
        let format = if self.json { Some(Format::Json) } else { self.format };
        let text = match format {
            Some(Format::Json) => diagnosis.to_json(),
            Some(Format::Markdown) => diagnosis.to_markdown(),
            None if self.verbose => screen.render(diagnosis.verbose()),
            None => screen.render(&diagnosis),
        };
        Ok(Output::answer(diagnosis.is_healthy(), text))
    }

    fn diagnose(&self, request: &Request) -> Result<Diagnosis, Stop> {
        let (collector, selector) = (self.source.live.collector(request)?, &request.selector);
        if !self.program.is_empty() {
            return Ok(Diagnosis::from_program(&collector, &self.program, selector)?);
        }
        let source = self.source.one()?;
        let whole = source.open(request)?.whole;
        Ok(if source.gave_this_machine(&whole) {
            Diagnosis::from_this_machine(&collector, whole, selector)?
        } else {
            Diagnosis::from_dump(whole, selector)
        })
    }
}
