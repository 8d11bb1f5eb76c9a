//! Results and messages, and where they go.

use cl_inventory::cl_info::printable;
use cl_inventory::{Inventory, Origin};
use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    No = 1,
    Unusable = 2,
    HasGaps = 3,
}

pub struct Output {
    pub text: String,
    pub status: Status,
}

impl Output {
    pub fn answer(is_yes: bool, text: String) -> Self {
        Self { text, status: if is_yes { Status::Done } else { Status::No } }
    }
}

/// Why there is no result.
pub struct Stop {
    message: String,
    pub status: Status,
}

impl Stop {
    pub fn unusable(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: Status::Unusable }
    }

    pub fn no(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: Status::No }
    }

    pub fn say(&self) {
        let lines = Vec::from_iter(self.message.lines().map(printable));
        let _ = writeln!(io::stderr(), "clinfo-gen: {}", lines.join("\n"));
    }
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::unusable(error.to_string())
    }
}

/// Unlike `eprintln!`, this does not panic when stderr is closed.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "clinfo-gen: {}", printable(message));
}

/// For a format that has no place of its own to say that it shows the sample.
pub fn labelled(inventory: &Inventory, text: &dyn Display) -> String {
    match inventory.origin {
        Origin::Sample => format!("{}\n{text}", Origin::SAMPLE_NOTICE),
        _ => text.to_string(),
    }
}

/// A reader that has seen enough, as `head` has, is no error.
pub fn to_stdout(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes beside the file and renames, so that it is never seen in part.
pub fn to_file(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming would replace a pipe, /dev/null, or the file that /dev/stdout stands for.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|start| path.starts_with(start));
    if is_descriptor || existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fs::File::options().append(true).open(path)?.write_all(text.as_bytes());
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}
