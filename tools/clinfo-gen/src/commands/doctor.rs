//! `doctor`: whether the devices work, and if not, why.

use crate::options::Selection;
use crate::output::{Output, Screen, Status, Stop};
use crate::source::{Files, Request, SourceOptions};
use cl_doctor::Diagnosis;
use cl_info::printable;
use cl_machine::json;
use serde::Serialize;
use std::ffi::OsString;
use std::path::PathBuf;

const USAGE: &str = "clinfo-gen doctor [OPTIONS] [FILE]...
       clinfo-gen doctor [OPTIONS] -- <PROGRAM>...";

const EXAMPLES: &str = "\
Examples:
  # Does my GPU work, and if not, why?
  clinfo-gen doctor --filter gpu
  # Why does this program find no device?
  clinfo-gen doctor -- python3 train.py
  # A report for a bug tracker
  clinfo-gen doctor --format markdown";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from", SourceOptions::taking_many))]
#[command(override_usage = USAGE)]
pub struct Doctor {
    /// Dumps, saved reports or folders of them to judge, as with --from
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

#[derive(Serialize)]
struct Many {
    healthy: bool,
    files: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    file: String,
    #[serde(flatten)]
    diagnosis: Diagnosis,
}

impl Doctor {
    pub fn run(mut self, screen: Screen) -> Result<Output, Stop> {
        self.source.from.append(&mut self.files);
        let mut request = Request::new(self.selection.selector()?, self.all);
        request.test_kernel = !self.no_run;
        request.is_diagnosis = true;
        if let Some(files) = self.source.many()? {
            return Ok(self.judge_each(&files.allowing_notes(), &request, screen));
        }
        let diagnosis = self.diagnose(&request)?;
        Ok(Output::answer(diagnosis.is_healthy(), self.render(&diagnosis, screen)))
    }

    fn format(&self) -> Option<Format> {
        if self.json { Some(Format::Json) } else { self.format }
    }

    fn render(&self, diagnosis: &Diagnosis, screen: Screen) -> String {
        match self.format() {
            Some(Format::Json) => diagnosis.to_json(),
            Some(Format::Markdown) => diagnosis.to_markdown(),
            None if self.verbose => screen.render(diagnosis.verbose()),
            None => screen.render(diagnosis),
        }
    }

    /// A report for each file. It is healthy if all are.
    fn judge_each(&self, files: &Files, request: &Request, screen: Screen) -> Output {
        let (mut reports, mut entries, mut healthy) = (Vec::new(), Vec::new(), true);
        let tally = files.read_each(&request.selector, |file, machine| {
            let diagnosis = Diagnosis::from_dump(machine, &request.selector);
            healthy &= diagnosis.is_healthy();
            match self.format() {
                Some(Format::Json) => entries.push(Entry { file: file.into(), diagnosis }),
                // A file's name may be a host's, which a report for sharing leaves out.
                Some(Format::Markdown) => reports.push(self.render(&diagnosis, screen)),
                None => reports.push(format!(
                    "{}\n{}",
                    printable(file),
                    self.render(&diagnosis, screen)
                )),
            }
        });
        let status = tally.status(if healthy { Status::Done } else { Status::No });
        let text = match self.format() {
            Some(Format::Json) => {
                json::pretty(&Many { healthy: status == Status::Done, files: entries })
            }
            _ => reports.join("\n"),
        };
        Output { text, status, is_result: tally.read > 0 }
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
