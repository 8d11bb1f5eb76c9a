//! Reading what glibc's dynamic linker writes under `LD_DEBUG=files,libs`.
//!
//! A loader drops a driver that does not load, and a driver that cannot open a helper usually just
//! lists no device. The trace names the library, and the file that was at fault.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

/// A driver's trace has a few hundred KiB, and a large program's a few MiB.
const MAX_TRACE: u64 = 64 << 20;

/// A temporary folder, in which each traced process writes a file.
pub struct Trace {
    pub folder: TempDir,
    /// The linker adds a dot and the process's id.
    file: PathBuf,
}

/// One program that ran in a process.
#[derive(Debug, Default)]
pub struct Process {
    pub id: u32,
    /// The name that it was started by.
    pub program: String,
    pub attempts: Vec<Attempt>,
}

/// One attempt to load a library.
#[derive(Debug, Default)]
pub struct Attempt {
    pub name: String,
    pub wanted_by: String,
    /// True if `wanted_by` is linked against it, and false if it opened it by name.
    pub is_linked: bool,
    /// The file that the search ended at.
    pub path: Option<String>,
    pub is_loaded: bool,
    /// Whether its `dlopen` came back from the initialisers.
    pub has_returned: bool,
    /// The linker's complaint about a version or a symbol. A `dlopen` and the libraries that it
    /// brings in stand or fall together, and the first of them has the complaint.
    pub error: Option<String>,
    /// The position of that first attempt.
    pub group: usize,
}

impl Trace {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| {
            let advice = "set TMPDIR to a folder that can be written";
            io::Error::new(error.kind(), format!("cannot keep a trace: {error}; {advice}"))
        })?;
        // A program may change its folder before it starts another.
        Ok(Self { file: std::path::absolute(folder.path().join("trace"))?, folder })
    }

    /// What has a process and its children traced.
    pub fn variables(&self) -> [(&'static str, &OsStr); 2] {
        [("LD_DEBUG", OsStr::new("files,libs")), ("LD_DEBUG_OUTPUT", self.file.as_os_str())]
    }

    /// The processes so far, in the order of their ids. They are read one file at a time.
    pub fn processes(&self) -> impl Iterator<Item = Process> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| process_id(entry.file_name().to_str()?));
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        ids.into_iter().flat_map(|id| {
            let mut text = Vec::new();
            // A trace that cannot be read names no library.
            let _ = File::open(self.file.with_extension(id.to_string()))
                .and_then(|file| file.take(MAX_TRACE).read_to_end(&mut text));
            read(id, &String::from_utf8_lossy(&text), &|path| Path::new(path).is_file())
        })
    }
}

/// The process that writes the file of this name.
pub fn process_id(file: &str) -> Option<u32> {
    file.strip_prefix("trace.")?.parse().ok()
}

impl Process {
    /// The attempts that `self.attempts[root]` led to, at once or later, and that one itself.
    pub fn attempts_under(&self, root: usize) -> Vec<&Attempt> {
        let mut under = vec![&self.attempts[root]];
        for attempt in &self.attempts[root + 1..] {
            if under.iter().any(|known| known.path.as_ref() == Some(&attempt.wanted_by)) {
                under.push(attempt);
            }
        }
        under
    }

    /// Whether this file's own libraries are yet to be loaded. If it wants one all the same, it is
    /// a program that has just been started.
    fn is_loading(&self, file: &str) -> bool {
        let is_starting = !self.attempts.first().is_some_and(|first| first.is_loaded);
        let mut libraries = self.attempts.iter().rev();
        (is_starting && file == self.program)
            || libraries.any(|it| it.path.as_deref() == Some(file))
    }

    /// The file that was loaded under this name.
    pub fn loaded(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let mut loaded = self.attempts.iter().filter(|attempt| attempt.is_loaded);
        loaded.find(|attempt| is_wanted(&attempt.name))?.path.as_deref()
    }
}

/// Where the linker is in its work for one process. A fork writes to its parent's file.
#[derive(Default)]
struct Cursor<'a> {
    /// The group that is being loaded, until its initialisers run or it is given up.
    group: Option<usize>,
    /// The attempt that is being searched for, and the last file that was tried for it.
    search: Option<(usize, &'a str)>,
}

/// Each `exec` starts another program in the same file.
fn read(id: u32, trace: &str, exists: &dyn Fn(&str) -> bool) -> Vec<Process> {
    let mut processes: Vec<Process> = Vec::new();
    let mut cursors: HashMap<&str, Cursor> = HashMap::new();
    for (writer, message) in trace.lines().filter_map(|line| line.split_once('\t')) {
        let started = start_of_attempt(message);
        if let Some((_, wanted_by, true)) = started
            && !processes.last().is_some_and(|last| last.is_loading(wanted_by))
        {
            processes.push(Process { id, program: wanted_by.into(), attempts: Vec::new() });
            cursors.clear();
        }
        let Some(Process { attempts, .. }) = processes.last_mut() else { continue };
        let cursor = cursors.entry(writer).or_default();

        if let Some((name, wanted_by, is_linked)) = started {
            cursor.end_search(attempts, exists);
            let group = cursor.group.filter(|_| is_linked).unwrap_or(attempts.len());
            *cursor = Cursor { group: Some(group), search: Some((attempts.len(), name)) };
            let (name, wanted_by) = (name.into(), wanted_by.into());
            attempts.push(Attempt { name, wanted_by, is_linked, group, ..Attempt::default() });
        } else if let Some(path) = message.trim_start().strip_prefix("trying file=") {
            cursor.search = cursor.search.map(|(attempt, _)| (attempt, path));
        } else if message.ends_with("generating link map") {
            // The file may be gone by now, as PoCL's compiled kernels are.
            cursor.end_search(attempts, &|_| true);
        } else if message.starts_with("calling init: ") || message.starts_with("opening file=") {
            cursor.end_search(attempts, exists);
            if let Some((path, _)) =
                message.strip_prefix("opening file=").and_then(|it| it.rsplit_once(" ["))
            {
                let opened = attempts.iter_mut().rfind(|it| it.path.as_deref() == Some(path));
                opened.into_iter().for_each(|attempt| attempt.has_returned = true);
            }
            let Some(group) = cursor.group.take() else { continue };
            // A file that was loaded already is opened under its first name.
            attempts[group].has_returned = message.starts_with("opening file=");
            for attempt in attempts[group..].iter_mut().filter(|it| it.group == group) {
                attempt.is_loaded = attempt.path.is_some();
            }
        } else if message.ends_with("destroying link map") {
            cursor.end_search(attempts, exists);
            cursor.group = None;
        } else if let Some(error) = complaint(message)
            && let Some(group) = cursor.group
            && attempts[group].path.is_some()
        {
            attempts[group].error.get_or_insert(error);
        }
    }
    if let Some(last) = processes.last_mut() {
        cursors.values_mut().for_each(|cursor| cursor.end_search(&mut last.attempts, exists));
    }
    processes
}

impl Cursor<'_> {
    /// A file that is found and not mapped is one that is loaded already under another name, or one
    /// that is no library for this machine.
    fn end_search(&mut self, attempts: &mut [Attempt], exists: &dyn Fn(&str) -> bool) {
        if let Some((attempt, path)) = self.search.take()
            && path.contains('/')
            && exists(path)
        {
            attempts[attempt].path = Some(path.into());
        }
    }
}

/// Reads `file=libx.so [0];  needed by liby.so [0]` as the name, who wants it, and whether it is
/// linked.
fn start_of_attempt(message: &str) -> Option<(&str, &str, bool)> {
    let (file, reason) = message.strip_prefix("file=")?.split_once("];  ")?;
    let (name, _) = file.rsplit_once(" [")?;
    let (how, who) = reason.split_once(" by ")?;
    let (wanted_by, _) = who.rsplit_once(" [")?;
    // A binding to a library that is loaded already is traced in the same words, and this remark.
    (!message.ends_with("(relocation dependency)")).then_some((name, wanted_by, how == "needed"))
}

/// Reads `FILE: error: version lookup error: TEXT (fatal)` as `FILE: TEXT`, which `dlerror` gives.
fn complaint(message: &str) -> Option<String> {
    let (file, rest) = message.split_once(": error: ")?;
    let (_, text) = rest.rsplit_once(" (")?.0.split_once(": ")?;
    let is_only_a_warning = text.starts_with("no version information") || text.starts_with("weak ");
    (!is_only_a_warning).then(|| format!("{file}: {text}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = "\
7:\tfile=libc.so.6 [0];  needed by sh [0]
7:\t  trying file=/lib/libc.so.6
7:\tfile=libc.so.6 [0];  generating link map
7:\tcalling init: /lib/libc.so.6
7:\tfile=libprobe.so [0];  dynamically loaded by sh [0]
7:\t  trying file=/lib/libprobe.so
7:\tfile=libOpenCL.so.1 [0];  needed by ./app [0]
7:\t  trying file=/lib/libOpenCL.so.1
7:\tfile=libOpenCL.so.1 [0];  generating link map
7:\tcalling init: /lib/libOpenCL.so.1
7:\tfile=/opt/new.so [0];  dynamically loaded by /lib/libOpenCL.so.1 [0]
7:\tfile=/opt/new.so [0];  generating link map
7:\t/lib/libold.so: error: version lookup error: version `V2' not found (required by /opt/new.so) (fatal)
7:\tfile=/opt/new.so [0];  destroying link map
7:\tfile=/opt/good.so [0];  dynamically loaded by /lib/libOpenCL.so.1 [0]
7:\tfile=/opt/good.so [0];  generating link map
7:\tcalling init: /opt/good.so
7:\tfile=libhelper.so [0];  dynamically loaded by /opt/good.so [0]
7:\t  trying file=/lib/libhelper.so
7:\topening file=/opt/good.so [0]; direct_opencount=1
7:\t/opt/good.so: error: symbol lookup error: undefined symbol: optional (fatal)
7:\tfile=/removed/kernel.so [0];  dynamically loaded by /opt/good.so [0]
7:\tfile=/removed/kernel.so [0];  generating link map
7:\topening file=/removed/kernel.so [0]; direct_opencount=1";

    #[test]
    fn each_program_and_the_fate_of_each_library_are_read() {
        let [shell, app] = &read(7, TRACE, &|_| false)[..] else { panic!("two programs ran") };
        assert_eq!((&*shell.program, &*app.program), ("sh", "./app"));
        let fates = app.attempts.iter().map(|it| (&*it.name, it.is_loaded, it.error.as_deref()));
        let too_old = "/lib/libold.so: version `V2' not found (required by /opt/new.so)";
        let expected = [
            ("libOpenCL.so.1", true, None),
            ("/opt/new.so", false, Some(too_old)),
            ("/opt/good.so", true, None),
            ("libhelper.so", false, None),
            ("/removed/kernel.so", true, None),
        ];
        assert_eq!(Vec::from_iter(fates), expected);
        assert_eq!(app.attempts_under(2).len(), 3);
    }
}
