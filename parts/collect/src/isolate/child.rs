//! The parent's side of one worker process.

use super::pipes::{self, Printed, Received};
use super::{marks, worker};
use crate::event::Owner;
use crate::os;
use crate::unix::ffi::process::ProcessGroup;
use cl_machine::Ending;
use std::io::{self, PipeWriter, Write};
use std::process::{self, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

/// Waits are counted in ticks, and not read off a clock. A tick during which we were suspended, or
/// kept from running, then counts for no more than any other.
pub const TICK: Duration = Duration::from_millis(20);

/// A running worker. Dropping it kills it.
pub struct Child {
    group: Arc<ProcessGroup>,
    /// The worker exits when this closes.
    to_worker: PipeWriter,
    events: Receiver<Received>,
    prints: Receiver<Printed>,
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
        let (from_parent, to_worker) = io::pipe()?;
        let (event_reader, event_writer) = io::pipe()?;
        let (print_reader, print_writer) = io::pipe()?;
        command.env(worker::VARIABLE, "1").stdin(from_parent);
        command.stdout(event_writer.try_clone()?).stderr(print_writer.try_clone()?);
        let (process, group) = ProcessGroup::spawn(&mut command)?;

        let (event_sender, events) = mpsc::channel();
        let (print_sender, prints) = mpsc::channel();
        let child =
            Self { group: Arc::new(group), to_worker, events, prints, ending: Arc::default() };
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
    pub fn finish(self, patience: Duration) -> WorkerOutput {
        self.kill();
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

fn await_exit(
    mut process: process::Child,
    group: &ProcessGroup,
    ending: &OnceLock<Ending>,
    pipes: [PipeWriter; 2],
) {
    ending.get_or_init(|| process.wait().map_or(Ending::Unknown, os::ending));
    group.kill();
    group.reap();
    for mut pipe in pipes {
        let _ = pipe.write_all(format!("\n{}\n", marks::END).as_bytes());
    }
}
