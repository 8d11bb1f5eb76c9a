//! Running a program under the dynamic linker's trace, until it ends or the user ends it.

use super::{Confinement, Launcher};
use crate::host::linker_trace::{Process, Trace};
use cl_collect::Job;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::process::{Child, Command, ExitStatus};

/// What `/proc` showed of each program, by its process's id and its name.
pub type Environments = HashMap<(u32, String), Environment>;

pub struct Environment {
    /// Those that it was started with. Each is `NAME=value` and a NUL.
    variables: Vec<u8>,
    confinement: Option<Confinement>,
}

pub struct Run {
    pub status: ExitStatus,
    pub is_interrupted: bool,
    /// `None` where none was attempted.
    pub trace: Option<Trace>,
    pub environments: Environments,
}

impl Run {
    /// The variables that `process` was started with. `command` is what was run.
    pub fn variables(
        &self,
        process: &Process,
        command: &[OsString],
    ) -> Option<HashMap<OsString, OsString>> {
        let Some(environment) = self.environment(process) else {
            return as_given(command, &process.program);
        };
        let own = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
        let entries = split_variables(&environment.variables, &Vec::from_iter(own));
        Some(entries.iter().filter_map(|entry| assignment(entry)).collect())
    }

    pub fn confinement(&self, process: &Process) -> Option<Confinement> {
        self.environment(process)?.confinement
    }

    fn environment(&self, process: &Process) -> Option<&Environment> {
        self.environments.get(&(process.id, process.program.clone()))
    }
}

/// Splits a list of variables at its NULs.
///
/// A library may split a value in place, as Khronos's loader does with `OCL_ICD_FILENAMES`. `/proc`
/// then shows a NUL for each separator, so a piece with no name belongs to the variable before it.
/// The separator is the one that the `inherited` variable has there, or else the loader's colon.
fn split_variables(list: &[u8], inherited: &[OsString]) -> Vec<Vec<u8>> {
    let separator_after = |start: &[u8]| {
        let mut entries = inherited.iter().map(|entry| entry.as_encoded_bytes());
        let next = entries.find_map(|entry| entry.strip_prefix(start)?.first().copied());
        next.filter(|byte| b",; ".contains(byte)).unwrap_or(b':')
    };
    let mut entries: Vec<Vec<u8>> = Vec::new();
    for piece in list.strip_suffix(b"\0").unwrap_or(list).split(|&byte| byte == 0) {
        let has_name = piece.iter().find(|byte| b"=/".contains(byte)) == Some(&b'=');
        match entries.last_mut() {
            Some(entry) if !has_name => {
                entry.push(separator_after(entry));
                entry.extend(piece);
            }
            _ => entries.push(piece.into()),
        }
    }
    entries
}

/// The variables of `program`, if `command` starts it directly or through `env`. These are known
/// however soon it ends.
fn as_given(command: &[OsString], program: &str) -> Option<HashMap<OsString, OsString>> {
    let mut variables = HashMap::from_iter(std::env::vars_os());
    let mut words = command.iter().peekable();
    while words.next_if(|word| is_env(word)).is_some() {
        while let Some(word) = words.next_if(|word| word.as_encoded_bytes().contains(&b'=')) {
            let entry = assignment(word.as_encoded_bytes())
                .filter(|_| !word.to_string_lossy().starts_with('-'));
            variables.extend([entry?]);
        }
    }
    (words.next()? == program).then_some(variables)
}

fn is_env(word: &OsString) -> bool {
    word == "env" || word == "/usr/bin/env"
}

/// Reads `NAME=value`.
fn assignment(entry: &[u8]) -> Option<(OsString, OsString)> {
    #[cfg(unix)]
    let text = |bytes: &[u8]| std::os::unix::ffi::OsStringExt::from_vec(bytes.into());
    #[cfg(not(unix))]
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned().into();
    let (name, value) = entry.split_at(entry.iter().position(|&byte| byte == b'=')?);
    Some((text(name), text(&value[1..])))
}

/// What the program prints goes to stderr, so that stdout has only the report.
fn start(words: &[OsString], trace: Option<&Trace>) -> io::Result<Child> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    let (variables, mut arguments) =
        (trace.iter().flat_map(|it| it.variables()), arguments.to_vec());
    // `env -i` would drop the variables that make the trace.
    if is_env(program) && arguments.first().is_some_and(|first| first == "-i") {
        let assignments =
            variables.clone().map(|(name, value)| [name.as_ref(), value].join("=".as_ref()));
        arguments.splice(1..1, assignments);
    }
    command.args(arguments).stdout(io::stderr()).envs(variables);
    command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot run {}: {error}", program.display()))
    })
}

#[cfg(not(target_os = "linux"))]
pub fn run(words: &[OsString], _: Option<Launcher>, _: Job) -> io::Result<Run> {
    let status = start(words, None)?.wait()?;
    Ok(Run { status, is_interrupted: false, trace: None, environments: Environments::new() })
}

#[cfg(target_os = "linux")]
pub use linux::run;

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use crate::host::linker_trace::process_id;
    use crate::host::linux::{entries, file_name, read_text};
    use cl_collect::os::Interrupts;
    use rustix::fs::inotify;
    use rustix::process::{Pid, Signal, getpid, kill_process, setpriority_process};
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::Path;
    use std::sync::Barrier;
    use std::time::Duration;
    use std::{fs, thread};

    const TICK: Duration = Duration::from_millis(10);

    /// What is sent how long after the user insists. The program may have been sent the same signal
    /// as this process, so it gets a moment to end by that.
    const ESCALATION: [(Duration, Signal); 3] = [
        (Duration::from_secs(1), Signal::INT),
        (Duration::from_secs(3), Signal::TERM),
        (Duration::from_secs(6), Signal::KILL),
    ];

    pub fn run(words: &[OsString], launcher: Option<Launcher>, job: Job) -> io::Result<Run> {
        // A linker that cannot reach the trace's folder writes to the program's stdout instead.
        let trace = if launcher.is_some() { None } else { Some(Trace::new()?) };
        // Without a watch the variables stay unknown, and the report says so.
        let watch = trace.as_ref().and_then(|trace| {
            let events = inotify::init(inotify::CreateFlags::CLOEXEC).ok()?;
            let flags = inotify::WatchFlags::MODIFY;
            Some((inotify::add_watch(&events, trace.folder.path(), flags).ok()?, events))
        });
        // A shell may hand its own children over, such as the reader of `> >(tee log)`.
        let strangers = descendants(&[]);
        let is_ready = Barrier::new(2);
        let (outcome, environments) = thread::scope(|scope| {
            let reader = scope.spawn(|| {
                // A small program lives for a millisecond. Only a privileged user gets this.
                let _ = setpriority_process(None, -20);
                is_ready.wait();
                watch.as_ref().map(|(_, events)| environments(events)).unwrap_or_default()
            });
            is_ready.wait();
            let interrupts = Interrupts::catch();
            let outcome =
                start(words, trace.as_ref()).and_then(|it| wait(it, &strangers, &interrupts, job));
            if let Some((watch, events)) = &watch {
                let _ = inotify::remove_watch(events, *watch);
            }
            let outcome = outcome.map(|status| (status, interrupts.has_come()));
            (outcome, reader.join().unwrap_or_default())
        });
        let (status, is_interrupted) = outcome?;
        let mut run = Run { status, is_interrupted, trace, environments };
        if let Some(trace) = &mut run.trace {
            // What lives on goes on tracing, and for the same reason needs the folder.
            trace.folder.disable_cleanup(!descendants(&strangers).is_empty());
        }
        Ok(run)
    }

    /// A launcher may leave the real program running, so that is waited for too. A daemon never
    /// ends, so that wait is bounded by the job's timeout.
    fn wait(
        mut child: Child,
        strangers: &[Pid],
        interrupts: &Interrupts,
        job: Job,
    ) -> io::Result<ExitStatus> {
        const NOTICEABLE: Duration = Duration::from_secs(1);
        let [mut since_exit, mut since_ctrl_c, mut since_insisting] = [Duration::ZERO; 3];
        loop {
            if let Some(status) = child.try_wait()? {
                if since_exit >= job.timeout || descendants(strangers).is_empty() {
                    return Ok(status);
                }
                since_exit += TICK;
                if since_exit == NOTICEABLE && !interrupts.has_come() {
                    (job.on_wait)("what the program has left running; Ctrl-C ends that");
                }
            }
            if interrupts.user_insists() {
                since_insisting += TICK;
                if let Some(&(_, signal)) = ESCALATION.iter().find(|it| it.0 == since_insisting) {
                    for process in descendants(strangers) {
                        let _ = kill_process(process, signal);
                    }
                }
            } else if interrupts.has_come() {
                // The terminal has told the program too, which may be saving its work.
                since_ctrl_c += TICK;
                if since_ctrl_c == NOTICEABLE {
                    (job.on_wait)("the program to end; a second Ctrl-C forces it");
                }
            }
            thread::sleep(TICK);
        }
    }

    /// The living processes below this one, which has adopted the program's orphans. `strangers`
    /// and those below them are left out.
    fn descendants(strangers: &[Pid]) -> Vec<Pid> {
        let mut parents = Vec::new();
        for folder in entries(Path::new("/proc")) {
            let read = || {
                let id = Pid::from_raw(file_name(&folder)?.parse().ok()?)?;
                let stat = read_text(&folder.join("stat"))?;
                let mut fields = stat.rsplit_once(") ")?.1.split(' ');
                fields.next().filter(|&state| state != "Z")?;
                Some((id, Pid::from_raw(fields.next()?.parse().ok()?)?))
            };
            parents.extend(read().filter(|(id, _)| !strangers.contains(id)));
        }
        let mut family = vec![getpid()];
        while let Some(at) = parents.iter().position(|(_, parent)| family.contains(parent)) {
            family.push(parents.swap_remove(at).0);
        }
        family.split_off(1)
    }

    /// Reads a process's variables whenever it writes to its trace, until the watch is removed.
    fn environments(events: &OwnedFd) -> Environments {
        let mut environments = Environments::new();
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(events, &mut buffer);
        loop {
            let event = match reader.next() {
                Ok(event) if !event.events().contains(inotify::ReadFlags::IGNORED) => event,
                Err(rustix::io::Errno::INTR) => continue,
                _ => return environments,
            };
            let writer = event.file_name().and_then(|file| process_id(file.to_str().ok()?));
            environments.extend(writer.and_then(environment_of));
        }
    }

    /// `None` once the process has ended.
    fn environment_of(id: u32) -> Option<((u32, String), Environment)> {
        let read = |file| fs::read(format!("/proc/{id}/{file}")).ok().filter(|it| !it.is_empty());
        let (line, list) = (read("cmdline")?, read("environ")?);
        let program = String::from_utf8_lossy(line.split(|&byte| byte == 0).next()?).into_owned();
        let confinement = Confinement::of(id);
        // A process that ends, or sets its title as Chromium does, leaves only a part of them.
        let is_whole = list.ends_with(b"\0") && read("cmdline")? == line;
        is_whole.then_some(((id, program), Environment { variables: list, confinement }))
    }
}

#[test]
fn a_value_that_was_split_in_place_is_whole_again() {
    let list = b"A=x.so\0/k=v/y.so\0\0z.so\0B=\0C=a=b\0\0D=x\0y\0";
    let entries = split_variables(list, &["A=x.so.1".into(), "D=x,y".into()]);
    assert_eq!(entries, ["A=x.so:/k=v/y.so::z.so", "B=", "C=a=b:", "D=x,y"].map(str::as_bytes));
}
