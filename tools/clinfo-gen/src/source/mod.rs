//! Where inventories come from: this machine, the sample, a file or many files.

mod files;
mod live;
pub mod notices;

use crate::output::{Status, Stop, say};
use cl_machine::{Backend, Inventory, Origin};
pub use files::{Files, Tally};
pub use live::{Live, Request, seconds};
pub use notices::NO_DEVICE;
use std::path::PathBuf;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Source")]
pub struct SourceOptions {
    /// Read a dump or a saved report; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sample", "or_sample"])]
    pub from: Vec<PathBuf>,

    /// Read the bundled recording of a GPU
    #[arg(long, conflicts_with = "or_sample")]
    sample: bool,

    /// Read the bundled recording only if this machine has no device
    #[arg(long, hide_short_help = true)]
    or_sample: bool,

    #[command(flatten)]
    pub live: Live,
}

/// One machine.
pub enum Source {
    Live(Live),
    LiveOrSample(Live),
    Sample,
    File(PathBuf),
}

pub struct Opened {
    /// The machine before any selection.
    pub whole: Inventory,
    /// `HasGaps` after a fault, and else `No` if the selector takes nothing.
    pub status: Status,
    pub has_match: bool,
}

impl SourceOptions {
    /// The help of `--from`, for a subcommand that calls `many`.
    pub fn taking_many(from: clap::Arg) -> clap::Arg {
        from.value_name("SOURCE").help(
            "Read a dump, a saved report or a folder of them; may be repeated; - is standard input",
        )
    }

    /// Adds a file or a folder that was named without `--from`.
    pub fn add(&mut self, path: PathBuf) -> Result<(), Stop> {
        if self.sample || self.or_sample {
            return Err(Stop::unusable(format!(
                "{} cannot be used with the sample",
                path.display()
            )));
        }
        self.from.push(path);
        Ok(())
    }

    /// The files, if `--from` is repeated or names a folder.
    pub fn many(&self) -> Result<Option<Files>, Stop> {
        if self.names_many() { Files::find(&self.from).map(Some) } else { Ok(None) }
    }

    pub fn one(&self) -> Result<Source, Stop> {
        if self.names_many() {
            return Err(Stop::unusable(
                "this shows one machine, so it takes no folder and no second --from or FILE; \
                 for many, use list, doctor, get, check, diff or compare",
            ));
        }
        Ok(match self.from.first() {
            Some(path) => Source::File(path.clone()),
            None if self.sample => Source::Sample,
            None if self.or_sample => Source::LiveOrSample(self.live.clone()),
            None => Source::Live(self.live.clone()),
        })
    }

    fn names_many(&self) -> bool {
        self.from.len() > 1 || self.from.iter().any(|path| path.is_dir())
    }
}

impl Source {
    /// Takes the inventory, and tells stderr of its faults and of a selector that takes nothing.
    pub fn open(&self, request: &Request) -> Result<Opened, Stop> {
        let whole = self.inventory(request)?;
        if whole.origin == Origin::Sample {
            say("showing the bundled sample, not this machine");
        }
        notices::say_faults(&whole);
        if let Some(notice) = notices::undecided(&whole, &request.selector) {
            say(&notice);
        }
        notices::say_why_backends_are_empty(&whole, &self.backends(request));
        let has_match = request.selector.is_empty() || whole.pick(&request.selector).is_some();
        if !has_match && !request.is_diagnosis {
            notices::say_nothing_matches(&whole);
        }
        let status = Status::of_listing(whole.has_gaps(), has_match);
        Ok(Opened { whole, status, has_match })
    }

    /// Whether `opened` is the machine that we run on, and no recording.
    pub fn gave_this_machine(&self, opened: &Inventory) -> bool {
        matches!(self, Source::Live(_) | Source::LiveOrSample(_)) && opened.origin == Origin::Live
    }

    /// The other backends whose devices the user expects.
    fn backends(&self, request: &Request) -> Vec<Backend> {
        match self {
            Source::Live(live) | Source::LiveOrSample(live) => live.backends(&request.selector),
            Source::Sample | Source::File(_) => request.selector.backends().collect(),
        }
    }

    fn inventory(&self, request: &Request) -> Result<Inventory, Stop> {
        match self {
            Source::Live(live) => Ok(live.collector(request)?.collect()?),
            Source::LiveOrSample(live) => {
                let machine = live.collector(request)?.collect()?;
                if machine.devices().next().is_some() {
                    return Ok(machine);
                }
                notices::say_faults(&machine);
                say("this machine has no OpenCL device; `clinfo-gen doctor` says why");
                Ok(sample(request))
            }
            Source::Sample => Ok(sample(request)),
            Source::File(path) => {
                let inventory = files::read(path)?;
                if let Some(import) = &inventory.import {
                    say(&format!("{}: {import}", path.display()));
                }
                Ok(inventory)
            }
        }
    }
}

/// The sample, with no more than this machine would have been asked.
fn sample(request: &Request) -> Inventory {
    let mut sample = Inventory::sample();
    sample.retain(&request.kinds);
    sample
}
