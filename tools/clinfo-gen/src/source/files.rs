//! Reading many files side by side, in a stable order and in little memory.

use super::notices;
use crate::output::{Status, Stop, say};
use cl_inventory::Inventory;
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// More would only wait for the one thread that uses what they read.
const MAX_THREADS: usize = 4;

/// The files that were named, with each folder replaced by those in it.
pub struct Files(Vec<PathBuf>);

/// How reading went.
#[derive(Default)]
pub struct Tally {
    pub read: usize,
    pub unreadable: usize,
}

impl Files {
    pub fn find(sources: &[PathBuf]) -> Result<Self, Stop> {
        let mut files = Vec::new();
        for source in sources {
            if source.is_dir() {
                files.extend(files_in(source)?);
            } else {
                files.push(source.clone());
            }
        }
        Ok(Self(files))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Gives `visit` each file's name and machine, in order. A file that cannot be read is named
    /// on stderr, and costs only itself.
    pub fn read_each(&self, mut visit: impl FnMut(&str, Inventory)) -> Tally {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = cores.min(MAX_THREADS).min(self.len());
        let mut tally = Tally::default();
        let mut progress = Progress::new(self.len());
        thread::scope(|scope| {
            // The threads take the files in turn, and each stays at most two ahead.
            let mut queues = Vec::new();
            for first in 0..threads {
                let (sender, queue) = mpsc::sync_channel(1);
                let mut share = self.0.iter().skip(first).step_by(threads);
                scope.spawn(move || share.try_for_each(|path| sender.send(read(path)).ok()));
                queues.push(queue);
            }
            for (path, queue) in self.0.iter().zip(queues.iter().cycle()) {
                let name = path.to_string_lossy();
                match queue.recv().expect("its thread sends a result for each file") {
                    Ok(inventory) => {
                        for notice in notices::faults(&inventory) {
                            progress.say(&format!("{name}: {notice}"));
                        }
                        tally.read += 1;
                        visit(&name, inventory);
                    }
                    Err(cause) => {
                        tally.unreadable += 1;
                        progress.say(&cause);
                    }
                }
                progress.advance();
            }
        });
        progress.erase();
        tally
    }
}

impl Tally {
    /// `status`, unless a file could not be read.
    pub fn status(&self, status: Status) -> Status {
        if self.unreadable > 0 { Status::Unusable } else { status }
    }
}

/// Reads one file, or standard input for `-`. An error names it.
pub fn read(path: &Path) -> Result<Inventory, String> {
    if path.as_os_str() == "-" {
        return Inventory::read(io::stdin()).map_err(|cause| format!("standard input: {cause}"));
    }
    Inventory::open(path).map_err(|cause| cause.to_string())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Stop> {
    let unreadable = |cause| Stop::unusable(format!("cannot read {}: {cause}", folder.display()));
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(Stop::unusable(format!("{} has no .json file", folder.display())));
    }
    files.sort();
    Ok(files)
}

/// A count on stderr that rewrites itself, if stderr is a terminal.
struct Progress {
    done: usize,
    total: usize,
    /// `None` if stderr is no terminal.
    last_drawn: Option<Instant>,
    /// How many columns are on the screen now.
    shown: usize,
}

impl Progress {
    const INTERVAL: Duration = Duration::from_millis(100);

    fn new(total: usize) -> Self {
        Self { done: 0, total, last_drawn: io::stderr().is_terminal().then(Instant::now), shown: 0 }
    }

    fn advance(&mut self) {
        self.done += 1;
        if self.last_drawn.is_some_and(|time| time.elapsed() >= Self::INTERVAL) {
            let line = format!("clinfo-gen: read {} of {} files", self.done, self.total);
            let _ = write!(io::stderr(), "\r{line}");
            self.shown = line.len();
            self.last_drawn = Some(Instant::now());
        }
    }

    fn say(&mut self, message: &str) {
        self.erase();
        say(message);
    }

    fn erase(&mut self) {
        if self.shown > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.shown));
            self.shown = 0;
        }
    }
}
