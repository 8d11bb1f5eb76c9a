//! Running a program under the dynamic linker's trace, until it ends or the user ends it.

use super::Launcher;
use crate::host::linker_trace::Trace;
use cl_collect::Job;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::process::{Child, Command, ExitStatus};

/// The variables that each program was started with, by its process's id and its name.
pub type Environments = HashMap<(u32, String), HashMap<OsString, OsString>>;

pub struct Run {
    pub status: ExitStatus,
    pub is_interrupted: bool,
    /// `None` where none was attempted.
    pub trace: Option<Trace>,
    pub environments: Environments,
}

/// What the program prints goes to stderr, so that stdout has only the report.
fn start(words: &[OsString], trace: Option<&Trace>) -> io::Result<Child> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments).stdout(io::stderr()).envs(trace.iter().flat_map(|it| it.variables()));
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
    use rustix::process::{Pid, Signal, getpid, kill_process};
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStringExt;
    use std::path::Path;
    use std::time::Duration;
    use std::{fs, thread};

    const TICK: Duration = Duration::from_millis(10);

    /// What is sent how long after an interrupt. A terminal has sent the first to the program too,
    /// and a second one would cut its clean-up short.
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
        let (outcome, environments) = thread::scope(|scope| {
            let reader = watch.as_ref().map(|(_, events)| scope.spawn(|| environments(events)));
            let interrupts = Interrupts::catch();
            let outcome = start(words, trace.as_ref()).and_then(|it| wait(it, &interrupts, job));
            if let Some((watch, events)) = &watch {
                let _ = inotify::remove_watch(events, *watch);
            }
            let outcome = outcome.map(|status| (status, interrupts.has_come()));
            (outcome, reader.and_then(|reader| reader.join().ok()).unwrap_or_default())
        });
        let (status, is_interrupted) = outcome?;
        let mut run = Run { status, is_interrupted, trace, environments };
        if let Some(trace) = &mut run.trace {
            // What lives on goes on tracing, and for the same reason needs the folder.
            trace.folder.disable_cleanup(!descendants().is_empty());
        }
        Ok(run)
    }

    /// A launcher may leave the real program running, so that is waited for too. A daemon never
    /// ends, so that wait is bounded by the job's timeout.
    fn wait(mut child: Child, interrupts: &Interrupts, job: Job) -> io::Result<ExitStatus> {
        let (mut since_exit, mut since_interrupt) = (Duration::ZERO, Duration::ZERO);
        loop {
            if let Some(status) = child.try_wait()? {
                if since_exit >= job.timeout || descendants().is_empty() {
                    return Ok(status);
                }
                since_exit += TICK;
                if since_exit == Duration::from_secs(1) {
                    (job.on_wait)("what the program has left running; Ctrl-C ends that");
                }
            }
            if interrupts.has_come() {
                since_interrupt += TICK;
                if let Some(&(_, signal)) = ESCALATION.iter().find(|it| it.0 == since_interrupt) {
                    for process in descendants() {
                        let _ = kill_process(process, signal);
                    }
                }
            }
            thread::sleep(TICK);
        }
    }

    /// The living processes below this one, which has adopted the program's orphans.
    fn descendants() -> Vec<Pid> {
        let mut parents = Vec::new();
        for folder in entries(Path::new("/proc")) {
            let read = || {
                let id = Pid::from_raw(file_name(&folder)?.parse().ok()?)?;
                let stat = read_text(&folder.join("stat"))?;
                let mut fields = stat.rsplit_once(") ")?.1.split(' ');
                fields.next().filter(|&state| state != "Z")?;
                Some((id, Pid::from_raw(fields.next()?.parse().ok()?)?))
            };
            parents.extend(read());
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

    type Entry = ((u32, String), HashMap<OsString, OsString>);

    /// `None` once the process has ended.
    fn environment_of(id: u32) -> Option<Entry> {
        let read = |file| fs::read(format!("/proc/{id}/{file}")).ok().filter(|it| !it.is_empty());
        let (line, list) = (read("cmdline")?, read("environ")?);
        // A process that is in the middle of an `exec` shows only a part of its variables.
        if read("cmdline")? != line || !list.ends_with(b"\0") {
            return None;
        }
        let program = String::from_utf8_lossy(line.split(|&byte| byte == 0).next()?).into_owned();
        let variables = list.split(|&byte| byte == 0).filter_map(|entry| {
            let (name, value) = entry.split_at(entry.iter().position(|&byte| byte == b'=')?);
            Some((OsString::from_vec(name.into()), OsString::from_vec(value[1..].into())))
        });
        let variables = HashMap::from_iter(variables);
        // A program that sets its title, as Chromium does, writes over them.
        variables.contains_key(&OsString::from("LD_DEBUG")).then_some(((id, program), variables))
    }
}
