//! The parent's side of one worker process.

use super::pipes::{self, Printed, Received};
use super::{marks, worker};
use crate::event::Owner;
use crate::os::{self, ProcessGroup};
use cl_machine::Ending;
use std::io::{self, PipeWriter, Write};
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

/// Waits are counted in ticks, and not read off a clock. A tick during which we were suspended, or
/// kept from running, then counts for no more than any other.
pub const TICK: Duration = Duration::from_millis(20);

static IS_HURRIED: AtomicBool = AtomicBool::new(false);

/// Workers that were killed, and may not have been reaped yet, each with how long to wait for that.
static DYING: Mutex<Vec<(Child, Duration)>> = Mutex::new(Vec::new());

/// Saves some milliseconds while the result lives: a worker is a fork of this process where that is
/// safe, and one that only listed devices dies while its answers are already in use. It is for a
/// program that never loads a driver itself, as a fork would inherit that driver.
pub fn hurry_workers() -> Hurry {
    IS_HURRIED.store(true, Ordering::Relaxed);
    Hurry(())
}

/// Dropping it waits for the last workers, so that none is left as a zombie.
#[must_use]
pub struct Hurry(());

impl Drop for Hurry {
    fn drop(&mut self) {
        IS_HURRIED.store(false, Ordering::Relaxed);
        await_the_dying();
    }
}

fn await_the_dying() {
    let dying = std::mem::take(&mut *DYING.lock().unwrap_or_else(PoisonError::into_inner));
    for (child, patience) in dying {
        while let Ok(Received::Events(_)) = child.events.recv_timeout(patience) {}
    }
}

/// A running worker. Dropping it kills it.
pub struct Child {
    group: Arc<ProcessGroup>,
    /// The worker exits when this closes.
    to_worker: PipeWriter,
    events: Receiver<Received>,
    prints: Receiver<Printed>,
    /// The worker's end of that pipe.
    to_prints: PipeWriter,
    /// Set once it has exited and been reaped.
    ending: Arc<OnceLock<Ending>>,
}

/// What a worker left on the pipe of prints.
#[derive(Default)]
pub struct WorkerOutput {
    /// The drivers' lines, each with who was being asked.
    pub printed: Vec<(Owner, String)>,
    /// The signal that it reported as it crashed.
    pub signal: Option<String>,
    /// If it crashed in a thread that a driver started, the libraries on that thread's stack.
    pub frames: Vec<String>,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        await_the_dying();
        let (from_parent, to_worker) = io::pipe()?;
        let (event_reader, event_writer) = io::pipe()?;
        let (print_reader, print_writer) = io::pipe()?;
        #[cfg(not(unix))]
        let forked = None;
        #[cfg(unix)]
        let forked = may_fork(&command)
            .then(|| {
                use std::os::fd::AsRawFd;
                let ours =
                    [to_worker.as_raw_fd(), event_reader.as_raw_fd(), print_reader.as_raw_fd()];
                ProcessGroup::fork(
                    (&from_parent, &event_writer, &print_writer),
                    ours,
                    worker::serve_and_exit,
                )
            })
            .flatten();
        let (process, group) = match forked {
            Some(group) => (None, group),
            None => {
                command.env(worker::VARIABLE, "1").stdin(from_parent);
                command.stdout(event_writer.try_clone()?).stderr(print_writer.try_clone()?);
                let (process, group) = ProcessGroup::spawn(&mut command)?;
                (Some(process), group)
            }
        };

        let (event_sender, events) = mpsc::channel();
        let (print_sender, prints) = mpsc::channel();
        let child = Self {
            group: Arc::new(group),
            to_worker,
            events,
            prints,
            to_prints: print_writer.try_clone()?,
            ending: Arc::default(),
        };
        let (group, ending) = (child.group.clone(), child.ending.clone());
        let writers = [event_writer, print_writer];
        thread::Builder::new().spawn(move || await_exit(process, &group, &ending, writers))?;
        thread::Builder::new().spawn(move || pipes::read_events(event_reader, &event_sender))?;
        thread::Builder::new().spawn(move || pipes::read_prints(print_reader, &print_sender))?;
        Ok(child)
    }

    pub fn tell(&mut self, message: &impl serde::Serialize) {
        let line = serde_json::to_string(message).expect("all keys are strings") + "\n";
        // If it is gone already, the end of its events says so.
        let _ = self.to_worker.write_all(line.as_bytes());
    }

    /// `None` after one tick of silence.
    pub fn receive(&self) -> Option<Received> {
        match self.events.recv_timeout(TICK) {
            Ok(received) => Some(received),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Received::End),
        }
    }

    pub fn ending(&self) -> Ending {
        self.ending.get().cloned().unwrap_or(Ending::Unknown)
    }

    /// Ends the worker, and waits until it is reaped, so that it leaves no zombie. A wedged GPU
    /// driver can make a process unkillable, so the wait is bounded by `patience`.
    ///
    /// `is_idle` says that it has finished its walk, and holds no device and no file of ours.
    pub fn finish(mut self, patience: Duration, is_idle: bool) -> WorkerOutput {
        self.kill();
        let may_linger = is_idle && IS_HURRIED.load(Ordering::Relaxed);
        if may_linger {
            mark_the_end(&mut self.to_prints);
        }
        let mut output = WorkerOutput::default();
        let mut waited = Duration::ZERO;
        while waited < patience {
            match self.prints.recv_timeout(TICK) {
                Ok(Printed::Line(speaker, line)) => output.printed.push((speaker, line)),
                Ok(Printed::Signal(name)) => output.signal = Some(name),
                Ok(Printed::Frame(path)) => output.frames.push(path),
                Err(RecvTimeoutError::Timeout) => waited += TICK,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        if may_linger {
            DYING.lock().unwrap_or_else(PoisonError::into_inner).push((self, patience));
        }
        output
    }

    fn kill(&self) {
        // Once it is reaped, its number may be another process's.
        if self.ending.get().is_none() {
            self.group.kill();
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A fork can stand in only for this very program, in this very environment.
#[cfg(unix)]
fn may_fork(command: &Command) -> bool {
    IS_HURRIED.load(Ordering::Relaxed)
        && command.get_program() == os::this_program().get_program()
        && command.get_envs().next().is_none()
}

/// `process` is `None` for a fork.
fn await_exit(
    process: Option<process::Child>,
    group: &ProcessGroup,
    ending: &OnceLock<Ending>,
    pipes: [PipeWriter; 2],
) {
    let status = process.and_then(|mut process| process.wait().ok());
    #[cfg(unix)]
    let status = status.or_else(|| group.wait_for_leader());
    ending.get_or_init(|| status.map_or(Ending::Unknown, os::ending));
    group.kill();
    group.reap();
    for mut pipe in pipes {
        mark_the_end(&mut pipe);
    }
}

fn mark_the_end(pipe: &mut PipeWriter) {
    let _ = pipe.write_all(format!("\n{}\n", marks::END).as_bytes());
}
