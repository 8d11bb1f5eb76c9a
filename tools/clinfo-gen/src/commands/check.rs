//! `check`: whether devices meet some requirements.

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

const CONDITIONS_AND_EXAMPLES: &str = "\
Conditions:
  NAME             an extension, feature or boolean key
  KEY == VALUE     also !=
  KEY >= VALUE     also <, <= and >: numbers and versions
  KEY has A,B      a list or flags with all of these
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
  # Which of my users' devices lack fp16?
  clinfo-gen check cl_khr_fp16 --from reports/";

#[derive(clap::Args)]
#[command(after_help = CONDITIONS_AND_EXAMPLES, mut_arg("from", SourceOptions::taking_many))]
pub struct Check {
    /// A device qualifies if it meets all of these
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
    pub fn run(&self, screen: Screen) -> Result<Output, Stop> {
        if self.quiet {
            output::say_only_errors();
        }
        let requirements = self.requirements()?;
        let mut request = Request::new(self.selection.selector()?, self.all);
        // A driver's cache can serve the kernel of `--all`, but not the test kernel.
        request.test_kernel = self.run || self.all;
        if !self.all && requirements.conditions.iter().any(Condition::needs_image_formats) {
            request.kinds.push(Kind::ImageFormats);
        }

        let mut verdict = Verdict::new(requirements);
        let (mut is_unreliable, mut is_sample) = (false, false);
        let mut check = |file: Option<&str>, machine: Inventory| {
            is_unreliable |= machine.provisional || machine.has_unblamed_fault();
            is_sample |= machine.origin == Origin::Sample && file.is_none();
            verdict.add(file, &machine.select(&request.selector));
        };
        let mut tally = Tally { read: 1, ..Tally::default() };
        if let Some(files) = self.source.many()? {
            tally = files.read_each(|name, machine| check(Some(name), machine));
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

    fn requirements(&self) -> Result<Requirements, Stop> {
        let mut requirements = Requirements::default();
        for path in &self.require {
            let name = path.to_string_lossy();
            let text = read_text(path)
                .map_err(|cause| Stop::unusable(format!("cannot read {name}: {cause}")))?;
            requirements.conditions.extend(Condition::parse_lines(&name, &text)?);
        }
        for text in &self.conditions {
            requirements.conditions.push(text.parse()?);
        }
        requirements.must_run = self.run;
        requirements.must_build = self.all;
        requirements.count = self.count as usize;
        requirements.every = self.every;
        Ok(requirements)
    }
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
