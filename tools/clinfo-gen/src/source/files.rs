//! Reading many files side by side, in a stable order and in little memory.

use super::notices::{self, WholeReports};
use crate::output::{Progress, Status, Stop, is_quiet, say, say_error};
use cl_machine::{Error, ErrorKind, Inventory, Selector};
use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{io, thread};

/// More would only wait for the one thread that uses what they read.
const MAX_THREADS: usize = 4;

/// The files that were named, with each folder replaced by those in it and below it.
pub struct Files {
    files: Vec<File>,
    allows_notes: bool,
}

struct File {
    path: PathBuf,
    /// Whether it was found in a folder of `.json` files, and is not one.
    may_be_a_note: bool,
    /// Whether it was found under a hidden name, where systems and editors keep files of their own.
    is_hidden: bool,
}

/// How reading went.
#[derive(Default)]
pub struct Tally {
    pub read: usize,
    pub unreadable: usize,
    /// Each unreadable file's position among the files, its name and the cause.
    pub failures: Vec<(usize, String, String)>,
    pub has_gaps: bool,
}

impl Files {
    pub fn find(sources: &[PathBuf]) -> Result<Self, Stop> {
        let mut files = Vec::new();
        for source in sources {
            if !source.is_dir() {
                files.push(File { path: source.clone(), may_be_a_note: false, is_hidden: false });
                continue;
            }
            let mut found = Vec::new();
            add_files_in(source, false, &mut HashSet::new(), &mut found).map_err(|cause| {
                Stop::unusable(format!("cannot read {}: {cause}", source.display()))
            })?;
            if found.is_empty() {
                return Err(Stop::unusable(format!("the folder {} has no file", source.display())));
            }
            let has_json = found.iter().any(|file| is_json(&file.path));
            for file in found {
                files.push(File { may_be_a_note: has_json && !is_json(&file.path), ..file });
            }
        }
        Ok(Self { files, allows_notes: false })
    }

    /// In a folder of `.json` files, another file that holds no dump or report is then no error.
    pub fn allowing_notes(self) -> Self {
        Self { allows_notes: true, ..self }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// Gives `visit` each file's name and machine, in order. A file that cannot be read is named
    /// on stderr, and costs only itself.
    pub fn read_each(&self, selector: &Selector, mut visit: impl FnMut(&str, Inventory)) -> Tally {
        let mut tally = Tally::default();
        let mut progress = Progress::new(self.len(), !is_quiet());
        let mut whole_reports = WholeReports::default();
        read_in_order(&self.files, |file, outcome| {
            let name = file.path.to_string_lossy();
            match outcome {
                Ok(machine) => {
                    let import =
                        machine.import.as_ref().and_then(|it| whole_reports.add(&name, it));
                    let undecided = notices::undecided(&machine, selector);
                    for notice in
                        import.into_iter().chain(undecided).chain(notices::faults(&machine))
                    {
                        progress.erase();
                        say(&format!("{name}: {notice}"));
                    }
                    tally.read += 1;
                    tally.has_gaps |= machine.has_gaps();
                    visit(&name, machine);
                }
                Err(cause) if file.is_hidden && is_something_else(&cause) => {}
                Err(cause)
                    if self.allows_notes && file.may_be_a_note && is_something_else(&cause) =>
                {
                    progress.erase();
                    say(&format!("{name}: skipped, as it is no dump or report"));
                }
                Err(cause) => {
                    progress.erase();
                    say_error(&cause.to_string());
                    let position = tally.read + tally.unreadable;
                    tally.failures.push((position, name.to_string(), cause.to_string()));
                    tally.unreadable += 1;
                }
            }
            progress.advance();
        });
        progress.erase();
        whole_reports.say();
        if tally.read + tally.unreadable == 0 && !self.files.is_empty() {
            say_error("no file holds a dump or a report");
            tally.unreadable = 1;
        }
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
pub fn read(path: &Path) -> Result<Inventory, Error> {
    if path.as_os_str() == "-" {
        return Inventory::read(io::stdin()).map_err(|cause| cause.after("standard input"));
    }
    Inventory::open(path)
}

/// Whether the file is seen to be no dump or report, and not a damaged one.
fn is_something_else(error: &Error) -> bool {
    error.kind() == ErrorKind::Unrecognized
}

/// Threads take the files in turn, and each stays at most two ahead of `visit`.
fn read_in_order(files: &[File], mut visit: impl FnMut(&File, Result<Inventory, Error>)) {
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

/// Adds the files in `folder` and below it, sorted by name. `visited` ends circles of links.
fn add_files_in(
    folder: &Path,
    is_hidden: bool,
    visited: &mut HashSet<PathBuf>,
    files: &mut Vec<File>,
) -> io::Result<()> {
    if !visited.insert(folder.canonicalize()?) {
        return Ok(());
    }
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.push(entry?.file_name());
    }
    names.sort();
    for name in names.iter().filter(|name| *name != ".git") {
        let path = folder.join(name);
        let is_hidden = is_hidden || name.to_string_lossy().starts_with('.');
        // A pipe would block. A closed folder or a broken link is kept, to be named as unreadable.
        let is_kept = if path.is_dir() {
            add_files_in(&path, is_hidden, visited, files).is_err()
        } else {
            path.is_file() || !path.exists()
        };
        // An empty `.gitkeep` is no dead node's file.
        let is_marker =
            is_hidden && !is_json(&path) && !path.metadata().is_ok_and(|it| it.len() > 0);
        if is_kept && !is_marker {
            files.push(File { path, may_be_a_note: false, is_hidden });
        }
    }
    Ok(())
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
