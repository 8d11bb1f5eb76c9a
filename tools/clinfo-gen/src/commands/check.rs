//! `check`: whether devices meet some requirements.

use super::operands::is_source;
use crate::options::{Json, Selection};
use crate::output::{self, Output, Screen, Status, Stop};
use crate::source::{Request, SourceOptions, Tally};
use cl_machine::{Inventory, Kind, Origin};
use cl_query::{Condition, Requirements, Verdict};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Far more than any list of requirements, with its comments.
const MAX_FILE_KIB: u64 = 256;

const SHORT_HELP: &str = "\
Examples:
  clinfo-gen check 'type == gpu' 'global_mem_size >= 8GiB' cl_khr_fp64
  clinfo-gen check --failing 'version >= 3.0 or name ~ Radeon' reports/

--help has every kind of condition.";

const CONDITIONS_AND_EXAMPLES: &str = "\
Conditions:
  NAME             an extension, feature or boolean key
  KEY == VALUE     also !=
  KEY >= VALUE     also <, <= and >: numbers and versions
  KEY >= KEY/4     another key, or a fraction of it
  KEY has A,B      a list or flags with all of these
  KEY is unique    a list in which nothing comes twice
  KEY ~ REGEX      also !~
  not A            the opposite
  A or B           either one
  A and B          both; and binds tighter than or
  image_format has ORDER,TYPE[,IMAGE][,ACCESS]

Examples:
  # Is there a GPU that my program can use?
  clinfo-gen check 'type == gpu' 'global_mem_size >= 8GiB'
  # The same, with the conditions in a file
  clinfo-gen check --require opencl.txt
  # Do all eight GPUs compute?
  clinfo-gen check -q --run --filter gpu --count 8
  # Which of my users' machines lack fp16?
  clinfo-gen check --failing cl_khr_fp16 reports/";

#[derive(clap::Args)]
#[command(after_help = SHORT_HELP, after_long_help = CONDITIONS_AND_EXAMPLES, mut_arg("from", SourceOptions::taking_many))]
pub struct Check {
    /// A device qualifies if it meets all of these. A file or a folder is read as by --from
    #[arg(value_name = "CONDITION")]
    conditions: Vec<String>,

    /// More conditions, one on each line of a file; # starts a comment
    #[arg(long, value_name = "FILE")]
    require: Vec<PathBuf>,

    /// A device must also run a test kernel, and get the right result
    #[arg(long)]
    run: bool,

    /// A device must also not fail to build a kernel
    #[arg(short, long)]
    all: bool,

    /// How many devices must qualify, at least
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

    /// All selected devices must qualify, and there must be one
    #[arg(long)]
    every: bool,

    /// List only the machines that fail, and not those that pass or are unknown
    #[arg(long)]
    failing: bool,

    /// Print nothing: the exit status is the answer
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    json: Json,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

impl Check {
    pub fn run(mut self, screen: Screen) -> Result<Output, Stop> {
        if self.quiet {
            output::say_only_errors();
        }
        let conditions = self.conditions_and_sources()?;
        let requirements = self.requirements(conditions)?;
        let mut request = Request::new(self.selection.selector()?, self.all);
        // A driver's cache can serve the kernel of `--all`, but not the test kernel.
        request.test_kernel = self.run || self.all;
        if !self.all && requirements.conditions.iter().any(Condition::needs_image_formats) {
            request.kinds.push(Kind::ImageFormats);
        }

        let mut verdict = Verdict::new(requirements);
        if self.failing {
            verdict.show_only_failing();
        }
        let (mut is_unreliable, mut is_sample) = (false, false);
        let mut check = |file: Option<&str>, machine: Inventory| {
            is_unreliable |= machine.provisional || machine.has_unblamed_fault();
            is_sample |= machine.origin == Origin::Sample && file.is_none();
            verdict.add(file, &machine.select(&request.selector));
        };
        let mut tally = Tally { read: 1, ..Tally::default() };
        if let Some(files) = self.source.many()? {
            tally = files.read_each(&request.selector, |name, machine| check(Some(name), machine));
        } else {
            check(None, self.source.one()?.open(&request)?.whole);
        }
        verdict.add_unreadable(tally.unreadable);

        let status = if tally.unreadable > 0 {
            Status::Unusable
        } else if !verdict.passed() {
            Status::No
        } else if is_unreliable {
            // A program may never get as far as these devices, so a gate must not open.
            Status::HasGaps
        } else {
            Status::Done
        };
        if self.quiet {
            return Ok(Output::nothing(status));
        }
        let text = if self.json.is_wanted() {
            verdict.to_json()
        } else if is_sample {
            format!("{}\n{}", Origin::SAMPLE_NOTICE, screen.render(&verdict))
        } else {
            screen.render(&verdict)
        };
        Ok(Output { text, status, is_result: tally.read > 0 })
    }

    /// The conditions among the arguments. The files and folders among them become sources.
    fn conditions_and_sources(&mut self) -> Result<Vec<Condition>, Stop> {
        let (mut conditions, mut paths) = (Vec::new(), Vec::new());
        for word in &self.conditions {
            // A condition wins over a file of the same name, so that no file can open a gate.
            match word.parse::<Condition>() {
                Ok(condition) if !(condition.has_stray_word() && is_source(word)) => {
                    conditions.push(condition);
                }
                Err(cause) if !is_source(word) => return Err(cause.into()),
                _ => paths.push(PathBuf::from(word)),
            }
        }
        // Those in between come from a pattern such as `reports/*`, and may be thousands.
        if let Some(path) =
            [paths.first(), paths.last()].into_iter().flatten().find(|path| holds_conditions(path))
        {
            let name = path.display();
            return Err(Stop::unusable(format!("{name} holds conditions; write --require {name}")));
        }
        paths.into_iter().try_for_each(|path| self.source.add(path))?;
        Ok(conditions)
    }

    fn requirements(&self, conditions: Vec<Condition>) -> Result<Requirements, Stop> {
        let mut requirements = Requirements::default();
        for path in &self.require {
            let name = path.to_string_lossy();
            let text = read_text(path)
                .map_err(|cause| Stop::unusable(format!("cannot read {name}: {cause}")))?;
            requirements.conditions.extend(Condition::parse_lines(&name, &text)?);
        }
        requirements.conditions.extend(conditions);
        requirements.must_run = self.run;
        requirements.must_build = self.all;
        requirements.count = self.count as usize;
        requirements.every = self.every;
        Ok(requirements)
    }
}

fn holds_conditions(path: &Path) -> bool {
    // A pipe can be read only once.
    let is_plain_file = path.is_file() && path.as_os_str() != "-";
    let text = if is_plain_file { read_text(path).ok() } else { None };
    let conditions = text.and_then(|text| Condition::parse_lines("", &text).ok());
    conditions.is_some_and(|conditions| !conditions.iter().any(Condition::has_stray_word))
}

/// `-` is standard input.
fn read_text(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    file.take(MAX_FILE_KIB * 1024 + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_KIB * 1024 {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_KIB} KiB")));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into()),
        _ => Err(io::Error::other("it is not UTF-8; save it as UTF-8")),
    }
}
