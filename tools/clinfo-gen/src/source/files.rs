//! Reading many files side by side, in a stable order and in little memory.

use super::notices;
use crate::output::{Progress, Status, Stop, is_quiet, say, say_error};
use cl_inventory::Inventory;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

/// More would only wait for the one thread that uses what they read.
const MAX_THREADS: usize = 4;

/// The files that were named, with each folder replaced by those in it.
pub struct Files {
    files: Vec<File>,
    allows_notes: bool,
}

struct File {
    path: PathBuf,
    /// Whether it was found in a folder of `.json` files, and is not one.
    may_be_a_note: bool,
}

/// How reading went.
#[derive(Default)]
pub struct Tally {
    pub read: usize,
    pub unreadable: usize,
    pub has_gaps: bool,
}

impl Files {
    pub fn find(sources: &[PathBuf]) -> Result<Self, Stop> {
        let mut files = Vec::new();
        for source in sources {
            if !source.is_dir() {
                files.push(File { path: source.clone(), may_be_a_note: false });
                continue;
            }
            let paths = files_in(source)?;
            let has_json = paths.iter().any(|path| is_json(path));
            for path in paths {
                files.push(File { may_be_a_note: has_json && !is_json(&path), path });
            }
        }
        Ok(Self { files, allows_notes: false })
    }

    /// In a folder of `.json` files, another file that cannot be read is then no error.
    pub fn allowing_notes(self) -> Self {
        Self { allows_notes: true, ..self }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// Gives `visit` each file's name and machine, in order. A file that cannot be read is named
    /// on stderr, and costs only itself.
    pub fn read_each(&self, mut visit: impl FnMut(&str, Inventory)) -> Tally {
        let mut tally = Tally::default();
        let mut progress = Progress::new(self.len(), !is_quiet());
        read_in_order(&self.files, |file, outcome| {
            let name = file.path.to_string_lossy();
            match outcome {
                Ok(machine) => {
                    let import = machine.import.iter().map(ToString::to_string);
                    for notice in import.chain(notices::faults(&machine)) {
                        progress.erase();
                        say(&format!("{name}: {notice}"));
                    }
                    tally.read += 1;
                    tally.has_gaps |= machine.has_gaps();
                    visit(&name, machine);
                }
                Err(_) if self.allows_notes && file.may_be_a_note => {
                    progress.erase();
                    say(&format!("{name}: skipped, as it is no dump or report"));
                }
                Err(cause) => {
                    progress.erase();
                    say_error(&cause);
                    tally.unreadable += 1;
                }
            }
            progress.advance();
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

/// Threads take the files in turn, and each stays at most two ahead of `visit`.
fn read_in_order(files: &[File], mut visit: impl FnMut(&File, Result<Inventory, String>)) {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(MAX_THREADS).min(files.len());
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for first in 0..threads {
            let (sender, queue) = mpsc::sync_channel(1);
            queues.push(queue);
            scope.spawn(move || {
                for file in files.iter().skip(first).step_by(threads) {
                    if sender.send(read(&file.path)).is_err() {
                        break;
                    }
                }
            });
        }
        for (file, queue) in files.iter().zip(queues.iter().cycle()) {
            visit(file, queue.recv().expect("its thread sends an outcome for each file"));
        }
    });
}

/// Sorted by name, without hidden files, folders and pipes.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Stop> {
    let unreadable = |cause| Stop::unusable(format!("cannot read {}: {cause}", folder.display()));
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let path = entry.path();
        // A broken link stays, to be named as unreadable.
        if !is_hidden && (path.is_file() || !path.exists()) {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(Stop::unusable(format!("the folder {} has no file", folder.display())));
    }
    files.sort();
    Ok(files)
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
