//! Standard output, or the file of `-o`.

use super::{Output, Screen, Stop, file, say};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Default, clap::Args)]
pub struct Destination {
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", global = true, display_order = 100)]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn screen(&self) -> Screen {
        if self.file().is_some() { Screen::file() } else { Screen::stdout() }
    }

    pub fn write(&self, output: &Output) -> Result<(), Stop> {
        let text = &output.text;
        let (name, outcome) = match self.file() {
            Some(path) if !output.is_result => {
                say(&format!("{} was not written, as there is no result", path.display()));
                return Ok(());
            }
            Some(path) => (path.display().to_string(), file::write(path, text)),
            None => ("the output".into(), file::write_through(io::stdout(), text)),
        };
        match outcome {
            // A reader that has seen enough, as `head` has, is no error.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Stop::unusable(format!("cannot write {name}: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }
}
