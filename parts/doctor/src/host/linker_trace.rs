//! Reading what glibc's dynamic linker writes under `LD_DEBUG=files,libs`.
//!
//! A driver that cannot open a helper library usually just lists no device. The trace names it.

use super::MissingLibrary;
use crate::known_driver::stem;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A driver's trace has a few hundred KiB.
const MAX_TRACE: u64 = 16 << 20;

/// One attempt to load a library.
struct Attempt<'a> {
    name: &'a str,
    wanted_by: &'a str,
    is_linked: bool,
    /// The search stops at the first file that exists.
    last_tried: &'a str,
}

/// The libraries that are missing in the traces in this folder, which has a file for each process.
pub fn missing_in(folder: &Path) -> Vec<MissingLibrary> {
    let mut trace = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let room = MAX_TRACE.saturating_sub(trace.len() as u64);
        // A trace that cannot be read names no library.
        let _ = File::open(entry.path()).and_then(|file| file.take(room).read_to_end(&mut trace));
    }
    missing_libraries(&String::from_utf8_lossy(&trace), |path| Path::new(path).is_file())
}

/// The libraries that another library asked for, and that were not found under any version.
fn missing_libraries(trace: &str, exists: impl Fn(&str) -> bool) -> Vec<MissingLibrary> {
    let attempts = attempts(trace);
    let (found, failed): (Vec<_>, Vec<_>) =
        attempts.iter().partition(|attempt| exists(attempt.last_tried));
    let mut missing: Vec<MissingLibrary> = Vec::new();
    for attempt in failed {
        let name = stem(attempt.name);
        // The program and the loader look for drivers, which other checks cover.
        let is_a_drivers =
            attempt.wanted_by.contains(".so") && stem(attempt.wanted_by) != "libOpenCL";
        let has_fallback = !attempt.is_linked && found.iter().any(|other| stem(other.name) == name);
        let is_listed = missing.iter().any(|other| stem(&other.name) == name);
        if is_a_drivers && !has_fallback && !is_listed {
            missing.push(MissingLibrary {
                name: attempt.name.into(),
                wanted_by: attempt.wanted_by.into(),
                is_linked: attempt.is_linked,
            });
        }
    }
    missing
}

fn attempts(trace: &str) -> Vec<Attempt<'_>> {
    let mut attempts: Vec<Attempt> = Vec::new();
    for line in trace.lines() {
        // Each line starts with a process id and a tab.
        let Some((_, message)) = line.split_once('\t') else { continue };
        if let Some(attempt) = start_of_attempt(message) {
            attempts.push(attempt);
        } else if let Some(path) = message.trim_start().strip_prefix("trying file=")
            && let Some(attempt) = attempts.last_mut()
        {
            attempt.last_tried = path;
        }
    }
    attempts
}

/// Reads `file=libx.so [0];  needed by liby.so [0]`.
fn start_of_attempt(message: &str) -> Option<Attempt<'_>> {
    let (file, reason) = message.strip_prefix("file=")?.split_once("];  ")?;
    let (name, _) = file.rsplit_once(" [")?;
    let (how, who) = reason.split_once(" by ")?;
    let (wanted_by, _) = who.rsplit_once(" [")?;
    let is_linked = how == "needed";
    // A binding to a library that is loaded already is traced in the same words, and this remark.
    if message.ends_with("(relocation dependency)") {
        return None;
    }
    Some(Attempt { name, wanted_by, is_linked, last_tried: name })
}

#[test]
fn only_what_a_driver_lacks_is_missing() {
    let trace = "  7:\tfile=libabsent.so [0];  dynamically loaded by /bin/worker [0]
  7:\tfile=libfound.so.2 [0];  dynamically loaded by /lib/libdriver.so [0]
  7:\t  trying file=/lib/libfound.so.2
  7:\tfile=libfound.so.1 [0];  dynamically loaded by /lib/libdriver.so [0]
  7:\t  trying file=/opt/libfound.so.1
  7:\t  trying file=/lib/libfound.so.1
  7:\tfile=libfound.so.1 [0];  generating link map
  7:\tfile=libgone.so.5 [0];  needed by /lib/libfound.so.1 [0]
  7:\t  trying file=/lib/libgone.so.5";
    let gone = MissingLibrary {
        name: "libgone.so.5".into(),
        wanted_by: "/lib/libfound.so.1".into(),
        is_linked: true,
    };
    assert_eq!(missing_libraries(trace, |path| path == "/lib/libfound.so.1"), [gone]);
}
