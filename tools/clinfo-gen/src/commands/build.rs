//! `build`: whether the user's own kernels build on each device, and what they cost there.

use crate::options::{Json, Selection};
use crate::output::{Output, Screen, Status, StatusLine, Stop, say};
use crate::source::{NO_DEVICE, notices, seconds};
use cl_build::{Define, Options, Report, Source};
use cl_collect::Collector;
use cl_machine::Kind;
use cl_query::Condition;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const EXAMPLES: &str = "\
Examples:
  # Does it build on every device, and what does each kernel cost?
  clinfo-gen build blur.cl -D RADIUS=4
  # Can every kernel have 256 work-items on my GPUs?
  clinfo-gen build *.cl --filter gpu --check 'CL_KERNEL_WORK_GROUP_SIZE >= 256'
  # Fail on warnings
  clinfo-gen build blur.cl --options '-cl-std=CL1.2 -Werror'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    #[arg(value_name = "FILE", required = true)]
    #[arg(help = format!(
        "OpenCL C or SPIR-V, each a program of its own of at most {} MiB; - is standard input",
        Source::MAX_MIB
    ))]
    files: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<Define>,

    /// Look for headers here, after the file's own folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,

    /// More options for the compiler
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Vec<String>,

    /// Show and check only this kernel, which must exist; may be repeated
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,

    /// Every kernel must meet this condition, written as for check; may be repeated
    #[arg(long = "check", value_name = "CONDITION")]
    checks: Vec<String>,

    /// Also show every key of the programs, kernels and arguments, and whole logs
    #[arg(short, long)]
    all: bool,

    /// How many builds run at once [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(help = format!(
        "How long one driver call may take [default: {} in a build, and else {}]",
        Options::DEFAULT_TIMEOUT.as_secs(),
        Collector::DEFAULT_TIMEOUT.as_secs()
    ))]
    timeout: Option<Duration>,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,
}

impl Build {
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        let (options, selector) = (self.build_options()?, self.selection.selector()?);
        let sources = self.files.iter().map(|path| Source::read(path));
        let sources = sources.collect::<io::Result<Vec<_>>>()?;
        let mut kinds = Kind::BASIC.to_vec();
        if options.checks.iter().any(Condition::needs_image_formats) {
            kinds.push(Kind::ImageFormats);
        }
        let collector = Collector::new()
            .isolated_in_this_program()
            .timeout(self.timeout.unwrap_or(Collector::DEFAULT_TIMEOUT))
            .kinds(&kinds)
            .objects_on(selector.clone());

        let (mut line, start) = (StatusLine::new(), Instant::now());
        line.show("listing the devices");
        let report = Report::new(&collector, &sources, &options, &mut |done, total| {
            line.show(&format!("{done} of {total} builds done, {} s", start.elapsed().as_secs()));
        });
        line.erase();
        let report = report?;

        notices::say_faults(&report.machine);
        notices::say_what_layers_did(&report.machine);
        if !report.has_devices() && selector.is_empty() {
            say(NO_DEVICE);
        } else if !report.has_devices() {
            notices::say_nothing_matches(&report.machine);
        }
        let text = if self.json.is_wanted() { report.to_json() } else { screen.render(&report) };
        let status = Status::of_listing(report.has_faults(), report.passed());
        Ok(Output { text, status, is_result: report.has_devices() })
    }

    /// A compiler's `-o` is its product, and ours is the report, which must not replace a source.
    pub fn refuse_to_overwrite(&self, output: &Path) -> Result<(), Stop> {
        let Ok(output) = output.canonicalize() else { return Ok(()) };
        match self.files.iter().find(|file| file.canonicalize().is_ok_and(|file| file == output)) {
            Some(file) => {
                Err(Stop::unusable(format!("-o would replace {} with the report", file.display())))
            }
            None => Ok(()),
        }
    }

    fn build_options(&self) -> Result<Options, Stop> {
        let checks = self.checks.iter().map(|text| Condition::parse_for_kernel(text));
        let (usual, compiler_options) = (Options::default(), self.options.join(" "));
        // PoCL crashes on these.
        if let Some(last @ ("-I" | "-D")) = compiler_options.split_whitespace().next_back() {
            return Err(Stop::unusable(format!("in --options, {last} needs a value")));
        }
        Ok(Options {
            defines: self.defines.clone(),
            include_folders: self.include_folders.clone(),
            compiler_options,
            kernels: self.kernels.clone(),
            checks: checks.collect::<Result<_, _>>()?,
            all: self.all,
            timeout: self.timeout.unwrap_or(usual.timeout),
            jobs: self.jobs.map_or(usual.jobs, usize::from),
        })
    }
}
